// One event in the console: its controls, above tabs for its people, games and record.

import { fill, h } from "../dom.js";
import { count } from "../format.js";
import { nameOf } from "../names.js";
import { withCode } from "../net/keys.js";
import { TournamentFeed } from "../net/tournament-feed.js";
import {
  factsText,
  isOver,
  progress,
  stageLinks,
  statusPill,
  titleOf,
} from "../parts/tournament-facts.js";
import { attempt, button, tabs } from "../parts/widgets.js";
import { choose, chosen, go, paths, setTitle } from "../router.js";
import { pollPage } from "../views/missing.js";
import { askForYardstick, botsTab } from "./bots.js";
import { host } from "./connection.js";
import { ask, menu, menuButton, reasonField } from "./dialogs.js";
import { chooseDownload } from "./export.js";
import { gamesTab } from "./games.js";
import { peopleTab } from "./people.js";
import { askToPublish } from "./publishing.js";
import { askToUndo } from "./putting-right.js";
import { recordTab } from "./record.js";
import { createFinal, createReplay, editEvent } from "./terms.js";
import { workersTab } from "./workers.js";

const TABS = {
  people: peopleTab,
  bots: botsTab,
  games: gamesTab,
  workers: workersTab,
  record: recordTab,
};
const NAMES_SHOWN = 12;

export function eventView(signal, name) {
  const feed = new TournamentFeed(name);
  const [heading, choice, body] = [h("header.heading"), h("div"), h("div")];

  async function refresh() {
    await feed.refresh();
    if (signal.aborted) return;
    const { info } = feed;
    const workers = info.hosted && !host.welcome.helps && { workers: "Workers" };
    const bots = info.hosted && { bots: "Bots" };
    const offered = { people: "Entrants", ...bots, games: "Games", ...workers, record: "Record" };
    const tab = () => (Object.hasOwn(offered, chosen("tab")) ? chosen("tab") : "people");
    const drawn = tab();
    setTitle(`${titleOf(info)} · Console`);
    fill(
      heading,
      h(
        "div.titles",
        h("h1", titleOf(info)),
        h("p", factsText(info)),
        h("p.progress", statusPill(info), progress(info)),
        stageLinks({ ...info, decider: null }, paths.hostEvent),
      ),
      h("div.actions", controls(feed, redraw)),
    );
    fill(
      choice,
      tabs("Show", offered, drawn, (tab) => redraw({ tab })),
    );
    const content = await TABS[drawn](feed, redraw);
    if (!signal.aborted && drawn === tab()) fill(body, content);
    fill(warnings, await stageAdvice(info));
  }

  function redraw(choices = {}) {
    choose(choices);
    refresh().catch((error) => error.code || reportError(error));
  }

  const warnings = h("div.advice", { role: "alert" });
  const page = h("div.stack", heading, warnings, h("section.card", h("header", choice), body));
  return pollPage(signal, 1000, page, "There is no such tournament on this server.", refresh);
}

/** Whether a stage has begun with entrants that a later correction has put out. */
async function stageAdvice({ name, seeded_from = [], next_stages = [] }) {
  if (!seeded_from.length && !next_stages.length) return null;
  const pastTheEnd = Number.MAX_SAFE_INTEGER;
  const { advice } = await host.ask("get_tournament_log", { tournament: name, cursor: pastTheEnd });
  return advice?.map((sentence) => h("p.problem", sentence));
}

const leadsToFinal = (info) =>
  info.hosted &&
  info.status === "finished" &&
  !host.welcome.helps &&
  !info.replaced_by &&
  !info.next_stages?.length;

function controls({ info, standings }, redraw) {
  const send = (type, fields) =>
    host.ask(type, { tournament: info.name, ...fields }).then(() => redraw());
  const next = {
    open: button(
      "Start",
      attempt(() => askToStart(info, standings, send)),
      "primary",
    ),
    running: button(
      "Pause",
      attempt(() => send("pause_tournament")),
    ),
    paused: button(
      "Resume",
      attempt(() => send("resume_tournament")),
      "primary",
    ),
  };
  const download = () => chooseDownload(info);
  return [
    next[info.status] ?? button("Download results", download, "primary"),
    info.traits.continuous &&
      leadsToFinal(info) &&
      button(
        "Make the final",
        attempt(() => createFinal(info)),
      ),
    h("a.button", { href: withCode(paths.projector(info.name), info.code), target: "_blank" }, "Projector"),
    menuButton("the tournament", () => menu(titleOf(info), otherActions(info, send, download, redraw))),
  ];
}

async function askToStart(info, standings, send) {
  const { queues = [] } = info.hosted && !host.welcome.helps ? await host.ask("get_workers") : {};
  const forecast = queues.find(({ tournament }) => tournament === info.name)?.forecast;
  const closesEarly = info.hosted && !info.traits.continuous && (info.deadline ?? Infinity) > Date.now();
  const playing = standings.filter(({ status, yardstick }) => status === "active" && !yardstick);
  const absent = playing.filter(({ online }) => !online);
  const names = absent.slice(0, NAMES_SHOWN).map(({ name }) => nameOf(name));
  if (absent.length > NAMES_SHOWN) names.push(`and ${absent.length - NAMES_SHOWN} more`);
  ask({
    title: "Start the tournament?",
    words: [
      `It has ${count(playing.length, "entrant")}. `,
      forecast && `${forecast} `,
      closesEarly && h("b", "Teams can still hand in, and the start puts an end to that. "),
      info.decider && `${info.decider} `,
      absent.length > 0 && [
        h("b", `${info.hosted ? "No bot yet" : "Not here yet"}: ${names.join(", ")}.`),
        " Those who stay away forfeit.",
      ],
    ],
    yes: "Yes, start",
    send: () => send("start_tournament"),
  });
}

function otherActions(info, send, download, redraw) {
  const [open, owner] = [info.status === "open", !host.welcome.helps];
  const stop = () =>
    ask({
      title: "End it now?",
      words: "Games under way are played out, and then the table is final.",
      yes: "Yes, end it",
      send: () => send("stop_tournament"),
    });
  const cancel = () =>
    ask({
      title: "Cancel the tournament?",
      words: "It ends with no winner, and its live games are voided.",
      fields: reasonField(),
      yes: "Yes, cancel it",
      send: (fields) => send("cancel_tournament", fields),
    });
  const remove = () =>
    ask({
      title: "Delete the tournament?",
      words: "Its terms and its list of entrants are gone for good. Their accounts stay.",
      yes: "Yes, delete it",
      async send() {
        await host.ask("delete_tournament", { tournament: info.name });
        go("/host");
      },
    });
  return {
    "Undo the last action": () => askToUndo(info, null, redraw),
    "Edit the terms": info.status !== "cancelled" && owner && (() => editEvent(info)),
    "Print the entrants' cards": !isOver(info) && (() => go(paths.hostCards(info.name))),
    "Download the results": (!open || info.hosted) && download,
    "Add a yardstick": info.hosted && owner && !isOver(info) && (() => askForYardstick(info, redraw)),
    "Make a final": leadsToFinal(info) && !info.traits.continuous && (() => createFinal(info)),
    "Replay the tournament":
      info.hosted && owner && isOver(info) && !info.replaced_by && (() => createReplay(info)),
    [info.code ? "Publish it" : "Unlist it"]: owner && (() => askToPublish(info, send)),
    "Go to its page": () => go(paths.tournament(info.name)),
    "End it now": info.traits.continuous && !open && !isOver(info) && stop,
    "Cancel the tournament": !open && !isOver(info) && owner && cancel,
    "Delete the tournament": open && owner && !host.welcome.paired && remove,
  };
}
