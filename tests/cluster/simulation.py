"""Bots play games and a tournament on three real nodes, while nodes are killed and frozen and the
database restarts. Then everything is counted again.

A seed fixes the format, the faults and the bots' dice. The timing is the machine's, so a seed that
fails may need several runs to fail again.
"""

import itertools
import random
import re
import selectors
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import click
import psycopg

from tests.support.cup import CLOCK, meetings, recount
from tests.support.postgres import Postgres
from tests.support.recount import RATING_CHANGES, Announced, recount_ratings, replay
from tests.support.server import ServerProcess
from tests.support.wire import Wire

from .bots import Bot

PROXY = Path(__file__).parents[2] / "bench/harness/delay.py"
SEEKERS = 10
TOURNAMENTS = [
    (6, {"format": "round-robin"}),
    (24, {"format": "arena", "duration_ms": 8000, "games_per_pairing": 1}),
    (9, {"format": "knockout"}),
    (8, {"format": "swiss", "rounds": 4}),
    (66, {"format": "swiss", "rounds": 3, "games_per_pairing": 1}),
]
LOGGED_FAULT = re.compile(r'^.*(Traceback|"exception": )(?s:.{,6000})', re.M)
LIVE = "(SELECT count(*) FROM games WHERE result IS NULL)"
TOTAL = "(SELECT coalesce(sum(amount), 0) FROM totals WHERE name = '{}')".format
CHANGES = "(SELECT {} FROM rating_changes WHERE player = ratings.player)".format
# Each is 0 at every moment.
INVARIANTS = {
    "an offer was used twice": f"{TOTAL('offers')} - (SELECT count(*) FROM seeks) "
    "- (SELECT count(*) FROM challenges)",
    "an offer outlived its player's connection": "SELECT count(*) FROM seeks "
    "JOIN players ON players.id = player WHERE session IS NULL",
    "a rating update was lost": "SELECT count(*) FROM ratings "
    f"WHERE abs(rating - 1500 - {CHANGES('sum(rating - old_rating)')}) > 0.001 "
    f"OR wins + draws + losses != {CHANGES('count(*)')}",
    "an entrant was paired twice": "SELECT count(*) - count(DISTINCT seed) FROM pairings, "
    "unnest(ARRAY[first_seed, second_seed]) AS seed "
    "WHERE state IN ('waiting', 'queued', 'playing') AND seed > 0",
    "the count of games is wrong": f"{TOTAL('games')} - {LIVE}",
    "a player's count of games is wrong": f"(SELECT sum(playing) FROM players) - 2 * {LIVE}",
    "a game and its log disagree": f"(SELECT count(*) FROM live_logs) - {LIVE}",
}


