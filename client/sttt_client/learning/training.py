"""The loop that trains house:master: play with the latest weights, fit them, and play again."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import cos, pi
from typing import NamedTuple

import numpy as np

from sttt_protocol.rules import RULE_SETS

from ..engine.network import Network
from .fitting import Model
from .selfplay import Examples, joined, start_games

_REMEMBERED = 0.6  # the share of the generations so far whose examples are still drawn
_DRAWS = 12  # how often an example is learnt from, on average
_BATCH = 2048  # for each thread, up to four
_FEWEST_STEPS = 200  # in a generation: a small one gets smaller batches


@dataclass(frozen=True)
class Schedule:
    generations: int = 100
    games: int = 1000  # in each generation, under each rule set
    nodes: int = 60  # searched for each move
    rate: float = 0.002  # of learning at the start; it falls to 0


class Generation(NamedTuple):
    examples: int
    error: float  # the root mean square on new examples, before they were learnt from
    network: Network


def train(
    schedule: Schedule, threads: int, seed: int = 0, start: Network | None = None
) -> Iterator[Generation]:
    model, seeds = Model(seed, start, threads), np.random.default_rng(seed)
    history: list[Examples] = []
    pool = ThreadPoolExecutor(threads)
    try:
        for done in range(schedule.generations):
            network, games, nodes = model.network(), schedule.games, schedule.nodes
            new = joined(start_games(pool, network, RULE_SETS, games, nodes, seeds))
            error = model.error(new)
            history = [*history, new][-1 - int(done * _REMEMBERED) :]
            examples, draws = joined(history), _DRAWS * len(new.value)
            steps = max(_FEWEST_STEPS, draws // (_BATCH * min(threads, 4)))
            for step in range(steps):
                progress = (done + step / steps) / schedule.generations
                step_size = (1 + cos(pi * progress)) / 2
                model.learn(pool, examples, draws // steps, schedule.rate, step_size)
            yield Generation(len(new.value), error, model.network())
    finally:
        pool.shutdown(cancel_futures=True)
