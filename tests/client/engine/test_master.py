"""house:master's alpha-beta search. `python -m bench.strength` measures how well it plays."""

import threading

import pytest

from sttt_protocol import Position
from sttt_protocol.rules import RULE_SETS, SIDES
from tests.protocol.games import positions_of, random_game

pytest.importorskip("numba")

from sttt_client.engine import state, tables
from sttt_client.engine.analyser import Analyser
from sttt_client.engine.master import Master
from sttt_client.engine.memory import new_memory
from sttt_client.engine.network import shipped_network
from sttt_client.engine.traps import Traps

from .test_engine import endgame, exact_score
from .test_levels import make, play, score


def endgames(rules):
    return [moves for seed in range(120) if (moves := endgame(seed, rules))]


def played_out(rules, moves):
    engine = Master()
    while not (outcome := Position.from_moves(moves, rules).outcome):
        moves = [*moves, engine.best_move(rules, moves, nodes=500_000)]
    return outcome.result


def bot_of(nodes):
    engine = Master()
    return lambda turn: engine.best_move(turn.rules, turn.moves, nodes=nodes)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_endgames_are_played_perfectly(rules):
    engine, with_a_mistake = Master(), 0
    for moves in endgames(rules):
        position = Position.from_moves(moves, rules)
        scores = {move: 1 - exact_score(position.play(move)) for move in position.legal}
        assert scores[engine.best_move(rules, moves, nodes=200_000)] == max(scores.values())
        with_a_mistake += len(set(scores.values())) > 1
    assert with_a_mistake >= 10


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_tables_give_the_values_that_the_analyser_finds(rules):
    analyser, memory = Analyser(), new_memory()
    laid_out = tables.make_tables(shipped_network())
    moves = random_game(1, rules)
    for position in (Position.from_moves(moves[:ply], rules) for ply in range(len(moves))):
        for candidate in analyser.search_position(position, nodes=1):
            if not candidate.proof:
                after = state.to_state(position.play(candidate.move))
                value, _ = tables.judge(laid_out, memory, after)
                assert value == pytest.approx(1 - 2 * candidate.score, abs=1e-6)


def test_it_beats_the_analyser_with_about_the_same_work():
    points = [score(bot_of(10_000), make("master@1000"), 10, rules) for rules in RULE_SETS]
    assert sum(points) / 3 > 0.55


def test_a_number_of_nodes_repeats_a_game():
    assert play(bot_of(500), bot_of(500)) == play(bot_of(500), bot_of(500))


def test_a_bonus_chooses_among_level_moves_and_never_gives_away_a_result():
    assert Master().best_move("standard", [], nodes=2_000, bonus={0: 0.3}) == 0
    engine, tempted = Master(), 0
    for moves in endgames("standard"):
        position = Position.from_moves(moves)
        losing = [move for move in position.legal if exact_score(position.play(move)) == 1]
        if losing and exact_score(position) > 0:
            tempted += 1
            bonus = dict.fromkeys(losing, 0.3)
            assert engine.best_move("standard", moves, nodes=200_000, bonus=bonus) not in losing
    assert tempted >= 10


@pytest.mark.parametrize("rules", RULE_SETS)
def test_no_winner_is_given_up_on_and_most_draws_are_seen_coming(rules):
    draws, foreseen = 0, 0
    for seed in range(300):
        *earlier, end = positions_of(random_game(seed, rules), rules)
        states = [state.to_state(position) for position in earlier]
        if end.outcome.result == "draw":
            draws += 1
            foreseen += not all(state.may_win(states[-1], side) for side in (0, 1))
        else:
            assert all(state.may_win(one, SIDES.index(end.outcome.result)) for one in states)
    assert foreseen > draws / 2


def test_among_draws_it_picks_the_one_whose_natural_reply_loses(monkeypatch):
    moves = [
        14, 46, 17, 77, 52, 70, 65, 20, 19, 11, 22, 40, 41, 45, 5, 51, 60, 59, 48, 30,
        28, 16, 64, 10, 12, 27, 8, 80, 74, 25, 63, 2, 26, 78, 56, 18, 0, 4, 38, 21,
    ]  # fmt: skip
    trap = Master().best_move("classic", moves, nodes=200_000)
    reply = Master().best_move("classic", [*moves, trap], nodes=500)
    assert played_out("classic", [*moves, trap]) == "draw"
    assert played_out("classic", [*moves, trap, reply]) == "x"
    monkeypatch.setattr(Traps, "find", lambda self, depth: [])
    assert Master().best_move("classic", moves, nodes=200_000) != trap


def test_the_time_ends_a_search_and_leaves_no_thread_behind():
    engine, threads = Master(), threading.active_count()
    assert engine.best_move("standard", [40], seconds=0.01) in range(36, 45)
    assert engine.best_move("standard", [40], seconds=600, nodes=100) in range(36, 45)
    assert threading.active_count() == threads


def test_games_from_the_empty_board_differ():
    x, o = make("master@200", seed=1), make("master@200", seed=2)
    assert len({tuple(play(x, o)) for _ in range(30)}) == 30
