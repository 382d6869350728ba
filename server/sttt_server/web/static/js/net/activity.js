// What each of the browser's players has going on, so that any tab can lead back to it.
// It asks through the connection that only looks, which takes nobody's seat.

import { poll } from "../lifetime.js";
import { amend, identity, keptPlayers } from "./identity.js";
import { viewer } from "./viewer.js";

const POLL_MS = 3000;
const ENTRIES = 8;
const NOTHING = { online: false, games: [], entries: [] };

/** Fires `change`. */
class Activity extends EventTarget {
  #known = new Map();

  start() {
    poll(new AbortController().signal, POLL_MS, async () => {
      for (const who of keptPlayers().filter((who) => this.#mayChange(who))) await this.fetch(who);
    });
  }

  /** `{human, online, games, entries}`: its live games' ids, and each entry's `entry_status`. */
  of(who) {
    return this.#known.get(who.token) ?? NOTHING;
  }

  async fetch(who) {
    const player = await viewer
      .ask("get_player", { name: who.name, brief: true })
      .catch((refusal) => {
        if (refusal.code !== "not_found") throw refusal;
      });
    if (player && who.registered && !who.id) amend(who.token, { id: player.player_id });
    const same = player && (!who.id || who.id === player.player_id);
    if (same && player.name !== who.name) amend(who.token, { name: player.name }); // renamed
    const found = same ? await this.#details(player) : NOTHING;
    this.#known.set(who.token, { ...found, page: who.page });
    this.dispatchEvent(new Event("change"));
    return found;
  }

  async #details({ name, human, online, live_games, tournaments = [] }) {
    const entries = await Promise.all(
      tournaments
        .slice(0, ENTRIES)
        .map((tournament) => viewer.ask("get_entry_status", { tournament, name })),
    );
    // A worker plays a hosted event's games, wherever the team is.
    const own = entries.filter(({ info }) => !info.hosted);
    return { human, online, games: live_games, entries: own };
  }

  // Last month's guests are asked about once, and then only if a tab has played as them since.
  #mayChange(who) {
    const known = this.#known.get(who.token);
    if (!known || known.page !== who.page || who.token === identity()?.token) return true;
    return known.online || known.games.length + known.entries.length > 0;
  }
}

export const activity = new Activity();
