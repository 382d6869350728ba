// When the page calls its player, and when it keeps the screen awake.

import { callAttention, keepScreenAwake } from "../attention.js";
import { sideAt } from "../game/rules.js";
import { nameOf } from "../names.js";
import { activity } from "../net/activity.js";
import { identity } from "../net/identity.js";
import { seat } from "../net/seat.js";
import { router } from "../router.js";

export function startAlerts() {
  seat.addEventListener("started", (event) => {
    const game = /** @type {CustomEvent} */ (event).detail;
    if (!game.continues) callAttention("summons", "Your game has begun");
  });
  seat.addEventListener("message", (event) => hear(/** @type {CustomEvent} */ (event).detail));
  for (const source of [seat, activity, router]) source.addEventListener("change", updateWakeLock);
  document.addEventListener("visibilitychange", updateWakeLock);
}

/** @param {Record<string, any>} message from the connection that plays */
function hear({ type, game, ply, side, by, reason }) {
  const own = seat.own({ id: game });
  if (type === "moved" && sideAt(ply) === own?.side) callAttention("turn", "Your move");
  else if (type === "draw_offered" && side !== own?.side) callAttention("offer", "Draw?");
  else if (type === "game_over" && own && reason !== "taken_back")
    callAttention("end", "Game over");
  else if (type === "tournament_call") callAttention("summons", "Your game is waiting");
  else if (type === "challenged" && by !== identity()?.name)
    callAttention("offer", `${nameOf(by)} wants to play`);
}

function updateWakeLock() {
  const who = identity();
  const expectsGame = seat.seeking || (who && activity.of(who).entries.length > 0);
  const projects = document.body.dataset.layout === "projector";
  keepScreenAwake(projects || seat.liveGames.length > 0 || (seat.taken && expectsGame));
}
