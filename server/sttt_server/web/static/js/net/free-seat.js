// A tab that is in sight takes its player's seat by itself, if the player has something going on
// and is connected nowhere. So nobody has to press anything to be back.

import { gameById } from "../game/model.js";
import { activity } from "./activity.js";
import { identity, keptPlayers, sideOf } from "./identity.js";
import { seat } from "./seat.js";

/** Each report that a seat is free is acted on once, since it may be out of date. */
const tried = new WeakSet();

export function takeFreeSeat() {
  // The projector and the console are for the room, whoever plays in this browser.
  const personal = ["page", "game"].includes(document.body.dataset.layout ?? "");
  if (seat.taken || document.hidden || !personal || isShutOut()) return;
  const who = [identity(), ...keptPlayers()].find((one) => one && needsSeat(one));
  if (!who) return;
  tried.add(activity.of(who));
  seat.takeIfFree(who, activity.of(who).games);
}

/**
 * Whether the person has to ask for the seat, since this tab will not take it by itself.
 * @param {{token: string}} who
 */
export function mustAskForSeat(who) {
  const { human, online } = activity.of(who);
  return seat.taken || online || human === false || isShutOut();
}

function isShutOut() {
  const ousted = /** @type {{code: string} | null} */ (seat.ousted);
  return Boolean(ousted && ousted.code !== "replaced");
}

/** @param {{token: string}} who */
function needsSeat(who) {
  const report = activity.of(who);
  // A bot's seat is its program's, also while that program is being restarted.
  if (report.online || !report.human || tried.has(report)) return false;
  const [, view, id] = location.pathname.split("/");
  const shown = view === "game" && sideOf(who, gameById(id)) ? gameById(id) : null;
  if (who.token !== identity()?.token) return Boolean(shown && !shown.result);
  // One who looks at a finished game of their own can be asked for a rematch.
  return Boolean(shown) || report.games.length + report.entries.length > 0;
}
