// A team's versions, games and test games.
//
// A list of games gains its new ones only when they are asked for. Rows that moved by themselves
// would make a click land on a neighbour.

import { fill, h } from "../dom.js";
import { dateText, spentText } from "../format.js";
import { nameOf } from "../names.js";
import { fetchFile } from "../net/hand-ins.js";
import { attempt, button, empty, openDialog, sentence, table } from "../parts/widgets.js";
import { choose, chosen } from "../router.js";
import { saveFile } from "../save-file.js";
import { failure, gameTitle, opponentText, resultPill } from "./words.js";
import { fitsEditor } from "./workbench.js";

/** @import {TeamFeed} from "./feed.js" */
/** @import {Report, TestGame, Version} from "./types.js" */
/** @import {Source} from "./words.js" */

/**
 * @typedef {object} Actions What a list or a replay can have the page do.
 * @property {(game: string) => void} showGame
 * @property {(fileName: string, version: number | null) => Source | null} sourceOf
 * @property {(fields: object) => Promise<void>} tryBot
 * @property {(version: Version) => Promise<void>} edit
 */

const OUTCOMES = {
  "": "Any result",
  won: "Won",
  drawn: "Drawn",
  lost: "Lost",
  forfeited: "Forfeited",
};

/**
 * @param {TeamFeed} feed
 * @param {Actions} actions
 */
export function versionsList(feed, actions) {
  const { mine, latest, takesPart } = feed;
  if (!mine || !latest) return empty("You have handed nothing in yet.");
  const wordsOf = (/** @type {Version} */ { number, state, file_name, words }) =>
    state === "failed"
      ? h("div.failure", failure(words ?? "", actions.sourceOf(file_name, number)))
      : h("pre.words", words);
  const explain = async (/** @type {Version} */ { number }) => {
    const { versions } = await feed.ask("get_versions", { version: number });
    const dialog = openDialog(`Version ${number}`, wordsOf(versions[0]));
    dialog.classList.add("log");
    dialog.addEventListener(
      "click",
      (/** @type {any} */ { target }) => target.matches(".link") && dialog.close(),
      true,
    );
  };
  const use = (/** @type {Version} */ { number }) =>
    feed.ask("use_version", { version: number }).then(() => feed.refresh());
  const save = async (/** @type {Version} */ version) =>
    saveFile(version.file_name, [await fetchFile(feed.team, version)], "");
  const row = (/** @type {Version} */ version) => {
    const { number, state, kept, file_name, made_at, by, sha256 } = version;
    const plays = number === mine.current && mine.status === "active";
    const ready = takesPart && kept && state === "passed";
    const offer = (
      /** @type {string} */ label,
      /** @type {(version: Version) => unknown} */ action,
    ) =>
      button(
        label,
        attempt(() => action(version)),
        "quiet",
      );
    return h(
      "div.entry.version",
      { "data-key": number },
      h(
        "div",
        h(
          "b",
          `Version ${number} `,
          h(
            "span.pill",
            { class: state === "failed" ? "lost" : plays && "won" },
            plays ? "Plays" : sentence(state),
          ),
        ),
        h(
          "small",
          { title: `SHA-256 ${sha256}` },
          [file_name, dateText(made_at), by].filter(Boolean).join(" · "),
        ),
      ),
      h(
        "span.actions",
        ready && number !== mine.current && !mine.frozen && offer(`Use version ${number}`, use),
        ready && offer("Try", () => actions.tryBot({ version: number })),
        takesPart && fitsEditor(version) && offer("Edit", actions.edit),
        ["passed", "failed"].includes(state) &&
          offer(state === "failed" ? "Why" : "Report", explain),
        kept && offer("Download", save),
      ),
    );
  };
  return [latest.state === "failed" && wordsOf(latest), mine.versions.map(row).reverse()];
}

