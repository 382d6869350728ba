// What this browser shows the server so as to see private games and unlisted events: its players'
// tokens, the codes of the links that it has opened, and the key of an open console.

import { thisBrowser } from "../storage.js";
import { keptPlayers } from "./identity.js";

const MOST = 50; // of each, as `unlock` allows
const LONGEST_CODE = 64;

/** @returns {string[]} the latest first */
const codes = () => thisBrowser.get("codes") ?? [];

/** @param {string | null | undefined} code of a room or an event */
export function rememberCode(code) {
  if (code && code.length <= LONGEST_CODE && !codes().includes(code))
    thisBrowser.set("codes", [code, ...codes()].slice(0, MOST));
}

/** The fields of `unlock`. */
export function keys() {
  rememberCode(new URLSearchParams(location.search).get("code"));
  /** @type {{token: string}[]} */
  const players = keptPlayers();
  return {
    codes: codes(),
    tokens: players.slice(0, MOST).map(({ token }) => token),
    admin_token: thisBrowser.get("host.token"),
  };
}

/**
 * @param {string} path
 * @param {string | null | undefined} code
 */
export const withCode = (path, code) => (code ? `${path}?code=${encodeURIComponent(code)}` : path);
