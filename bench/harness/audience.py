"""One game before many spectators. Times of arrival are the kernel's, so reading late is fair."""

import os
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from sttt_protocol import messages as m

from . import load, machine, processes
from .report import Report, number
from .wire import Wire

# Quick replies reach the server while it is still writing to the audience.
THINK_SECONDS = (0, 0.001, 0.003)


@dataclass
class Table:
    players: tuple[Wire, Wire]
    watchers: list[Wire]
    game: str = ""

    def start(self) -> None:
        x, o = self.players
        x.send(m.Seek(side="x"))
        o.send(m.Seek())
        self.game = o.expect(m.GameState).game
        for watcher in self.watchers:
            watcher.send(m.Watch(game=self.game))
            watcher.expect(m.GameState)
        x.expect(m.YourTurn)

    def move(self, ply: int, move: int, *, last: bool) -> m.Moved:
        """Returns when both players have heard of it, and the next one has its turn."""
        mover, waiter = self.players[ply % 2], self.players[1 - ply % 2]
        mover.send(m.Move(game=self.game, ply=ply, move=move))
        moved = waiter.expect(m.Moved)
        if not last:
            waiter.expect(m.YourTurn)
        mover.expect(m.Moved)
        return moved


@dataclass
class Timings:
    overcharged_ms: list[float] = field(default_factory=list)
    round_trip_ms: list[float] = field(default_factory=list)


@contextmanager
def _table(spectators: int, pin: bool) -> Iterator[Table]:
    with processes.ours(pin=pin) as server, ExitStack() as stack:
        stack.callback(os.sched_setaffinity, 0, os.sched_getaffinity(0))
        os.sched_setaffinity(0, machine.split_cores(pin)[1])
        x, o, *watchers = (stack.enter_context(Wire(server.port)) for _ in range(2 + spectators))
        yield Table((x, o), watchers)


def _time_a_game(table: Table, moves: list[int], timings: Timings) -> None:
    """The players do not wait for the audience, which must still see every move."""
    table.start()
    for ply, move in enumerate(moves):
        time.sleep(THINK_SECONDS[ply % len(THINK_SECONDS)])
        sent_ns = time.time_ns()
        took_ms = (sent_ns - table.players[ply % 2].arrived_ns) / 1e6
        moved = table.move(ply, move, last=ply == len(moves) - 1)
        if ply and moved.spent_ms is not None:
            timings.overcharged_ms.append(moved.spent_ms - took_ms)
            timings.round_trip_ms.append((table.players[1 - ply % 2].arrived_ns - sent_ns) / 1e6)
    for watcher in table.watchers:
        assert [watcher.expect(m.Moved).move for _ in moves] == moves


def _order_of_arrival(table: Table, moves: list[int]) -> tuple[int, list[float]]:
    """How many moves reached a spectator before a player, and each one's time to reach all."""
    table.start()
    overtaken, reach_ms = 0, []
    # The last move is left out: `game_over` follows it, and would hide when it arrived.
    for ply, move in enumerate(moves[:-1]):
        table.move(ply, move, last=False)
        for watcher in table.watchers:
            watcher.expect(m.Moved)
        players_ns = max(player.arrived_ns for player in table.players)
        arrivals = [watcher.arrived_ns for watcher in table.watchers]
        overtaken += min(arrivals) < players_ns
        reach_ms.append((max(arrivals) - players_ns) / 1e6)
    return overtaken, reach_ms


def measure(report: Report, spectators: int, games: int, pin: bool) -> None:
    alone, watched = Timings(), Timings()
    with _table(spectators, pin) as table:
        for moves in load.scripts()[:games]:
            _time_a_game(Table(table.players, []), moves, alone)
            _time_a_game(table, moves, watched)
        overtaken, reach_ms = _order_of_arrival(table, load.scripts()[0])
    report.table(
        f"One game's audience, over {len(watched.round_trip_ms)} moves. Overcharge is the time "
        "charged for a move, less what the player took from its turn's arrival. The last spectator "
        f"has a move {number(statistics.median(reach_ms))} ms after the players (median).",
        ("Spectators", "Mean overcharge, ms", "Worst overcharge, ms", "Median round trip, ms"),
        (
            (
                f"{count:,}",
                number(statistics.mean(timings.overcharged_ms)),
                number(max(timings.overcharged_ms)),
                number(statistics.median(timings.round_trip_ms)),
            )
            for count, timings in ((0, alone), (spectators, watched))
        ),
    )
    report.target(f"Moves of {len(reach_ms)} that a spectator had before a player", overtaken, 0)
    report.target(
        "Mean time charged for the audience, ms (clocks count whole ones)",
        statistics.mean(watched.overcharged_ms) - statistics.mean(alone.overcharged_ms),
        0.5,
    )
