// Tells the server whether the person is at the screen, so that a tournament starts no game of
// theirs while their phone is asleep.

import { activity } from "./activity.js";
import { identity } from "./identity.js";
import { seat } from "./seat.js";

const RENEW_MS = 2500;
const VOUCH_MS = 6000;

/** The entries for which this page has said that it is here. */
const joined = new Set();

export function startLooking() {
  const say = () => {
    if (seat.open) seat.ask("looking", { for_ms: document.hidden ? 0 : VOUCH_MS }).catch(() => {});
  };
  setInterval(() => document.hidden || say(), RENEW_MS);
  document.addEventListener("visibilitychange", say);
  seat.addEventListener("message", (event) => {
    if (/** @type {CustomEvent} */ (event).detail.type === "welcome") say();
  });
  activity.addEventListener("change", reportPresent);
}

// One whom the host has entered counts as absent until it has joined.
function reportPresent() {
  const who = identity();
  if (!who || !seat.open || !seat.holds(who)) return;
  for (const { info, status } of activity.of(who).entries) {
    const key = `${who.token} ${info.name}`;
    if (status !== "active" || joined.has(key)) continue;
    joined.add(key);
    seat.ask("join", { tournament: info.name }).catch(() => joined.delete(key));
  }
}
