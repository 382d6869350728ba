"""The same games against our server, a bare trio relay, Redis and Colyseus."""

import shlex
import statistics
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from .harness import capacity, options, processes, trial
from .harness.report import Report, spread
from .harness.trial import CPU, P50, P99, Setup, Timing

SERVERS = ("ours", "websocket", "tls", "relay", "redis", "colyseus-rematch", "colyseus")
ONE_GAME_TO_A_CONNECTION = ("redis", "colyseus-rematch", "colyseus")
LOADS = {  # games, think_ms
    "paced": (200, 100),
    "paced-800": (800, 100),
    "saturated": (200, 0),
    "most-games": (capacity.FIRST_SIZE, 100),
}
# The most that ours may take, as a multiple of what the relay takes.
TARGETS = {LOADS["paced"]: {P50: 4, P99: 7, CPU: 1.5}, LOADS["paced-800"]: {P99: 7, CPU: 0.9}}
FEWER = 0.99  # the most that a rival may hold, as a share of our games


def _setups(usual: Setup, checkouts: tuple[Path, ...]) -> dict[str, Setup]:
    colyseus = replace(usual, start=processes.colyseus, dialect="colyseus")
    return {
        "ours": usual,
        "websocket": replace(usual, transport="websocket"),
        "tls": replace(usual, start=partial(usual.start, tls=True), transport="tls"),
        "relay": replace(usual, start=processes.relay, dialect="relay"),
        "redis": replace(usual, start=processes.redis, dialect="redis"),
        "colyseus-rematch": replace(colyseus, rooms=True),
        "colyseus": colyseus,
    } | {str(path): replace(usual, start=partial(usual.start, checkout=path)) for path in checkouts}


def _ratios(ones: Iterable[float], others: Iterable[float]) -> list[float]:
    """Run by run, since runs that are close in time share the machine's speed."""
    return [one / other for one, other in zip(ones, others, strict=True)]


def _compare(
    report: Report, load: str, usual: Setup, setups: Mapping[str, Setup], timing: Timing
) -> None:
    trials = trial.alternate(setups, timing)
    pace = f"after {usual.think_ms} ms on average" if usual.think_ms else "at once"
    caption = f"{usual.games:,} games, {usual.games_each} on each connection, with replies {pace}."
    trial.tabulate(report, caption, trials, timing)
    ours = trials.pop("ours", None)
    if not ours or not trials:
        return

    def against(name: str, figure: str) -> list[float]:
        read = trial.FIGURES[figure]
        return _ratios(map(read, ours), map(read, trials[name]))

    figures = (CPU, P50, P99)
    report.table(
        "Ours as a multiple of each other server. Median (least to most) of the runs' ratios.",
        ("", "CPU for a move", "p50", "p99"),
        ((name, *(spread(against(name, figure)) for figure in figures)) for name in trials),
    )
    for name in trials:
        if name == "relay":
            targets = TARGETS.get((usual.games, usual.think_ms), {})
        else:  # at full load, ours must cost no more than another checkout's
            targets = {CPU: 1} if name not in SERVERS and not usual.think_ms else {}
        for figure, most in targets.items():
            what = f"{load}: {figure.partition(',')[0]}, ours against {name}"
            report.target(what, statistics.median(against(name, figure)), most)


def _find_most_games(report: Report, setups: Mapping[str, Setup], timing: Timing) -> None:
    found = capacity.alternate(setups, timing)
    capacity.tabulate(report, found, timing)
    games = {name: statistics.median(run.games for run in runs) for name, runs in found.items()}
    for ours in ("ours", "tls"):
        for rival in ("relay", "colyseus-rematch", "colyseus"):
            if ours in games and rival in games:
                share = games[rival] / games[ours] if games[ours] else float("inf")
                report.target(f"most-games: {rival} against {ours}", share, FEWER)


@click.command(context_settings=options.SETTINGS)
@options.choice("load", tuple(LOADS))
@options.choice("server", SERVERS)
@click.option("--games", type=click.IntRange(1, 9000), help="In place of the load's number.")
@click.option("--games-per-connection", "each", type=click.IntRange(1, 256), default=1)
@click.option(
    "--checkout",
    "checkouts",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    multiple=True,
    help="Also run the server of this other checkout. Repeatable.",
)
@options.timing(runs=5, warm_up=3, seconds=3)
@click.option("--wrap", metavar="COMMAND", default="", help="Start our server under a profiler.")
def main(
    loads: tuple[str, ...],
    servers: tuple[str, ...],
    games: int | None,
    each: int,
    checkouts: tuple[Path, ...],
    runs: int,
    warm_up: float,
    seconds: float,
    pin: bool,
    wrap: str,
) -> None:
    """Play the same seeded games against each server.

    `paced` is 200 games whose players reply after 100 ms on average, and `paced-800` four times as
    many. In `saturated`, 200 games are played as fast as the server answers. `most-games` searches
    for the most paced games at which p99 stays under 10 ms.

    Ours runs as shipped, over TCP, `websocket` or `tls`, and every game begins with a seek. The
    relay has no game at all, and stores nothing. Nor has `redis` a game, but it syncs each move to
    a stream before the opponent reads it; it needs redis-server. `colyseus` matches every game,
    which takes a new room and connection; in `colyseus-rematch` each pair keeps its room. Colyseus
    keeps no clocks and stores nothing; it needs npm and Node.js 22 or later.

    The first games are cut to scattered lengths, so that games end and start at the usual rate
    from the beginning. For most of the warm-up, paced players hurry if they would make fewer than
    8,000 moves a second, so that every server is warm when the measurement begins.

    \b
    Examples:
      python -m bench.servers --load paced --runs 1
      python -m bench.servers --load most-games --server ours --server relay --runs 3
      python -m bench.servers --load saturated --server ours --checkout ../release-2
      python -m bench.servers --load paced --server ours --wrap "py-spy record -o flame.svg --"
    """
    if "most-games" in loads and (games or each > 1):
        raise click.UsageError(
            "most-games chooses its own games, one to a connection: name another --load"
        )
    if each > 1:
        servers = tuple(name for name in servers if name not in ONE_GAME_TO_A_CONNECTION)
    if not servers:
        raise click.UsageError("Redis and Colyseus play only one game on a connection")
    if any((games or LOADS[load][0]) % each for load in loads):
        raise click.UsageError("--games must be a multiple of --games-per-connection")
    # What is missing is said now, and not some minutes into the runs.
    if "redis" in servers:
        processes.need("redis-server")
    if any(name.startswith("colyseus") for name in servers):
        processes.install_colyseus()

    report, timing = Report("Servers compared"), Timing(runs, warm_up, seconds, pin)
    ours = partial(processes.ours, wrap=shlex.split(wrap))
    for load in loads:
        usual = Setup(ours, games or LOADS[load][0], each, think_ms=LOADS[load][1])
        setups = _setups(usual, checkouts)
        chosen = {name: setups[name] for name in (*servers, *map(str, checkouts))}
        if load == "most-games":
            _find_most_games(report, chosen, timing)
        else:
            _compare(report, load, usual, chosen, timing)
    report.finish()


if __name__ == "__main__":
    main()