class World(ExitStack):
    """`command` starts a node. With `faults` off, only the bots come and go."""

    def __init__(self, postgres, folder, seed, *, faults=True, **command):
        super().__init__()
        self.postgres, self.folder, self.seed, self.command = postgres, folder, seed, command
        self.chance, self.faults = random.Random(seed), Counter() if faults else None
        self.announced, self.restless = Announced(), True
        self.entrants, self.terms = TOURNAMENTS[seed % len(TOURNAMENTS)]
        self._clocks = itertools.count(5000)

    def new_clock(self):
        return {"move_ms": 1000, "first_move_ms": next(self._clocks)}

    def run(self, seconds):
        """Gives how many games ended for each reason."""
        with self:
            self._start_nodes()
            self.push(self._explain)
            self._start_bots()
            pool = self.enter_context(ThreadPoolExecutor())
            until = time.monotonic() + seconds
            trouble = pool.submit(self._cause_faults, until)
            self._play_until(lambda: trouble.done() and time.monotonic() > until, seconds + 300)
            trouble.result()
            self.restless = False
            for bot in self.bots:
                bot.send("cancel_seeks")
            self._play_until(self._all_is_over, 180)
            return self._audit()

    def _start_nodes(self):
        """The database is a few milliseconds away, so that transactions overlap for longer."""
        self.url = self.postgres.new_database()
        delay = [str(self.postgres.port), str(self.chance.choice([1, 4]))]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        proxy = self.enter_context(subprocess.Popen([sys.executable, PROXY, *delay], **pipes))
        far = self.url.replace(
            f"127.0.0.1:{self.postgres.port}", proxy.stdout.readline().split()[-1]
        )
        flags = ["--database", far, "--limit-rated-games-per-pair", 100_000]
        self.nodes = [ServerProcess(self.folder / name, *flags, **self.command) for name in "abc"]
        self.callback(lambda: [node.kill() for node in self.nodes if node.process])
        with ThreadPoolExecutor() as pool:
            list(pool.map(ServerProcess.start, self.nodes))

    def _host(self):
        host = Wire(self.nodes[0].port).hello(admin_token=self.nodes[0].admin_token)
        self.callback(host.close)
        return host

    def _start_bots(self):
        self.selector, host = self.enter_context(selectors.DefaultSelector()), self._host()
        terms = {"clock": CLOCK, "no_show_ms": 600_000, **self.terms}
        assert "code" not in host.ask("create_tournament", tournament="cup", **terms)
        self.bots = []
        for number in range(max(SEEKERS, self.entrants)):
            client = Wire(self.chance.choice(self.nodes).port).hello(f"bot{number}")
            client.send("register")
            if enters := number < self.entrants:
                client.send("join", tournament="cup")
            assert client.drain() == []
            client.close()
            bot = Bot(self, client.name, client.token, enters=enters, seeks=number < SEEKERS)
            self.bots.append(bot)
            self.callback(bot.close)
        assert "code" not in host.ask("start_tournament", tournament="cup")

    def _cause_faults(self, until):
        chance = random.Random(self.seed)
        kinds = itertools.cycle(chance.sample(["kill", "freeze", "restart", "freeze"], 4))
        while self.faults is not None and (time.monotonic() < until or len(self.faults) < 3):
            time.sleep(chance.uniform(0.5, 2))
            node, kind = chance.choice(self.nodes), next(kinds)
            self.faults[kind] += 1
            if kind == "kill":
                node.kill()
                node.start()
            elif kind == "freeze":
                node.process.send_signal(signal.SIGSTOP)
                time.sleep(chance.choice([0.5, 3, 5]))  # past each of the server's time limits
                node.process.send_signal(signal.SIGCONT)
            else:
                self.postgres.stop(chance.choice(["fast", "immediate"]))
                self.postgres.start()

    def _play_until(self, condition, seconds):
        deadline = time.monotonic() + seconds
        for step in itertools.count():
            if condition():
                return
            assert time.monotonic() < deadline, "play has come to a stop"
            if step % 20 == 0:
                self._check_invariants()
            for bot in self.bots:
                bot.step()
            next_step = time.monotonic() + 0.05
            while (left := next_step - time.monotonic()) > 0:
                for key, _ in self.selector.select(left):
                    key.data.read()

    def rows(self, sql):
        with psycopg.connect(self.url) as connection:
            return connection.execute(sql).fetchall()

    def _all_is_over(self):
        if any(bot.games or not bot.socket or (bot.enters and not bot.over) for bot in self.bots):
            return False
        for bot in self.bots:
            bot.send("cancel_seeks")
        return not self.rows("SELECT 1 FROM games WHERE result IS NULL UNION SELECT 1 FROM seeks")

    def _what_is_wrong(self):
        wrong = [fault[0] for node in self.nodes if (fault := LOGGED_FAULT.search(node.log))]
        with suppress(psycopg.OperationalError):  # it is restarting
            [found] = self.rows(f"SELECT ({'), ('.join(INVARIANTS.values())})")
            wrong += [fault for fault, value in zip(INVARIANTS, found, strict=True) if value]
        return wrong

    def _check_invariants(self):
        assert not (wrong := self._what_is_wrong()), "\n".join(wrong)

    def _explain(self, kind, error, traceback):
        """A bot or the host may meet a fault first, and is not told its cause."""
        for cause in self._what_is_wrong() if error else ():
            if cause not in str(error):
                error.add_note(cause)

    def _audit(self):
        assert [node.process.poll() for node in self.nodes] == [None] * 3
        self._check_invariants()
        host = self._host()
        games = [str(game) for (game,) in self.rows("SELECT id FROM games")]
        records, cursor = {}, None
        while len(records) < len(games):
            page = host.ask("get_games", limit=500, cursor=cursor)
            records |= {record["game"]: record for record in page["games"]}
            cursor = page.get("next")
        self.announced.check(records)
        for record in records.values():
            replay(record)
        clocks = Counter(record["clock"].get("first_move_ms") for record in records.values())
        assert {clocks[one] for one in clocks if one} == {1}, "an offer was used twice"
        shown = self.rows("SELECT name, rating FROM ratings JOIN players ON id = player")
        recount_ratings(records.values(), self.rows(RATING_CHANGES), dict(shown))
        self._audit_tournament(host)
        return Counter(record["reason"] for record in records.values())

    def _audit_tournament(self, host):
        pairings = recount(host)
        if self.terms["format"] != "arena":
            assert set(meetings(pairings).values()) == {1}, "a round was paired twice"
        table = host.ask("get_standings", tournament="cup")["standings"]
        told = {bot.name: (bot.over["rank"], bot.over["points"]) for bot in self.bots if bot.enters}
        assert told == {row["name"]: (row["rank"], row["points"]) for row in table}


@click.command(context_settings={"show_default": True})
@click.option("--seeds", type=click.IntRange(1), default=5, help="How many to run.")
@click.option("--first", type=click.IntRange(0), default=0, help="The first seed.")
@click.option("--seconds", type=float, default=15, help="Of faults, for each seed.")
def main(seeds, first, seconds):
    """Run the cluster's simulation. It stops at a seed that fails, and keeps its nodes' logs."""
    began, games, moves, faults = time.monotonic(), 0, 0, Counter()
    with Postgres(fsync=False) as postgres:
        for seed in range(first, first + seeds):
            with tempfile.TemporaryDirectory(prefix="sttt-simulation-") as folder:
                world = World(postgres, Path(folder), seed)
                try:
                    ended = world.run(seconds).total()
                except Exception:
                    kept = Path(folder).rename(f"{folder}-failed")
                    click.echo(f"Seed {seed} failed. The logs are in {kept}.")
                    raise
            games, moves = games + ended, moves + len(world.announced.moves)
            faults += world.faults
            click.echo(f"seed {seed}: {world.terms['format']}, {ended} games, {dict(world.faults)}")
    minutes = (time.monotonic() - began) / 60
    click.echo(f"All added up: {games:,} games, {moves:,} moves, {dict(faults)}, {minutes:.0f} min")


if __name__ == "__main__":
    main()
