"""One run: a fresh server, a steady load, and what it cost."""

import statistics
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from . import load, machine
from .processes import Server
from .report import Report, number, progress, spread

BUSY_GENERATOR = 0.8
HURRIED_SHARE = 0.8  # of the warm-up


@dataclass(frozen=True)
class Timing:
    runs: int
    warm_up: float
    seconds: float
    pin: bool


@dataclass(frozen=True)
class Setup:
    start: Callable[..., AbstractContextManager[Server]]
    games: int
    games_each: int = 1
    dialect: str = "ours"
    rooms: bool = False
    think_ms: int = 0
    transport: str = "tcp"


@dataclass(frozen=True)
class Trial:
    tally: load.Tally
    us_per_move: float
    peak_bytes: int


CPU, P50, P99 = "CPU for a move, µs", "p50, ms", "p99, ms"
FIGURES: dict[str, Callable[[Trial], float]] = {
    CPU: lambda t: t.us_per_move,
    "Moves a second": lambda t: t.tally.moves / t.tally.seconds,
    "Games ended a second": lambda t: t.tally.games / t.tally.seconds,
    P50: lambda t: t.tally.p50_us / 1000,
    P99: lambda t: t.tally.p99_us / 1000,
    "Peak memory, MB": lambda t: t.peak_bytes / 1e6,
    "Generator, % of a core": lambda t: 100 * t.tally.generator_share,
}


def run(name: str, setup: Setup, timing: Timing) -> Trial:
    with (
        setup.start(pin=timing.pin) as server,
        load.playing(
            [server.web_port if setup.transport == "websocket" else server.port],
            2 * setup.games // setup.games_each,
            games_each=setup.games_each,
            dialect=setup.dialect,
            rooms=setup.rooms,
            think_ms=setup.think_ms,
            transport=setup.transport,
            pin=timing.pin,
        ) as games,
    ):
        progress(f"{name}: {setup.games:,} games, pid {server.pid}")
        games.hurry(timing.warm_up * HURRIED_SHARE)
        measured = games.measure(
            timing.warm_up * (1 - HURRIED_SHARE),
            timing.seconds,
            lambda: machine.cpu_seconds(server.pid),
        )
        tally, [cpu_us] = measured.tally, measured.us_per_move
        progress(f"{name}: {number(cpu_us)} µs for a move, p99 {number(tally.p99_us / 1000)} ms")
        return Trial(tally, cpu_us, machine.peak_bytes(server.pid))


def alternate(setups: Mapping[str, Setup], timing: Timing) -> dict[str, list[Trial]]:
    """Takes the setups in turn, so that a slow spell of the machine's falls on all alike."""
    trials: dict[str, list[Trial]] = {name: [] for name in setups}
    for _ in range(timing.runs):
        for name, setup in setups.items():
            trials[name].append(run(name, setup, timing))
    return trials


def cost(trials: Sequence[Trial]) -> float:
    return statistics.median(trial.us_per_move for trial in trials)


def tabulate(
    report: Report, caption: str, trials: Mapping[str, Sequence[Trial]], timing: Timing
) -> None:
    report.table(
        f"{caption} Median (least to most) of {timing.runs} runs of at least {timing.seconds:g} s. "
        "Latency runs from sending a move until the opponent has its turn.",
        ("", *FIGURES),
        (
            (name, *(spread(map(figure, runs)) for figure in FIGURES.values()))
            for name, runs in trials.items()
        ),
    )
    for name, runs in trials.items():
        if any(t.tally.generator_share > BUSY_GENERATOR for t in runs):
            progress(f"warning: the load generator may have held back {name}")
