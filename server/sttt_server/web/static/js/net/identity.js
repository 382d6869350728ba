// Who the person is: `{name, token, registered}`. An account belongs to the browser. A guest
// belongs to its tab, so two tabs can play each other.

import { thisBrowser, thisTab } from "../storage.js";

export const identity = () => thisTab.get("guest") ?? thisBrowser.get("account");

/** The identity that plays in this game. A closed tab's guest counts, so that it can come back. */
export const identityIn = (game) =>
  [identity(), ...recentGuests()].find((who) => who && [game.x, game.o].includes(who.name));

const recentGuests = () => thisBrowser.get("guests") ?? [];

export function remember({ name, token, registered = false }) {
  const who = { name, token, registered };
  const others = recentGuests().filter((guest) => guest.name !== name);
  thisTab.set("guest", registered ? null : who);
  thisBrowser.set("guests", registered ? others : [who, ...others].slice(0, 8));
  if (registered) thisBrowser.set("account", who);
}

export function forget() {
  const who = identity();
  thisTab.set("guest", null);
  thisBrowser.set(
    "guests",
    recentGuests().filter((guest) => guest.name !== who?.name),
  );
  if (who?.registered) thisBrowser.set("account", null);
}
