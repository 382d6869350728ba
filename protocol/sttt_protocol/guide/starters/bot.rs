//! A Super Tic Tac Toe bot. It reads each turn on stdin and prints its move, in the riddles.io
//! dialect. Write notes with `eprintln!`: stdout is for moves.
use std::collections::hash_map::RandomState;
use std::hash::{BuildHasher, Hasher};
use std::io::{stdin, BufRead};

/// A row and a column.
type Move = (usize, usize);

#[derive(Default)]
struct Turn {
    me: u8,          // b'0' or b'1'
    cells: Vec<u8>,  // 81, row by row: b'.', b'0' or b'1'
    boards: Vec<u8>, // 9: b'-' where it may play now, b'0' or b'1' if won, else b'.'
}

impl Turn {
    fn legal(&self) -> Vec<Move> {
        (0..81)
            .filter(|&cell| self.cells[cell] == b'.')
            .map(|cell| (cell / 9, cell % 9))
            .filter(|&(row, column)| self.boards[row / 3 * 3 + column / 3] == b'-')
            .collect()
    }

    /// Whether this move makes three in a row on its small board.
    fn wins_board(&self, (row, column): Move) -> bool {
        let (r, c) = (row % 3, column % 3);
        let line = |down: usize, across: usize| {
            (1..3).all(|step| {
                let (to_r, to_c) = ((r + step * down) % 3, (c + step * across) % 3);
                self.cells[(row - r + to_r) * 9 + column - c + to_c] == self.me
            })
        };
        line(0, 1) || line(1, 0) || (r == c && line(1, 1)) || (r + c == 2 && line(1, 2))
    }
}

/// Gives one of `turn.legal()`, within the time left. Start improving the bot here.
fn choose_move(turn: &Turn, _time_left_ms: u64) -> Move {
    let legal = turn.legal();
    let random = RandomState::new().build_hasher().finish() as usize;
    let winning = legal.iter().find(|&&each| turn.wins_board(each));
    *winning.unwrap_or(&legal[random % legal.len()])
}

/// The first character of each item in a list such as "-1,.,0".
fn first_characters(list: &str) -> Vec<u8> {
    list.split(',').map(|item| item.as_bytes()[0]).collect()
}

fn main() {
    let mut turn = Turn::default();
    for line in stdin().lock().lines() {
        let line = line.unwrap();
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["settings", "your_botid", id] => turn.me = id.as_bytes()[0],
            ["update", "game", "field", list] => turn.cells = first_characters(list),
            ["update", "game", "macroboard", list] => turn.boards = first_characters(list),
            ["action", "move", time_left_ms] => {
                let (row, column) = choose_move(&turn, time_left_ms.parse().unwrap());
                println!("place_move {} {}", column, row);
            }
            _ => {}
        }
    }
}
