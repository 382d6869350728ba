"""Who goes on to a final, and with which seed."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from sttt_server.domain.tournament import brackets, formats
from sttt_server.domain.tournament.model import Entrant, Tournament
from sttt_server.domain.tournament.stages import qualify


def final(groups, shares, **terms):
    """Each group has five. `shares` gives the records, by seed. Gives (group, place) by seed."""
    source = Tournament(1, "pools", "round-robin", "", group_count=groups)
    entrants = [
        Entrant(seed, f"p{seed}", seed, place=(seed - 1) // groups + 1, share=shares(seed))
        for seed in range(1, 5 * groups + 1)
    ]
    field = qualify(Tournament(2, "final", "knockout", "", **terms), [(source, entrants)], {})
    group_of = formats.of(source).group_of
    return [(group_of(one.entrant.seed), one.entrant) for one in field.qualifiers]


def rounds_of_meeting(field):
    """How many pairs of group-mates could first meet in each round."""
    line = [seed for pair in brackets.first_round(len(field)) for seed in pair]
    return Counter(
        (line.index(one) ^ line.index(other)).bit_length()
        for one, other in combinations(range(1, len(field) + 1), 2)
        if field[one - 1][0] == field[other - 1][0]
    )


@pytest.mark.parametrize(
    ("groups", "top", "expected"),
    [
        (2, 2, {2: 2}),
        (4, 2, {3: 4}),
        (8, 2, {4: 8}),
        (2, 4, {3: 8, 2: 4}),
        (4, 4, {4: 16, 3: 8}),
        (3, 2, {3: 3}),
        (3, 4, {4: 12, 3: 6}),
    ],
)
def test_group_mates_meet_as_late_as_the_bracket_allows(groups, top, expected):
    for seed in range(10):
        chance = Random(seed)
        field = final(groups, lambda _, chance=chance: chance.random(), stage_top=top)
        assert rounds_of_meeting(field) == expected, seed
        assert [entrant.place for _, entrant in field] == sorted(
            entrant.place for _, entrant in field
        )


def test_the_bye_goes_to_the_winner_with_the_best_record():
    assert [group for group, _ in final(3, lambda seed: seed / 100, stage_top=1)] == ["C", "B", "A"]


@pytest.mark.parametrize("best", [4, 5, 6])
def test_three_groups_give_a_final_of_four_with_the_best_runner_up(best):
    field = final(3, lambda seed: 0.9 if seed == best else 0.5, stage_size=4)
    assert sorted(entrant.seed for _, entrant in field) == [1, 2, 3, best]
    assert rounds_of_meeting(field) == {2: 1}
