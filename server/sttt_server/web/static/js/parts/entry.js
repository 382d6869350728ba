// The person's own place in a tournament: what it awaits, and joining or withdrawing.

import { h } from "../dom.js";
import { count } from "../format.js";
import { nameOf } from "../names.js";
import { mustAskForSeat } from "../net/free-seat.js";
import { identity } from "../net/identity.js";
import { seat } from "../net/seat.js";
import { withName } from "./account.js";
import { countdown } from "./countdown.js";
import { isOver } from "./tournament-facts.js";
import { withSignIn } from "./way-back.js";
import { attempt, button, confirmAction, sentence } from "./widgets.js";

/** What an `entry_status` waits for, in words; null if for nothing. */
export function awaitedText({ info, waiting_for, left_ms = null, opponent }) {
  const rival = opponent ? nameOf(opponent) : "Your opponent";
  const timed = (words) => left_ms !== null && [words, countdown(left_ms)];
  // A team is never absent. Its pairing waits for a bot, and may be forfeited for want of one.
  const lacksBot = (who) =>
    opponent && [`The pairing waits for a working bot from ${who}`, timed(", who must forfeit in ")];
  const hosted = info?.hosted && {
    you: lacksBot("you"),
    opponent: lacksBot(rival),
    pairing: null,
  };
  return (
    {
      host: "Waiting for the host to start",
      start_time: ["It starts", timed(" in ") || " soon"],
      entrants: "It starts as soon as enough entrants are here",
      break: ["A break", timed(": the next round starts in ")],
      last_games: "The time is up, and the last games are being played",
      pause: "The host has paused it",
      you: ["You count as absent", timed(", and forfeit in ")],
      opponent: [`${rival} is absent`, timed(", and forfeits in ")],
      busy: `Your game with ${rival} starts when you are both free`,
      worker: "Waiting for a free worker to play your game",
      bye: "You have a bye, and play again in the next round",
      round: "Waiting for the round's other games to end",
      pairing: "Waiting for a free opponent",
      ...hosted,
    }[waiting_for] ?? null
  );
}

/** A line for under the heading. `entry` is the person's `entry_status`, or null. */
export function entryNotice(info, entry) {
  if (!entry || isOver(info)) return null;
  // The team's card says why it does not take part.
  if (info.hosted && !["active", "eliminated"].includes(entry.status)) return null;
  const words = {
    active: awaitedText(entry),
    eliminated: "You are out of this tournament",
    disqualified: "The host has disqualified you",
    withdrawn: entry.join_refusal ? sentence(entry.join_refusal) : "You have withdrawn",
  }[entry.status];
  if (entry.status === "none" && entry.join_refusal && !remedy(info))
    return h("small", sentence(entry.join_refusal));
  return words ? h("p.entry-notice.card", { role: "status" }, h("span", words)) : null;
}

const closedToNewcomers = (info) => info.status !== "open" && info.traits.late_entry !== "anybody";

/** What a newcomer who would be refused can do about it: "token", "account" or null. */
function remedy(info) {
  if (info.entry === "roster") return "token";
  const lacksAccount = info.entry === "accounts" && !identity()?.registered;
  return lacksAccount && !closedToNewcomers(info) ? "account" : null;
}

export function entryButton(info, entry) {
  const about = { tournament: info.name };
  const join = () => seat.ask("join", about);
  const status = entry?.status ?? "none";
  // In a hosted event, handing in a bot is what enters it.
  if (isOver(info) || (info.hosted && status !== "active")) return null;
  if (status === "active") {
    return seat.taken || info.hosted
      ? button("Withdraw", () => confirmWithdrawal(entry, () => seat.ask("withdraw", about)))
      : mustAskForSeat(identity()) && button("Play here", attempt(join), "primary");
  }
  if (status === "none" && remedy(info) === "token")
    return button("Join", () => withSignIn("Sign in to join", join), "primary");
  if (status === "none" && remedy(info) === "account") {
    const enter = () => withName("Join with an account", () => seat.register().then(join));
    return button("Make an account and join", attempt(enter), "primary");
  }
  if (entry ? entry.join_refusal : closedToNewcomers(info)) return null;
  return button(
    "Join",
    attempt(() => withName("Join the tournament", join)),
    "primary",
  );
}

/** For the link on an entrant's card. */
export async function joinByCard(tournament, token) {
  await seat.signIn({ token });
  const { info, status } = await seat.ask("get_entry_status", {
    tournament,
    name: identity().name,
  });
  if (status === "active" && !info.hosted && !isOver(info)) await seat.ask("join", { tournament });
}

function confirmWithdrawal({ forfeits, withdrawal_is_final }, withdraw) {
  confirmAction(
    "Withdraw from this tournament?",
    "Yes, withdraw",
    withdraw,
    forfeits > 0 && h("p.problem", `You will lose ${count(forfeits, "game")} by forfeit.`),
    h("p", withdrawal_is_final ? "You cannot come back." : "You may join again later."),
  );
}
