// A tournament's table.

import { h } from "../dom.js";
import { pointsText } from "../format.js";
import { groupBy } from "../lists.js";
import { identity } from "../net/identity.js";
import { leagueColumns } from "./league.js";
import { RECORD_COLUMNS } from "./ratings.js";
import { isOver } from "./tournament-facts.js";
import { empty, playerLink, presence, table } from "./widgets.js";

const TIE_BREAKS = [
  ["head_to_head", "H2H", "Head to head"],
  ["buchholz", "Buch", "Buchholz"],
  ["sonneborn_berger", "SB", "Sonneborn-Berger"],
];

function details(standings) {
  const any = (...fields) => standings.some((row) => fields.some((field) => row[field]));
  const tieBreak = ([field, label, hint]) =>
    any(field) && {
      label,
      hint: `${hint}. Underlined where it broke a tie`,
      class: "figure faint",
      cell: (row) =>
        row[field] === null
          ? ""
          : h(row.decided_by === field ? "u" : "span", pointsText(row[field])),
    };
  return [
    any("forfeit_wins", "forfeit_losses") && {
      label: "F",
      hint: "Forfeits, won and lost",
      class: "figure",
      cell: (row) => `${row.forfeit_wins}–${row.forfeit_losses}`,
    },
    any("byes") && { label: "Byes", class: "figure", cell: (row) => row.byes },
    ...TIE_BREAKS.map(tieBreak),
  ].filter(Boolean);
}

const RANGE = {
  label: "95 % range",
  hint: "Where its points would lie, 95 times in 100, with the luck of these games taken out",
  class: "figure faint",
  cell: ({ low, high }) => (low === undefined ? "" : `${low}–${high}`),
};
const PLACES = {
  label: "Place",
  hint: "The places that the ranges leave open",
  class: "figure faint",
  cell: ({ best_place: best, worst_place: worst }) =>
    best && (best === worst ? "settled" : `${best}–${worst}`),
};

/** What `draw` makes of each group's rows, under the group's name. */
export const byGroup = (standings, draw) =>
  [...groupBy(standings, ({ group }) => group)].map(([group, rows]) => [
    group && h("h3", `Group ${group}`),
    draw(rows),
  ]);

export function standingsTable(info, standings, { brief = false } = {}) {
  if (!standings.length) return empty("Nobody has entered yet.");
  const ranked = info.status !== "open" && !(info.status === "cancelled" && !info.games_done);
  const places = standings.some((row) => row.best_place) ? [PLACES] : [];
  const figures =
    info.traits.fitted
      ? [...leagueColumns(standings), ...places]
      : [
          { label: "Points", class: "figure", cell: (row) => h("b", pointsText(row.points)) },
          ...(standings.some((row) => row.high >= 0) ? [RANGE, ...places] : []),
          ...RECORD_COLUMNS,
          ...(brief ? [] : details(standings)),
        ];
  const columns = [
    {
      label: "#",
      class: "rank",
      cell: (row) => (ranked ? rank(info, row) : info.status === "open" && row.seed),
    },
    { label: "Player", class: "grow", cell: (row) => player(info, row) },
    ...(ranked ? figures : []),
  ];
  const me = identity()?.name;
  return byGroup(standings, (rows) => table(columns, rows, (row) => row.name === me && "me"));
}

function rank(info, row) {
  if (row.yardstick || row.unranked || row.status === "disqualified") return "–";
  const medal = info.status === "finished" && row.rank <= 3 && !row.group;
  return h("span", { class: medal && `medal place-${row.rank}` }, row.rank);
}

function player(info, row) {
  const remarks = [
    row.status === "eliminated" ? !isOver(info) && "out" : row.status !== "active" && row.status,
    row.corrected && "corrected",
    row.left_out && "games not counted",
    row.yardstick && "yardstick",
    row.version > 0 && `v${row.version}`,
    row.rated_version >= 0 && `rated as v${row.rated_version} for now`,
  ].filter(Boolean);
  return h(
    "span.with-presence",
    !isOver(info) && !info.hosted && presence(row.online),
    h(
      "span.with-remarks",
      playerLink(row.name),
      remarks.length > 0 && h("small", remarks.join(" · ")),
    ),
  );
}
