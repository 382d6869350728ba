// The board of the game page: named cells and coordinates, played by pointer or keyboard.

import { h } from "../dom.js";
import {
  BOARD_NAMES,
  COLUMNS,
  NINE,
  boardOf,
  moveAt,
  moveText,
  positionAfter,
  rowAndColumn,
} from "../game/rules.js";
import { speak } from "../speech.js";
import { Board } from "./board.js";
import { mark } from "./icons.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const CENTRE = 40;

export class BigBoard {
  #board = new Board("button");
  #ghost = h("span.ghost");
  #moves = [];
  #legal = [];
  #rules;
  #playing = false;
  #cursor = CENTRE;
  #typedColumn = -1;

  constructor(onMove) {
    const axis = (name, label) =>
      h(
        `div.${name}`,
        { "aria-hidden": "true" },
        NINE.map((index) => h("span", label(index))),
      );
    this.element = h(
      "div.big-board",
      { role: "group", "aria-label": "Board" },
      axis("columns", (index) => COLUMNS[index]),
      axis("rows", (index) => index + 1),
      this.#board.element,
    );
    this.#board.smalls.forEach((small) => small.setAttribute("role", "group"));
    this.#board.cells.forEach((cell, move) => {
      cell.dataset.move = move;
      cell.onclick = () => (this.#legal.includes(move) ? onMove(move) : this.#refuse(move));
      cell.onpointerenter = (event) => event.pointerType === "mouse" && this.#preview(move);
      cell.onpointerleave = cell.onblur = () => this.#preview(null);
      cell.onfocus = () => {
        this.#setCursor(move);
        // A touch screen drops a tap whose target changes under the finger.
        if (cell.matches(":focus-visible")) this.#preview(move);
      };
    });
  }

  /** `playing` is for a player of a live game, and `myTurn` lets the person move. `better` is a
   * cell to point out. */
  show(moves, rules, { over, playing, myTurn, better }) {
    const position = positionAfter(moves, rules);
    const turnBegins = myTurn && !this.#legal.length;
    const changed = moves.length !== this.#moves.length || !myTurn;
    [this.#moves, this.#rules, this.#playing] = [moves, rules, playing];
    this.#legal = myTurn ? position.legal : [];
    if (changed) this.#preview(null);
    this.#board.show(position, { over });
    this.#name(position, over, better);
    if (turnBegins && this.#legal.length) this.#moveCursorToPlay();
    this.#setCursor(this.#cursor);
    return position;
  }

  /** Arrows, or a typed name such as e5, move the focus. Says whether the key was used. */
  press(key) {
    if (!this.#playing && !this.#legal.length) return false;
    if (key in ARROWS) {
      if (!this.#playing) return false; // when exploring, the arrows step through the moves
      const inside = this.element.contains(document.activeElement);
      const [row, column] = rowAndColumn(this.#cursor);
      const [down, right] = inside ? ARROWS[key] : [0, 0];
      this.#board.cells[moveAt((row + down + 9) % 9, (column + right + 9) % 9)].focus();
    } else if (/^[a-i]$/i.test(key)) {
      this.#typedColumn = COLUMNS.indexOf(key.toLowerCase());
    } else if (/^[1-9]$/.test(key) && this.#typedColumn >= 0) {
      this.#board.cells[moveAt(key - 1, this.#typedColumn)].focus();
    } else {
      return false;
    }
    return true;
  }

  #refuse(move) {
    const { cells, boards, playable } = positionAfter(this.#moves, this.#rules);
    let why = `Play in the ${BOARD_NAMES[playable[0]]} board`;
    if (cells[move]) why = `${moveText(move)} is taken`;
    else if (!playable.length) why = "The game is over";
    else if (!this.#legal.length) why = "It is not your move";
    else if (boards[boardOf(move)]) why = `The ${BOARD_NAMES[boardOf(move)]} board is closed`;
    speak(`${why}.`);
  }

  #name({ cells, boards, playable, last }, over, better) {
    this.#board.smalls.forEach((small, board) => {
      const closed = { x: "won by X", o: "won by O", draw: "drawn" }[boards[board]];
      const state = closed ?? (!over && playable.includes(board) ? "in play" : "open");
      small.setAttribute("aria-label", `${BOARD_NAMES[board]} board, ${state}`);
    });
    this.#board.cells.forEach((cell, move) => {
      const legal = this.#legal.includes(move);
      const words = [
        moveText(move),
        cells[move]?.toUpperCase() ?? "empty",
        legal && "playable",
        move === last && "last move",
        move === better && "suggested",
      ];
      cell.classList.toggle("better", move === better);
      cell.setAttribute("aria-label", words.filter(Boolean).join(", "));
      cell.setAttribute("aria-disabled", !legal);
    });
  }

  #moveCursorToPlay() {
    const distance = (move) => Math.abs((move % 9) - 4);
    const best = this.#legal.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    if (!this.#legal.includes(this.#cursor)) this.#setCursor(best);
    if (this.element.querySelector(":focus-visible")) this.#board.cells[this.#cursor].focus();
  }

  #setCursor(move) {
    this.#cursor = move;
    this.#board.cells.forEach((cell, index) => (cell.tabIndex = index === move ? 0 : -1));
  }

  /** Shows the mark that a move would make, and where it would send the opponent. */
  #preview(move) {
    const after = this.#legal.includes(move)
      ? positionAfter([...this.#moves, move], this.#rules)
      : null;
    this.#board.smalls.forEach((small, board) =>
      small.classList.toggle("next", after?.playable.includes(board) ?? false),
    );
    this.#board.cells.forEach((cell, index) =>
      cell.classList.toggle("previewed", Boolean(after) && index === move),
    );
    if (!after) return this.#ghost.remove();
    this.#ghost.replaceChildren(mark(after.cells[move]));
    this.#board.cells[move].append(this.#ghost);
  }
}
