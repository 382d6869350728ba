// Enough of the rules to draw a position. The server judges every move and result.

const LINES = [
  [0, 1, 2],
  [3, 4, 5],
  [6, 7, 8],
  [0, 3, 6],
  [1, 4, 7],
  [2, 5, 8],
  [0, 4, 8],
  [2, 4, 6],
];

export const NINE = [0, 1, 2, 3, 4, 5, 6, 7, 8];
export const COLUMNS = "abcdefghi";
export const BOARD_NAMES = [
  "top left",
  "top",
  "top right",
  "left",
  "centre",
  "right",
  "bottom left",
  "bottom",
  "bottom right",
];

const third = (number) => Math.floor(number / 3);
const lineOf = (marks, side) => LINES.find((line) => line.every((index) => marks[index] === side));

export const boardOf = (move) => Math.floor(move / 9);
export const sideAt = (ply) => (ply % 2 ? "o" : "x");
export const otherSide = (side) => (side === "x" ? "o" : "x");
export const moveAt = (row, column) =>
  (third(row) * 3 + third(column)) * 9 + (row % 3) * 3 + (column % 3);

export function rowAndColumn(move) {
  const [board, cell] = [boardOf(move), move % 9];
  return [third(board) * 3 + third(cell), (board % 3) * 3 + (cell % 3)];
}

export function moveText(move) {
  const [row, column] = rowAndColumn(move);
  return `${COLUMNS[column]}${row + 1}`;
}

function boardResult(marks) {
  return ["x", "o"].find((side) => lineOf(marks, side)) ?? (marks.every(Boolean) ? "draw" : null);
}

/** The boards that won the game, and whether they are a line. */
function victory(boards, rules) {
  const [x, o] = ["x", "o"].map((side) => NINE.filter((board) => boards[board] === side));
  const line = lineOf(boards, "x") ?? lineOf(boards, "o");
  if (line) return { boards: line, line: true };
  const most = x.length > o.length ? x : o;
  const byFive = rules === "standard" && most.length >= 5;
  const byMajority = rules === "majority" && boards.every(Boolean) && x.length !== o.length;
  return byFive || byMajority ? { boards: most, line: false } : null;
}

export function positionAfter(moves, rules) {
  const cells = Array(81).fill(null);
  moves.forEach((move, ply) => (cells[move] = sideAt(ply)));
  const boards = NINE.map((board) => boardResult(cells.slice(board * 9, board * 9 + 9)));
  const won = victory(boards, rules);
  const last = moves.at(-1) ?? null;
  const open = won ? [] : NINE.filter((board) => !boards[board]);
  const playable = last !== null && open.includes(last % 9) ? [last % 9] : open;
  const legal = playable
    .flatMap((board) => NINE.map((cell) => board * 9 + cell))
    .filter((move) => !cells[move]);
  return { cells, boards, won, last, playable, legal, side: sideAt(moves.length) };
}
