"""One node and two on PostgreSQL, against one on SQLite."""

import statistics
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

import click

from .harness import database, load, machine, options, processes
from .harness.database import Postgres
from .harness.report import Report, number, progress, spread
from .harness.trial import Timing


@dataclass(frozen=True)
class Layout:
    title: str
    nodes: int
    seats: tuple[int, ...]  # the node of each connection in turn; neighbours are opponents


LAYOUTS = {
    "sqlite": Layout("SQLite", 1, (0,)),
    "one": Layout("One node", 1, (0,)),
    "together": Layout("Two nodes, opponents together", 2, (0, 0, 1, 1)),
    "apart": Layout("Two nodes, opponents apart", 2, (0, 1)),
    "idle": Layout("Two nodes, one idle", 2, (0,)),
}


@dataclass(frozen=True)
class Trial:
    tally: load.Tally
    nodes_us: float  # for a move, on all nodes together
    database_us: float
    lone_game_ms: float
    last_node_at_rest: float  # as a share of a core
    last_node_loaded: float


def _run(name: str, postgres: Postgres, games: int, timing: Timing) -> Trial:
    layout = LAYOUTS[name]
    with ExitStack() as stack:
        flags = []
        if name != "sqlite":
            flags = ["--database", stack.enter_context(postgres.empty_database())]
        nodes = [
            stack.enter_context(processes.ours(*flags, pin=timing.pin)) for _ in range(layout.nodes)
        ]
        ports = [nodes[seat].port for seat in layout.seats]
        meters = [partial(machine.cpu_seconds, node.pid) for node in nodes]
        at_rest = _share_of_a_core(meters[-1], timing.seconds / 2) if name == "idle" else 0
        with load.playing(ports, 2 * games, rooms=True, pin=timing.pin) as busy:
            run = busy.measure(timing.warm_up, timing.seconds, *meters, postgres.cpu_seconds)
        with load.playing(ports, 2, rooms=True, pin=timing.pin) as lone:
            lone_ms = lone.measure(0.5, timing.seconds / 4).tally.p50_us / 1000
    *nodes_us, database_us = run.us_per_move
    progress(f"{layout.title}: {number(sum(nodes_us))} µs for a move")
    loaded = run.cpu_seconds[len(nodes) - 1] / run.tally.seconds
    return Trial(run.tally, sum(nodes_us), database_us * bool(flags), lone_ms, at_rest, loaded)


def _share_of_a_core(meter: Callable[[], float], seconds: float) -> float:
    before = meter()
    time.sleep(seconds)
    return (meter() - before) / seconds


def _tabulate(report: Report, caption: str, trials: dict[str, list[Trial]]) -> None:
    columns: dict[str, Callable[[Trial], float]] = {
        "Nodes' CPU for a move, µs": lambda t: t.nodes_us,
        "PostgreSQL's, µs": lambda t: t.database_us,
        "Moves a second": lambda t: t.tally.moves / t.tally.seconds,
        "p50, ms": lambda t: t.tally.p50_us / 1000,
        "p99, ms": lambda t: t.tally.p99_us / 1000,
        "One game alone, p50, ms": lambda t: t.lone_game_ms,
        "Generator, % of a core": lambda t: 100 * t.tally.cpu_seconds / t.tally.seconds,
    }
    rows = (
        (LAYOUTS[name].title, *(spread(map(column, runs)) for column in columns.values()))
        for name, runs in trials.items()
    )
    report.table(caption, ("", *columns), rows)


def _compare(report: Report, trials: dict[str, list[Trial]]) -> None:
    cost = {name: statistics.median(t.nodes_us for t in runs) for name, runs in trials.items()}
    for name in "one", "together", "apart":
        if name in cost and "sqlite" in cost:
            what = f"{LAYOUTS[name].title}: all nodes' CPU for a move, against SQLite"
            report.target(what, cost[name] / cost["sqlite"], 2.5)
    rows = []
    if "together" in trials and "apart" in trials:
        pairs = zip(trials["together"], trials["apart"], strict=True)
        added = spread(apart.lone_game_ms - together.lone_game_ms for together, apart in pairs)
        rows.append(("Latency added between nodes, one game alone, ms", added))
    if idle := trials.get("idle"):
        rest = [100 * t.last_node_at_rest for t in idle]
        loaded = [100 * t.last_node_loaded for t in idle]
        rows.append(("An idle node while nobody plays, % of a core", spread(rest)))
        rows.append(("An idle node while the other serves every game, % of a core", spread(loaded)))
        growth = statistics.median(loaded) - statistics.median(rest)
        report.target("What the other node's games add to an idle one, % of a core", growth, 0.5)
    if rows:
        report.table("Between nodes.", ("", "Measured"), rows)


@click.command(context_settings=options.SETTINGS)
@click.option(
    "--database",
    "url",
    metavar="URL",
    help="A PostgreSQL on this machine, in which scratch databases are made and dropped.  "
    "[default: a throw-away one]",
)
@options.choice("layout", tuple(LAYOUTS))
@click.option("--games", type=click.IntRange(2, 9000), default=200, help="Games at once.")
@options.timing(runs=3, warm_up=2, seconds=4)
def main(
    url: str | None,
    layouts: tuple[str, ...],
    games: int,
    runs: int,
    warm_up: float,
    seconds: float,
    pin: bool,
) -> None:
    """Play the same games on SQLite, on one node and on two. Pairs meet in rooms.

    \b
    Example:
      python -m bench.cluster --layout sqlite --layout apart --runs 1
    """
    report, timing = Report("Several nodes"), Timing(runs, warm_up, seconds, pin)
    trials: dict[str, list[Trial]] = {name: [] for name in layouts}
    with database.postgres(url) as postgres:
        for _ in range(runs):
            for name, done in trials.items():
                done.append(_run(name, postgres, games, timing))
    caption = (
        f"{games:,} games at once in all, with PostgreSQL {postgres.version} on the same machine. "
        f"Median (least to most) of {runs} runs of at least {seconds:g} s."
    )
    _tabulate(report, caption, trials)
    _compare(report, trials)
    report.finish()


if __name__ == "__main__":
    main()
