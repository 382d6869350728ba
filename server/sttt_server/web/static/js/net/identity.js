// The players whose tokens this browser keeps, each `{name, label, token, registered, id}`. All tabs
// share them, and only this file stores or removes one.
//
// Each player has a storage key of its own, so tabs that write at the same moment cannot erase one
// another's tokens. A token goes only when the person signs out or the server has disowned it.
// A tab is the player that it last played as, or else the one that the browser last played as.

import { labelOf } from "../names.js";
import { thisBrowser, thisTab } from "../storage.js";
import { moveOldPlayers } from "./old-storage.js";

/** Fires `change`, whichever tab made it. */
export const identities = new EventTarget();

const changed = () => identities.dispatchEvent(new Event("change"));
const keyOf = (token) => `player.${token}`;

export const kept = (token) => thisBrowser.get(keyOf(token));

export const keptPlayers = () =>
  thisBrowser.all(keyOf("")).sort((a, b) => a.name.localeCompare(b.name));

export const identity = () => kept(thisTab.get("current")) ?? kept(thisBrowser.get("current"));

/** The player that this tab played as before a reload, unless it has been signed out since. */
export const tabsPlayer = () => kept(thisTab.get("current"));

/** The side that `who` has in a game, or null. A name alone may once have been a stranger's. */
export function sideOf(who, game) {
  if (!who || !game.loaded) return null;
  const plays = (side) =>
    who.id && game.playerIds
      ? game.playerIds[side] === who.id
      : !game.result && game[side] === who.name;
  return ["x", "o"].find(plays) ?? null;
}

/** Keeps the player of this `welcome` as the tab's and, if the person has `chosen` it, the
 * browser's. `page` tells the page that plays as it from all others. */
export function remember(welcome, { page, chosen }) {
  const { name, token, registered = false, player_id: id } = welcome;
  const label = labelOf(name);
  // One token is enough for a player, and the newest is known to work.
  for (const who of keptPlayers())
    if (who.id === id && who.name === name && who.token !== token) forget(who.token);
  thisBrowser.set(keyOf(token), { ...kept(token), name, label, token, registered, id, page });
  thisTab.set("current", token);
  if (chosen) thisBrowser.set("current", token);
  changed();
}

export function amend(token, fields) {
  if (kept(token)) thisBrowser.set(keyOf(token), { ...kept(token), ...fields });
  changed();
}

export function forget(token) {
  thisBrowser.set(keyOf(token), null);
  if (thisBrowser.get("current") === token) thisBrowser.set("current", "");
  changed();
}

moveOldPlayers(keyOf);
addEventListener("storage", changed);
