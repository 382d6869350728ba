// What is known of a game. Both of a tab's connections may report it, each at its own pace,
// so every message is safe to get twice or late.

import { sideAt } from "./rules.js";

/** Fires `change`. */
class Game extends EventTarget {
  loaded = false;
  unknown = false;
  /** Why it is `unknown`, if it exists and is private. */
  refusal = null;
  moves = [];
  spent = [];
  result = null;
  record = {};
  incidents = [];
  paused = false;
  /** How often the whole state has come, each time perhaps with moves that were missed. */
  states = 0;
  #timeLeft = { x: 0, o: 0 };
  /** When the mover's clock runs from. It lies ahead while the server holds that clock. */
  #timedAt = 0;

  constructor(id) {
    super();
    this.id = id;
  }

  /** The side whose clock runs. */
  get turn() {
    return this.result ? null : sideAt(this.moves.length);
  }

  /** Whether the game can still be aborted: a side has yet to make a move of its own. */
  get beginning() {
    return this.moves.length < this.openingPlies + 2 && !this.continues;
  }

  /** Whether the mover's clock stands still, because the server waits for that player. */
  get held() {
    return !this.result && this.#timedAt > performance.now();
  }

  /** Whether the mover's clock is counting down. */
  get ticking() {
    return !this.result && !this.paused && !this.held;
  }

  timeLeft(side) {
    const spent = side === this.turn && this.ticking ? performance.now() - this.#timedAt : 0;
    return Math.max(0, this.#timeLeft[side] - spent);
  }

  /** A side's clock after `ply` moves, worked out from the time charged for each. */
  timeLeftAt(side, ply) {
    if (ply === this.moves.length) return this.timeLeft(side);
    const { base_ms, increment_ms, move_ms, first_move_ms = 0 } = this.clock;
    const charges = this.spent.filter(
      (_, index) => index >= this.openingPlies && index < ply && sideAt(index) === side,
    );
    if (!charges.length) return (move_ms ?? base_ms) + first_move_ms;
    charges[0] = Math.max(0, charges[0] - first_move_ms);
    return move_ms ?? charges.reduce((left, ms) => Math.max(0, left - ms) + increment_ms, base_ms);
  }

  update(fields) {
    Object.assign(this, fields);
    this.dispatchEvent(new Event("change"));
  }

  /** Stops the clocks on show until the server says how they stand. */
  pause() {
    this.#timeLeft = { x: this.timeLeft("x"), o: this.timeLeft("o") };
    this.update({ paused: true });
  }

  /** Takes in the reply to `get_game`. */
  setRecord({ record, x_id, o_id, incidents = [], rematch }) {
    this.update({
      spent: Object.assign(this.spent, record.spent_ms),
      record,
      incidents,
      rematch,
      playerIds: { x: x_id, o: o_id },
    });
  }

  receive(message) {
    if (message.type === "game_state") this.#setState(message);
    else if (message.type === "moved") this.#addMove(message);
    else if (message.type === "game_over") this.#end(message);
    else if (message.type === "clocks") this.#resetClocks(message);
  }

  #setState(state) {
    const { x, o, rules, clock, rated, tournament, moves, ply } = state;
    // Fewer moves are old news, except after an outage, when the database may have gone back.
    const behind = ply < this.moves.length && !(this.paused && !this.result);
    if (behind || (ply === this.moves.length && this.loaded && this.result))
      return this.update({ x, o }); // a player may have been renamed
    this.spent.splice(ply);
    this.#setClocks(state);
    this.states += 1;
    this.openingPlies = state.opening_plies ?? 0;
    this.continues = state.continues;
    this.update({ x, o, rules, clock, rated, tournament, moves, loaded: true, unknown: false });
  }

  #addMove(moved) {
    if (!this.loaded || moved.ply !== this.moves.length + 1) return;
    this.spent[this.moves.length] = moved.spent_ms;
    this.#setClocks(moved);
    this.update({ moves: [...this.moves, moved.move] });
  }

  #resetClocks(clocks) {
    if (this.result || clocks.ply !== this.moves.length) return;
    this.#setClocks(clocks);
    this.update();
  }

  // Without `time_left`, the game ended on the board and its last move has told the clocks.
  #end({ result, reason, crashed, x_rating, o_rating, time_left, continued_in: continuedIn }) {
    this.#timeLeft = time_left ?? this.#timeLeft;
    const ratings = x_rating ? { x: x_rating, o: o_rating } : this.ratings;
    this.update({ result, reason, crashed, ratings, continuedIn });
  }

  #setClocks({ time_left, clock_waits_ms = 0 }) {
    this.#timeLeft = time_left;
    this.#timedAt = performance.now() + clock_waits_ms;
    this.paused = false;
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
