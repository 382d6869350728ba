from random import Random

import pytest

from sttt_client import Turn
from sttt_client.engine import house_bot, medium
from sttt_protocol import Clock, Position
from sttt_protocol.levels import ENGINE_LEVELS, LEVELS
from sttt_protocol.rules import RULE_SETS
from tests.protocol.games import VECTORS, random_game

AMPLE_MS = 600_000


def turn_after(moves, rules="standard", time_left_ms=AMPLE_MS):
    position = Position.from_moves(moves, rules)
    return Turn(
        game="1",
        rules=rules,
        side=position.side,
        ply=position.ply,
        moves=list(moves),
        legal=position.legal,
        position=position,
        time_left_ms=time_left_ms,
        clock=Clock(move_ms=AMPLE_MS),
    )


def make(level, seed=1):
    if level.partition("@")[0] in ENGINE_LEVELS:
        pytest.importorskip("numba")
    return house_bot(level, seed)


def play(x, o, rules="standard", time_left_ms=AMPLE_MS):
    moves = []
    while (turn := turn_after(moves, rules, time_left_ms)).legal:
        moves.append((x if turn.side == "x" else o)(turn))
    return moves


def score(bot, rival, pairs, rules="standard"):
    points = 0.0
    for _ in range(pairs):
        for side, players in (("x", (bot, rival)), ("o", (rival, bot))):
            result = Position.from_moves(play(*players, rules), rules).outcome.result
            points += {side: 1, "draw": 0.5}.get(result, 0)
    return points / (2 * pairs)


@pytest.mark.parametrize("level", LEVELS)
def test_one_bot_plays_game_after_game_under_any_rules_with_no_time_at_all(level):
    bot = make(level)
    for rules in RULE_SETS:
        assert Position.from_moves(play(bot, bot, rules, time_left_ms=0), rules).outcome


@pytest.mark.parametrize("level", LEVELS[1:])
def test_every_kind_of_win_is_taken(level):
    bot = make(level)
    games = [(case["rules"], case["moves"]) for case in VECTORS["positions"]]
    games += [(rules, random_game(seed, rules)) for rules in RULE_SETS for seed in range(20)]
    reasons = set()
    for rules, moves in games:
        turn, outcome = turn_after(moves[:-1], rules), Position.from_moves(moves, rules).outcome
        if outcome and outcome.result == turn.side:
            assert turn.position.play(bot(turn)).outcome.result == turn.side
            reasons.add(outcome.reason)
    assert reasons == {"line", "five_boards", "majority"}


@pytest.mark.parametrize(("level", "below"), [("easy", "random"), ("medium", "easy")])
def test_a_level_beats_the_one_below(level, below):
    assert score(make(level), make(below), pairs=6) >= 0.75


def test_strong_beats_medium():
    assert score(make("strong@20000"), make("medium"), pairs=2) >= 0.75


@pytest.mark.parametrize("rules", RULE_SETS)
def test_master_beats_strong_with_half_the_nodes(rules):
    assert score(make("master@1000"), make("strong@2000"), pairs=10, rules=rules) >= 0.75


@pytest.mark.parametrize("level", ["medium@200", "strong@200", "master@200"])
def test_a_number_of_nodes_gives_the_same_game_whatever_the_clock(level):
    hurried, easy, other = (
        play(make(level, seed), make(level, seed), time_left_ms=ms)
        for seed, ms in ((1, 0), (1, AMPLE_MS), (2, 0))
    )
    assert hurried == easy != other


@pytest.mark.parametrize("level", ["easy@5", "master@", "master@0", "master@1e3", "strong@²"])
def test_a_bad_number_of_nodes_is_refused(level):
    with pytest.raises(ValueError, match="number of nodes"):
        house_bot(level)


@pytest.mark.parametrize("level", ["random", "easy"])
def test_a_seed_repeats_a_game_and_another_changes_it(level):
    first, again, other = (play(make(level, seed), make("random")) for seed in (1, 1, 2))
    assert first == again != other


def test_medium_stops_at_its_deadline(monkeypatch):
    readings = iter(range(1_000_000))
    monkeypatch.setattr(medium, "monotonic", lambda: next(readings))
    medium.medium_move(Position(), Random(1), seconds=5)
    assert next(readings) == 7


def test_an_unknown_level_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="random, easy, medium, strong"):
        house_bot("hard")
