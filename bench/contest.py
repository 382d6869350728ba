"""What a worker costs, and whether its sandbox is fair, with a real server and handed-in bots.

    python -m bench.contest [--part speed|fairness] [--games N] [--cores N]

`speed` plays instant bots, in C and in Python by turns. In `fairness`, a bot that thinks for 90 ms
on a 100 ms clock meets an idle opponent and a greedy one by turns. Exits 1 if a target is missed.
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

import click
import trio

from sttt_client.sdk.address import Server
from sttt_client.sdk.connection import Connection
from sttt_client.sdk.history import all_games
from sttt_client.sdk.login import as_host
from sttt_client.submissions.team import Team, open_as_host
from sttt_protocol import Clock, GameRecord
from sttt_protocol import messages as m

from .harness import machine, options, processes

SOURCE = Path(__file__).with_name("contest_bot.c").read_text()
INSTANT_BOTS = {
    "C": ("bot.c", SOURCE),
    "Python": ("bot.py", "def choose_move(turn):\n    return turn.legal[0]\n"),
}
CLOCK = Clock(move_ms=100)
AT_A_TIME = 2  # games against one opponent, before the other's turn


class Contest:
    def __init__(self, host: Connection, anybody: Team) -> None:
        self.host = host
        self._anybody = anybody
        self._name = ""
        self._stages = 0

    def team(self, name: str) -> Team:
        return replace(self._anybody, tournament=self._name, name=name)

    async def create(self, games: int, bots: dict[str, tuple[str, str]] | None = None) -> None:
        """A round robin of these, each a file's name and its text; or of the last bots."""
        self._stages += 1
        earlier, self._name = self._name, f"stage-{self._stages}"
        request = m.CreateTournament(
            tournament=self._name,
            format="round-robin",
            hosted=True,
            clock=CLOCK,
            games_per_pairing=games,
            opening_moves=0,
            seed_from=None if bots else [earlier],
        )
        await self.host.request(request, m.Event)
        for name, (file, source) in (bots or {}).items():
            await self.host.request(m.AddEntrant(tournament=self._name, name=name), m.Tokens)
            await self.team(name).hand_in(file, source.encode(), None)
        for name in bots or {}:
            [version] = (await self.team(name).wait_for(1)).versions
            if version.state != "passed":
                raise click.ClickException(f"{name}: {version.words}")

    async def play(self) -> tuple[list[GameRecord], float]:
        """The games, and the seconds from the start until the last had ended."""
        began = time.time()
        await self.host.request(m.StartTournament(tournament=self._name), m.Event)
        asking = m.GetStandings(tournament=self._name)
        while (await self.host.request(asking, m.Standings)).info.status != "finished":
            await trio.sleep(0.25)
        games = [game async for game in all_games(self.host, m.GetGames(tournament=self._name))]
        return games, max(game.ended_at or 0 for game in games) / 1000 - began


@asynccontextmanager
async def open_contest(cores: int) -> AsyncIterator[Contest]:
    with processes.ours(pin=False) as running:
        address = f"127.0.0.1:{running.port}"
        server = Server.parse(address)
        command = [sys.executable, "-m", "sttt_client.cli", "worker", "--server", address]
        with subprocess.Popen([*command, "--cores", str(cores)]) as worker:
            try:
                async with as_host(server) as host, open_as_host(server, "", name="") as anybody:
                    yield Contest(host, anybody)
            finally:
                worker.terminate()


async def speed(cores: int) -> bool:
    rates: dict[str, list[float]] = {language: [] for language in INSTANT_BOTS}
    charged: dict[str, list[int]] = {language: [] for language in INSTANT_BOTS}
    async with open_contest(cores) as contest:
        for language, bot in [*INSTANT_BOTS.items()] * 3:
            await contest.create(20, dict.fromkeys("abcd", bot))
            games, seconds = await contest.play()
            rates[language].append(len(games) / seconds / cores)
            charged[language] += [ms for game in games for ms in game.spent_ms]
    for language, each in rates.items():
        spread, times = f"({min(each):.1f} to {max(each):.1f})", charged[language]
        print(f"{language} bots")
        print(f"  games a second for a core   {statistics.median(each):.1f} {spread}")
        median, mean = statistics.median(times), statistics.mean(times)
        print(f"  ms charged for a move       median {median:g}, mean {mean:.2f}")
    c, python = map(statistics.median, rates.values())
    print(f"Python against C              {python / c:.2f}")
    return c >= 5 and python >= c / 4 and all(statistics.median(ms) < 2 for ms in charged.values())


async def fairness(cores: int, wanted: int) -> bool:
    lines = {"thinker": "#define THINK_MS 90", "idle": "", "greedy": "#define GREEDY"}
    bots = {name: ("bot.c", f"{line}\n{SOURCE}") for name, line in lines.items()}
    nodes: dict[str, list[int]] = {"idle": [], "greedy": []}
    reports: list[m.BotReport] = []
    async with open_contest(cores) as contest:
        while len(reports) < wanted:
            await contest.create(AT_A_TIME, None if reports else bots)
            await contest.play()
            thinker = contest.team("thinker")
            for listed in (await thinker.reports(2 * AT_A_TIME)).reports:
                found = await thinker.ask(m.GetBotReports, m.BotReports, game=listed.game)
                reports += found.reports
                nodes[listed.opponent] += map(int, (found.reports[0].stderr or "").split())
    late = sum(report.fault is not None for report in reports)
    slowest = max(report.slowest_ms for report in reports)
    idle, greedy = (statistics.mean(counts) for counts in nodes.values())
    print(f"the thinker's forfeits        {late} in {len(reports)} games; slowest {slowest} ms")
    print(f"its nodes for a move          {idle:,.0f} against idle, {greedy:,.0f} against greedy")
    print(f"greedy against idle           {greedy / idle:.3f}")
    return not late and abs(greedy / idle - 1) <= 0.1


@click.command(help=__doc__)
@options.choice("part", ("speed", "fairness"))
@click.option("--games", default=200, type=options.COUNT, help="The thinker's.")
@click.option("--cores", default=1, type=options.COUNT, help="The worker's.")
def main(parts: tuple[str, ...], games: int, cores: int) -> None:
    print(machine.describe())
    met = [
        trio.run(speed, cores) if part == "speed" else trio.run(fairness, cores, games)
        for part in parts
    ]
    print(f"load average at the end       {os.getloadavg()[0]:.1f}")
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
