"""The guide says what the code does."""

import dataclasses
import re

import pytest

from sttt_client import Turn
from sttt_client.engine import medium
from sttt_protocol import Position
from sttt_protocol.guide import STARTERS
from sttt_protocol.rules import move_at
from tests.spec.prose import blocks, rows


@pytest.mark.parametrize(
    ("language", "number"), [("python", move_at), ("c", lambda row, column: row * 9 + column)]
)
def test_the_picture_numbers_the_cells_as_the_bot_is_told(language, number):
    [grid] = blocks("grid", STARTERS[language].guide())
    lines = [line[1:] for line in grid.splitlines() if line[0].isdigit()]
    shown = [list(map(int, re.findall(r"\d+", line))) for line in lines]
    assert shown == [[number(row, column) for column in range(9)] for row in range(9)]


def test_all_that_it_names_exists():
    guide = STARTERS["python"].guide()

    def names(heading):
        return {name for row in rows(guide, heading) for name in re.findall(r"`(\w+)", row[0])}

    assert names("In `turn`") == {one.name for one in dataclasses.fields(Turn)} - {"game", "params"}
    assert {"play", "target"} < names("In a position") <= set(dir(Position()))
    assert f"only {medium._POSITIONS_A_MOVE:,} positions" in guide
