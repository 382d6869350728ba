"""Events that release 2 left half played open, and go on to their end."""

from tests.server.conftest import start_core as start_core
from tests.server.services.contest.support import Contest, Worker, done
from tests.support.core import ADMIN_TOKEN
from tests.support.cup import Cup, recount
from tests.support.server import ServerProcess, wait_until
from tests.support.wire import Wire

NEWER_FIELDS = {"sandbox", "opening_moves"}
EVENTS = {
    "round-robin": {"groups": 2},
    "swiss": {"rounds": 3},
    "knockout": {"third_place": True},
    "double-elimination": {},
    "arena": {},
    "league": {},
}


class OldWire(Wire):
    admin_token = None

    def send(self, type, **fields):
        if fields.get("token") == ADMIN_TOKEN:
            fields["token"] = self.admin_token
        super().send(type, **{name: fields[name] for name in fields.keys() - NEWER_FIELDS})


class OverSockets:
    """A running server, with as much of `Core` as `Cup` and `Contest` use."""

    def __init__(self, server):
        self.server = server

    def player(self, name=None, **fields):
        wire = OldWire(self.server.port)
        wire.admin_token = self.server.admin_token
        return wire.hello(name, **fields)

    def host(self):
        return self.player(admin_token=self.server.admin_token)

    def account(self, name):
        done((player := self.player(name)).ask("register"))
        return player

    def settle(self):
        pass


def half_play(server, format, terms):
    """It leaves a correction and live games."""
    cup = Cup(server, format, 0, name=format, start=False, games_per_pairing=1, **terms)
    for letter in "abcdefgh":
        cup.enter(f"{letter}-{format}")
    cup.do("start_tournament")
    for game in wait_until(lambda: cup.live):
        cup[max(game["x"], game["o"])].ask("resign", game=game["game"])
    cup.do("pause_tournament")
    result = cup.pairings[0]["games"][0]["result"]
    cup.do("correct_result", round=1, board=1, number=1, result=result, note="as it; was")
    cup.do("resume_tournament")
    wait_until(lambda: cup.live)
    return cup


def record(event):
    entries = event.ask("get_tournament_log")["entries"]
    return [[entry.get(key) for key in ("action", "subject", "note", "by")] for entry in entries]


def scores(event):
    rows = event.ask("get_standings")["standings"]
    return {row["name"]: (row["points"], row.get("corrected")) for row in rows}


def test_every_format_goes_on(release_2, tmp_path, database, start_core):
    flags = ["--database", database] if database else []
    old = ServerProcess(tmp_path, *flags, command=release_2.server).start()
    try:
        server = OverSockets(old)
        cups = [half_play(server, format, terms) for format, terms in EVENTS.items()]
        contests = []
        for format in "round-robin", "league":
            teams = [f"{team}-{format}" for team in ("ann", "bob", "cyd")]
            contests.append(Contest(server, format, f"hosted-{format}").enter(*teams).start())
            (worker := Worker(contests[-1])).take()
            done(worker.finish())
            worker.take()
            done(worker.report([0]))
            done(contests[-1].ask("pause_tournament"))
        before = [(record(event), scores(event)) for event in cups + contests]
    finally:
        old.kill()

    core = start_core(database)
    for cup in cups:
        cup.core, cup.host = core, core.host()
        for name in list(cup.players):
            cup.come_back(name)
    for contest in contests:
        contest.core = core
        contest.reconnect()
    assert [(record(event), scores(event)) for event in cups + contests] == before

    for cup in cups:
        if cup.info["traits"]["continuous"]:
            cup.do("stop_tournament")
        cup.play_out()
    knockout = cups[2]
    knockout.do("correct_result", round=1, board=1, number=1, result="o")
    knockout.play_out(max)
    assert knockout.ranks["h-knockout"] == 1

    for key in [key for (key,) in core.rows("SELECT secret FROM workers")]:
        done(contests[0].nameless.ask("stop_working", worker=key))
    for contest in contests:
        done(contest.ask("resume_tournament"))
        worker = Worker(contest)
        for _ in range(8):
            if worker.take():
                done(worker.finish())
        contest.ask("stop_tournament")
        core.wait(500)
        assert contest.info["status"] == "finished" and contest.info["games_done"] >= 6
        recount(contest.host, contest.name)
