"""The same games against our server, Colyseus and a bare trio relay."""

import shlex
from functools import partial

import click

from .harness import options, processes, trial
from .harness.report import Report
from .harness.trial import Setup, Timing

RIVALS = {
    "relay": ("CPU for a move, against the trio relay's", 0.8),
    "colyseus": ("CPU for a move, against Colyseus's", 1.0),
    "colyseus-rematch": ("CPU for a move, against Colyseus's without matchmaking", 1.0),
}


@click.command(context_settings=options.SETTINGS)
@options.choice("server", ("ours", *RIVALS))
@click.option("--games", type=click.IntRange(1, 9000), default=200, help="Games at once.")
@click.option("--games-per-connection", "each", type=click.IntRange(1, 256), default=1)
@options.timing(runs=5, warm_up=3, seconds=4)
@click.option("--wrap", metavar="COMMAND", default="", help="Start our server under a profiler.")
def main(
    servers: tuple[str, ...],
    games: int,
    each: int,
    runs: int,
    warm_up: float,
    seconds: float,
    pin: bool,
    wrap: str,
) -> None:
    """Play the same seeded games against each server, as fast as it answers.

    Ours runs as shipped, and every game begins with a seek. `colyseus` matches every game too,
    which takes a new room and connection; in `colyseus-rematch` each pair keeps its room.
    Colyseus keeps no clocks and stores nothing, and the relay has no game at all.

    \b
    Examples:
      python -m bench.servers --runs 1 --seconds 2
      python -m bench.servers --server ours --runs 1 --wrap "py-spy record -o flame.svg --"
    """
    if games % each:
        raise click.UsageError("--games must be a multiple of --games-per-connection")
    setups = {
        "ours": Setup(partial(processes.ours, wrap=shlex.split(wrap)), games, each),
        "relay": Setup(processes.relay, games, each, "relay"),
    }
    if each == 1:  # in Colyseus a connection belongs to one room
        setups["colyseus"] = Setup(processes.colyseus, games, 1, "colyseus")
        setups["colyseus-rematch"] = Setup(processes.colyseus, games, 1, "colyseus", rooms=True)
    chosen = {name: setup for name, setup in setups.items() if name in servers}
    if not chosen:
        raise click.UsageError("Colyseus plays only one game on a connection")

    report, timing = Report("Servers compared"), Timing(runs, warm_up, seconds, pin)
    trials = trial.alternate(chosen, timing)
    trial.tabulate(report, f"{games:,} games at once, {each} on each connection.", trials, timing)
    for rival, (what, most) in RIVALS.items():
        if "ours" in trials and rival in trials:
            report.target(what, trial.cost(trials["ours"]) / trial.cost(trials[rival]), most)
    report.finish()


if __name__ == "__main__":
    main()
