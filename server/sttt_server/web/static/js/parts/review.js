// A finished game as the server's analyst sees it: who stood better, and where it went wrong.

import { fill, h, svg } from "../dom.js";
import { moveText, positionAfter, sideAt } from "../game/rules.js";
import { nameOf } from "../names.js";
import { viewer } from "../net/viewer.js";
import { choose, chosen } from "../router.js";
import { playFrom } from "./play-dialog.js";
import { attempt, button, sentence } from "./widgets.js";

const ASK_AGAIN_MS = 1000;
const VERDICTS = {
  inaccuracy: { sign: "?!", words: "an inaccuracy" },
  mistake: { sign: "?", words: "a mistake" },
  blunder: { sign: "??", words: "a blunder" },
};

export class Review {
  element = h("div.review");
  #signal;
  #game;
  #seek;
  #asking = false;
  /** The latest `review`, or the Refusal that came in its place. */
  #reply = null;

  /** `seek(ply)` shows the position after so many moves. */
  constructor(signal, game, seek) {
    [this.#signal, this.#game, this.#seek] = [signal, game, seek];
  }

  /** Whether the person has asked for it, and no refusal has come. */
  get open() {
    return Boolean(chosen("review"));
  }

  async start() {
    if (this.#asking) return;
    this.#asking = true;
    choose({ review: "yes" });
    while (!this.#signal.aborted && this.open && !this.#reply?.moves) {
      await this.#ask();
      if (!this.#reply?.moves) await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS));
    }
    this.#asking = false;
  }

  /** For the move made at `ply`: `{sign, verdict, best}` if it is marked. */
  markAt(ply) {
    const { verdict, best } = this.#reply?.moves?.[ply] ?? {};
    return VERDICTS[verdict] && { ...VERDICTS[verdict], verdict, best };
  }

  /** `ply` moves are on show, and `side` is the person's. */
  draw(ply, side) {
    if (this.open && !this.#reply?.moves) this.start();
    const { moves, ahead, code, message } = this.#reply ?? {};
    this.element.classList.toggle("ready", Boolean(moves));
    if (moves)
      return fill(
        this.element,
        this.#graph(moves, ply),
        this.#comment(moves, ply),
        this.#buttons(moves, ply, side),
      );
    const queue = ahead ? `Waiting for the analyst, with ${ahead} ahead` : "The analyst is at work";
    fill(
      this.element,
      this.open
        ? h("p.waiting", h("span.spinner"), queue)
        : code && h("p.problem", sentence(message)),
    );
  }

  async #ask() {
    this.#reply = await viewer
      .ask("get_review", { game: this.#game.id })
      .catch((refusal) => refusal);
    if (this.#signal.aborted) return;
    if (this.#reply.code && this.#reply.code !== "offline") choose({ review: null });
    if (this.#reply.turning_point) this.#seek(this.#reply.turning_point);
    this.#game.update();
  }

  /** X's share of the height is its expected score. */
  #graph(moves, shown) {
    const x = (ply) => `${(100 * ply) / moves.length}%`;
    const heights = [0.5, ...moves.map(({ x_score }) => x_score)].map((score) => 100 - 100 * score);
    const line = heights.map((height, ply) => `${ply},${height}`);
    const seek = ({ clientX, currentTarget }) => {
      const { left, width } = currentTarget.getBoundingClientRect();
      this.#seek(Math.round(((clientX - left) / width) * moves.length));
    };
    const dot = ({ verdict }, ply) =>
      verdict &&
      h("span.dot", { class: verdict, "--x": x(ply + 1), "--y": `${heights[ply + 1]}%` });
    return h(
      "div.graph",
      { role: "img", "aria-label": "Who stood better after each move", onclick: seek },
      svg(
        "svg",
        { viewBox: `0 0 ${moves.length} 100`, preserveAspectRatio: "none" },
        svg("polygon", { points: ["0,100", ...line, `${moves.length},100`].join(" ") }),
        svg("path", { d: `M0 50H${moves.length}M${shown} 0V100` }),
      ),
      moves.map(dot),
    );
  }

  #comment(moves, shown) {
    const [game, mark] = [this.#game, this.markAt(shown - 1)];
    return h(
      "p",
      { "aria-live": "polite" },
      mark && [
        h("b", `${shown}. ${moveText(game.moves[shown - 1])}`),
        ` is ${mark.words}. Better was `,
        h("b.better", moveText(mark.best)),
        ". ",
      ],
      shown > 0 ? standing(game, moves[shown - 1]) : "Step through the game, or click the graph.",
    );
  }

  #buttons(moves, shown, side) {
    const marked = moves.flatMap(({ verdict }, ply) => (verdict ? ply + 1 : []));
    const next = marked.find((ply) => ply > shown) ?? marked[0];
    // A marked move is the one to try again, and a finished position has no move to try.
    const { moves: played, rules } = this.#game;
    const again =
      this.markAt(shown - 1) || !positionAfter(played.slice(0, shown), rules).legal.length;
    const opening = played.slice(0, again ? shown - 1 : shown);
    const tryIt = () =>
      playFrom({ opening, rules, side: (!again && side) || sideAt(opening.length) });
    return h(
      "div.actions",
      next &&
        h(
          "button.repeats",
          { "data-key": "next", onclick: () => this.#seek(next) },
          "Next mistake",
        ),
      button("Try it from here", attempt(tryIt)),
    );
  }
}

function standing(game, { x_score, proven }) {
  if (proven === "draw") return "With best play it is a draw.";
  if (proven) return `${nameOf(game[proven])} has a forced win.`;
  const [leader, share] = x_score >= 0.5 ? ["x", x_score] : ["o", 1 - x_score];
  if (share < 0.55) return "The game is level.";
  return `${nameOf(game[leader])} stands better, at ${Math.round(100 * share)} %.`;
}
