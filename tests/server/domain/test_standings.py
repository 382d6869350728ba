import pytest

from sttt_server.domain.tournament.brackets import draw, progress
from sttt_server.domain.tournament.formats.knockout import lay_out
from sttt_server.domain.tournament.scoring import Mark, Meeting
from sttt_server.domain.tournament.standings import Swiss, standings

from .test_pairing import VECTORS

MEASURES = {
    "points": lambda line: line.points,
    "sb": lambda line: line.sonneborn_berger,
    "buchholz": lambda line: line.buchholz(),
    "buchholz_cut1": lambda line: line.buchholz(1),
    "buchholz_cut2": lambda line: line.buchholz(2),
    "buchholz_median1": lambda line: line.buchholz(1, 1),
}


def meeting(first, second, marks, round=1):
    return Meeting(round, first, second, tuple(map(Mark, marks)))


def table_of(given):
    if "crosstable" in given:
        rows = given["crosstable"]
        meetings = [
            meeting(one, other, "0=1"[int(2 * score)])
            for one, row in enumerate(rows)
            for other, score in enumerate(row[:one])
        ]
        return standings(range(len(rows)), meetings)
    meetings = [
        meeting(int(player), opponent or None, mark.replace("U", "+"), number)
        for player, rounds in given["players"].items()
        for number, (opponent, side, mark) in enumerate(rounds, 1)
        if side == "w" or mark == "U"
    ]
    return standings(map(int, given["players"]), meetings, swiss=Swiss(4, 1))


@pytest.mark.parametrize("vector", VECTORS["tiebreak"]["vectors"], ids=lambda vector: vector["id"])
def test_tie_break_vectors(vector):
    lines = sorted(table_of(vector["input"]), key=lambda line: line.player)
    for name, expected in vector["expected"].items():
        values = [MEASURES[name](line) for line in lines]
        index = vector["input"].get("player_index")
        assert (values if index is None else values[index]) == expected, name


def order(table):
    return [(line.rank, line.player, line.decided_by) for line in table]


def test_head_to_head_comes_first():
    games = [(2, 1, "1"), (1, 3, "1"), (1, 4, "1"), (2, 3, "1"), (2, 4, "0"), (3, 4, "1")]
    table = standings(range(1, 5), [meeting(*game) for game in games])
    assert [line.player for line in table] == [2, 1, 3, 4]
    assert {line.decided_by for line in table} == {"head_to_head"}


def test_head_to_head_is_skipped_unless_all_have_met():
    table = standings(range(1, 5), [meeting(1, 3, "10"), meeting(2, 4, "1"), meeting(4, 3, "11")])
    assert order(table) == [
        (1, 4, None),
        (2, 3, "buchholz"),
        (3, 2, "buchholz"),
        (4, 1, "buchholz"),
    ]
    assert [line.head_to_head for line in table] == [None] * 4


def test_equals_share_a_rank():
    table = standings([1, 2, 3], [meeting(1, 2, "10")])
    assert order(table) == [(1, 1, None), (1, 2, None), (3, 3, None)]


def test_a_knockout_ranks_by_the_round_reached():
    meetings = [meeting(1, None, "", 1), meeting(2, 3, "11", 1), meeting(1, 2, "1=", 2)]
    reached = progress(lay_out(3), draw(lay_out(3), {(1, 2, 2, 3): 2, (2, 1, 1, 2): 1}))
    table = standings([1, 2, 3], meetings, reached=reached)
    assert [(line.player, line.points) for line in table] == [(1, 1.5), (2, 2.5), (3, 0)]


def test_the_disqualified_stand_last():
    table = standings([1, 2], [meeting(1, 2, "11")], disqualified={1})
    assert order(table) == [(1, 2, None), (2, 1, None)]
