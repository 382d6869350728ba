// The ratings beside a game's two names.

import { listen } from "../lifetime.js";
import { viewer } from "../net/viewer.js";
import { ratingText } from "./ratings.js";

export class GameRatings {
  #game;
  /** @type {Record<string, {rating: number, provisional: boolean}>} */
  #present = {};
  #asked = false;

  /**
   * @param {AbortSignal} signal
   * @param {any} game
   */
  constructor(signal, game) {
    this.#game = game;
    listen(signal, game, "change", () => {
      if (this.#asked || !game.playerIds) return;
      this.#asked = true;
      // A guest who has gone is no longer found, and had no rating.
      for (const side of ["x", "o"]) this.#fetch(side).catch(() => {});
    });
  }

  /**
   * What a rated game made of the rating, or else the player's present one.
   * @param {string} side
   */
  text(side) {
    const change = this.#game.ratings?.[side];
    if (!change) return this.#present[side] && ratingText(this.#present[side]);
    const gain = Math.round(change.after) - Math.round(change.before);
    return `${Math.round(change.after)} (${gain < 0 ? "−" : "+"}${Math.abs(gain)})`;
  }

  /** @param {string} side */
  async #fetch(side) {
    const game = this.#game;
    const player = await viewer.ask("get_player", { name: game[side] });
    if (player.player_id !== game.playerIds[side]) return;
    for (const rating of player.ratings)
      if (rating.rules === game.rules) this.#present[side] = rating;
    game.update();
  }
}
