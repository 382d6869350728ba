// The entrants' tokens that this browser was given. The server keeps only their hashes, so cards
// can be printed later only from here, or from a file of tokens. It does say whose each one is.

import { allPages } from "../net/pages.js";
import { thisBrowser } from "../storage.js";
import { host } from "./connection.js";

const KEY = "host.issued";
const MOST = 20_000; // as many as the server looks at

// Each is stored with the name that it was issued to, which may have changed since.
const stored = () => thisBrowser.get(KEY) ?? [];

export function keepIssued(issued) {
  const held = new Set(stored().map(([, token]) => token));
  const fresh = issued.filter(({ token }) => token && !held.has(token));
  thisBrowser.set(
    KEY,
    [...stored(), ...fresh.map(({ name, token }) => [name, token])].slice(-MOST),
  );
}

export const issuedTo = (name) => stored().findLast(([owner]) => owner === name)?.[1];

export const forgetIssued = () => thisBrowser.set(KEY, null);

/** Headings, and then a row for each person in the event, with their token if it is held here. */
export function rosterTable({ name }) {
  const tokens = stored().map(([, token]) => token);
  return allPages(host, "get_roster", { tournament: name, tokens }, "table");
}

/** As `{name, token, member, member_id}`. What a person does not have is empty or missing. */
export async function rosterRows(info) {
  const [headings, ...rows] = await rosterTable(info);
  return rows.map((row) => Object.fromEntries(headings.map((title, place) => [title, row[place]])));
}
