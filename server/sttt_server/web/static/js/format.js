// The protocol's values, in words.

import { nameOf } from "./names.js";

export const RULES = { standard: "Standard", classic: "Classic", majority: "Majority" };

export const REASONS = {
  line: "Three boards in a row",
  five_boards: "Five boards won",
  majority: "More boards won",
  no_moves: "No moves left",
  resign: "By resignation",
  timeout: "On time",
  agreement: "By agreement",
  forfeit: "By forfeit",
  abandoned: "Abandoned",
  aborted: "Aborted by a player",
  no_start: "A player never moved",
  host: "Stopped by the host",
};

// Endings that nobody would search their games for.
const OTHER_REASONS = {
  server_error: "The server had a fault",
  set_aside: "The host has put an earlier step right, so this game no longer counts",
  worker_lost: "The machine that ran it failed, so it is played again",
  crash: "The loser's bot crashed",
  corrected: "Corrected by the host",
  taken_back: "A move was taken back",
  no_show: "A player was absent",
};

/** The reason for what a game counts as, where that is not how it was played. */
export const rulingOf = (corrected) => (corrected === "void" ? "set_aside" : "corrected");

export const reasonText = (reason) => REASONS[reason] ?? OTHER_REASONS[reason] ?? reason ?? "";

/** Of a record: the host's correction, if there is one. */
export const countedResult = (record) => record.corrected ?? record.result;

export const resultText = (game, result = game.result) =>
  ({ draw: "Draw", void: "No result" })[result] ?? `${nameOf(game[result])} wins`;

export const versusText = ({ x, o }) => `${nameOf(x)} against ${nameOf(o)}`;

export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export function pointsText(points) {
  if (points % 1 !== 0.5) return String(Math.round(points * 100) / 100);
  return `${Math.floor(points) || ""}½`;
}

function exactDuration(ms) {
  const units = [
    ["h", 3_600_000],
    ["m", 60_000],
    ["s", 1000],
    ["ms", 1],
  ];
  const [unit, size] = units.find(([, size]) => ms % size === 0);
  return ms ? `${ms / size}${unit}` : "0s";
}

/** As `--clock` takes it: `5m+3s` or `100ms/move`. */
export function clockText({ base_ms, increment_ms, move_ms, first_move_ms }) {
  const main = move_ms
    ? `${exactDuration(move_ms)}/move`
    : `${exactDuration(base_ms)}+${exactDuration(increment_ms)}`;
  return first_move_ms ? `${main},${exactDuration(first_move_ms)}/first` : main;
}

/** As in "10 s for the game, plus 100 ms after each move". */
export function clockWords({ base_ms, increment_ms, move_ms, first_move_ms }) {
  const time = (ms) => exactDuration(ms).replace(/\d+/, "$& ").replace(/m$/, "min");
  return [
    move_ms ? `${time(move_ms)} for each move` : `${time(base_ms)} for the game`,
    increment_ms && `plus ${time(increment_ms)} after each move`,
    first_move_ms && `and ${time(first_move_ms)} more for the first move`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** The clock of a game that has none: a day for each move. */
export const NO_CLOCK = { move_ms: 86_400_000 };

export const isUntimed = (clock) => clock.move_ms === NO_CLOCK.move_ms;

// A person's clock is short, as in chess. A bot's has small parts that need their words.
const describe = (clock) =>
  clock.first_move_ms || clock.increment_ms % 1000 ? clockWords(clock) : clockText(clock);

export const termsText = ({ clock, rules, rated }) =>
  [
    !clock ? "Any clock" : isUntimed(clock) ? "No clock" : describe(clock),
    RULES[rules],
    rated && "Rated",
  ]
    .filter(Boolean)
    .join(" · ");

/** What a clock's face shows. Tenths appear under ten seconds. */
export function faceText(ms) {
  const seconds = Math.floor(ms / 1000);
  const two = (number) => String(number % 60).padStart(2, "0");
  if (seconds >= 3600)
    return `${Math.floor(seconds / 3600)}:${two(Math.floor(seconds / 60))}:${two(seconds)}`;
  const face = `${Math.floor(seconds / 60)}:${two(seconds)}`;
  return seconds < 10 ? `${face}.${Math.floor(ms / 100) % 10}` : face;
}

/** A wait, in whole seconds or, once it is long, in days. */
export function waitText(ms) {
  const days = Math.floor(ms / 86_400_000);
  if (days > 1) return `${days} days`;
  return faceText(Math.ceil(Math.max(0, ms) / 1000) * 1000).replace(/\.0$/, "");
}

export const spentText = (ms) =>
  ms < 1000 ? `${ms} ms` : ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : faceText(ms);

export const dateText = (at) =>
  new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
