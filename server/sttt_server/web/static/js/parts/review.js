// A finished game as the server's analyst sees it. It leads through the reader's own mistakes
// first, and keeps each better move back until they have found it or given up.

import { fill, h } from "../dom.js";
import { moveText, positionAfter, sideAt } from "../game/rules.js";
import { nameOf } from "../names.js";
import { viewer } from "../net/viewer.js";
import { choose, chosen } from "../router.js";
import { playFrom } from "./play-dialog.js";
import { VERDICTS, scoreGraph, summary } from "./review-charts.js";
import { attempt, button, sentence } from "./widgets.js";

const ASK_AGAIN_MS = 700;

export class Review {
  element = h("div.review");
  #signal;
  #game;
  #replay;
  #request;
  #tryFrom;
  #asking = false;
  /** The latest `review`, or the Refusal that came in its place. */
  #reply = null;
  #reader = null;
  /** The mistake that the review has led to last: `{ply, guess}`. */
  #stop = null;
  /** The plies of the reader's mistakes whose better move they know. */
  #answered = new Set();

  /** `request()` gives a `review`, and `tryFrom({opening, rules, side})` starts a game. */
  constructor(signal, game, replay, { request, tryFrom = playFrom } = {}) {
    [this.#signal, this.#game, this.#replay, this.#tryFrom] = [signal, game, replay, tryFrom];
    this.#request = request ?? (() => viewer.ask("get_review", { game: game.id }));
  }

  /** Whether the person has asked for it, and no refusal has come. */
  get open() {
    return Boolean(chosen("review"));
  }

  /** The cell to point out on the board, or null. */
  get better() {
    const { ply, variation } = this.#replay;
    if (variation.length) return null;
    const about = this.#atQuestion ? ply : ply - 1;
    return this.#isKeptBack(about) ? null : this.markAt(about)?.best;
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

  /** For the move made at `ply`: `{sign, words, verdict, best, also_good}` if it is marked. */
  markAt(ply) {
    const move = this.#reply?.moves?.[ply];
    return VERDICTS[move?.verdict] && { also_good: [], ...move, ...VERDICTS[move.verdict] };
  }

  /** A move on the board: an answer, if the reader is being asked for one, or else exploring. */
  play(move) {
    const ply = this.#replay.ply;
    if (this.#atQuestion && this.#isKeptBack(ply) && !this.#replay.variation.length) {
      const { best, also_good } = this.markAt(ply);
      this.#stop.guess = move;
      if (![best, ...also_good].includes(move)) return this.#game.update();
      this.#answered.add(ply);
    }
    this.#replay.explore(move);
  }

  /** `reader` is the person's side, or null. */
  draw(reader) {
    this.#reader = reader;
    if (this.open && !this.#reply?.moves) this.start();
    const { moves, code, message } = this.#reply ?? {};
    this.element.classList.toggle("ready", Boolean(moves));
    if (!moves) {
      const problem = code && h("p.problem", sentence(message));
      return fill(this.element, this.open ? this.#progress() : problem);
    }
    fill(
      this.element,
      h("p.comment", { "aria-live": "polite" }, this.#comment()),
      this.#buttons(),
      scoreGraph(moves, this.#replay.ply, (ply) => this.#replay.seek(ply)),
      summary(moves, this.#game, reader),
    );
  }

  async #ask() {
    this.#reply = await this.#request().catch((refusal) => refusal);
    if (this.#signal.aborted) return;
    if (this.#reply.code && this.#reply.code !== "offline") choose({ review: null });
    this.#game.update();
  }

  #progress() {
    const { ahead, analysed = 0 } = this.#reply ?? {};
    if (ahead)
      return h("p.waiting", h("span.spinner"), `Waiting for the analyst, with ${ahead} ahead`);
    const max = this.#game.moves.length;
    return h(
      "p.waiting",
      h("progress", { value: analysed, max, "aria-label": "Analysis" }),
      analysed ? `Analysed ${analysed} of ${max} moves` : "The analyst is starting",
    );
  }

  /** Whether the board stands just before the reader's mistake that the review has led to. */
  get #atQuestion() {
    const { ply } = this.#replay;
    return this.#stop?.ply === ply && sideAt(ply) === this.#reader;
  }

  #isKeptBack(ply) {
    return Boolean(this.markAt(ply)) && sideAt(ply) === this.#reader && !this.#answered.has(ply);
  }

  /** The plies of the marked moves, the reader's own first. */
  get #mistakes() {
    const marked = this.#reply.moves.flatMap(({ verdict }, ply) => (verdict ? ply : []));
    const isOthers = (ply) => Number(sideAt(ply) !== this.#reader);
    return marked.sort((a, b) => isOthers(a) - isOthers(b) || a - b);
  }

  #leadTo(ply) {
    this.#stop = { ply, guess: null };
    this.#replay.seek(sideAt(ply) === this.#reader ? ply : ply + 1);
  }

  #comment() {
    const { ply, variation } = this.#replay;
    if (this.#atQuestion) return this.#question(ply);
    if (variation.length) return "The review is of the moves that were played.";
    if (!ply) return "Step through the game, or try your own moves on the board.";
    const mark = this.markAt(ply - 1);
    return [
      mark && this.#blame(ply - 1),
      mark && !this.#isKeptBack(ply - 1) && ["Better was ", betterMove(mark.best), ". "],
      this.#reply.turning_point === ply && "The game turned here. ",
      standing(this.#game, this.#reply.moves[ply - 1]),
    ];
  }

  #blame(ply) {
    const side = sideAt(ply);
    return [
      `${side === this.#reader ? "You" : nameOf(this.#game[side])} played `,
      h("b", `${ply + 1}. ${moveText(this.#game.moves[ply])}`),
      `, ${this.markAt(ply).words}. `,
    ];
  }

  #question(ply) {
    const [{ best }, { guess }] = [this.markAt(ply), this.#stop];
    if (this.#isKeptBack(ply)) {
      const task = guess === null ? "Find a better move." : `Not ${moveText(guess)}. Try again.`;
      return [this.#blame(ply), task];
    }
    if (guess === null) return [this.#blame(ply), "Better was ", betterMove(best), "."];
    return guess === best
      ? ["Yes, ", betterMove(best), " is the best move."]
      : ["Yes, ", betterMove(guess), ` is good. The analyst would play ${moveText(best)}.`];
  }

  #buttons() {
    const { ply, variation } = this.#replay;
    const mistakes = this.#mistakes;
    const next = mistakes[(mistakes.indexOf(this.#stop?.ply) + 1) % mistakes.length];
    const reveal = () => {
      this.#answered.add(ply);
      this.#leadTo(ply);
    };
    let own = button("Try it from here", attempt(this.#tryIt.bind(this)));
    if (this.#atQuestion && this.#isKeptBack(ply)) own = button("Show me", reveal);
    else if (!variation.length && this.#isKeptBack(ply - 1))
      own = button("Find a better move", () => this.#leadTo(ply - 1));
    const begins = !this.#stop && sideAt(next) === this.#reader;
    return h(
      "div.actions",
      mistakes.length > 0 &&
        h(
          "button.repeats",
          { class: begins && "primary", "data-key": "next", onclick: () => this.#leadTo(next) },
          begins ? "Learn from my mistakes" : "Next mistake",
        ),
      own,
    );
  }

  // A marked move is the one to try again, and a finished position has no move to try.
  #tryIt() {
    const [{ moves, variation }, { rules }] = [this.#replay, this.#game];
    const marked = !variation.length && !this.#atQuestion && this.markAt(moves.length - 1);
    const again = marked || !positionAfter(moves, rules).legal.length;
    const opening = again ? moves.slice(0, -1) : moves;
    const side = (!again && this.#reader) || sideAt(opening.length);
    return this.#tryFrom({ opening, rules, side });
  }
}

const betterMove = (move) => h("b.better", moveText(move));

function standing(game, { x_score, proven }) {
  if (proven === "draw") return "With best play it is a draw.";
  if (proven) return `${nameOf(game[proven])} has a forced win.`;
  const [leader, share] = x_score >= 0.5 ? ["x", x_score] : ["o", 1 - x_score];
  if (share < 0.55) return "The game is level.";
  return `${nameOf(game[leader])} stands better, at ${Math.round(100 * share)} %.`;
}
