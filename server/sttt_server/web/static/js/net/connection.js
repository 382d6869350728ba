// One WebSocket to the server: requests with their replies, and reconnecting.

import { learnNames } from "../names.js";
import { keys } from "./keys.js";
import { decode, encode } from "./msgpack.js";

const NEEDS_KEYS = /^(get_|watch$|join$|challenge$)/;
const HEARTBEAT_MS = 8000;
const PROBE_MS = 1500;
const LONGEST_WAIT_MS = 4000;
const HOSTS_TOKEN = /^[ah][0-9a-f]{40}/; // the admin token, or a helper's
const DEVICE_KEY = /^k[0-9a-f]{40}$/;

// After these, coming back would not help, or would push out a newer connection.
const FINAL = [
  "replaced",
  "bad_token",
  "name_taken",
  "bad_message",
  "unsupported_version",
  "kicked",
  "banned",
];

export class Refusal extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** Over plain http from another machine, only a paired device's key may be sent. */
export const maySendAsHost = (secret) => isSecureContext || DEVICE_KEY.test(secret);

export const offline = () =>
  new Refusal({ code: "offline", message: "The server cannot be reached." });

export class Connection {
  /** "connecting" at first, then "open" or "lost" by turns, and "closed" for good. */
  state = "connecting";
  #owner;
  #socket;
  #timer;
  #heard = true;
  #heardAt = 0;
  #failures = 0;
  #lastId = 0;
  #shownKeys = null;
  #waiting = new Map();

  /** `owner` gives `hello()`, and is told `onMessage(message)` and `onDown(refusal)`. */
  constructor(owner) {
    this.#owner = owner;
    this.#dial();
  }

  /** The reply. Rejects with a Refusal. */
  ask(type, fields = {}) {
    if (this.state !== "open") return Promise.reject(offline());
    if (NEEDS_KEYS.test(type)) this.#showKeys();
    const id = ++this.#lastId;
    this.#send({ type, id, ...fields });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  /** Finds out now whether the connection has outlived a sleep, and makes a new one if not. */
  probe() {
    this.#failures = 0;
    if (this.state === "lost") {
      this.#hangUp();
      this.#dial();
    } else if (this.state === "open") {
      // On a busy connection the answer may wait behind others, which show as well that it lives.
      const giveUp = () => performance.now() - this.#heardAt > PROBE_MS / 2 && this.#fail(offline());
      const timer = setTimeout(giveUp, PROBE_MS);
      const stop = () => clearTimeout(timer);
      this.ask("ping").then(stop, stop);
    }
  }

  close() {
    this.#hangUp();
    this.state = "closed";
  }

  // The server would refuse a host's token on plain http, but only after others had read it.
  #send(message) {
    const safe = { ...message };
    if (safe.admin_token && !maySendAsHost(safe.admin_token)) safe.admin_token = null;
    if (!isSecureContext && HOSTS_TOKEN.test(safe.token)) safe.token = "withheld";
    this.#socket.send(encode(safe));
  }

  #showKeys() {
    const unlock = { type: "unlock", ...keys() };
    if (JSON.stringify(unlock) !== this.#shownKeys) this.#send(unlock);
    this.#shownKeys = JSON.stringify(unlock);
  }

  #dial() {
    this.#shownKeys = null;
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws`);
    socket.binaryType = "arraybuffer";
    socket.onopen = () =>
      this.#send({ type: "hello", versions: [1], human: true, ...this.#owner.hello() });
    socket.onmessage = ({ data }) => this.#receive(decode(data));
    socket.onclose = () => this.#fail(offline());
    this.#socket = socket;
    this.#heard = true;
    this.#timer = setInterval(() => this.#checkPulse(), HEARTBEAT_MS);
  }

  // A phone that changes network leaves a socket that looks open for minutes.
  #checkPulse() {
    if (!this.#heard) return this.#fail(offline());
    this.#heard = false;
    if (this.state === "open") this.#send({ type: "ping" });
  }

  #receive(message) {
    this.#heard = true;
    this.#heardAt = performance.now();
    if (message.type === "welcome") {
      this.state = "open";
      this.#failures = 0;
    } else if (message.type === "error" && (message.fatal || this.state !== "open")) {
      return this.#fail(new Refusal(message));
    }
    learnNames(message.labels);
    this.#owner.onMessage(message);
    const request = this.#waiting.get(message.re);
    this.#waiting.delete(message.re);
    if (message.type === "error") request?.reject(new Refusal(message));
    else request?.resolve(message);
  }

  #fail(refusal) {
    this.#hangUp();
    this.state = FINAL.includes(refusal.code) ? "closed" : "lost";
    if (this.state === "lost") {
      const wait = Math.min(250 * 2 ** this.#failures++, LONGEST_WAIT_MS);
      this.#timer = setTimeout(() => this.#dial(), wait * (0.5 + Math.random() / 2));
    }
    this.#owner.onDown(refusal);
  }

  #hangUp() {
    clearInterval(this.#timer);
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    for (const { reject } of this.#waiting.values()) reject(offline());
    this.#waiting.clear();
  }
}
