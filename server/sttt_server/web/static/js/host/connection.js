// The host's connection. Its token, or a one-time code, comes in an address's fragment, which a
// browser sends to no server, or is typed. A code is traded for this device's key. The token or
// the key is kept in this browser until the host signs out.

import { Connection, maySendAsHost, offline } from "../net/connection.js";
import { viewer } from "../net/viewer.js";
import { thisBrowser } from "../storage.js";

const KEY = "host.token";
const CODE = /^\W*(\w\W*){10}$/;
const NOT_SENT = {
  message:
    "that is not a code, which has 10 letters and digits. A token is never sent over plain http",
};

/** Fires `change` when the host is let in or out, and when the connection comes or goes. */
class Host extends EventTarget {
  /** The server's `welcome`. A helper's has `helps`, the name of its one tournament, and that
   * of a paired device has `paired`. */
  welcome = null;
  /** Why the last token was turned away. */
  refusal = null;
  token = null;
  #connection = null;

  constructor() {
    super();
    addEventListener("storage", () => this.welcome && !thisBrowser.get(KEY) && this.signOut());
  }

  get lost() {
    return this.#connection?.state === "lost";
  }

  /** Connects with the token that this browser keeps, if it is not connected already. */
  resume() {
    if (!this.token && thisBrowser.get(KEY)) this.signIn(thisBrowser.get(KEY));
  }

  /** `token` may also be a one-time code. */
  signIn(token) {
    this.#connection?.close();
    this.#connection = null;
    Object.assign(this, { token, welcome: null, refusal: null });
    if (CODE.test(token)) this.#pair(token);
    else if (maySendAsHost(token)) this.#connection = new Connection(this);
    else return this.#turnAway(NOT_SENT);
    this.#changed();
  }

  async #pair(code) {
    try {
      this.signIn((await viewer.ask("pair_device", { code })).key);
    } catch (error) {
      if (!error.code) throw error;
      this.#turnAway(error);
      this.resume(); // as when a code is scanned for the second time
    }
  }

  #turnAway(refusal) {
    this.refusal = refusal;
    this.signOut();
  }

  signOut() {
    this.#connection?.close();
    // A wrong token that was pasted must not cost the right one that the browser keeps.
    if (thisBrowser.get(KEY) === this.token) thisBrowser.set(KEY, null);
    this.#connection = this.token = this.welcome = null;
    this.#changed();
  }

  ask(type, fields) {
    return this.#connection?.ask(type, fields) ?? Promise.reject(offline());
  }

  hello() {
    return { admin_token: this.token };
  }

  onMessage(message) {
    if (message.type !== "welcome") return;
    this.welcome = message;
    thisBrowser.set(KEY, this.token);
    this.#changed();
  }

  onDown(refusal) {
    if (this.#connection.state !== "closed") return this.#changed();
    this.#turnAway(refusal);
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

export const host = new Host();
