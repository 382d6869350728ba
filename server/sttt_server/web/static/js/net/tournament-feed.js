// Follows one tournament, fetching its details again only when it has changed.

import { allPages } from "./pages.js";
import { viewer } from "./viewer.js";

const LATEST_PAIRINGS = 50;

export class TournamentFeed {
  info = null;
  standings = [];
  /** The server's time at the last refresh. */
  now = 0;
  #fetched = new Map();

  constructor(name) {
    this.name = name;
  }

  async refresh() {
    const { info, standings, now } = await viewer.ask("get_standings", { tournament: this.name });
    // Who is absent from a pairing changes with no new revision.
    const present = (rows) => rows.map(({ online }) => online).join();
    if (info.revision !== this.info?.revision || present(standings) !== present(this.standings))
      this.#fetched.clear();
    Object.assign(this, { info, standings, now });
  }

  /** One round's pairings, or with null those of every round. */
  pairings(round) {
    return this.#list("get_pairings", "pairings", { round });
  }

  /** Newest first. An arena or a league has no rounds, and too many pairings to list. */
  async latestPairings() {
    const pairings = await this.#list("get_pairings", "pairings", { latest: LATEST_PAIRINGS });
    return [...pairings].reverse();
  }

  bracket() {
    return this.#list("get_bracket", "matches");
  }

  corrections() {
    return this.#list("get_corrections", "entries");
  }

  /** A league's chart gains a point some seconds after a result, whatever the revision. */
  async history() {
    return (await viewer.ask("get_league_history", { tournament: this.name })).lines;
  }

  /** The `field` of every page of the reply. */
  async #list(type, field, request = {}) {
    const key = JSON.stringify([type, request, this.info.revision]);
    if (this.#fetched.has(key)) return this.#fetched.get(key);
    const found = await allPages(viewer, type, { tournament: this.name, ...request }, field);
    this.#fetched.set(key, found);
    return found;
  }

  /** The ids of the live games, those of the best-placed players first. */
  async topGames(limit) {
    const ranks = new Map(this.standings.map(({ name, rank }) => [name, rank]));
    const weight = ({ x, o }) => ranks.get(x) + ranks.get(o);
    const games = (await this.#liveGames()).sort((a, b) => weight(a) - weight(b));
    return games.slice(0, limit).map(({ game }) => game);
  }

  async #liveGames() {
    const { status, round, name } = this.info;
    if (!["running", "paused"].includes(status)) return [];
    if (this.info.traits.continuous) {
      const { games } = await viewer.ask("get_lobby", { limit: 1000 });
      return games.filter(({ tournament }) => tournament === name);
    }
    const pairings = round ? await this.pairings(round) : [];
    return pairings.flatMap(({ games }) => games).filter(({ game, result }) => game && !result);
  }
}
