// What only a game's player knows: its side, the draw offer, an absent opponent, and a move that is
// on its way. It hears the seat's connection alone, whose messages come in order.

import { moveText, sideAt } from "../game/rules.js";
import { thisTab } from "../storage.js";

export class OwnGame {
  /** The side whose draw offer stands. */
  drawOffer = null;
  /** What has happened since the person's last move that the board does not show. */
  notice = null;
  /** While the opponent is away: `{claimAt}`, by `performance.now()`, or null in a tournament. */
  absence = null;
  #sent = null;
  #hint = null;
  #seat;

  constructor(seat, game, side) {
    [this.#seat, this.game, this.side] = [seat, game, side];
  }

  /** The move that was sent and is not yet confirmed, or null. */
  get sentMove() {
    return this.#sent?.ply === this.game.moves.length ? this.#sent.move : null;
  }

  get myTurn() {
    return this.#seat.open && this.game.turn === this.side && this.sentMove === null;
  }

  /** The time until the game may be claimed, or null if it is not to be had that way. */
  get claimInMs() {
    const at = this.absence?.claimAt;
    return at ? Math.max(0, at - performance.now()) : null;
  }

  /** The house bot's advice for this turn, or null. */
  get hint() {
    return this.myTurn && this.#hint?.ply === this.game.moves.length ? this.#hint.move : null;
  }

  async play(move) {
    this.notice = null;
    this.#sent = { game: this.game.id, ply: this.game.moves.length, move };
    await this.#send();
  }

  receive(message) {
    if (message.type === "moved" && message.ply > this.#sent?.ply) this.#sent = null;
    // An offer or an absence that still stands is told again after `game_state`.
    if (message.type === "game_state") {
      this.drawOffer = null;
      this.#setPresence({ connected: true });
    } else if (message.type === "hint") this.#hint = message;
    else if (message.type === "presence") this.#setPresence(message);
    else if (message.type === "draw_offered") this.#setOffer(message.side);
    else if (message.type === "draw_declined") this.#setOffer(null);
    else if (message.type === "moved" && this.drawOffer !== sideAt(message.ply - 1))
      this.#setOffer(null);
    else if (message.type === "game_over") this.#end();
  }

  /** For when the server has told all that happened while the connection was down. */
  async catchUp() {
    this.#setOffer(this.drawOffer);
    if (this.sentMove === null || this.game.result) return;
    this.notice = `Your move ${moveText(this.sentMove)} was lost on the way, and sent again`;
    await this.#send();
  }

  async #send() {
    this.game.update();
    try {
      await this.#seat.ask("move", this.#sent);
    } catch (refusal) {
      // `catchUp` follows the first, and `game_over` the second.
      if (["offline", "game_finished"].includes(refusal.code)) return;
      this.notice = refusal.message;
      this.#sent = null;
      this.game.update();
    }
  }

  // The tab's storage holds the person's own offer, so that a reload does not hide its answer.
  #setOffer(side) {
    const [key, own] = [`offer.${this.game.id}`, side === this.side];
    if (own) this.notice = null;
    else if (thisTab.get(key)) this.notice = "Your draw offer was declined";
    thisTab.set(key, own || null);
    this.drawOffer = side;
  }

  #setPresence({ connected, claim_in_ms = null }) {
    const claimAt = claim_in_ms === null ? null : performance.now() + claim_in_ms;
    this.absence = connected ? null : { claimAt };
  }

  #end() {
    this.absence = null;
    this.#setOffer(null);
    const late = this.sentMove !== null && `Your move ${moveText(this.sentMove)} came too late`;
    this.notice = late || null;
    this.#sent = null;
  }
}
