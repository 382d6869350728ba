// The connection that plays. The server lets a token have only one, so a tab opens it when the
// person asks to play or nobody else has it, keeps it over a reload, and gives it up when another
// tab takes it or signs its player out.

import { deliver, gameById } from "../game/model.js";
import { thisTab } from "../storage.js";
import { Connection, Refusal, offline } from "./connection.js";
import { amend, forget, identities, identity, kept, remember, tabsPlayer } from "./identity.js";
import { OwnGame } from "./own-game.js";
import { onWaking } from "./waking.js";

const THIS_PAGE = Math.random();

/** Fires `change`; `started` with a new game; `message` with each message; and `news` with one
 * that is worth telling. */
class Seat extends EventTarget {
  challenges = new Map();
  /** The Refusal that ended the last connection. */
  ousted = null;
  #games = new Map();
  #connection = null;
  #credentials = {};
  /** `{promise, resolve, reject}`, while somebody waits for a connection's first `welcome`. */
  #greeting = null;
  #welcomed = false;
  /** The ids of the games that were going on when the tab took a free seat. */
  #underWay = [];
  #unanswered = new Map();

  constructor() {
    super();
    identities.addEventListener("change", () => this.#followOtherTabs());
    onWaking(() => this.#connection?.probe());
  }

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
    return [...this.#games.values()].map(({ game }) => game).filter((game) => !game.result);
  }

  /** The terms of the seek that is waiting, if there is one. */
  get seeking() {
    return thisTab.get("seeking");
  }

  /** Whether this tab plays as `who`. */
  holds(who) {
    return this.taken && this.#credentials.token === who?.token;
  }

  /** The OwnGame of a game that is or was played from this seat. */
  own(game) {
    return this.#games.get(game.id);
  }

  /** Connects again after a reload. */
  resume() {
    if (thisTab.get("seated") && tabsPlayer()) this.#open({ token: tabsPlayer().token });
    else this.#close();
  }

  /** Connects as `who` unless it is connected elsewhere. `games` are its live ones. */
  takeIfFree(who, games) {
    this.ousted = null;
    this.#underWay = games;
    this.#open({ token: who.token, if_free: true });
  }

  /** Connects with a `name` or a `token`, or with neither as a guest whom the server names. */
  async signIn(credentials) {
    await this.#settled();
    if (this.#greeting) return this.#greeting.promise;
    if (credentials.token && this.holds(credentials)) return;
    const before = this.taken && { credentials: this.#credentials, seeking: this.seeking };
    this.#close();
    const greeting = (this.#greeting = {});
    greeting.promise = new Promise((resolve, reject) =>
      Object.assign(greeting, { resolve, reject }),
    );
    this.#open(credentials);
    try {
      await this.#greeting.promise;
    } catch (refusal) {
      // A mistyped token must not cost the seat that the tab had.
      if (before && kept(before.credentials.token)) {
        this.#open(before.credentials);
        this.#setSeeking(before.seeking);
      }
      throw refusal;
    }
  }

  /** Connects as a player that the browser keeps. An expired guest starts anew under its name. */
  async connectAs(who) {
    try {
      await this.signIn({ token: who.token });
    } catch (refusal) {
      if (refusal.code !== "bad_token" || who.registered) throw refusal;
      forget(who.token);
      await this.signIn({ name: who.name, display_name: who.label });
    }
  }

  /** Connects as whoever this tab already is, or else as a guest called `name`. */
  connect(name) {
    return identity() ? this.connectAs(identity()) : this.signIn({ name: name || null });
  }

  dismissOusting() {
    this.ousted = null;
    this.#tell("change");
  }

  /** The reply. A request that repeats one still on its way shares its reply, and is not sent. */
  async ask(type, fields) {
    await this.#settled();
    if (!this.taken || this.#greeting) await this.connect();
    const key = JSON.stringify([type, fields]);
    if (!this.#unanswered.has(key)) {
      const reply = this.#connection.ask(type, fields).finally(() => this.#unanswered.delete(key));
      this.#unanswered.set(key, reply);
    }
    return this.#unanswered.get(key);
  }

  async register() {
    await this.ask("register");
    amend(this.#credentials.token, { registered: true, cardDue: true });
  }

  async seek(terms) {
    await this.connect();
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
    return { ...this.#credentials, says_looking: true };
  }

  onMessage(message) {
    this.#games.get(message.game)?.receive(message);
    if (message.type === "welcome") this.#welcome(message);
    else if (message.type === "game_state") this.#enter(message);
    else if (message.type === "challenged") this.challenges.set(message.challenge, message);
    else if (message.type === "challenge_over") this.#endChallenge(message);
    else if (message.type === "game_over") this.#endGame(message);
    else if (["tournament_progress", "tournament_over"].includes(message.type))
      this.#tell("news", message);
    else deliver(message);
    this.#tell("message", message);
    this.#tell("change");
  }

  onDown(refusal) {
    this.challenges.clear();
    if (this.#greeting || this.#connection.state === "closed") this.#close(refusal);
    this.#followOtherTabs();
  }

  // A connection that the tab has opened by itself must succeed or fail before it can be used.
  async #settled() {
    while (!this.#greeting && this.#connection?.state === "connecting")
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
  }

  #followOtherTabs() {
    const { token } = this.#credentials;
    if (this.taken && !this.#greeting) {
      if (!kept(token)) this.#close();
      // The server cannot tell a tab that is cut off. On its return it would take the seat back.
      else if (this.lost && this.#welcomed && kept(token).page !== THIS_PAGE)
        this.#close(new Refusal({ code: "replaced" }));
    }
    this.#tell("change");
  }

  #open(credentials) {
    this.#credentials = credentials;
    this.#connection = new Connection(this);
  }

  #close(refusal = null) {
    const wasNotFree = this.#credentials.if_free && refusal?.code === "replaced";
    this.ousted = this.#greeting || wasNotFree ? null : refusal;
    this.#greeting?.reject(refusal ?? offline());
    this.#connection?.close();
    this.#connection = this.#greeting = null;
    this.#welcomed = false;
    this.#games.clear();
    this.challenges.clear();
    thisTab.set("seated", false);
    thisTab.set("seeking", null);
  }

  #welcome(message) {
    if (!this.#greeting && !kept(message.token)) return this.#close();
    this.#credentials = { token: message.token };
    this.#welcomed = true;
    // Reconnecting is no choice of the person's, and must not change who other tabs are.
    remember(message, { page: THIS_PAGE, chosen: Boolean(this.#greeting) });
    thisTab.set("seated", true);
    this.#greeting?.resolve();
    this.#greeting = null;
    this.#catchUp(this.seeking);
  }

  // The reply to a ping comes after all that the server had to tell, such as the game that a seek
  // gave. A seek that gave none has died with its connection.
  async #catchUp(seeking) {
    try {
      await this.#connection.ask("ping");
      for (const own of this.#games.values()) own.catchUp();
      this.#tell("change");
      if (seeking && this.seeking) await this.seek(this.seeking);
    } catch (refusal) {
      if (refusal.code !== "offline")
        this.#tell("news", { type: "error", message: refusal.message });
    }
  }

  #enter(state) {
    const game = gameById(state.game);
    if (!this.own(game)) this.#games.set(game.id, new OwnGame(this, game, state.side));
    deliver(state);
    const known = thisTab.get("games") ?? [];
    if (known.includes(game.id)) return;
    thisTab.set("games", [...known, game.id]);
    game.room = this.seeking?.room;
    if (this.seeking) this.cancelSeek();
    // A casual game that the person has left gets a banner, and does not take over the page.
    if (state.tournament || !this.#underWay.includes(game.id)) this.#tell("started", game);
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
