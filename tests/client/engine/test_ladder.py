"""house:1 to house:10. `python -m bench.strength ladder` measures the steps between them."""

from itertools import pairwise
from random import Random

import pytest

from sttt_client.engine import house_bot, ladder
from sttt_client.engine.search import Candidate
from sttt_protocol.levels import NUMBERED_LEVELS, level_after
from tests.protocol.games import random_game

from .test_levels import AMPLE_MS, make, play, score, turn_after


@pytest.mark.parametrize(("below", "level"), list(pairwise(("random", *NUMBERED_LEVELS))))
def test_a_level_beats_the_one_below(level, below):
    assert score(make(level), make(below, seed=2), pairs=20) > 0.55


def test_a_beginner_beats_level_1():
    assert score(make("easy"), make("1"), pairs=20) > 0.65


@pytest.mark.parametrize("level", NUMBERED_LEVELS)
def test_the_seed_decides_the_game_and_the_clock_does_not(level):
    hurried, easy = (play(make(level), make(level), time_left_ms=ms) for ms in (0, AMPLE_MS))
    assert hurried == easy


@pytest.mark.parametrize("level", NUMBERED_LEVELS)
def test_a_level_varies_against_an_opponent_who_does_not(level):
    bot = make(level)
    games = {tuple(play(lambda turn: turn.legal[0], bot)) for _ in range(6)}
    assert len(games) >= 5


def loses_at_once(position, move):
    after = position.play(move)
    outcomes = (after.play(reply).outcome for reply in after.legal)
    return any(outcome and outcome.result == after.side for outcome in outcomes)


@pytest.mark.parametrize("level", ["5", "6"])
def test_a_level_that_sees_a_loss_coming_avoids_it(level):
    bot, threats = make(level), 0
    for seed in range(60):
        turn = turn_after(random_game(seed, "standard")[:-2])
        safe = [move for move in turn.legal if not loses_at_once(turn.position, move)]
        if 0 < len(safe) < len(turn.legal) <= 9:
            threats += 1
            assert bot(turn) in safe
    assert threats >= 10


def test_a_level_chooses_only_among_moves_within_its_error():
    class Engine:
        def search(self, rules, moves, nodes):
            scores = [(0.08, None), (0.05, None), (0.02, None), (0.0, "loss")]
            return [Candidate(move, *judged, 1) for move, judged in enumerate(scores)]

    def chosen(error):
        bot = ladder.network_level(ladder.Level(1, error), Random(1), Engine())
        return {bot(turn_after([])) for _ in range(200)}

    assert chosen(0.05) == {0, 1}
    assert chosen(1.0) == {0, 1, 2}


@pytest.mark.parametrize(
    ("level", "problem"),
    [("0", "or 1 to 10"), ("11", "or 1 to 10"), ("03", "or 1 to 10"), ("3@500", "fixed strength")],
)
def test_a_bad_level_is_refused(level, problem):
    with pytest.raises(ValueError, match=problem):
        house_bot(level)


def test_each_win_leads_on_until_master_is_beaten():
    assert [level_after(level) for level in NUMBERED_LEVELS] == [*NUMBERED_LEVELS[1:], "master"]
    assert [level_after(level) for level in ("random", "master", "strong@9")] == ["1", None, None]
