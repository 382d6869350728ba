// A Super Tic Tac Toe bot. It reads each turn on stdin and prints its move, in the riddles.io
// dialect. Write notes to os.Stderr: stdout is for moves.
package main

import (
	"bufio"
	"fmt"
	"math/rand"
	"os"
	"strconv"
	"strings"
)

var (
	me     string   // "0" or "1"
	cells  []string // 81, row by row: ".", "0" or "1"
	boards []string // 9: "-1" where it may play now, "0" or "1" if won, else "."
)

// chooseMove gives one of legal(), within timeLeftMs. Start improving the bot here.
func chooseMove(timeLeftMs int) int {
	moves := legal()
	for _, move := range moves {
		if winsBoard(move) {
			return move
		}
	}
	return moves[rand.Intn(len(moves))]
}

// legal lists the moves that may be played. Each is row*9 + column.
func legal() []int {
	var moves []int
	for move, cell := range cells {
		row, column := move/9, move%9
		if cell == "." && boards[row/3*3+column/3] == "-1" {
			moves = append(moves, move)
		}
	}
	return moves
}

// The rows, columns and diagonals of a small board, as steps from its top left cell.
var lines = [8][3]int{
	{0, 1, 2}, {9, 10, 11}, {18, 19, 20},
	{0, 9, 18}, {1, 10, 19}, {2, 11, 20},
	{0, 10, 20}, {2, 10, 18},
}

// winsBoard tells whether playing here makes three in a row on its small board.
func winsBoard(move int) bool {
	corner := move - move/9%3*9 - move%3
	for _, line := range lines {
		mine := 0
		for _, step := range line {
			if corner+step == move || cells[corner+step] == me {
				mine++
			}
		}
		if mine == 3 {
			return true
		}
	}
	return false
}

func main() {
	input := bufio.NewScanner(os.Stdin)
	for input.Scan() {
		line := input.Text()
		last := line[strings.LastIndex(line, " ")+1:]
		switch {
		case strings.HasPrefix(line, "settings your_botid"):
			me = last
		case strings.HasPrefix(line, "update game field"):
			cells = strings.Split(last, ",")
		case strings.HasPrefix(line, "update game macroboard"):
			boards = strings.Split(last, ",")
		case strings.HasPrefix(line, "action move"):
			timeLeftMs, _ := strconv.Atoi(last)
			move := chooseMove(timeLeftMs)
			fmt.Println("place_move", move%9, move/9) // the column comes first
		}
	}
}
