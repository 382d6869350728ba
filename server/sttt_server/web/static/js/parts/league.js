// A league's ratings: with error bars in its table, and as a chart over time.

import { h, svg } from "../dom.js";
import { nameOf } from "../names.js";
import { chart, lineInBand } from "./chart.js";
import { ratingText } from "./ratings.js";
import { empty } from "./widgets.js";

const isRated = (row) => Number.isFinite(row.rating);

/** The table's columns. Bars that overlap belong to entrants that cannot yet be told apart. */
export function leagueColumns(standings) {
  const rated = standings.filter(isRated);
  // One newcomer's wide bar is cut off, so that it does not squeeze all the others.
  const reach = rated.map(({ error }) => error).sort((a, b) => a - b)[rated.length >> 1];
  const ratings = rated.map(({ rating }) => rating);
  const [lowest, highest] = [Math.min(...ratings) - reach, Math.max(...ratings) + reach];
  const place = (rating) =>
    `${Math.max(0, Math.min(100, (100 * (rating - lowest)) / (highest - lowest || 1)))}%`;
  const bar = ({ rating, error }) =>
    h("span.error-bar", {
      "aria-hidden": "true",
      "--low": place(rating - error),
      "--best": place(rating),
      "--high": place(rating + error),
    });
  return [
    {
      label: "Rating",
      hint: "From one fit of all games. The true rating is within the ± in 19 cases of 20",
      class: "figure",
      cell: (row) =>
        isRated(row) ? [h("b", ratingText(row)), " ", h("small", `±${row.error}`)] : "–",
    },
    { label: "", class: "bars", cell: (row) => isRated(row) && bar(row) },
    { label: "Games", class: "figure", cell: (row) => row.games ?? 0 },
  ];
}

/** `lines` come from `get_league_history`. The one called `picked` shows its band. */
export function leagueChart(lines, picked, pick) {
  const drawn = lines.filter(({ points }) => points.length > 0);
  if (!drawn.length) return empty("The chart begins with the first results.");
  const all = drawn.flatMap(({ points }) => points);
  const range = (field) => [Math.min, Math.max].map((end) => end(...all.map((p) => p[field])));
  const [[from, to], [lowest, highest]] = [range("at"), range("rating")];
  const hue = (index) => ({ "--hue": (215 + index * 137) % 360 });
  const trace =
    (y) =>
    ({ name, points }, index) => {
      const placed = points.map(({ at, rating, error }) => ({
        x: (100 * (at - from)) / (to - from || 1),
        rating,
        margin: name === picked ? error : 0,
      }));
      // A rating holds until it changes.
      const line = lineInBand([...placed, { ...placed.at(-1), x: 100 }], y);
      const dimmed = picked && name !== picked && "dimmed";
      return svg("g.series", { ...hue(index), class: dimmed }, svg("title", nameOf(name)), line);
    };
  const key = ({ name }, index) =>
    h(
      "button.quiet.series",
      {
        ...hue(index),
        "aria-pressed": String(name === picked),
        onclick: () => pick(name === picked ? null : name),
      },
      nameOf(name),
    );
  const frame = { lowest, highest, from, to, summary: "The best entrants' ratings over time" };
  return [chart(frame, (y) => drawn.map(trace(y))), h("div.legend", drawn.map(key))];
}
