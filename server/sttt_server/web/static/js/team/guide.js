// The guide: what a bot is in each language, and this event's terms in words.

import { fill, h } from "../dom.js";
import { RULES, clockWords, count } from "../format.js";
import { COLUMNS, NINE, moveAt, positionAfter } from "../game/rules.js";
import { listen } from "../lifetime.js";
import { viewer } from "../net/viewer.js";
import { Board } from "../parts/board.js";
import { button } from "../parts/widgets.js";
import { saveFile } from "../save-file.js";
import { deadlineText } from "./status.js";

/** @import {TeamFeed} from "./feed.js" */
/** @import {Sandbox, Starter, Tree} from "./types.js" */

export class Guide {
  element = h("div.guide");
  /** Set once there is an editor. @type {((starter: Starter) => void) | null} */
  openStarter = null;
  #feed;
  #all;
  /** @type {Sandbox[]} */
  #sandboxes = [];
  #language = "python";
  #drawn = "";

  /**
   * @param {AbortSignal} signal
   * @param {TeamFeed} feed
   * @param {Starter[]} starters
   */
  constructor(signal, feed, starters) {
    this.#feed = feed;
    this.#all = starters;
    listen(signal, feed, "change", () => this.draw());
  }

  /** Those that the workers can build; all of them while that is not known. */
  get starters() {
    const able = this.#all.filter(({ language }) => this.#sandboxesFor(language).length);
    return able.length ? able : this.#all;
  }

  async learnSandboxes() {
    this.#sandboxes = (await this.#feed.ask("get_sandboxes")).sandboxes;
  }

  /** Turns to the language of this file. @param {string} fileName */
  follow(fileName) {
    const extension = (/** @type {string} */ name) => name.split(".").pop()?.toLowerCase();
    const found = this.#all.find(({ file }) => extension(file) === extension(fileName));
    this.#language = found?.language ?? this.#language;
    this.draw();
  }

  draw() {
    const starter =
      this.starters.find((one) => one.language === this.#language) ?? this.starters[0];
    const terms = this.#terms(starter);
    const state = [starter.language, this.starters.length, !this.openStarter, terms.textContent];
    if (this.#drawn === state.join()) return;
    this.#drawn = state.join();
    const choose = (/** @type {Starter} */ { title, file }) =>
      h(
        "button",
        { "aria-pressed": String(file === starter.file), onclick: () => this.follow(file) },
        title,
      );
    fill(
      this.element,
      h("div.tabs", { role: "group", "aria-label": "Language" }, this.starters.map(choose)),
      h(
        "p",
        "You write a bot that plays ",
        h("a", { href: "/rules" }, "Super Tic Tac Toe"),
        ". Begin with the starter, which already plays. ",
        h("b", "Try"),
        " plays a private test game with what is in the editor. ",
        h("b", "Hand in"),
        " makes that a new version, which plays for you once it has passed a check.",
      ),
      h(
        "div.actions",
        this.openStarter &&
          button(`Open the ${starter.title} starter`, () => this.openStarter?.(starter)),
        button(`Download ${starter.file}`, () => saveFile(starter.file, [starter.source], "")),
      ),
      build(starter.guide),
      terms,
    );
  }

  /** @param {string} language */
  #sandboxesFor(language) {
    return this.#sandboxes.filter(({ languages }) => languages.includes(language));
  }

  /** @param {Starter} starter */
  #terms({ language, title }) {
    const { rules, clock, openings } = this.#feed.tournament.info;
    const sandboxes = this.#sandboxesFor(language);
    const least = (/** @type {string} */ name) =>
      Math.min(...sandboxes.map(({ limits }) => limits[name]));
    const tools = new Set(
      sandboxes.map(({ languages, tools }) => tools[languages.indexOf(language)]),
    );
    const ruleSet = /** @type {Record<string, string>} */ (RULES)[rules].toLowerCase();
    const bytes = /** @type {any} */ (viewer.limits)?.hand_in_bytes;
    const facts = [
      `Games are played by the ${ruleSet} rules.`,
      `Your bot has ${clockWords(clock)}. If it takes longer, it loses.`,
      openings &&
        "Each game begins with a few moves already played. A test game begins on an empty board.",
      "It runs on one core, with no network, and is paused while its opponent thinks.",
      sandboxes.length > 0 && [
        `It may use ${least("memory_mb")} MB of memory and ${count(least("processes"), "thread")}, `,
        `and print ${least("output_mb")} MB in a game. It has ${least("build_seconds")} s to be `,
        `compiled, and ${least("start_seconds")} s to start.`,
      ],
      [...tools].some(Boolean) && `${title} here is ${[...tools].join(" or ")}.`,
      bytes && `A hand-in may have ${+(bytes / 2 ** 20).toFixed(2)} MB.`,
      deadlineText(this.#feed) && `${deadlineText(this.#feed)}.`,
    ];
    const items = facts.filter(Boolean).map((fact) => h("li", fact));
    return h("div", h("h2", "This tournament's clock and limits"), h("ul", items));
  }
}

/**
 * @param {Tree} tree
 * @returns {unknown}
 */
function build(tree) {
  if (typeof tree === "string") return tree;
  const [tag, ...children] = tree;
  if (tag === "grid") return numberedBoard(String(children[0]));
  return tag ? h(tag, children.map(build)) : children.map(build);
}

/**
 * The guide's grid of text, as a picture.
 * @param {string} grid
 */
function numberedBoard(grid) {
  const board = new Board().show(positionAfter([], "standard"), { over: true });
  const rows = grid.split("\n").filter((line) => /^\d/.test(line));
  rows.forEach((line, row) =>
    line
      .match(/\d+/g)
      ?.slice(1)
      .forEach((number, column) => board.cells[moveAt(row, column)].append(number)),
  );
  return h(
    "div.big-board.numbered",
    { role: "img", "aria-label": "The board, with the number of each cell" },
    h(
      "div.columns",
      NINE.map((index) => h("span", COLUMNS[index])),
    ),
    h(
      "div.rows",
      NINE.map((index) => h("span", index + 1)),
    ),
    board.element,
  );
}
