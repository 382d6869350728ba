// Follows the signed-in team in one hosted tournament.

import { listen, onEnd, poll } from "../lifetime.js";
import { ask } from "../net/hand-ins.js";
import { identities, identity } from "../net/identity.js";

/** @import {Refusal, Team, Tournament, Version, Versions} from "./types.js" */

const POLL_MS = 1500;

/** Fires `change`. */
export class TeamFeed extends EventTarget {
  /** @type {Versions | null} */
  mine = null;
  /** The last version, with its `words`. @type {Version | null} */
  latest = null;
  /** Why this person can do nothing here. @type {string | null} */
  refusal = null;
  #asked = 0;
  #shown = 0;

  /**
   * @param {AbortSignal} signal
   * @param {Tournament} tournament
   * @param {string | null} token null for a visitor or a guest
   */
  constructor(signal, tournament, token) {
    super();
    this.tournament = tournament;
    /** @type {Team} */
    this.team = { tournament: tournament.info.name, token: token ?? "" };
    queueMicrotask(() => poll(signal, POLL_MS, () => this.refresh()));
  }

  /** Whether it may keep drafts and ask for test games. */
  get takesPart() {
    return Boolean(this.mine && !this.refusal);
  }

  /**
   * @param {string} type
   * @param {object} [fields]
   * @returns {Promise<any>}
   */
  ask(type, fields) {
    return ask(type, { ...this.team, ...fields });
  }

  async refresh() {
    const turn = ++this.#asked;
    const found = this.team.token ? await this.#fetch() : {};
    if (turn < this.#shown) return;
    this.#shown = turn;
    Object.assign(this, found);
    this.dispatchEvent(new Event("change"));
  }

  async #fetch() {
    try {
      /** @type {Versions} */
      const mine = await this.ask("get_versions");
      const version = mine.versions.at(-1)?.number;
      const latest = version ? (await this.ask("get_versions", { version })).versions[0] : null;
      return { mine, latest, refusal: mine.refusal ?? null };
    } catch (error) {
      return { mine: null, latest: null, refusal: refusalOf(error).message };
    }
  }
}

/**
 * Anything but a refusal is a bug, and is thrown again.
 * @param {unknown} error
 */
export function refusalOf(error) {
  const refusal = /** @type {Refusal} */ (error);
  if (!refusal.code) throw error;
  return refusal;
}

/**
 * Fills `frame` anew for each person who signs in, so that nothing of one team's is left for the
 * next.
 * @param {AbortSignal} signal
 * @param {Tournament} tournament
 * @param {HTMLElement} frame
 * @param {(signal: AbortSignal, feed: TeamFeed) => Node} build
 */
export function forEachTeam(signal, tournament, frame, build) {
  let current = new AbortController();
  /** @type {string | null | undefined} */
  let shown;
  function follow() {
    const token = identity()?.registered ? identity().token : null;
    if (token === shown) return;
    shown = token;
    current.abort();
    current = new AbortController();
    frame.replaceChildren(build(current.signal, new TeamFeed(current.signal, tournament, token)));
  }
  listen(signal, identities, "change", follow);
  onEnd(signal, () => current.abort());
  follow();
}
