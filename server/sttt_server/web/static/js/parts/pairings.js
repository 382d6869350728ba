// Who met whom: as a list or a crosstable.

import { h } from "../dom.js";
import { pointsText, reasonText, versusText } from "../format.js";
import { groupBy } from "../lists.js";
import { nameOf } from "../names.js";
import { paths } from "../router.js";
import { countdown } from "./countdown.js";
import { empty, playerLink, table } from "./widgets.js";

/** One game's score from `name`'s side, as a link to the game. */
function gameChip(game, name) {
  const side = game.x === name ? "x" : "o";
  const forfeit = !game.game;
  if (!game.result)
    return forfeit ? null : h("a.chip.live", { href: paths.game(game.game) }, "Live");
  const outcome =
    game.result === side ? "won" : ["x", "o"].includes(game.result) ? "lost" : game.result;
  const text =
    (forfeit ? { won: "+", draw: "½" }[outcome] : { won: "1", draw: "½", lost: "0" }[outcome]) ??
    "−";
  const corrected = game.reason === "corrected";
  const why = forfeit && !corrected ? "not played" : reasonText(game.reason);
  const title = [versusText(game), why, game.note].filter(Boolean).join(": ");
  return h(
    forfeit ? "span.chip" : "a.chip",
    { class: outcome, title, href: game.game && paths.game(game.game) },
    text,
    corrected && "*",
  );
}

const chips = (pairing, name) =>
  h(
    "span.chips",
    pairing.games.map((game) => gameChip(game, name)),
  );

const anyCorrected = (pairings) =>
  pairings.some(({ games }) => games.some(({ reason }) => reason === "corrected"));

const correctionNote = (pairings) =>
  anyCorrected(pairings) && h("p.footnote", "* Corrected by the host.");

/** `now` is the server's time. */
export function pairingsTable(pairings, now) {
  if (!pairings.length) return empty("No pairings yet.");
  const score = (row) =>
    row.second && h("b", `${pointsText(row.first_points)} – ${pointsText(row.second_points)}`);
  const player = ({ absent = [], disqualified = [], forfeit_at, winner, remark }, name) => [
    playerLink(name),
    remark && name === winner && h("small.below", `won ${remark}`),
    disqualified.includes(name) && h("small.below", "disqualified"),
    absent.includes(name) &&
      h("small.below", "absent", forfeit_at && now && [", ", countdown(forfeit_at - now)]),
  ];
  const columns = [
    { label: "#", class: "rank", cell: (row) => [row.group && `${row.group} `, row.board] },
    { label: "Player", class: "half figure", cell: (row) => player(row, row.first) },
    { label: "Score", class: "middle", cell: score },
    {
      label: "Opponent",
      class: "half",
      cell: (row) => (row.second ? player(row, row.second) : h("small", "bye")),
    },
    { label: "Games", cell: (row) => chips(row, row.first) },
  ];
  // One round of a double elimination has matches of both its brackets.
  const parts = [...groupBy(pairings, ({ round_name }) => round_name)];
  return [
    parts.map(([name, rows]) => [parts.length > 1 && h("h3", name), table(columns, rows)]),
    correctionNote(pairings),
  ];
}

export function crosstable(standings, pairings) {
  if (!pairings.length) return empty("No games yet.");
  const meetings = new Map();
  const key = (a, b) => [a, b].sort().join(" ");
  for (const pairing of pairings.filter(({ second }) => second)) {
    const pair = key(pairing.first, pairing.second);
    meetings.set(pair, { games: [...(meetings.get(pair)?.games ?? []), ...pairing.games] });
  }
  const against = (opponent, index) => ({
    label: index + 1,
    hint: nameOf(opponent.name),
    class: "middle cross",
    cell: ({ name }) =>
      name === opponent.name
        ? h("span.self")
        : chips(meetings.get(key(name, opponent.name)) ?? { games: [] }, name),
  });
  // Without this column, the points of an entrant who had a bye would not add up.
  const byes = groupBy(
    pairings.filter(({ second }) => !second),
    ({ first }) => first,
  );
  const byePoints = ({ name }) =>
    byes.has(name) && pointsText(byes.get(name).reduce((sum, bye) => sum + bye.first_points, 0));
  const columns = [
    { label: "#", class: "rank", cell: (_, index) => index + 1 },
    { label: "Player", cell: (row) => playerLink(row.name) },
    { label: "Points", class: "figure", cell: (row) => h("b", pointsText(row.points)) },
    ...standings.map(against),
    pairings.some(({ second, first_points }) => !second && first_points > 0) && {
      label: "Byes",
      hint: "Points from byes",
      class: "middle cross",
      cell: byePoints,
    },
  ];
  return [table(columns.filter(Boolean), standings), correctionNote(pairings)];
}
