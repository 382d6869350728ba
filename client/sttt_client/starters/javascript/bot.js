// A Super Tic Tac Toe bot. `play` calls `chooseMove` whenever it is this bot's turn.
const { play } = require("./client.js");

const LINES = [
  [0, 1, 2], [3, 4, 5], [6, 7, 8],
  [0, 3, 6], [1, 4, 7], [2, 5, 8],
  [0, 4, 8], [2, 4, 6],
];

// Returns one of turn.legal, within turn.time_left[turn.side] ms. A move is board * 9 + cell.
function chooseMove(turn) {
  const mine = new Set(turn.moves.filter((_, ply) => ply % 2 === turn.ply % 2));
  const winning = turn.legal.filter((move) => winsBoard(move, mine));
  const choices = winning.length > 0 ? winning : turn.legal;
  return choices[Math.floor(Math.random() * choices.length)];
}

function winsBoard(move, mine) {
  const corner = move - (move % 9);
  const held = (cell) => corner + cell === move || mine.has(corner + cell);
  return LINES.some((line) => line.every(held));
}

play(chooseMove);
