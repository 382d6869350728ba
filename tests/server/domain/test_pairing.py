import itertools
import json
import random
from collections import Counter
from importlib.resources import files

import pytest

from sttt_server.domain.tournament import brackets, formats
from sttt_server.domain.tournament.formats import arena, knockout, round_robin, swiss
from sttt_server.domain.tournament.formats.arena import Idle
from sttt_server.domain.tournament.formats.swiss import Contender
from sttt_server.domain.tournament.model import Pairing, Slot, Tournament
from sttt_server.domain.tournament.scoring import Mark

VECTORS = json.loads((files("sttt_spec") / "vectors/statistics.json").read_text())


@pytest.mark.parametrize("vector", VECTORS["berger"]["vectors"], ids=lambda vector: vector["id"])
@pytest.mark.parametrize("missing", [0, 1])
def test_berger_tables(vector, missing):
    players = vector["input"]["players"] - missing
    rounds = range(1, round_robin.table_rounds(players) + 1)
    table = [[list(pair) for pair in round_robin.berger_round(players, n)] for n in rounds]
    assert table == vector["expected"]["rounds"]


@pytest.mark.parametrize("seated", range(2, 9))
@pytest.mark.parametrize("late", range(4))
def test_everybody_meets_once_in_a_round_robin_with_latecomers(seated, late):
    met = []
    for number in itertools.count(1):
        players = seated + min(late, number - 1)
        pairs = round_robin.pair_round(seated, players, number, met)
        if not pairs and players == seated + late:
            break
        assert len({player for pair in pairs for player in pair}) == 2 * len(pairs)
        met += [tuple(sorted(pair)) for pair in pairs]
    assert sorted(met) == list(itertools.combinations(range(1, seated + late + 1), 2))


def play_round(field, chance):
    pairs = swiss.pair_round(field)
    by_seed = {one.player: one for one in field}
    assert sorted(player for pair in pairs for player in pair if player) == sorted(by_seed)
    for first, second in pairs:
        x = by_seed[first]
        if second is None:
            assert x.byes == min(one.byes for one in field)
            x.byes += 1
            x.points += 1
            continue
        o, score = by_seed[second], chance.choice([0, 0.5, 1])
        for one, other, gained, side in (x, o, score, 1), (o, x, 1 - score, -1):
            one.points += gained
            one.balance += side
            one.opponents.append(other.player)


def fewest_rematches(field):
    """By trying every way."""
    if len(field) % 2:
        fewest = min(one.byes for one in field)
        due = [one for one in field if one.byes == fewest]
        return min(fewest_rematches([o for o in field if o is not one]) for one in due)
    if not field:
        return 0
    one, *rest = field
    return min(
        one.opponents.count(other.player) + fewest_rematches([o for o in rest if o is not other])
        for other in rest
    )


