// A review at a glance: who stood better after each move, and how well each side played.

import { h, svg } from "../dom.js";
import { sideAt } from "../game/rules.js";
import { nameOf } from "../names.js";
import { mark } from "./icons.js";

/** @typedef {{x_score: number, best: number, verdict?: string}} ReviewedMove */

export const VERDICTS = {
  inaccuracy: { sign: "?!", words: "an inaccuracy", heading: "Inaccuracies" },
  mistake: { sign: "?", words: "a mistake", heading: "Mistakes" },
  blunder: { sign: "??", words: "a blunder", heading: "Blunders" },
};

/**
 * X's share of the height is its expected score.
 * @param {ReviewedMove[]} moves
 * @param {number} shown how many moves are on the board
 * @param {(ply: number) => void} seek
 */
export function scoreGraph(moves, shown, seek) {
  const heights = [0.5, ...moves.map(({ x_score }) => x_score)].map((score) => 100 - 100 * score);
  const line = heights.map((height, ply) => `${ply},${height}`);
  /** @param {MouseEvent & {currentTarget: Element}} event */
  const onclick = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    seek(Math.round(((clientX - left) / width) * moves.length));
  };
  const dots = moves.map(
    ({ verdict }, ply) =>
      verdict &&
      h("span.dot", {
        class: verdict,
        "--x": `${(100 * (ply + 1)) / moves.length}%`,
        "--y": `${heights[ply + 1]}%`,
      }),
  );
  return h(
    "div.graph",
    { role: "img", "aria-label": "Who stood better after each move", onclick },
    svg(
      "svg",
      { viewBox: `0 0 ${moves.length} 100`, preserveAspectRatio: "none" },
      svg("polygon", { points: ["0,100", ...line, `${moves.length},100`].join(" ") }),
      svg("path", { d: `M0 50H${moves.length}M${shown} 0V100` }),
    ),
    dots,
  );
}

/**
 * A row for each side.
 * @param {ReviewedMove[]} moves
 * @param {{x: string, o: string}} players
 * @param {"x" | "o" | null} reader whose row comes first
 */
export function summary(moves, players, reader) {
  const verdicts = Object.entries(VERDICTS);
  /** @param {"x" | "o"} side */
  const row = (side) => {
    const own = moves.filter((_, ply) => sideAt(ply) === side);
    return h(
      "tr",
      h("th.grow", { scope: "row" }, mark(side), side === reader ? "You" : nameOf(players[side])),
      verdicts.map(([name]) =>
        h("td", { class: name }, own.filter(({ verdict }) => verdict === name).length),
      ),
    );
  };
  return h(
    "table.summary",
    h(
      "tr",
      h("td"),
      verdicts.map(([, { heading }]) => h("th", { scope: "col" }, heading)),
    ),
    reader === "o" ? [row("o"), row("x")] : [row("x"), row("o")],
  );
}
