// Describing a tournament: in a list, and at the head of its page.

import { h } from "../dom.js";
import { count, dateText, termsText, waitText } from "../format.js";
import { paths } from "../router.js";
import { countdown } from "./countdown.js";
import { icon } from "./icons.js";
import { empty, sentence } from "./widgets.js";

const ORDER = ["running", "paused", "open", "finished", "cancelled"];

export const titleOf = (info) => info.title || info.name;
export const isOver = (info) => ["finished", "cancelled"].includes(info.status);
export const statusPill = ({ status, replaced_by }) =>
  replaced_by
    ? h("span.pill.cancelled", "Replaced")
    : h("span.pill", { class: status }, sentence(status));

export const factsText = (info) =>
  [
    info.traits.title,
    info.groups && count(info.groups, "group"),
    termsText(info),
    info.openings > 0 && "Set openings",
    count(info.entrants, "entrant"),
    info.code && "Unlisted",
  ]
    .filter(Boolean)
    .join(" · ");

/** The stages before and after this one, and how a level pairing is decided. */
export function stageLinks(info, linkTo = paths.tournament) {
  const { seeded_from = [], next_stages = [], replaces, replaced_by, decider } = info;
  const links = (words, names) =>
    names.length > 0 && [
      words,
      names.map((name, index) => [
        index > 0 && ", ",
        h("a", { href: linkTo(name) }, name),
      ]),
      ". ",
    ];
  const parts = [
    links("Seeded from ", seeded_from),
    replaces && links("A replay of ", [replaces]),
    replaced_by && links("These results have been replaced by those of ", [replaced_by]),
    links("It goes on in ", next_stages),
    decider,
  ];
  return parts.some(Boolean) && h("p", parts);
}

function progressParts(info) {
  const { status, round, rounds, games_done, games_total, waiting_for, left_ms = null } = info;
  if (waiting_for === "entrants") return ["It starts as soon as enough entrants are here"];
  if (status === "open") {
    if (waiting_for !== "start_time") return ["Waiting for the host to start"];
    return [[`Starts ${dateText(info.starts_at)}, in `, countdown(left_ms)]];
  }
  const wait =
    left_ms !== null &&
    !isOver(info) &&
    (status === "paused" ? waitText(left_ms) : countdown(left_ms));
  return [
    !info.traits.continuous &&
      round > 0 &&
      (info.round_name ?? `Round ${round}${rounds ? ` of ${rounds}` : ""}`),
    games_total > games_done
      ? `${games_done} of ${count(games_total, "game")}`
      : count(games_done, "game"),
    waiting_for === "last_games"
      ? "the time is up, and the last games are being played"
      : wait && (waiting_for === "break" ? ["next round in ", wait] : [wait, " left"]),
  ].filter(Boolean);
}

export function progress(info) {
  const bar = info.games_total > 0 && !isOver(info) && info.status !== "open";
  return [
    h(
      "span",
      progressParts(info).map((part, index) => [index > 0 && " · ", part]),
    ),
    bar &&
      h("progress", {
        value: info.games_done,
        max: info.games_total,
        "aria-label": "Games played",
      }),
  ];
}

const deadlineOf = (info) => info.hosted && !isOver(info) && (info.deadline ?? info.ends_at);

export function tournamentList(tournaments, limit = Infinity, linkTo = paths.tournament) {
  if (!tournaments.length) return empty("No tournaments yet.");
  const entry = (info) =>
    h(
      "a.entry",
      { href: linkTo(info.name) },
      icon("trophy"),
      h(
        "div",
        h("b", titleOf(info)),
        h("small", `${info.traits.title} · ${count(info.entrants, "entrant")}`),
        deadlineOf(info) && h("small", `Deadline: ${dateText(deadlineOf(info))}`),
      ),
      statusPill(info),
    );
  const sorted = [...tournaments].sort((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status));
  return sorted.slice(0, limit).map(entry);
}
