// A Super Tic Tac Toe bot. It reads each turn on stdin and prints its move, in the riddles.io
// dialect. Write notes with console.error: console.log is for moves.
const readline = require("node:readline");

let me = ""; // "0" or "1"
let cells = [""]; // 81, row by row: ".", "0" or "1"
let boards = [""]; // 9: "-1" where it may play now, "0" or "1" if won, else "."

/**
 * Gives one of legal(). Start improving the bot here.
 * @param {number} timeLeftMs the most that this move may take
 */
function chooseMove(timeLeftMs) {
  console.error(`${legal().length} moves to choose from, and ${timeLeftMs} ms left`);
  const winning = legal().filter(winsBoard);
  const choices = winning.length > 0 ? winning : legal();
  return choices[Math.floor(Math.random() * choices.length)];
}

/** Each move is row * 9 + column. */
function legal() {
  const boardOf = (/** @type {number} */ move) =>
    Math.floor(move / 27) * 3 + Math.floor((move % 9) / 3);
  return [...cells.keys()].filter((move) => cells[move] === "." && boards[boardOf(move)] === "-1");
}

// The rows, columns and diagonals of a small board, as steps from its top left cell.
const LINES = [
  [0, 1, 2], [9, 10, 11], [18, 19, 20],
  [0, 9, 18], [1, 10, 19], [2, 11, 20],
  [0, 10, 20], [2, 10, 18],
];

/**
 * Whether playing here makes three in a row on its small board.
 * @param {number} move
 */
function winsBoard(move) {
  const corner = move - (Math.floor(move / 9) % 3) * 9 - (move % 3);
  return LINES.some((line) =>
    line.every((step) => corner + step === move || cells[corner + step] === me),
  );
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const last = line.slice(line.lastIndexOf(" ") + 1);
  if (line.startsWith("settings your_botid")) me = last;
  if (line.startsWith("update game field")) cells = last.split(",");
  if (line.startsWith("update game macroboard")) boards = last.split(",");
  if (line.startsWith("action move")) {
    const move = chooseMove(Number(last));
    console.log(`place_move ${move % 9} ${Math.floor(move / 9)}`); // the column comes first
  }
});
