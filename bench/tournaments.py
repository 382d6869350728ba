"""What a game of a hosted event costs the server, by the size of its field and of its history."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import NamedTuple, TypeVar

import click

from sttt_protocol import messages as m
from sttt_protocol.formats import Format

from .harness import machine, options, processes
from .harness.report import Report, number, progress, spread
from .harness.wire import Wire

E = TypeVar("E", bound=m.Event)
WORKERS = 8
MOST_GROWTH = 1.5
_USAGE = m.BotUsage(cpu_ms=1, memory_kb=1, stderr="")


class Cost(NamedTuple):
    cpu_us: float  # for a game, in all the server's threads
    idle: float  # the share of requests for work that got none


class Event:
    """Its workers resign each game at once, so that all the cost is the tournament's."""

    def __init__(self, port: int, pid: int, token: str, format: Format, teams: int) -> None:
        self._wire, self._pid, self._token = Wire(port, admin_token=token), pid, token
        self._keys = [secrets.token_hex(16) for _ in range(WORKERS)]
        self._chance, self.games = Random(1), 0
        rest_ms = 1 if format == "league" else None  # or it would rest once it is settled
        terms = m.CreateTournament("cup", format, hosted=True, games_per_pairing=2)
        terms.round_break_ms = rest_ms
        self._ask(terms, m.Ok)
        for team in range(teams):
            self._hand_in(f"team{team}")
        self._ask(m.StartTournament("cup"), m.Ok)

    def _ask(self, request: m.Request, kind: type[E]) -> E:
        request.id = 1  # or there would be no `ok`
        self._wire.send(request)
        return self._wire.expect(kind)

    def _take(self, key: str) -> m.TakeWork:
        return m.TakeWork(token=self._token, worker=key, name="bench", languages=["c"])

    def _hand_in(self, team: str) -> None:
        self._ask(m.AddEntrant("cup", team), m.Tokens)
        token = self._token
        begin = m.BeginUpload(tournament="cup", token=token, team=team, file_name="bot.c", size=1)
        upload = self._ask(begin, m.UploadBegun).upload
        part = m.UploadPart(
            tournament="cup", token=token, team=team, upload=upload, start=0, data=b";"
        )
        self._ask(part, m.Event)
        self._ask(m.HandIn(tournament="cup", token=token, team=team, upload=upload), m.Versions)
        lease = self._ask(self._take(self._keys[0]), m.Work).lease or ""
        self._ask(m.ReportBuild(lease, "passed", "", "c", "riddles"), m.Ok)

    def play(self, games: int) -> Cost:
        cpu, first, asked, idle = machine.cpu_seconds(self._pid), self.games, 0, 0
        while self.games < first + games:
            for key in self._keys:
                self._wire.send(self._take(key))
            given = [work for _ in self._keys if (work := self._wire.expect(m.Work)).game]
            for work in given:
                self._wire.send(self._resignation(work))
            for _ in given:
                self._wire.expect(m.Ok)
            self.games += len(given)
            asked, idle = asked + WORKERS, idle + WORKERS - len(given)
            if not given:
                time.sleep(0.02)
        return Cost(
            1e6 * (machine.cpu_seconds(self._pid) - cpu) / (self.games - first), idle / asked
        )

    def _resignation(self, work: m.Work) -> m.ReportMoves:
        assert work.game and work.lease
        forfeit = m.Forfeit(
            side="x" if self._chance.random() < 0.5 else "o", fault="resign", words="", waited_ms=0
        )
        ending = m.GameEnding(x=_USAGE, o=_USAGE, forfeit=forfeit)
        return m.ReportMoves(work.lease, len(work.game.opening), [], [], ending, id=1)

    def table_seconds(self) -> float:
        began = time.perf_counter()
        self._ask(m.GetStandings("cup"), m.Standings)
        return time.perf_counter() - began


@contextmanager
def _event(format: Format, teams: int) -> Iterator[Event]:
    with processes.scratch() as folder, processes.ours(data=folder, pin=False) as server:
        token = Path(folder, "admin.token").read_text().strip()
        yield Event(server.port, server.pid, token, format, teams)


def _by_field(report: Report, format: Format, games: int, runs: int) -> list[str]:
    with _event(format, 64) as small, _event(format, 500) as large:
        costs = [[event.play(games) for event in (small, large)] for _ in range(runs)]
        tables = [number(event.table_seconds()) for event in (small, large)]
    cpu = [[run[size].cpu_us for run in costs] for size in (0, 1)]
    report.target(f"{format}: 500 entrants against 64", sum(cpu[1]) / sum(cpu[0]), MOST_GROWTH)
    idle = number(100 * sum(run[1].idle for run in costs) / runs)
    return [format, *map(spread, cpu), idle, *tables]


def _by_history(report: Report, games: int, runs: int) -> list[str]:
    with _event("league", 64) as young, _event("league", 64) as old:
        young.play(10_000 - games * runs // 2)
        while old.games < 100_000:
            progress(f"{old.games:,} games: {number(old.play(10_000).cpu_us)} µs")
        costs = [[event.play(games).cpu_us for event in (young, old)] for _ in range(runs)]
    early, late = zip(*costs, strict=True)
    report.target("league: 100,000 games against 10,000", sum(late) / sum(early), MOST_GROWTH)
    return [spread(early), spread(late)]


@click.command(context_settings=options.SETTINGS, help=__doc__)
@options.choice("part", ("league", "arena", "round-robin", "history"))
@click.option("--games", type=click.IntRange(8, 1300), default=1300, help="In each run.")
@click.option("--runs", type=click.IntRange(1, 3), default=3, help="Of each kind, taken in turn.")
def main(parts: tuple[str, ...], games: int, runs: int) -> None:
    report = Report("The cost of a tournament's game")
    formats: list[Format] = ["league", "arena", "round-robin"]
    if rows := [_by_field(report, one, games, runs) for one in formats if one in parts]:
        header = "", "µs, 64", "µs, 500", "Idle at 500, %", "Standings, s, 64", "Standings, s, 500"
        report.table("The server's CPU for a game, by the number of entrants:", header, rows)
    if "history" in parts:
        row = _by_history(report, games, runs)
        report.table("By the games played so far, in µs:", ("10,000", "100,000"), [row])
    report.finish()


if __name__ == "__main__":
    main()
