"""Whether a long history slows the server down, or fills its memory or its disk."""

import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import click

from sttt_protocol import messages as m
from sttt_protocol.referee import LAG_ALLOWANCE_MS

from .harness import filling, load, machine, options, processes
from .harness.processes import Server
from .harness.report import Report, number, progress
from .harness.wire import Wire

ABOUT_THE_SAME = 2.0
FLAT = 1.1
SHORT_GAME_PLIES = 4
LOOK_UPS: dict[str, tuple[m.Request, type[m.Event]]] = {
    "The latest games": (m.GetGames(), m.Games),
    "A player's games": (m.GetGames(player=filling.VETERAN), m.Games),
    "An old tournament's games": (m.GetGames(tournament=filling.RARE_TOURNAMENT), m.Games),
    "The lobby": (m.GetLobby(), m.Lobby),
    "The busiest player's page": (m.GetPlayer(name=filling.VETERAN), m.Player),
    "The leaderboard": (m.GetLeaderboard(), m.Leaderboard),
}


@dataclass(frozen=True)
class Export:
    games: int
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Figures:
    ms: dict[str, float]
    worst_trip_ms: dict[str, float]
    export: Export
    server_peak_bytes: int
    bytes_for_a_game: float


def _look_ups_ms(server: Server, repeats: int) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in LOOK_UPS}
    with Wire(server.port) as wire:
        for _ in range(repeats):
            for name, (request, reply) in LOOK_UPS.items():
                sent_ns = time.time_ns()
                wire.send(request)
                wire.expect(reply)
                times[name].append((wire.arrived_ns - sent_ns) / 1e6)
    return {name: statistics.median(ms) for name, ms in times.items()}


def _export(server: Server, games: int, most_seconds: float) -> Export:
    """The real command, until it has written the filled games or its time is up."""
    began, lines, peak = time.perf_counter(), 0, 0
    with (
        processes.scratch() as home,
        subprocess.Popen(
            [*processes.STTT, "games", "export", "--server", f"127.0.0.1:{server.port}"],
            stdout=subprocess.PIPE,
            env={"STTT_HOME": str(home)},
            preexec_fn=lambda: os.nice(19),  # it shares the machine with the live game's players
        ) as process,
    ):
        assert process.stdout
        while lines < games and time.perf_counter() - began < most_seconds:
            if not (chunk := process.stdout.read(1 << 16)):
                raise click.ClickException(f"the export stopped after {lines:,} games")
            lines += chunk.count(b"\n")
            peak = max(peak, machine.peak_bytes(process.pid))
        process.kill()
    return Export(min(lines, games), time.perf_counter() - began, peak)


def _start_up_ms(data: Path, pin: bool) -> float:
    with processes.ours(data=data, pin=pin) as server:
        return server.start_seconds * 1000


def _with_a_store(games: int, export_seconds: float, pin: bool) -> Figures:
    with processes.scratch() as data:
        progress(f"filling a store with {games:,} games")
        filling.fill(data, games)
        size, _ = filling.bytes_and_games(data)
        ms = {"Start-up": statistics.median(_start_up_ms(data, pin) for _ in range(5))}
        with processes.ours(data=data, pin=pin) as server:
            ms |= _look_ups_ms(server, 30)
            with load.playing([server.port], 2, pin=pin) as live:
                worst = {"alone": live.measure(0.2, 1).tally.worst_us / 1000}
                _look_ups_ms(server, 30)
                worst["during look-ups"] = live.tally().worst_us / 1000
                export = _export(server, games, export_seconds)
                worst["during the export"] = live.tally().worst_us / 1000
            return Figures(ms, worst, export, machine.peak_bytes(server.pid), size / games)


