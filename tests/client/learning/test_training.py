import subprocess
import sys

import pytest

from sttt_client import ClientError
from sttt_protocol import Position
from sttt_protocol.rules import RULE_SETS
from tests.client.engine.test_levels import make, score, turn_after
from tests.protocol.games import random_game

np = pytest.importorskip("numpy")
pytest.importorskip("numba")
pytest.importorskip("pettingzoo")

from sttt_client.engine.analyser import Analyser  # noqa: E402
from sttt_client.engine.network import WEIGHTS, load_network, save_network, shipped_network  # noqa: E402
from sttt_client.engine.state import to_state  # noqa: E402
from sttt_client.learning import network_bot, observe, write_self_play  # noqa: E402
from sttt_client.learning.fitting import Model  # noqa: E402
from sttt_client.learning.selfplay import Examples  # noqa: E402


def learning(*arguments):
    command = [sys.executable, "-m", "sttt_client.learning", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_shipped_weights_are_under_a_megabyte():
    assert WEIGHTS.stat().st_size < 1_000_000


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_search_s_integers_agree_with_the_floats_that_are_trained(rules):
    engine, states, values = Analyser(), [], []
    for moves in (random_game(seed, rules) for seed in range(3)):
        for position in (Position.from_moves(moves[:ply], rules) for ply in range(len(moves))):
            for move in engine.search_position(position, nodes=1):
                if not move.proof:
                    states.append(to_state(position.play(move.move)))
                    values.append(1 - 2 * move.score)
    judged = Examples(np.int16(states), np.float32(values), np.zeros(len(values), np.int8))
    assert np.std(values) > 0.2
    assert Model(0, shipped_network()).error(judged) < 0.003


def test_self_play_is_written_as_the_environment_sees_it_and_repeats(tmp_path):
    count = write_self_play(tmp_path / "a.npz", 12, rules="majority", nodes=20)
    done = learning("play", tmp_path / "b.npz", "--games", 12, "--rules", "majority", "--nodes", 20)
    assert f"{count:,} positions" in done.stdout
    with np.load(tmp_path / "a.npz") as first, np.load(tmp_path / "b.npz") as second:
        assert all(np.array_equal(first[name], second[name]) for name in first)
        columns = [first[name] for name in ("observation", "action_mask", "move", "value")]
    for planes, mask, move, value in zip(*columns, strict=True):
        own, other = (sum(1 << int(i) for i in np.flatnonzero(planes[..., n])) for n in (0, 1))
        x, o = (own, other) if own.bit_count() == other.bit_count() else (other, own)
        boards = {int(legal) // 9 for legal in np.flatnonzero(mask)}
        position = Position.from_marks(x, o, min(boards) if len(boards) == 1 else None, "majority")
        assert np.array_equal(planes, observe(position))
        assert move in position.legal and -1 <= value <= 1
        if (outcome := position.play(int(move)).outcome) and outcome.result == position.side:
            assert value == 1


def test_a_little_training_beats_none(tmp_path):
    trained, untrained = tmp_path / "trained.npz", tmp_path / "untrained.npz"
    done = learning("train", trained, "--generations", 2, "--games", 20, "--nodes", 30)
    assert done.stdout.splitlines()[-1].startswith("generation 2:")
    save_network(Model(0).network(), untrained)
    rival = make("random")
    after, before = (score(network_bot(path, 1), rival, 100) for path in (trained, untrained))
    assert after > before + 0.1


def test_release_2_s_weights_play_and_can_be_given_what_they_lack(tmp_path):
    old, new, shipped = tmp_path / "old.npz", tmp_path / "new.npz", shipped_network()
    kept = ("first", "second", "bias", "output")
    np.savez_compressed(old, **{name: getattr(shipped, name) for name in kept})
    assert network_bot(old)(turn_after([40], time_left_ms=30)) in range(36, 45)

    learning("train", new, "--start", old, "--rate", 0, "--generations", 1, "--games", 100)
    trained = load_network(new)
    assert all(np.array_equal(getattr(trained, name), getattr(shipped, name)) for name in kept)
    for name in ("uncertainty", "ordering"):
        learnt, wanted = (getattr(network, name).ravel() for network in (trained, shipped))
        assert np.corrcoef(learnt, wanted)[0, 1] > 0.5


@pytest.mark.parametrize("content", [b"", b"not numbers", b"PK\x03\x04 cut short", None])
def test_bad_weights_are_explained(tmp_path, content):
    weights = tmp_path / "weights.npz"
    if content is None:
        np.savez(weights, **dict.fromkeys(("first", "second", "bias", "output"), np.zeros(3)))
    else:
        weights.write_bytes(content)
    with pytest.raises(ClientError, match="does not hold the weights"):
        network_bot(weights)
