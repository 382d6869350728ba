// How things stand for a team, in words: one card for each state that it can be in.

import { h } from "../dom.js";
import { dateText } from "../format.js";
import { seat } from "../net/seat.js";
import { withName } from "../parts/account.js";
import { isOver } from "../parts/tournament-facts.js";
import { withSignIn } from "../parts/way-back.js";
import { attempt, button, sentence } from "../parts/widgets.js";

/** @import {TeamFeed} from "./feed.js" */
/** @import {Info, Version, Versions} from "./types.js" */

/** @param {TeamFeed} feed */
export function deadlineText({ mine, tournament: { info } }) {
  const at = mine?.closes_at ?? info.deadline ?? info.ends_at;
  const passed = at && at <= Date.now();
  if (mine?.frozen ?? (passed || isOver(info)))
    return passed ? `Hand-ins closed on ${dateText(at)}` : "Hand-ins are closed";
  const extension = mine?.extended ? ", with your extension" : "";
  return at ? `Hand in until ${dateText(at)}${extension}` : "";
}

/** @param {TeamFeed} feed */
export function statusOf(feed) {
  const { mine, latest, refusal } = feed;
  const { info } = feed.tournament;
  if (!feed.team.token) return signIn(feed);
  if (refusal) return [h("p.problem", `${sentence(refusal)}.`), !latest && signIn(feed)];
  if (!mine) return null;
  const rejoin = () => seat.ask("join", { tournament: info.name }).then(() => feed.refresh());
  return [
    h(
      "p",
      latest && [
        h("b", { class: latest.state === "failed" && "problem" }, verdict(mine, latest)),
        " ",
      ],
      whatPlays(mine, info),
    ),
    mine.status === "left" && !isOver(info) && button("Rejoin", attempt(rejoin), "primary"),
  ];
}

/** @param {TeamFeed} feed */
export const noticeOf = ({ mine }) =>
  mine?.notice && h("p.host-notice", h("b", "From the host: "), mine.notice);

/** @param {TeamFeed} feed */
function signIn({ tournament: { info }, refusal }) {
  const done = () => {};
  const withCard = () => withSignIn("Sign in", done);
  const closed = isOver(info) || (info.deadline ?? Infinity) <= Date.now();
  if (closed) return button("Sign in to see your games and logs", withCard, "primary");
  if (info.entry === "roster" || refusal)
    return button("Sign in to hand in a bot", withCard, "primary");
  const register = () => withName("Your team's name", () => seat.register());
  return [
    button("Make an account to hand in a bot", attempt(register), "primary"),
    button("Sign in to an account", withCard),
  ];
}

/**
 * @param {Versions} mine
 * @param {Version} latest
 */
function verdict({ workers }, { number, state }) {
  /** @type {Record<string, string>} */
  const words = {
    waiting: workers ? "waits for a free worker" : "waits: no worker is running",
    building: "is being built and checked",
  };
  return `Version ${number} ${words[state] ?? state}.`;
}

/**
 * @param {Versions} mine
 * @param {Info} info
 */
function whatPlays({ status, current, next, frozen, versions }, info) {
  if (status === "left") return "You have withdrawn, so no version plays.";
  const later = next ? ` Version ${next} is kept for a later stage or a replay.` : "";
  if (current) return `Version ${current} ${isOver(info) ? "played" : "plays"}.${later}`;
  if (isOver(info)) return `No version played.${later}`;
  if (status !== "active" || versions.some(({ state }) => ["waiting", "building"].includes(state)))
    return "No version plays yet.";
  if (frozen) return h("b.problem", "No version has passed. Ask the host for an extension.");
  return info.traits.continuous
    ? "No version plays yet. You are paired once you hand in one that passes."
    : h("b.problem", "No version plays yet. Without one, you will forfeit your games.");
}
