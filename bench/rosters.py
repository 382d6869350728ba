"""What a roster of ten times the rows costs, and what a game's moves feel of it."""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product

import click
import psutil

from sttt_protocol.messages.rosters import MAX_ROSTER

from .harness import load, options, processes
from .harness.flood import Flooder, crowd
from .harness.report import Report, progress, spread

FEW, MANY = MAX_ROSTER // 10, MAX_ROSTER
ABOUT_TEN_TIMES = 12.0
SERVER, READERS, SLOWEST = "The server's CPU time", "The readers' CPU time", "A game's slowest move"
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


@contextmanager
def _server(kind: str, rows: int) -> Iterator[tuple[processes.Server, Callable[[], None]]]:
    """With a function that imports a file, and then a newer one."""
    with (
        processes.scratch() as data,
        processes.ours(data=data, pin=False) as server,
        crowd(server.port, "127.0.0.1", 1) as [host],
    ):

        def import_twice() -> None:
            for size in rows - 1, rows:
                _ask(host, type="enter_roster", tournament="cup", data=_roster(kind, size))

        token = (data / "admin.token").read_text().strip()
        _ask(host, type="hello", versions=[1], admin_token=token)
        _ask(host, type="create_tournament", tournament="cup", format="swiss")
        yield server, import_twice


def _measure(kind: str, rows: int) -> dict[str, float]:
    """The readers are counted apart, since starting them would hide how the rest grows."""
    with _server(kind, rows) as (server, import_twice):
        before = psutil.Process(server.pid).cpu_times()
        import_twice()
        after = psutil.Process(server.pid).cpu_times()
    used = [1000 * (late - early) for early, late in zip(before, after, strict=True)]
    with (
        _server(kind, rows) as (server, import_twice),
        load.playing([server.port], 2, rooms=True, think_ms=1, pin=False) as game,
    ):
        game.tally()
        import_twice()
        time.sleep(0.1)  # for the move that was waiting
        slowest = game.tally().worst_us / 1000
    return {SERVER: sum(used[:2]), READERS: sum(used[2:4]), SLOWEST: slowest}


@click.command(help=__doc__, context_settings=options.SETTINGS)
@click.option("--runs", type=options.COUNT, default=3, help="Runs of each size, taken in turn.")
def main(runs: int) -> None:
    report = Report("Rosters")
    found: dict[tuple[str, str, int], list[float]] = defaultdict(list)
    for _, kind, rows in product(range(runs), KINDS, (FEW, MANY)):
        progress(f"{kind}: {rows} rows")
        for figure, value in _measure(kind, rows).items():
            found[figure, kind, rows].append(value)
    for figure in SERVER, READERS, SLOWEST:
        report.table(
            f"{figure} during two imports, in milliseconds:",
            ("Roster", f"{FEW:,} rows", f"{MANY:,} rows"),
            (
                (kind, *(spread(found[figure, kind, rows]) for rows in (FEW, MANY)))
                for kind in KINDS
            ),
        )
    for figure, kind in product((SERVER, READERS), KINDS):
        few, many = (statistics.median(found[figure, kind, rows]) for rows in (FEW, MANY))
        report.target(f"{figure}, {MANY:,} rows over {FEW:,}: {kind}", many / few, ABOUT_TEN_TIMES)
    report.finish()


if __name__ == "__main__":
    main()
