// A game in the text form that the `sttt` commands read.

import { clockText } from "../format.js";
import { moveText } from "./rules.js";

const TAGS = [
  "game",
  "x",
  "o",
  "rules",
  "clock",
  "result",
  "reason",
  "rated",
  "tournament",
  "started_at",
  "ended_at",
  "opening_plies",
  "crashed",
  "fatal_wait_ms",
  "fatal_connected",
  "last_wait_ms",
  "unrated",
  "corrected",
  "correction",
  "x_version",
  "o_version",
];
const MOVES_ON_A_LINE = 8;

export function recordText({ moves = [], spent_ms = [], ...record }) {
  const lines = TAGS.filter(
    (tag) => record[tag] || (tag === "fatal_connected" && record[tag] === false),
  ).map((tag) => {
    const value = tag === "clock" ? clockText(record.clock) : String(record[tag]);
    return `[${tag} ${JSON.stringify(value)}]`;
  });
  const words = moves.map(
    (move, ply) => moveText(move) + (spent_ms.length ? `{${spent_ms[ply]}}` : ""),
  );
  while (words.length) lines.push(words.splice(0, MOVES_ON_A_LINE).join(" "));
  return `${lines.join("\n")}\n`;
}
