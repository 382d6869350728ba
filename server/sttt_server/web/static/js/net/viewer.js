// The connection that only looks. It has no name, so any number of tabs can each have one.

import { deliver, gameById } from "../game/model.js";
import { listen, onEnd, poll } from "../lifetime.js";
import { names, refreshNames } from "../names.js";
import { Connection } from "./connection.js";
import { onWaking } from "./waking.js";

const RETRY_MS = 1000;
const RECORD_MS = 5000;

/** Fires `change` when the connection comes or goes. */
class Viewer extends EventTarget {
  /** The Refusal that ended the connection for good. */
  ousted = null;
  limits = null;
  #connection = new Connection(this);
  #watchers = new Map();

  constructor() {
    super();
    onWaking(() => {
      this.#connection.probe();
      this.#catchUp();
    });
    names.addEventListener("change", () => {
      for (const game of this.#watchers.keys()) game.update({});
    });
  }

  get open() {
    return this.#connection.state === "open";
  }

  get lost() {
    return this.#connection.state === "lost";
  }

  /** The reply. It waits for a server that is away. */
  async ask(type, fields) {
    while (!this.open) {
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    }
    return this.#connection.ask(type, fields);
  }

  /** A game that keeps itself up to date until `signal` fires. */
  watch(signal, id) {
    const game = gameById(id);
    this.#watchers.set(game, (this.#watchers.get(game) ?? 0) + 1);
    this.#subscribe(game);
    onEnd(signal, () => this.#release(game));
    return game;
  }

  /** Fetches a watched game's record whenever it may say something new, while `wanted()` holds.
   * Only the record has the times of missed moves, and no news comes of a host's correction
   * or of a rematch. */
  followRecord(signal, game, wanted = () => true) {
    let fetchedFor = null;
    const fetch = async () => {
      const stage = `${game.states} ${game.result}`;
      if (!game.loaded || !wanted() || fetchedFor === stage) return;
      fetchedFor = stage;
      try {
        game.setRecord(await this.ask("get_game", { game: game.id }));
      } catch {
        fetchedFor = null;
      }
    };
    listen(signal, game, "change", fetch);
    poll(signal, RECORD_MS, () => {
      if (game.result && (game.tournament || !game.rematch)) fetchedFor = null;
      return fetch();
    });
  }

  hello() {
    return {};
  }

  onMessage(message) {
    if (message.type === "names_changed") return this.#catchUp();
    if (message.type !== "welcome") return deliver(message);
    this.limits = message.limits;
    this.#catchUp();
    this.dispatchEvent(new Event("change"));
  }

  // A game's state has its players' present handles, which a rename changes too.
  #catchUp() {
    for (const game of this.#watchers.keys()) this.#subscribe(game);
    refreshNames((type, fields) => this.#connection.ask(type, fields)).catch(() => {});
  }

  onDown(refusal) {
    if (this.#connection.state === "closed") this.ousted = refusal;
    for (const game of this.#watchers.keys()) game.pause();
    this.dispatchEvent(new Event("change"));
  }

  #subscribe(game) {
    if (!this.#watchers.has(game)) return;
    this.#connection.ask("watch", { game: game.id }).catch(({ code, message }) => {
      if (code === "unknown_game" || code === "bad_message") game.update({ unknown: true });
      else if (code === "forbidden") game.update({ unknown: true, refusal: message });
      else if (code !== "offline") setTimeout(() => this.#subscribe(game), RETRY_MS);
    });
  }

  #release(game) {
    const others = this.#watchers.get(game) - 1;
    if (others) return this.#watchers.set(game, others);
    this.#watchers.delete(game);
    this.#connection.ask("unwatch", { game: game.id }).catch(() => {});
  }
}

export const viewer = new Viewer();
