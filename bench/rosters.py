"""What a roster of ten times the rows costs, and what a game's moves feel of it."""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import product

import click
import psutil

from sttt_protocol.messages.rosters import MAX_ROSTER

from .harness import load, options, processes
from .harness.flood import Flooder, crowd
from .harness.report import Report, progress, spread

FEW, MANY = MAX_ROSTER // 10, MAX_ROSTER
ABOUT_TEN_TIMES = 12.0
# The name and the team in each row.
KINDS: dict[str, Callable[[int], str]] = {
    "Different names": lambda row: f"Zoë Müller {row},",
    "Namesakes": lambda row: "Ben Smith,",
    "Long names with one stem": lambda row: f"{'Wolfeschlegelstein ' * 3}{row},",
    "Teams of three": lambda row: f"Zoë Müller {row},Équipe {row // 3}",
}


def _roster(kind: str, rows: int) -> bytes:
    lines = (f"{70_000 + row},{KINDS[kind](row)}\n" for row in range(rows))
    return "".join(["student id,name,team\n", *lines]).encode()


def _ask(host: Flooder, **request: object) -> None:
    host.ask(request)
    if (reply := host.answer())["type"] == "error":
        raise click.ClickException(reply["message"])


def _cpu_ms(pid: int) -> float:
    """With that of the processes that have read its rosters."""
    return 1000 * sum(psutil.Process(pid).cpu_times()[:4])


def _import_twice(kind: str, rows: int, *, with_game: bool) -> float:
    """A file, and then a newer one. Gives the server's CPU time, or the game's slowest move."""
    with (
        processes.scratch() as data,
        processes.ours(data=data, pin=False) as server,
        crowd(server.port, "127.0.0.1", 1) as [host],
    ):

        def enter() -> None:
            for size in rows - 1, rows:
                _ask(host, type="enter_roster", tournament="cup", data=_roster(kind, size))

        token = (data / "admin.token").read_text().strip()
        _ask(host, type="hello", versions=[1], admin_token=token)
        _ask(host, type="create_tournament", tournament="cup", format="swiss")
        if not with_game:
            before = _cpu_ms(server.pid)
            enter()
            return _cpu_ms(server.pid) - before
        with load.playing([server.port], 2, rooms=True, think_ms=1, pin=False) as game:
            game.tally()
            enter()
            time.sleep(0.1)  # for the move that was waiting
            return game.tally().worst_us / 1000


@click.command(help=__doc__, context_settings=options.SETTINGS)
@click.option("--runs", type=options.COUNT, default=3, help="Runs of each size, taken in turn.")
def main(runs: int) -> None:
    report = Report("Rosters")
    cpu: dict[tuple[str, int], list[float]] = defaultdict(list)
    slowest: dict[tuple[str, int], list[float]] = defaultdict(list)
    for _, kind, rows in product(range(runs), KINDS, (FEW, MANY)):
        progress(f"{kind}: {rows} rows")
        cpu[kind, rows].append(_import_twice(kind, rows, with_game=False))
        slowest[kind, rows].append(_import_twice(kind, rows, with_game=True))
    for caption, found in ("CPU time for two imports", cpu), ("A game's slowest move", slowest):
        report.table(
            f"{caption}, in milliseconds:",
            ("Roster", f"{FEW:,} rows", f"{MANY:,} rows"),
            ((kind, spread(found[kind, FEW]), spread(found[kind, MANY])) for kind in KINDS),
        )
    for kind in KINDS:
        few, many = (statistics.median(cpu[kind, rows]) for rows in (FEW, MANY))
        report.target(f"{kind}, {MANY:,} rows over {FEW:,}", many / few, ABOUT_TEN_TIMES)
    report.finish()


if __name__ == "__main__":
    main()