def _stores(report: Report, sizes: tuple[int, int], export_seconds: float, pin: bool) -> None:
    small, large = both = [_with_a_store(games, export_seconds, pin) for games in sizes]
    rows = {f"{name}, ms": [f.ms[name] for f in both] for name in small.ms}
    for when in small.worst_trip_ms:
        rows[f"A live game's worst round trip {when}, ms"] = [f.worst_trip_ms[when] for f in both]
    rows["Games exported"] = [f.export.games for f in both]
    rows["Games exported a second"] = [f.export.games / f.export.seconds for f in both]
    rows["The export's peak memory, MB"] = [f.export.peak_bytes / 1e6 for f in both]
    rows["The server's peak memory, MB"] = [f.server_peak_bytes / 1e6 for f in both]
    rows["Disk for a rated game, bytes"] = [f.bytes_for_a_game for f in both]
    report.table(
        "Stores filled in bulk, with an account for every hundred games. Times are medians, with "
        f"the files in the page cache. An export is stopped after {export_seconds:g} s.",
        ("", *(f"{games:,} games" for games in sizes)),
        ((name, *map(number, values)) for name, values in rows.items()),
    )
    for name, ms in large.ms.items():
        report.target(f"{name}, large store against small", ms / small.ms[name], ABOUT_THE_SAME)
    growth = large.export.peak_bytes / small.export.peak_bytes
    report.target("The export's memory, large store against small", growth, FLAT)
    worst = max(ms for f in both for ms in f.worst_trip_ms.values())
    report.target("A live game's worst round trip, ms (the lag allowance)", worst, LAG_ALLOWANCE_MS)
    report.target("Disk for a rated game, filled in bulk, bytes", large.bytes_for_a_game, 1000)


def _play(games: load.Load, count: int) -> int:
    """Waits until at least `count` more games have ended, and says how many did."""
    ended, deadline = 0, time.monotonic() + processes.PATIENCE_SECONDS + count / 20
    while ended < count:
        if time.monotonic() > deadline:
            raise click.ClickException(f"only {ended:,} of {count:,} games ended in time")
        time.sleep(0.1)
        ended += games.tally().games
    return ended


def _disk(report: Report, count: int, pin: bool) -> None:
    with (
        processes.scratch() as data,
        processes.ours(data=data, pin=pin) as server,
        load.playing([server.port], 4, games_each=100, pin=pin) as games,
    ):
        _play(games, max(500, count // 4))
        size_before, games_before = filling.bytes_and_games(data)
        _play(games, count)
        size, stored = filling.bytes_and_games(data)
    each = (size - size_before) / (stored - games_before)
    report.target("Disk for a casual game, really played, bytes", each, 1000)


def _memory(report: Report, count: int, whole_games: bool, pin: bool) -> None:
    plies = load.LONGEST_GAME if whole_games else SHORT_GAME_PLIES
    played, resident = 0, {}
    with (
        processes.ours(pin=pin) as server,
        load.playing([server.port], 40, games_each=10, plies=plies, pin=pin) as games,
    ):
        for fifth in range(1, 6):
            played += _play(games, max(1, count * fifth // 5 - played))
            resident[played] = machine.resident_bytes(server.pid)
            progress(f"{played:,} games played")
    length = "to its end" if whole_games else f"for {plies} moves and resigned"
    report.table(
        f"The server's resident memory with 200 games at once, each played {length}.",
        ("Games played", "MB"),
        ((f"{games:,}", number(size / 1e6)) for games, size in resident.items()),
    )
    first, *_ = resident
    what = f"Memory after {played:,} games, against after {first:,}"
    report.target(what, resident[played] / resident[first], FLAT)


@click.command(context_settings=options.SETTINGS)
@options.choice("part", ("stores", "disk", "memory"))
@click.option("--stored", type=(options.COUNT, options.COUNT), default=(100_000, 1_000_000))
@click.option("--export-seconds", type=click.FloatRange(5, 3600), default=25.0, help="At most.")
@click.option("--played", type=options.COUNT, default=100_000, help="Games, to watch memory.")
@click.option("--whole-games", is_flag=True, help="Play those to the end, which takes minutes.")
@click.option("--pin/--no-pin", default=True, help="Give the load generator its own core.")
def main(
    parts: tuple[str, ...],
    stored: tuple[int, int],
    export_seconds: float,
    played: int,
    whole_games: bool,
    pin: bool,
) -> None:
    """Compare a small store with a large one, and watch disk and memory as games are played.

    A million stored games take about 600 MB in the temporary folder.

    \b
    Example:
      python -m bench.history --stored 5000 50000 --played 5000
    """
    report = Report("A long history")
    if "stores" in parts:
        _stores(report, stored, export_seconds, pin)
    if "disk" in parts:
        _disk(report, min(played, 3000), pin)
    if "memory" in parts:
        _memory(report, played, whole_games, pin)
    report.finish()


if __name__ == "__main__":
    main()
