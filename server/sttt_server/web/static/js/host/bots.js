// A hosted event's teams in the console: who has no working bot yet, and what the host can do.

import { h } from "../dom.js";
import { count, dateText } from "../format.js";
import { LEVELS, levelText } from "../levels.js";
import { nameOf } from "../names.js";
import { handIn } from "../net/hand-ins.js";
import { allPages } from "../net/pages.js";
import { attempt, button, empty, form, openDialog, toast } from "../parts/widgets.js";
import { host } from "./connection.js";
import { ask, field, menu, menuButton, reasonField, select } from "./dialogs.js";

/**
 * @typedef {{number: number, state: string, made_at: number, language?: string, words?: string}} Version
 * @typedef {{team: string, version?: Version, latest?: Version, next?: number, extension?: number}} Source
 * @typedef {{name: string, status: string}} Named
 * @typedef {Record<string, string | null>} Fields
 */

/** @param {Source} source */
const hasBot = ({ version, next }) => Boolean(version || next);

/** @param {{info: Named, standings: Named[]}} feed @param {() => void} redraw */
export async function botsTab({ info, standings }, redraw) {
  const tournament = info.name;
  const first = await host.ask("get_sources", { tournament });
  /** @type {Source[]} */
  const all = first.next
    ? await allPages(host, "get_sources", { tournament }, "sources")
    : first.sources;
  const gone = standings.filter(({ status }) => ["withdrawn", "disqualified"].includes(status));
  const teams = all.filter(({ team }) => !gone.some(({ name }) => name === team));
  const lacking = teams.filter((source) => !hasBot(source));
  const summary = lacking.length
    ? `No working bot yet: ${lacking.length} of ${count(teams.length, "team")}`
    : teams.length > 0 && "Every team has a working bot";
  return [
    h(
      "div.toolbar",
      h("b", { role: "status" }, summary),
      button(first.notice ? "Change the notice" : "Post a notice", () =>
        postNotice(tournament, first.notice, redraw),
      ),
      button(
        "Check failed versions again",
        attempt(() => checkAgain(tournament, null, redraw)),
      ),
    ),
    first.notice && h("p.padded.notice-text", h("b", "Notice: "), first.notice),
    teams.length
      ? [...lacking, ...teams.filter(hasBot)].map((source) =>
          teamLine(tournament, source, redraw),
        )
      : empty("No team has entered yet."),
  ];
}

/** @param {string} tournament @param {Source} source @param {() => void} redraw */
function teamLine(tournament, source, redraw) {
  const { team, version, latest, next, extension } = source;
  const newer = latest && ![version?.number, next].includes(latest.number) && latest;
  const facts = [
    version && `Version ${version.number} plays (${version.language}, ${dateText(version.made_at)})`,
    next && `Version ${next} passed, and is kept for a final or a replay`,
    !latest && "Nothing handed in",
    newer && `Version ${newer.number} ${newer.state.endsWith("ing") ? "is " : ""}${newer.state}`,
    extension && `Extension until ${dateText(extension)}`,
  ];
  return h(
    "div.entry.wraps",
    { "data-key": team },
    h(
      "div",
      h("b", nameOf(team)),
      h("small", facts.filter(Boolean).join(" · ")),
      newer && newer.words && h("span.problem", newer.words),
    ),
    !hasBot(source) && h("span.pill.cancelled", "No bot"),
    menuButton(nameOf(team), () => manage(tournament, source, redraw)),
  );
}

/** @param {string} tournament @param {Source} source @param {() => void} redraw */
function manage(tournament, { team, latest, extension }, redraw) {
  /** @param {object} fields */
  const extend = (fields) =>
    host.ask("extend_deadline", { tournament, team, ...fields }).then(() => redraw());
  const give = () =>
    ask({
      title: `An extension for ${nameOf(team)}`,
      words: "This team alone may hand in until then. A final does not start before that.",
      fields: [
        field("Until", h("input", { name: "until", type: "datetime-local", required: true }), null),
        reasonField(),
      ],
      yes: "Give the extension",
      send: (/** @type {Fields} */ { until, note }) =>
        extend({ until: new Date(until ?? "").getTime(), note }),
    });
  const { paired } = /** @type {any} */ (host.welcome);
  menu(nameOf(team), {
    "Give an extension": give,
    "End the extension": extension && (() => extend({})),
    // A paired phone's key is good for no upload.
    "Hand in for the team": !paired && (() => handInFor(tournament, team, redraw)),
    "Check its failed versions again":
      latest?.state === "failed" && (() => checkAgain(tournament, team, redraw)),
  });
}

/** @param {string} tournament @param {string} team @param {() => void} redraw */
function handInFor(tournament, team, redraw) {
  const input = h("input", { type: "file", required: true, multiple: true });
  async function send() {
    const files = [...input.files].map((file) => [file.name, file]);
    const version = await handIn({ tournament, team, token: host.token }, files, null, () => {});
    dialog.close();
    toast(`Handed in version ${version.number} of ${nameOf(team)}.`);
    redraw();
  }
  const dialog = openDialog(
    `Hand in for ${nameOf(team)}`,
    form(
      send,
      h("p", "The deadline does not hold for you. The record says that you handed it in."),
      field("Its source files, or a zip of its folder", input, null),
      h("button.primary", "Hand it in"),
    ),
  );
}

/** @param {string} tournament @param {string | null} team @param {() => void} redraw */
async function checkAgain(tournament, team, redraw) {
  const { versions } = await host.ask("check_again", { tournament, team });
  toast(versions ? `Checking ${count(versions, "version")} again.` : "No version has failed.");
  redraw();
}

/** @param {string} tournament @param {string | undefined} posted @param {() => void} redraw */
const postNotice = (tournament, posted, redraw) =>
  ask({
    title: "A notice for the teams",
    words: "They see it on their page, and whenever they hand in. An empty notice is taken down.",
    fields: field("Notice", h("textarea", { name: "text", maxlength: 2000, rows: 5 }, posted), null),
    yes: "Post it",
    send: (/** @type {Fields} */ { text }) =>
      host
        .ask("post_notice", { tournament, text: text?.replace(/[^\P{Cc}\n]/gu, " ") })
        .then(() => redraw()),
  });

/** @param {Named} info @param {() => void} redraw */
export function askForYardstick({ name }, redraw) {
  // An object would put keys that are bare numbers first.
  const levels = LEVELS.map((level) => [`house:${level}`, levelText(level)]);
  ask({
    title: "Add a yardstick",
    words: "Every team plays this house bot. It takes no place, and the grades say who beat it.",
    fields: field("Level, weakest first", select("house", Object.fromEntries(levels), "house:medium"), null),
    yes: "Add it",
    send: (/** @type {Fields} */ { house }) =>
      host
        .ask("add_yardstick", { tournament: name, level: house?.replace("house:", "") })
        .then(() => redraw()),
  });
}
