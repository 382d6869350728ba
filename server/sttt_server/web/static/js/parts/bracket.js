// A knockout's bracket, from the matches of `get_bracket`. The server says who stands where, so
// this knows no format.

import { h } from "../dom.js";
import { pointsText } from "../format.js";
import { groupBy } from "../lists.js";
import { empty, playerLink } from "./widgets.js";

const ROWS = [["winners", "final"], ["losers"], ["third"]];

/** `linkOf(match)` may give the address of its games. */
export function bracket(matches, linkOf = () => null) {
  if (!matches.length) return empty("The bracket is drawn at the start.");
  const byPlace = new Map(matches.map((match) => [placeKey(match), match]));
  const rows = ROWS.map((sections) => matches.filter(({ section }) => sections.includes(section)));
  return h(
    "div.scroll",
    rows
      .filter((row) => row.length)
      .map((row) =>
        h(
          "div.bracket",
          stages(row, (match) => matchBox(match, byPlace, linkOf(match))),
        ),
      ),
  );
}

const placeKey = ({ round, board }) => `${round} ${board}`;

function stages(matches, draw) {
  const columns = [...groupBy(matches, ({ round }) => round).values()];
  return columns.map((column, index) =>
    h(
      "div.stage",
      { class: columns[index + 1]?.length < column.length ? "merging" : "straight" },
      h("h3", column[0].round_name),
      column.map((match) => h("div.slot", draw(match))),
    ),
  );
}

function matchBox({ sides, winner, corrected, forfeit, remark }, byPlace, href) {
  const line = ({ name, points = null, disqualified, ...source }) =>
    h(
      "div.seed",
      {
        class: disqualified
          ? "out struck"
          : name && (winner || forfeit) && (winner === name ? "through" : "out"),
      },
      name ? playerLink(name) : h("small", awaited(source, byPlace)),
      disqualified && h("small", "disqualified"),
      corrected && name === winner && h("small", "corrected"),
      forfeit ? name !== winner && h("small", "forfeit") : name === winner && remark && h("small", remark),
      points !== null && !forfeit && h("a", { href }, h("b", pointsText(points))),
    );
  return h("div.match", sides.map(line));
}

function awaited({ bye, loser_of }, byPlace) {
  if (bye) return "bye";
  const from = loser_of && byPlace.get(placeKey(loser_of));
  return from ? `loser of ${from.round_name}` : "to be decided";
}
