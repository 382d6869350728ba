// Ratings, always with their uncertainty.

import { h } from "../dom.js";
import { playerLink, table } from "./widgets.js";

export const ratingText = ({ rating, provisional }) =>
  `${Math.round(rating)}${provisional ? "?" : ""}`;

/** Two deviations: the true rating is very likely within this. */
export const marginText = ({ deviation }) => `±${Math.round(2 * deviation)}`;

export const RECORD_COLUMNS = [
  { label: "W", hint: "Wins", class: "figure", cell: (row) => row.wins },
  { label: "D", hint: "Draws", class: "figure", cell: (row) => row.draws },
  { label: "L", hint: "Losses", class: "figure", cell: (row) => row.losses },
];

export const ratingTable = (ratings, moreColumns = []) =>
  table(
    [
      { label: "#", class: "rank", cell: (_, index) => index + 1 },
      { label: "Player", class: "grow", cell: (row) => playerLink(row.name) },
      {
        label: "Rating",
        class: "figure",
        cell: (row) => [h("b", ratingText(row)), " ", h("small", marginText(row))],
      },
      ...moreColumns,
    ],
    ratings,
  );
