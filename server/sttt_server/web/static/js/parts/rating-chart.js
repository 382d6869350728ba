// A rating after each game, inside the band of its uncertainty.

import { h, svg } from "../dom.js";
import { dateText } from "../format.js";
import { paths } from "../router.js";
import { marginText, ratingText } from "./ratings.js";

const STEPS = [10, 25, 50, 100, 200, 500];

export function ratingChart(history) {
  const points = history.length > 1 ? history : [history[0], history[0]];
  const ratings = points.map((point) => point.rating);
  const margin = 2 * points.at(-1).deviation;
  const [lowest, highest] = [Math.min(...ratings) - margin, Math.max(...ratings) + margin];
  const step = STEPS.find((size) => (highest - lowest) / size <= 5) ?? 1000;
  const [bottom, top] = [Math.floor(lowest / step) * step, Math.ceil(highest / step) * step];
  const ticks = Array.from({ length: (top - bottom) / step + 1 }, (_, index) => top - index * step);

  const width = 100 / (points.length - 1);
  const y = (rating) => (100 * (top - rating)) / (top - bottom);
  const trace = (deviations) =>
    points.map(
      (point, index) => `${index * width},${y(point.rating + deviations * point.deviation)}`,
    );
  const strip = (point, index) =>
    svg(
      "a",
      { href: paths.game(point.game), tabindex: -1 },
      svg("title", `${ratingText(point)} ${marginText(point)}, ${dateText(point.ended_at)}`),
      svg("rect", { x: (index - 0.5) * width, width, height: 100 }),
    );
  const summary = `The rating went from ${ratingText(points[0])} to ${ratingText(points.at(-1))}`;
  return h(
    "figure.chart",
    h(
      "div.ticks",
      { "aria-hidden": "true" },
      ticks.map((tick) => h("span", tick)),
    ),
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": summary },
      ticks.map((tick) => svg("path.rule", { d: `M0 ${y(tick)}H100` })),
      svg("polygon.band", { points: [...trace(2), ...trace(-2).reverse()].join(" ") }),
      svg("polyline", { points: trace(0).join(" ") }),
      points.map(strip),
    ),
    h(
      "figcaption",
      h("span", dateText(points[0].ended_at)),
      h("span", dateText(points.at(-1).ended_at)),
    ),
  );
}
