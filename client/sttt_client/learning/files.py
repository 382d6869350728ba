"""What training leaves on disk: self-play as NumPy files, and weights that a bot can play with."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import numpy as np

from sttt_protocol import Rules
from sttt_protocol.rules import FULL

from ..engine import master_bot
from ..engine.features import BITS, Array
from ..engine.network import load_network, shipped_network
from ..engine.state import MARKS, PLAYABLE, SIDE
from ..files import explained, replacing
from ..system import cores
from ..turn import BotFunction
from .selfplay import Examples, joined, start_games


def write_self_play(
    path: str | os.PathLike[str],
    games: int,
    *,
    rules: Rules = "standard",
    nodes: int = 200,
    seed: int = 0,
    weights: str | os.PathLike[str] | None = None,
) -> int:
    """Has house:master, or `weights`, play itself on every core. Returns how many positions.

    The file holds `observation`, `action_mask`, `move` and `value`, with a row for each position.
    """
    network = load_network(Path(weights)) if weights else shipped_network()
    with explained(f"write {path}"), replacing(Path(path)) as file:
        pool = ThreadPoolExecutor(cores())
        try:
            random = np.random.default_rng(seed)
            examples = joined(start_games(pool, network, [rules], games, nodes, random))
        finally:
            pool.shutdown(cancel_futures=True)
        planes = _observations(examples)
        np.savez_compressed(
            file,
            observation=planes,
            action_mask=planes[..., 2].reshape(-1, 81),
            move=examples.move,
            value=examples.value,
        )
    return len(planes)


def network_bot(weights: str | os.PathLike[str], nodes: int | None = None) -> BotFunction:
    """house:master with other weights, for one game at a time."""
    return master_bot(Random(), nodes, load_network(Path(weights)))


def _observations(examples: Examples) -> Array:
    """As `environment.observe` gives them."""
    state, bits = examples.state, BITS.astype(np.int8)
    x, o = state[:, MARKS : MARKS + 9], state[:, MARKS + 9 : MARKS + 18]
    o_moves = state[:, SIDE, None] == 1
    legal = (FULL ^ (x | o)) * bits[state[:, PLAYABLE]]
    return np.stack([bits[np.where(o_moves, o, x)], bits[np.where(o_moves, x, o)], bits[legal]], -1)
