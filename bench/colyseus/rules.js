// The standard rules, on bitboards. A move is board * 9 + cell.
const FULL = 0x1ff;
const LINES = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
const HAS_LINE = Array.from({ length: 512 }, (_, marks) => LINES.some((l) => (marks & l) === l));

export const SIDES = ["x", "o"];

export class Position {
  moves = [];
  marks = [new Uint16Array(9), new Uint16Array(9)];
  won = [0, 0];
  wonCount = [0, 0];
  closed = 0;
  outcome = null;
  legal = Array.from({ length: 81 }, (_, move) => move);

  get mover() {
    return this.moves.length & 1;
  }

  play(move) {
    const { mover, marks } = this;
    const cell = move % 9;
    const board = (move - cell) / 9;
    this.moves.push(move);
    marks[mover][board] |= 1 << cell;
    if (HAS_LINE[marks[mover][board]]) {
      this.won[mover] |= 1 << board;
      this.wonCount[mover] += 1;
      this.closed |= 1 << board;
    } else if ((marks[0][board] | marks[1][board]) === FULL) {
      this.closed |= 1 << board;
    }
    if (HAS_LINE[this.won[mover]]) this.outcome = { result: SIDES[mover], reason: "line" };
    else if (this.wonCount[mover] >= 5) this.outcome = { result: SIDES[mover], reason: "five_boards" };
    else if (this.closed === FULL) this.outcome = { result: "draw", reason: "no_moves" };
    this.legal = this.#freeCells((this.closed >> cell) & 1 ? FULL ^ this.closed : 1 << cell);
  }

  #freeCells(boards) {
    const free = [];
    for (let board = 0; board < 9; board++) {
      if (!((boards >> board) & 1)) continue;
      const taken = this.marks[0][board] | this.marks[1][board];
      for (let cell = 0; cell < 9; cell++) if (!((taken >> cell) & 1)) free.push(board * 9 + cell);
    }
    return free;
  }
}
