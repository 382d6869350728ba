// Moves what an earlier release stored in the browser to its present keys, once.

import { thisBrowser, thisTab } from "../storage.js";

/** Release 1 had one `account`, a list of `guests`, and each tab's own `guest`.
 * @param {(token: string) => string} keyOf the key of a player now */
export function moveOldPlayers(keyOf) {
  const [own, account] = [thisTab.get("guest"), thisBrowser.get("account")];
  const players = [account, own, ...(thisBrowser.get("guests") ?? [])].filter(Boolean);
  for (const who of players)
    if (!thisBrowser.get(keyOf(who.token))) thisBrowser.set(keyOf(who.token), who);
  const played = own ?? (thisTab.get("seated") && account);
  if (played && !thisTab.get("current")) thisTab.set("current", played.token);
  if (players.length && thisBrowser.get("current") === null)
    thisBrowser.set("current", players[0].token);
  thisTab.set("guest", null);
  // Where storage is full, the new keys last only as long as this page, so the old ones must stay.
  if (players.every((who) => thisBrowser.isSaved(keyOf(who.token))))
    for (const key of ["account", "guests"]) thisBrowser.set(key, null);
}
