// The connection that plays. The server lets a token have only one, so a tab opens it when the
// person asks to play, keeps it over a reload, and gives it up for good when it is replaced.

import { deliver, gameById } from "../game/model.js";
import { thisTab } from "../storage.js";
import { Connection, offline } from "./connection.js";
import { forget, identity, remember } from "./identity.js";

/** Fires `change`; `started` with a new game; and `news` with a message worth telling. */
class Seat extends EventTarget {
  challenges = new Map();
  /** The Refusal that ended the last connection. */
  ousted = null;
  #games = new Map();
  #connection = null;
  #credentials = {};
  #greeting = null;

  get taken() {
    return this.#connection !== null;
  }

  get open() {
    return this.#connection?.state === "open";
  }

  get lost() {
    return this.#connection?.state === "lost";
  }

  get liveGames() {
    return [...this.#games.values()].filter((game) => !game.result);
  }

  /** The terms of the seek that is waiting, if there is one. */
  get seeking() {
    return thisTab.get("seeking");
  }

  plays(game) {
    return this.#games.has(game.id);
  }

  resume() {
    if (thisTab.get("seated") && identity()) this.#connect({ token: identity().token });
  }

  /** Connects with a `name` or a `token`, or with neither as a guest whom the server names. */
  signIn(credentials) {
    this.#stand();
    return new Promise((resolve, reject) => {
      this.#greeting = { resolve, reject };
      this.#connect(credentials);
    });
  }

  signOut() {
    this.#stand();
    forget();
    this.#tell("change");
  }

  dismissOusting() {
    this.ousted = null;
    this.#tell("change");
  }

  /** Connects as whoever this tab already is, or else as a guest called `name`. */
  async sit(name) {
    if (this.open) return;
    const known = identity();
    if (!known) return this.signIn({ name: name || null });
    try {
      await this.signIn({ token: known.token });
    } catch (refusal) {
      if (refusal.code !== "bad_token" || known.registered) throw refusal;
      forget();
      await this.signIn({ name: known.name });
    }
  }

  async ask(type, fields) {
    if (!this.taken) await this.sit();
    return this.#connection.ask(type, fields);
  }

  async register() {
    await this.ask("register");
    remember({ ...identity(), registered: true });
    this.#tell("change");
  }

  async seek(terms) {
    if (!this.taken) await this.sit();
    if (this.seeking) await this.cancelSeek();
    this.#setSeeking(terms);
    try {
      await this.ask("seek", terms);
    } catch (refusal) {
      if (refusal.code !== "offline") this.#setSeeking(null);
      throw refusal;
    }
  }

  async cancelSeek() {
    this.#setSeeking(null);
    // If this fails the connection is gone, and its seek with it.
    await this.#connection?.ask("cancel_seeks").catch(() => {});
  }

  hello() {
    return this.#credentials;
  }

  onMessage(message) {
    if (message.type === "welcome") this.#welcome(message);
    else if (message.type === "game_state") this.#enter(message);
    else if (message.type === "challenged") this.challenges.set(message.challenge, message);
    else if (message.type === "challenge_over") this.#endChallenge(message);
    else if (message.type === "game_over") this.#endGame(message);
    else if (message.type.startsWith("tournament_")) this.#tell("news", message);
    else deliver(message);
    this.#tell("change");
  }

  onDown(refusal) {
    this.challenges.clear();
    const greeting = this.#greeting;
    if (greeting || this.#connection.state === "closed") {
      greeting?.reject(refusal);
      this.#stand();
      this.ousted = greeting ? null : refusal;
    }
    this.#tell("change");
  }

  #connect(credentials) {
    this.#credentials = credentials;
    this.#connection = new Connection(this);
  }

  #stand() {
    this.#greeting?.reject(offline());
    this.#connection?.close();
    this.#connection = this.#greeting = this.ousted = null;
    this.#games.clear();
    this.challenges.clear();
    thisTab.set("seated", false);
    thisTab.set("seeking", null);
  }

  #welcome(message) {
    remember(message);
    thisTab.set("seated", true);
    this.#credentials = { token: message.token };
    this.#greeting?.resolve();
    this.#greeting = null;
    if (this.seeking) this.#renewSeek();
  }

  // A seek dies with its connection. The ping lets a game that it already gave arrive first.
  async #renewSeek() {
    try {
      await this.ask("ping");
      if (this.seeking) await this.seek(this.seeking);
    } catch (refusal) {
      if (refusal.code !== "offline")
        this.#tell("news", { type: "error", message: refusal.message });
    }
  }

  #enter(state) {
    const game = gameById(state.game);
    this.#games.set(game.id, game);
    deliver(state);
    const known = thisTab.get("games") ?? [];
    if (known.includes(game.id)) return;
    thisTab.set("games", [...known, game.id]);
    if (this.seeking) this.cancelSeek();
    this.#tell("started", game);
  }

  // `game_over` may come more than once, and is news only the first time.
  #endGame(message) {
    deliver(message);
    const known = thisTab.get("games") ?? [];
    if (!known.includes(message.game)) return;
    thisTab.set(
      "games",
      known.filter((id) => id !== message.game),
    );
    this.#tell("news", message);
  }

  #endChallenge(message) {
    const challenge = this.challenges.get(message.challenge);
    this.challenges.delete(message.challenge);
    if (challenge?.by === identity()?.name) this.#tell("news", { ...challenge, ...message });
  }

  #setSeeking(terms) {
    thisTab.set("seeking", terms);
    this.#tell("change");
  }

  #tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

export const seat = new Seat();
