import subprocess
import sys
import threading
from functools import cache

import pytest

from sttt_protocol import Position
from sttt_protocol.rules import RULE_SETS
from tests.protocol.games import VECTORS, random_game

np = pytest.importorskip("numpy")
pytest.importorskip("numba")

from sttt_client.engine import playouts, state  # noqa: E402
from sttt_client.engine.analyser import Analyser  # noqa: E402
from sttt_client.engine.master import Master  # noqa: E402
from sttt_client.engine.strong import Strong  # noqa: E402

PROOFS = {0.0: "loss", 0.5: "draw", 1.0: "win"}


@pytest.fixture(params=["strong", "analyser"])
def engine(request):
    return Strong(seed=1) if request.param == "strong" else Analyser()


@cache
def exact_score(position):
    """The mover's points under perfect play, by the protocol's rules and brute force."""
    if position.outcome:
        return {position.side: 1.0, "draw": 0.5}.get(position.outcome.result, 0.0)
    return max(1 - exact_score(position.play(move)) for move in position.legal)


def endgame(seed, rules):
    """A random game's first position with at most nine cells left to play in, if it has one."""
    moves = random_game(seed, rules)
    for ply in range(40, len(moves)):
        position = Position.from_moves(moves[:ply], rules)
        if len(Position.from_marks(position.x, position.o, None, rules).legal) <= 9:
            return moves[:ply]
    return None


def visits(candidates):
    return sum(candidate.visits for candidate in candidates)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_proofs_agree_with_brute_force(engine, rules):
    seen = set()
    for moves in filter(None, (endgame(seed, rules) for seed in range(120))):
        position = Position.from_moves(moves, rules)
        candidates = engine.search(rules, moves, nodes=1_000_000)
        assert candidates[0].proof == PROOFS[exact_score(position)]
        for candidate in candidates:
            assert candidate.proof in (None, PROOFS[1 - exact_score(position.play(candidate.move))])
        seen.add(candidates[0].proof)
    assert seen == {"win", "draw", "loss"}


@pytest.mark.parametrize("case", VECTORS["positions"], ids=lambda case: case["name"])
def test_the_engine_knows_the_legal_moves(engine, case):
    candidates = engine.search(case["rules"], case["moves"], nodes=1)
    assert sorted(candidate.move for candidate in candidates) == case["legal"]


def test_the_tree_is_kept_for_the_next_move_and_for_no_other_game():
    engine = Strong(seed=1)
    engine.search("standard", [40], nodes=20_000)
    assert visits(engine.search("standard", [40, 36, 0], nodes=10)) > 50
    assert visits(engine.search("classic", [40, 36, 0], nodes=10)) == 10
    assert visits(engine.search("classic", [40, 37, 9], nodes=10)) == 10
    assert visits(engine.search("classic", [40], nodes=10)) == 10


def test_a_full_tree_stops_growing_and_the_search_goes_on():
    engine, moves = Strong(seed=1, max_nodes=1_000), []
    assert visits(engine.search("standard", moves, nodes=20_000)) >= 20_000
    assert 900 < engine.nodes <= 1_000
    while candidates := engine.search("standard", moves, nodes=3_000):
        assert engine.nodes <= 1_000
        moves.append(candidates[0].move)
    assert Position.from_moves(moves).outcome


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_proven_win_is_won_even_with_no_time_to_think(engine, rules):
    for seed in range(10):
        moves = random_game(seed, rules)[:-3]
        if engine.search(rules, moves, nodes=50_000)[0].proof == "win":
            winner = Position.from_moves(moves, rules).side
            while candidates := engine.search(rules, moves, nodes=1):
                moves.append(candidates[0].move)
            assert Position.from_moves(moves, rules).outcome.result == winner
            return
    pytest.fail("no won position was found")


def test_the_analyser_keeps_its_tree_for_the_next_move_and_for_no_other_game():
    engine = Analyser()
    best = engine.search("standard", [40], nodes=5_000)[0]
    assert visits(engine.search("standard", [40, best.move], nodes=10)) == best.visits + 9
    assert visits(engine.search("classic", [40, best.move], nodes=10)) == 9
    assert visits(engine.search("classic", [40], nodes=10)) == 9


def test_the_analyser_plays_on_when_its_tree_fills_at_every_move():
    engine, moves = Analyser(max_nodes=1_000), []
    while candidates := engine.search("standard", moves, nodes=3_000):
        moves.append(candidates[0].move)
    assert Position.from_moves(moves).outcome


def test_strong_is_the_yardstick_that_it_was_in_release_1():
    best = Strong(seed=5).search("standard", [40], nodes=20_000)[0]
    assert (best.move, best.visits) == (38, 5733)


def test_a_seed_repeats_a_search():
    first, second = (Strong(seed=5).search("standard", [40], nodes=2_000) for _ in range(2))
    assert first == second


def test_other_threads_run_during_a_search():
    tree = np.zeros(1_000, playouts.NODE)
    tree[0]["proof"] = state.UNKNOWN
    Strong()
    arguments = tree, 1, state.to_state(Position()), 300_000, 1
    searcher, seen = threading.Thread(target=playouts.search, args=arguments), set()
    searcher.start()
    while searcher.is_alive():
        seen.add(int(tree[0]["visits"]))
        searcher.join(0.001)
    assert seen - {0, 300_000}


def test_a_new_process_loads_the_compiled_search_and_compiles_nothing_in_play():
    Strong(), Analyser(), Master()
    script = """
from sttt_client.engine import alphabeta, analyser, guided, master, playouts, strong
engines = strong.Strong(), analyser.Analyser()
deepest = master.Master()
functions = playouts.search, playouts.copy_subtree, guided.search, guided.merit, alphabeta.search
print([len(function.stats.cache_hits) for function in functions])
for engine in engines:
    engine.search("majority", [40], nodes=100)
deepest.best_move("majority", [40], seconds=0.01)
print([len(function.signatures) for function in functions])
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.splitlines() == ["[1, 1, 1, 1, 1]"] * 2
