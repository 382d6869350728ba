"""A hosted tournament on the server's core, with teams and workers played by hand."""

import secrets

from sttt_protocol import Position
from tests.support.core import ADMIN_TOKEN

USAGE = {"cpu_ms": 30, "memory_kb": 900, "stderr": ""}


def done(reply):
    assert reply["type"] != "error", reply
    return reply


def whole_game(opening=()):
    position, moves = Position.from_moves(opening, "standard"), []
    while not position.outcome:
        moves.append(position.legal[0])
        position = position.play(moves[-1])
    return moves


class Contest:
    def __init__(self, core, format="round-robin", name="cup", **terms):
        self.core, self.name, self.tokens = core, name, {}
        self.reconnect()
        if "replaces" not in terms:  # few games, from the empty board, unless a test asks for more
            terms = {"games_per_pairing": 2, "opening_moves": 0} | terms
        terms = terms if terms.keys() & {"seed_from", "replaces"} else {"entry": "open"} | terms
        done(self.ask("create_tournament", format=format, hosted=True, **terms))

    def reconnect(self):
        self.host, self.nameless = self.core.host(), self.core.player()

    def ask(self, type, **fields):
        return self.host.ask(type, tournament=self.name, **fields)

    def token(self, team):
        if team not in self.tokens:
            account = self.core.account(team)
            self.tokens[team] = account.token
            account.close()
        return self.tokens[team]

    def as_team(self, name, type, **fields):
        return self.nameless.ask(type, tournament=self.name, token=self.token(name), **fields)

    def upload(self, team, data=b"a bot", **fields):
        begun = self.as_team(team, "begin_upload", file_name="bot.py", size=len(data), **fields)
        for start in range(0, len(data), 60_000):
            part = {"upload": done(begun)["upload"], "start": start}
            done(self.as_team(team, "upload_part", data=data[start : start + 60_000], **part))
        return begun["upload"]

    def hand_in(self, team, data=b"a bot", **fields):
        upload = self.upload(team, data, **fields)
        return done(self.as_team(team, "hand_in", upload=upload))["versions"][0]

    def enter(self, *teams, **outcome):
        """Each hands a version in, and a worker builds it."""
        worker = Worker(self)
        for team in teams:
            self.hand_in(team)
            worker.build(**outcome)
        worker.ask("stop_working", worker=worker.key)
        return self

    def start(self):
        done(self.ask("start_tournament"))
        return self

    def versions(self, team):
        found = done(self.as_team(team, "get_versions"))
        return found["current"], [version["state"] for version in found["versions"]]

    @property
    def info(self):
        return self.ask("get_standings")["info"]

    @property
    def games(self):
        return self.ask("get_games", oldest_first=True)["games"]

    @property
    def queue(self):
        return self.host.ask("get_workers")["queues"][-1]


class Worker:
    def __init__(self, contest, token=ADMIN_TOKEN, languages=("python",)):
        self.contest, self.key = contest, secrets.token_hex(16)
        self.asking = {"token": token, "name": "lab", "languages": list(languages)}
        self.asking["sandbox"] = {"limits": {}, "languages": list(languages), "tools": []}

    def ask(self, type, **fields):
        return self.contest.nameless.ask(type, **fields)

    def take(self, **fields):
        work = done(self.ask("take_work", worker=self.key, **self.asking, **fields))
        self.lease = work.get("lease")
        self.order = work.get("build") or work.get("game") or work.get("test_game")
        self.is_test = "test_game" in work
        return self.order

    def build(self, outcome="passed", language="python", speaks="python", words=""):
        assert "bot" in self.take()
        report = {"outcome": outcome, "language": language, "speaks": speaks, "words": words}
        done(self.ask("report_build", lease=self.lease, **report))

    def report(self, moves, ply=0, ms=5, **fields):
        times = [ms] * len(moves)
        return self.ask(
            "report_moves", lease=self.lease, ply=ply, moves=moves, spent_ms=times, **fields
        )

    def finish(self, **usage):
        opening = self.order["opening"]
        moves, ending = whole_game(opening), {"x": USAGE, "o": USAGE} | usage
        if self.is_test:
            played = {"moves": moves, "spent_ms": [5] * len(moves), "ending": ending}
            return self.ask("report_test_game", lease=self.lease, **played)
        return self.report(moves, len(opening), ending=ending)

    def play_all(self):
        count = 0
        while self.take():
            done(self.finish())
            count += 1
        return count