/** A list that is fetched when it is opened, and after that only says when there is more. */
class StillList {
  #rows = h("div");
  #update = button(
    "Show new games",
    attempt(() => this.open()),
    "quiet",
  );
  #newest = "";
  #fetches = 0;
  #fetch;
  #draw;

  /**
   * @param {(cursor?: number) => Promise<{rows: any[], next?: number}>} fetch
   * @param {(rows: any[]) => unknown} draw
   * @param {unknown} heading
   */
  constructor(fetch, draw, heading) {
    this.#fetch = fetch;
    this.#draw = draw;
    this.#update.disabled = true;
    this.element = h("div", h("div.list-tools", heading, this.#update), this.#rows);
  }

  /** @param {any[]} [above] the rows of earlier pages @param {number} [cursor] */
  async open(above = [], cursor = undefined) {
    const turn = ++this.#fetches;
    const { rows, next } = await this.#fetch(cursor);
    if (turn !== this.#fetches) return;
    const all = [...above, ...rows];
    this.#newest = JSON.stringify(all[0]);
    this.#update.disabled = true;
    const older =
      next &&
      button(
        "Show older games",
        attempt(() => this.open(all, next)),
        "quiet more",
      );
    fill(this.#rows, this.#draw(all), older);
  }

  async check() {
    if (!this.#update.disabled) return;
    const turn = this.#fetches;
    const { rows } = await this.#fetch();
    if (turn === this.#fetches) this.#update.disabled = JSON.stringify(rows[0]) === this.#newest;
  }
}

/**
 * @param {TeamFeed} feed
 * @param {Actions} actions
 */
export function gamesList(feed, actions) {
  const filter = (/** @type {string} */ name, /** @type {string[][]} */ options) => {
    const select = h("select", { "aria-label": sentence(name) });
    select.onchange = attempt(() => {
      choose({ [name]: select.value });
      return list.open();
    });
    select.append(
      ...options.map(([value, text]) =>
        h("option", { value, selected: value === chosen(name) }, text),
      ),
    );
    return select;
  };
  const rivals = feed.tournament.standings.filter(({ name }) => name !== feed.mine?.team);
  const numbers = (feed.mine?.versions ?? []).filter(({ state }) => state === "passed");
  const filters = [
    filter("outcome", Object.entries(OUTCOMES)),
    filter("opponent", [["", "Any opponent"], ...rivals.map(({ name }) => [name, nameOf(name)])]),
    filter("version", [
      ["", "Any version"],
      ...numbers.map(({ number }) => [`${number}`, `Version ${number}`]),
    ]),
  ];
  /** @param {number} [cursor] */
  async function fetch(cursor) {
    const [outcome, opponent, version] = filters.map(({ value }) => value || null);
    const wanted = { cursor, outcome, opponent, version: version && Number(version) };
    const { reports, next } = await feed.ask("get_bot_reports", wanted);
    return { rows: reports, next };
  }
  /** @type {{label: string, class?: string, cell: (report: Report) => unknown}[]} */
  const columns = [
    {
      label: "Game",
      cell: ({ game }) => button(gameTitle(game), () => actions.showGame(game), "link"),
    },
    { label: "Result", cell: resultPill },
    { label: "Opponent", class: "grow", cell: ({ opponent }) => nameOf(opponent) },
    { label: "Version", class: "figure", cell: ({ version }) => version },
    { label: "Slowest move", class: "figure", cell: ({ slowest_ms }) => spentText(slowest_ms) },
  ];
  const draw = (/** @type {Report[]} */ rows) =>
    rows.length ? table(columns, rows) : empty("No games.");
  /** @type {StillList} */
  const list = new StillList(fetch, draw, filters);
  return list;
}

/**
 * @param {TeamFeed} feed
 * @param {Actions} actions
 */
export function testGamesList(feed, actions) {
  /** @type {{label: string, class?: string, cell: (game: TestGame) => unknown}[]} */
  const columns = [
    {
      label: "Game",
      cell: ({ game }) => button(gameTitle(game), () => actions.showGame(game), "link"),
    },
    {
      label: "Result",
      cell: ({ report, state }) => (report ? resultPill(report) : h("span.pill", sentence(state))),
    },
    {
      label: "Bot",
      cell: ({ version, file_name }) => (version ? `version ${version}` : file_name),
    },
    { label: "Opponent", cell: ({ against }) => opponentText(against) },
    {
      label: "Asked",
      class: "faint grow",
      cell: ({ asked_at, by }) => [dateText(asked_at), by && `, ${by}`],
    },
  ];
  return new StillList(
    async () => ({ rows: (await feed.ask("get_test_games")).games }),
    (rows) => (rows.length ? table(columns, rows) : empty("Press Try to play one.")),
    h("small", "Test games are private, and count for nothing."),
  );
}