def rematches(field):
    return sum(n * (n - 1) // 2 for one in field for n in Counter(one.opponents).values()) // 2


@pytest.mark.parametrize(("players", "rounds"), [(2, 3), (3, 7), (5, 4), (6, 5), (7, 7), (8, 7)])
def test_a_swiss_never_dead_ends_and_repeats_only_when_it_must(players, rounds):
    for seed in range(25):
        chance = random.Random(seed)
        field = [Contender(player) for player in range(1, players + 1)]
        for _ in range(rounds):
            expected = rematches(field) + fewest_rematches(field)
            play_round(field, chance)
            assert rematches(field) == expected


def test_a_swiss_looks_past_near_neighbours_to_avoid_a_rematch():
    field = [Contender(player, points=100 - player) for player in range(1, 61)]
    field[-1].opponents = list(range(2, 60))
    for one in field[1:-1]:
        one.opponents = [60]
    assert {1, 60} in [set(pair) for pair in swiss.pair_round(field)]


def test_a_loser_who_leaves_and_rejoins_gets_no_second_bye():
    chance = random.Random(0)
    field = [Contender(player) for player in range(1, 6)]
    for present in 5, 4, 5, 5:
        play_round(field[:present], chance)
        field[4].points = 0
    assert field[4].byes == 1
    assert max(one.byes for one in field) == 1


def test_the_top_half_meets_the_bottom_half():
    pairs = swiss.pair_round([Contender(player) for player in range(1, 10)])
    assert pairs == [(1, 5), (6, 2), (3, 7), (8, 4), (9, None)]


def test_a_large_swiss_has_no_rematch_and_keeps_sides_even():
    chance = random.Random(0)
    field = [Contender(player) for player in range(1, 102)]
    for _ in range(9):
        play_round(field, chance)
    assert rematches(field) == 0
    assert max(abs(one.balance) for one in field) <= 3


def test_a_field_larger_than_one_matching_has_no_rematch():
    chance = random.Random(0)
    field = [Contender(player) for player in range(1, 302)]
    for _ in range(8):
        play_round(field, chance)
    assert rematches(field) == 0


def test_the_bye_goes_to_the_lowest_score_that_lets_the_rest_be_paired():
    for seed in range(150):
        chance = random.Random(seed)
        field = [Contender(player) for player in range(1, chance.choice([5, 7, 9]) + 1)]
        for _ in range(4):
            due = [one for one in field if not one.byes]
            cost = {one.player: fewest_rematches([o for o in field if o is not one]) for one in due}
            lowest = min(one.points for one in due if cost[one.player] == min(cost.values()))
            assert field[swiss.pair_round(field)[-1][0] - 1].points == lowest, seed
            play_round(field, chance)


def test_default_swiss_rounds():
    assert [swiss.default_rounds(n) for n in (2, 3, 4, 8, 32, 1000)] == [1, 3, 3, 5, 7, 12]


def test_the_best_seeds_get_the_byes():
    assert brackets.first_round(6) == [(1, brackets.BYE), (4, 5), (2, brackets.BYE), (3, 6)]


@pytest.mark.parametrize("players", range(2, 34))
def test_the_two_best_seeds_meet_in_the_final(players):
    pairs, layout, winners = brackets.first_round(players), knockout.lay_out(players), {}
    assert sorted(seed for pair in pairs for seed in pair if seed) == list(range(1, players + 1))
    for place, _ in brackets.matches(layout):
        sides = brackets.draw(layout, winners)[place].sides
        winners[brackets.board_of(place, sides)] = min(filter(None, sides))
    assert (sides, len(layout)) == ((1, 2), (players - 1).bit_length())


@pytest.mark.parametrize(
    ("text", "for_people", "verdict"),
    [
        ("10", 0, (4, None, None)),
        ("10==", 0, (6, None, None)),
        ("101010", 0, (6, 1, "as the better seed")),
        ("10=0", 0, (4, 2, "in the decider")),
        ("11=0", 0, (2, 1, None)),
        ("!!", 0, (2, 0, "both forfeited, so nobody goes on")),
        ("10!!", 0, (4, 1, "as the better seed")),
        ("--", 0, (2, 2, "by forfeit")),
        ("10", 1, (3, None, None)),
        ("101", 1, (3, 1, "in the decider")),
        ("10=", 1, (3, 2, "as O in a drawn deciding game")),
    ],
)
def test_how_a_bracket_decides_a_pairing(text, for_people, verdict):
    cup = Tournament(1, "cup", "knockout", "", seated=2, for_people=for_people)
    pairing = Pairing(1, 1, 1, 1, 2, "", tuple(Slot(Mark(letter)) for letter in text))
    assert formats.of(cup).verdict(pairing) == verdict


def test_an_arena_serves_the_longest_wait_first_with_the_nearest_score():
    idle = [Idle(1, 9, 0, None, 0), Idle(2, 1, 0, None, 0), Idle(3, 2, 500, None, 1)]
    assert arena.pair_idle(idle, others_playing=True) == [(2, 3)]


@pytest.mark.parametrize(
    ("waited_ms", "others", "again"),
    [(0, True, False), (0, False, True), (arena.REMATCH_WAIT_MS, True, True)],
)
def test_an_arena_repeats_a_pairing_only_when_alone_or_after_a_wait(waited_ms, others, again):
    idle = [Idle(1, 1, waited_ms, 2, 0), Idle(2, 1, waited_ms, 1, 0)]
    assert bool(arena.pair_idle(idle, others_playing=others)) == again
