// Describing a tournament: in a list, and at the head of its page.

import { h } from "../dom.js";
import { FORMATS, count, dateText, faceText, termsText } from "../format.js";
import { paths } from "../router.js";
import { icon } from "./icons.js";
import { empty, sentence } from "./widgets.js";

const ORDER = ["running", "paused", "open", "finished", "cancelled"];

export const titleOf = (info) => info.title || info.name;
export const isOver = (info) => ["finished", "cancelled"].includes(info.status);
export const statusPill = (info) => h("span.pill", { class: info.status }, sentence(info.status));

export const factsText = (info) =>
  [FORMATS[info.format], termsText(info), count(info.entrants, "entrant")].join(" · ");

export function progressText({
  status,
  format,
  round,
  rounds,
  games_done,
  games_total,
  starts_at,
  ends_at,
}) {
  const until = (at) => faceText(Math.max(0, at - Date.now())).replace(/\.\d$/, "");
  if (status === "open")
    return starts_at ? `Starts ${dateText(starts_at)}` : "Waiting for the host to start";
  const running = status === "running";
  return [
    format !== "arena" && round > 0 && `Round ${round}${rounds ? ` of ${rounds}` : ""}`,
    games_total > games_done
      ? `${games_done} of ${count(games_total, "game")}`
      : count(games_done, "game"),
    running && starts_at && `next round in ${until(starts_at)}`,
    running && ends_at && `${until(ends_at)} left`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function progress(info) {
  const bar = info.games_total > 0 && !isOver(info) && info.status !== "open";
  return [
    h("span", progressText(info)),
    bar &&
      h("progress", {
        value: info.games_done,
        max: info.games_total,
        "aria-label": "Games played",
      }),
  ];
}

export function tournamentList(tournaments, limit = Infinity) {
  if (!tournaments.length) return empty("No tournaments yet.");
  const entry = (info) =>
    h(
      "a.entry",
      { href: paths.tournament(info.name) },
      icon("trophy"),
      h(
        "div",
        h("b", titleOf(info)),
        h("small", `${FORMATS[info.format]} · ${count(info.entrants, "entrant")}`),
      ),
      statusPill(info),
    );
  const sorted = tournaments.toSorted((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status));
  return sorted.slice(0, limit).map(entry);
}
