"""Moves and positions as text."""

import re

from .errors import NotationError, quote
from .rules import RULE_SETS, Position, move_at, row_and_column

COLUMNS = "abcdefghi"


def format_move(move: int) -> str:
    """Move 21 is `g2`."""
    row, column = row_and_column(move)
    return f"{COLUMNS[column]}{row + 1}"


def parse_move(text: str) -> int:
    found = re.fullmatch(r"\s*([a-i])\s*([1-9])\s*", text.lower())
    if not found:
        raise NotationError(
            f"{quote(text)} is not a move: give a column a to i and a row 1 to 9, such as e5"
        )
    return move_at(int(found[2]) - 1, COLUMNS.index(found[1]))


def format_position(position: Position) -> str:
    """Rows from the top (a digit is a run of empty cells), side, target board or `-`, rules."""
    rows = ("".join(position.mark(move_at(r, c)) or "." for c in range(9)) for r in range(9))
    grid = re.sub(r"\.+", lambda run: str(len(run[0])), "/".join(rows))
    target = "-" if position.target is None else position.target
    return f"{grid} {position.side} {target} {position.rules}"


def parse_position(text: str) -> Position:
    found = re.fullmatch(r"\s*([xo1-9/]{17,89})\s+([xo])\s+([0-8-])\s+(\w+)\s*", text.lower())
    if not found:
        raise NotationError(
            f"{quote(text)} is not a position, such as '9/9/9/9/4x4/9/9/9/9 o 4 standard'"
        )
    grid, side, target, rules = found.groups()
    if rules not in RULE_SETS:
        raise NotationError(f"unknown rules {quote(rules)}: choose from {', '.join(RULE_SETS)}")
    rows = re.sub(r"\d", lambda run: "." * int(run[0]), grid).split("/")
    if [len(row) for row in rows] != [9] * 9:
        raise NotationError("a position has nine rows of nine cells")
    marks = {"x": 0, "o": 0, ".": 0}
    for row, cells in enumerate(rows):
        for column, mark in enumerate(cells):
            marks[mark] |= 1 << move_at(row, column)
    if marks["x"].bit_count() - marks["o"].bit_count() != (side == "o"):
        raise NotationError(f"the numbers of marks do not fit {side} being the side to move")
    board = None if target == "-" else int(target)
    position = Position.from_marks(marks["x"], marks["o"], board, rules)
    if position.x_boards & position.o_boards:
        raise NotationError("both sides have a line in the same small board")
    return position
