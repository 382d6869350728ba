// A tournament's table.

import { h } from "../dom.js";
import { pointsText } from "../format.js";
import { identity } from "../net/identity.js";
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

export function standingsTable(info, standings, { brief = false } = {}) {
  if (!standings.length) return empty("Nobody has entered yet.");
  const started = info.status !== "open";
  const medal = (row) => info.status === "finished" && row.rank <= 3 && `medal place-${row.rank}`;
  const player = (row) =>
    h(
      "span.with-presence",
      !isOver(info) && presence(row.online),
      playerLink(row.name),
      row.status === "eliminated"
        ? !isOver(info) && h("small", "out")
        : row.status !== "active" && h("small", row.status),
    );
  const columns = [
    {
      label: "#",
      class: "rank",
      cell: (row, index) => h("span", { class: medal(row) }, started ? row.rank : index + 1),
    },
    { label: "Player", class: "grow", cell: player },
    { label: "Points", class: "figure", cell: (row) => h("b", pointsText(row.points)) },
    ...RECORD_COLUMNS,
    ...(brief ? [] : details(standings)),
  ];
  const me = identity()?.name;
  return table(
    started ? columns : columns.slice(0, 2),
    standings,
    (row) => row.name === me && "me",
  );
}
