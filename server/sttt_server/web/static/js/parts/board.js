// Draws a position, at any size.

import { fill, h, svg } from "../dom.js";
import { NINE, boardOf } from "../game/rules.js";
import { mark } from "./icons.js";

export class Board {
  /** `cellTag` is "button" for a board that can be played on. */
  constructor(cellTag = "span") {
    this.cells = Array.from({ length: 81 }, () => h(`${cellTag}.cell`));
    this.claims = NINE.map(() => h("span.claim"));
    this.smalls = NINE.map((board) =>
      h("div.small", this.cells.slice(board * 9, board * 9 + 9), this.claims[board]),
    );
    this.strike = svg("svg.strike", { viewBox: "0 0 6 6", "aria-hidden": "true" });
    this.element = h("div.board", h("div.smalls", this.smalls, this.strike));
  }

  /** With `over`, nothing is shown as playable, whatever the position allows. */
  show(position, { over = false } = {}) {
    const { cells, boards, won, last, playable, side } = position;
    this.element.dataset.turn = side;
    this.element.classList.toggle("decided", Boolean(won));
    this.smalls.forEach((small, board) => {
      setMark(this.claims[board], boards[board]);
      small.dataset.result = boards[board] ?? "";
      small.classList.toggle("playable", !over && playable.includes(board));
      small.classList.toggle("latest", last !== null && boardOf(last) === board);
      small.classList.toggle("winning", won?.boards.includes(board) ?? false);
    });
    this.cells.forEach((cell, move) => {
      setMark(cell, cells[move]);
      cell.classList.toggle("last", move === last);
    });
    fill(this.strike, won?.line && strike(won.boards));
    return this;
  }
}

function setMark(element, side) {
  if (element.dataset.mark === (side ?? "")) return;
  element.dataset.mark = side ?? "";
  element.replaceChildren(side ? mark(side) : "");
}

function strike([first, , last]) {
  const centre = (board) => [(board % 3) * 2 + 1, Math.floor(board / 3) * 2 + 1];
  const [[x1, y1], [x2, y2]] = [centre(first), centre(last)];
  const [dx, dy] = [Math.sign(x2 - x1) * 0.7, Math.sign(y2 - y1) * 0.7];
  return svg("path", { d: `M${x1 - dx} ${y1 - dy}L${x2 + dx} ${y2 + dy}` });
}
