// The rules, in pictures.

import { h } from "../dom.js";
import { positionAfter } from "../game/rules.js";
import { FIVE_BOARDS_GAME, SAMPLE_GAME } from "../game/sample.js";
import { Board } from "../parts/board.js";
import { card } from "../parts/widgets.js";
import { setTitle } from "../router.js";

const opening = SAMPLE_GAME.map((_, ply) => SAMPLE_GAME.slice(0, ply + 1));
const firstWhere = (test) => opening.find((moves) => test(positionAfter(moves, "standard")));

const STEPS = [
  ["Start anywhere", "Nine small boards make one big board. X moves first, in any cell.", []],
  [
    "Your cell picks their board",
    "X took a top right cell, so O must now play in the top right board.",
    [38],
  ],
  [
    "Win a small board",
    "Three in a row claims it. A board that fills up with no line is nobody's.",
    firstWhere(({ boards }) => boards.some(Boolean)),
  ],
  [
    "Sent to a closed board?",
    "A won or full board is closed. If you are sent there, play in any open board.",
    firstWhere(({ playable }) => playable.length > 1),
  ],
  [
    "Three boards in a row win",
    "Across, down or from corner to corner, as in the small game.",
    SAMPLE_GAME,
  ],
  [
    "So do any five boards",
    "Under the standard rules, your fifth board wins at once.",
    FIVE_BOARDS_GAME,
  ],
];

const RULE_SETS = [
  ["Standard", "Three boards in a row, or any five. If no move is left, the game is drawn."],
  ["Classic", "Only three boards in a row. If no move is left, the game is drawn."],
  ["Majority", "Three boards in a row. If no move is left, the side with more boards wins."],
];

export function rulesView() {
  const step = ([title, words, moves], index) => {
    const picture = new Board().show(positionAfter(moves, "standard")).element;
    picture.setAttribute("aria-hidden", "true");
    return h(
      "section.card.lesson",
      picture,
      h("h2", h("span.step", index + 1), title),
      h("p", words),
    );
  };
  setTitle("Rules");
  return h(
    "div.page.stack",
    h("header.heading", h("h1", "How to play")),
    h("div.lessons", STEPS.map(step)),
    h(
      "div.halves",
      card(
        "Three rule sets",
        h(
          "dl",
          RULE_SETS.map(([name, words]) => [h("dt", name), h("dd", words)]),
        ),
      ),
      card(
        "Keys",
        h(
          "dl",
          [
            h("dt", "Playing"),
            h("dd", "Use the arrows, or type a cell such as e5. Enter plays it."),
          ],
          [
            h("dt", "Replaying"),
            h("dd", "Left and right step through a game. Home and End go to its ends."),
          ],
        ),
      ),
    ),
  );
}
