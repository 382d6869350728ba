// Follows one tournament, fetching pairings again only when it has changed.

import { viewer } from "./viewer.js";

export class TournamentFeed {
  info = null;
  standings = [];
  #pairings = new Map();

  constructor(name) {
    this.name = name;
  }

  async refresh() {
    const { info, standings } = await viewer.ask("get_standings", { tournament: this.name });
    if (info.revision !== this.info?.revision) this.#pairings.clear();
    Object.assign(this, { info, standings });
  }

  /** One round's pairings, or with null those of every round. */
  async pairings(round) {
    if (this.#pairings.has(round)) return this.#pairings.get(round);
    const found = [];
    let cursor = null;
    do {
      const page = await viewer.ask("get_pairings", { tournament: this.name, round, cursor });
      found.push(...page.pairings);
      cursor = page.next ?? null;
    } while (cursor !== null);
    this.#pairings.set(round, found);
    return found;
  }

  /** Each as a pairing of its own: an arena has no rounds, and too many pairings to list. */
  async latestGames() {
    const { games } = await viewer.ask("get_games", { tournament: this.name, limit: 50 });
    const points = (result, side) => ({ [side]: 1, draw: 0.5 })[result] ?? 0;
    return games.map((game) => ({
      board: game.game,
      first: game.x,
      second: game.o,
      first_points: points(game.result, "x"),
      second_points: points(game.result, "o"),
      games: [game],
    }));
  }

  /** The ids of the live games, those of the best-placed players first. */
  async topGames(limit) {
    const ranks = new Map(this.standings.map(({ name, rank }) => [name, rank]));
    const weight = ({ x, o }) => ranks.get(x) + ranks.get(o);
    const games = (await this.#liveGames()).sort((a, b) => weight(a) - weight(b));
    return games.slice(0, limit).map(({ game }) => game);
  }

  async #liveGames() {
    const { status, format, round, name } = this.info;
    if (!["running", "paused"].includes(status)) return [];
    if (format === "arena") {
      const { games } = await viewer.ask("get_lobby", { limit: 1000 });
      return games.filter(({ tournament }) => tournament === name);
    }
    const pairings = round ? await this.pairings(round) : [];
    return pairings.flatMap(({ games }) => games).filter(({ game, result }) => game && !result);
  }
}
