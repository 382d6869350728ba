// Stepping through a game: the list of moves, their times as bars, the slider and the keys; and
// trying other moves from any of its positions.

import { fill, h, svg } from "../dom.js";
import { spentText } from "../format.js";
import { moveText, sideAt } from "../game/rules.js";
import { icon } from "./icons.js";
import { empty } from "./widgets.js";

export class Replay {
  /** The moves that the person has tried from the game's position at `ply`. */
  variation = [];
  #game;
  #onSeek;
  #markAt;
  #noteAt;
  /** The ply on show, or null to follow the game. */
  #pinned = null;
  #scrolledTo = null;
  #list = h("div.moves");
  #times = h("div.times");
  #slider = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Move",
    oninput: () => this.seek(Number(this.#slider.value)),
  });

  /** `markAt(ply)` gives a review's `{sign, verdict}` for a move, if it has one, and `noteAt(ply)`
   * anything that is to follow the move in the list. */
  constructor(game, onSeek, markAt, noteAt) {
    [this.#game, this.#onSeek, this.#markAt, this.#noteAt] = [game, onSeek, markAt, noteAt];
    const step = (name, label, key) =>
      h("button.quiet.square", { "aria-label": label, onclick: () => this.press(key) }, icon(name));
    const steps = h(
      "div.steps",
      step("first", "Start", "Home"),
      step("back", "Previous move", "ArrowLeft"),
      this.#slider,
      step("next", "Next move", "ArrowRight"),
      step("last", "Latest move", "End"),
    );
    this.element = h("div.replay", steps, this.#list, this.#times);
  }

  get ply() {
    return this.#pinned ?? this.#game.moves.length;
  }

  get following() {
    return this.#pinned === null && !this.variation.length;
  }

  /** The moves that lead to the position on show. */
  get moves() {
    return [...this.#game.moves.slice(0, this.ply), ...this.variation];
  }

  /** Makes a move on the position on show, in the game's line if that is how it went on. */
  explore(move) {
    if (!this.variation.length && this.#game.moves[this.ply] === move)
      return this.seek(this.ply + 1);
    this.variation.push(move);
    this.#onSeek();
  }

  seek(ply) {
    this.variation = [];
    this.#pinned = ply >= this.#game.moves.length ? null : Math.max(0, ply);
    this.#onSeek();
  }

  /** Says whether the key was used. */
  press(key) {
    if (key === "ArrowLeft" && this.variation.pop() !== undefined) {
      this.#onSeek();
      return true;
    }
    const target = { ArrowLeft: this.ply - 1, ArrowRight: this.ply + 1, Home: 0, End: Infinity }[
      key
    ];
    if (target !== undefined) this.seek(target);
    return target !== undefined;
  }

  draw() {
    const { moves, spent, result, record } = this.#game;
    this.#slider.max = moves.length;
    this.#slider.value = this.ply;
    const entries = moves.map((move, ply) => [this.#entry(move, ply), this.#noteAt?.(ply)]);
    fill(this.#list, moves.length ? entries : empty("No moves yet"));
    const waits = record.fatal_wait_ms ? [...spent, record.fatal_wait_ms] : spent;
    fill(this.#times, result && waits.some(Boolean) && this.#chart(waits));
    const place = `${this.ply} ${this.#list.clientHeight}`;
    if (this.#scrolledTo === place) return;
    this.#scrolledTo = place;
    const top = this.#list.querySelector("[aria-current]")?.offsetTop ?? 0;
    this.#list.scrollTop = top - this.#list.clientHeight / 2;
  }

  #entry(move, ply) {
    const spent = this.#game.spent[ply];
    const mark = this.#markAt(ply);
    const current = ply + 1 === this.ply;
    return h(
      "button.move.repeats",
      {
        "aria-current": current && "step",
        tabindex: current ? 0 : -1,
        onclick: () => this.seek(ply + 1),
      },
      h("span.number", ply + 1),
      h("b", { class: mark?.verdict }, moveText(move), mark?.sign),
      ply < this.#game.openingPlies
        ? h("small", "set")
        : spent >= 0 && h("small", spentText(spent)),
    );
  }

  /** X's times rise from the middle and O's hang from it. Roots keep the quick moves visible. */
  #chart(spent) {
    const longest = Math.max(...spent.filter(Boolean));
    const bar = (ms, ply) => {
      const move = this.#game.moves[ply];
      const height = 1 + 23 * Math.sqrt(ms / longest);
      return svg(
        "rect",
        {
          class: `${sideAt(ply)} ${ply < this.ply || this.following ? "" : "ahead"}`,
          x: ply,
          y: ply % 2 ? 25 : 25 - height,
          width: 1.5,
          height,
          onclick: () => this.seek(ply + 1),
        },
        svg("title", `${move === undefined ? "Out of time" : moveText(move)}: ${spentText(ms)}`),
      );
    };
    const box = {
      viewBox: `0 0 ${Math.max(spent.length + 1, 30)} 50`,
      preserveAspectRatio: "none",
      "aria-hidden": "true",
    };
    return [
      h("small", "Time for each move", h("span", `longest ${spentText(longest)}`)),
      svg("svg", box, spent.map(bar)),
    ];
  }
}
