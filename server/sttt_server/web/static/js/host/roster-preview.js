// What the server made of a roster: its question, or the entrants and what would change.

import { h } from "../dom.js";
import { count } from "../format.js";
import { sentence, table } from "../parts/widgets.js";

/**
 * @typedef {{kind: keyof typeof KINDS, who: string, team: ?string, was: ?string}} Change
 * @typedef {{name: string, display_name: ?string, members: string[]}} Entrant
 * @typedef {{
 *   question?: string, columns: string[], sample: string[][], entrants: Entrant[],
 *   changes: Change[], notes: string[],
 * }} Preview
 */

const KINDS = { gone: "Gone", moved: "Moved", back: "Back", renamed: "Renamed", new: "New" };

/**
 * @param {Preview} preview
 * @param {boolean} isFirst Whether the event is empty, so that everybody is new.
 */
export function previewOf({ question, columns, sample, entrants, changes, notes }, isFirst) {
  if (question)
    return [
      h("p", { role: "status" }, h("b", sentence(question))),
      columns.length > 0 && h("div.preview", sampleTable(columns, sample)),
    ];
  return [
    !isFirst && h("div.preview", changesTable(changes)),
    h("div.preview", entrantsTable(entrants)),
    notes.map((note) => h("p.faint", note)),
  ];
}

/**
 * @param {string[]} headings
 * @param {string[][]} rows
 */
const sampleTable = (headings, rows) =>
  table(
    headings.map((label, place) => ({ label, cell: (/** @type {string[]} */ row) => row[place] })),
    rows,
  );

/** @param {Entrant[]} entrants */
function entrantsTable(entrants) {
  const members = entrants.flatMap((entrant) => entrant.members).length;
  const columns = [
    {
      label: count(entrants.length, members ? "team" : "entrant"),
      cell: (/** @type {Entrant} */ row) => h("bdi", row.display_name ?? row.name),
    },
    {
      label: count(members, "member"),
      class: "wraps",
      cell: (/** @type {Entrant} */ row) => row.members.join(", "),
    },
  ];
  return table(columns.slice(0, members ? 2 : 1), entrants);
}

/** @param {Change[]} changes */
function changesTable(changes) {
  if (!changes.length) return h("p", "Nobody is new, gone or moved.");
  return table(
    [
      { label: "Change", cell: (/** @type {Change} */ change) => h("b", KINDS[change.kind]) },
      { label: "Who", class: "wraps", cell: inWords },
    ],
    changes,
  );
}

/** @param {Change} change */
function inWords({ kind, who, team, was }) {
  if (kind === "moved") return `${who}, from ${was ?? "no team"} to ${team ?? "no team"}`;
  if (was) return `${who}, ${kind === "gone" ? "from" : "who was"} ${was}`;
  return team ? `${who}, in ${team}` : who;
}
