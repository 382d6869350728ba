import pytest

from sttt_protocol import (
    NotationError,
    Position,
    format_move,
    format_position,
    parse_move,
    parse_position,
)
from sttt_protocol.rules import RULE_SETS

from .games import positions_of, random_game


@pytest.mark.parametrize(("move", "text"), [(0, "a1"), (21, "g2"), (40, "e5"), (80, "i9")])
def test_move_names(move, text):
    assert format_move(move) == text


def test_every_move_reads_back_however_it_is_typed():
    for move in range(81):
        column, row = format_move(move)
        assert parse_move(column + row) == parse_move(f" {column.upper()} {row}\r\n") == move


@pytest.mark.parametrize("text", ["", "e", "5e", "j1", "a0", "a10", "40", "e5 e6", "e\u0665"])
def test_a_bad_move_gets_an_example(text):
    with pytest.raises(NotationError, match="such as e5"):
        parse_move(text)


def test_the_text_of_a_position():
    assert format_position(Position()) == "9/9/9/9/9/9/9/9/9 x - standard"
    assert (
        format_position(Position.from_moves([21], "classic")) == "9/6x2/9/9/9/9/9/9/9 o 3 classic"
    )


@pytest.mark.parametrize("rules", RULE_SETS)
def test_positions_read_back_whole(rules):
    for seed in range(20):
        for position in positions_of(random_game(seed, rules), rules):
            again = parse_position(format_position(position))
            for part in Position.__slots__:
                assert getattr(again, part) == getattr(position, part)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "not a position"),
        ("9/9/9/9/9/9/9/9/9 x 9 standard", "not a position"),
        ("9/9/9/9/9/9/9/9/9 x - blitz", "unknown rules 'blitz'"),
        ("9/9/9/9/9/9/9/9/8 x - standard", "nine rows of nine"),
        ("9/9/9/9/9/9/9/9/9/9 x - standard", "nine rows of nine"),
        ("9/9/9/9/4x4/9/9/9/9 x 4 standard", "side to move"),
        ("xxx6/ooo6/9/9/9/9/9/9/9 x - standard", "same small board"),
    ],
)
def test_a_bad_position_is_explained(text, why):
    with pytest.raises(NotationError, match=why):
        parse_position(text)
