from random import Random

import pytest

from bench.ranges import Field, coverage
from sttt_server.domain.ranges import Range, Series, possible_places, score_range


@pytest.mark.parametrize(
    "field", [Field(8, 30, 0), Field(8, 30, 300), Field(8, 30, 200, repeats=5), Field(30, 8, 200)]
)
def test_a_range_holds_the_true_score_about_95_times_in_100(field):
    found = coverage(field, events=1200 // field.teams, chance=Random(1))
    assert 0.93 <= found.scores <= 0.97 and found.places >= 0.95


def test_a_repeated_game_counts_once():
    repeated = score_range([Series([1.0] * 10, distinct=2)])
    assert repeated == pytest.approx(score_range([Series([1.0] * 2, distinct=2)]))
    assert not Series([1.0] * 10, distinct=2).won_beyond_doubt
    assert Series([1.0] * 10, distinct=10).won_beyond_doubt


def test_the_first_movers_lead_cancels_out_in_pairs():
    by_side, by_luck = [1.0, 0.0] * 20, [1.0, 1.0, 0.0, 0.0] * 10
    assert score_range([Series(by_side, 40)]).high < 0.56 < score_range([Series(by_luck, 40)]).high


@pytest.mark.parametrize("points", [[], [0.0], [1.0], [0.5] * 3, [0.0] * 200, [1.0, 0.0, 1.0]])
def test_a_range_is_never_empty_and_holds_the_score(points):
    low, high = score_range([Series(points, len(points))])
    assert 0 <= low < high <= 1 and low * len(points) <= sum(points) <= high * len(points)


def test_a_place_is_settled_only_if_no_range_overlaps_its_own():
    ranges = [Range(8, 10), Range(5, 7), Range(4, 6), Range(2, 4), Range(0, 0), Range(0, 0)]
    assert possible_places(ranges) == [(1, 1), (2, 3), (2, 4), (3, 4), (5, 6), (5, 6)]
