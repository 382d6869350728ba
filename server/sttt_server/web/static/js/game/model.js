// What is known of a game. Both of a tab's connections may report it, each at its own pace,
// so every message is safe to get twice or late.

import { sideAt } from "./rules.js";

/** Fires `change`. */
class Game extends EventTarget {
  loaded = false;
  unknown = false;
  moves = [];
  spent = [];
  result = null;
  drawOffer = null;
  #timeLeft = { x: 0, o: 0 };
  #timedAt = 0;

  constructor(id) {
    super();
    this.id = id;
  }

  /** The side whose clock runs. */
  get turn() {
    return this.result ? null : sideAt(this.moves.length);
  }

  timeLeft(side) {
    const running = side === this.turn ? performance.now() - this.#timedAt : 0;
    return Math.max(0, this.#timeLeft[side] - running);
  }

  /** A side's clock after `ply` moves, worked out from the time charged for each. */
  timeLeftAt(side, ply) {
    if (ply === this.moves.length) {
      if (this.reason === "timeout" && side !== this.result) return 0;
      if (!this.result) return this.timeLeft(side);
    }
    const { base_ms, increment_ms, move_ms, first_move_ms = 0 } = this.clock;
    const charges = this.spent.slice(0, ply).filter((_, index) => sideAt(index) === side);
    if (!charges.length) return (move_ms ?? base_ms) + first_move_ms;
    charges[0] = Math.max(0, charges[0] - first_move_ms);
    return move_ms ?? charges.reduce((left, ms) => Math.max(0, left - ms) + increment_ms, base_ms);
  }

  update(fields) {
    Object.assign(this, fields);
    this.dispatchEvent(new Event("change"));
  }

  receive(message) {
    switch (message.type) {
      case "game_state": {
        const { x, o, rules, clock, rated, tournament, moves, ply } = message;
        if (ply < this.moves.length) return;
        if (ply > this.moves.length) this.drawOffer = null;
        this.#setClocks(message);
        return this.update({
          x,
          o,
          rules,
          clock,
          rated,
          tournament,
          moves,
          loaded: true,
          unknown: false,
        });
      }
      case "moved":
        if (!this.loaded || message.ply !== this.moves.length + 1) return;
        if (this.drawOffer !== sideAt(this.moves.length)) this.drawOffer = null;
        this.spent[this.moves.length] = message.spent_ms;
        this.#setClocks(message);
        return this.update({ moves: [...this.moves, message.move] });
      case "game_over": {
        const { result, reason, x_rating, o_rating } = message;
        const ratings = x_rating ? { x: x_rating, o: o_rating } : this.ratings;
        return this.update({ result, reason, ratings, drawOffer: null });
      }
      case "draw_offered":
        return this.update({ drawOffer: message.side });
      case "draw_declined":
        return this.update({ drawOffer: null });
    }
  }

  #setClocks({ time_left }) {
    this.#timeLeft = time_left;
    this.#timedAt = performance.now();
  }
}

// Held weakly: a projector runs through thousands of games in a day.
const games = new Map();
const collected = new FinalizationRegistry((id) => games.get(id)?.deref() ?? games.delete(id));

export function gameById(id) {
  let game = games.get(id)?.deref();
  if (!game) {
    game = new Game(id);
    games.set(id, new WeakRef(game));
    collected.register(game, id);
  }
  return game;
}

export function deliver(message) {
  games.get(message.game)?.deref()?.receive(message);
}
