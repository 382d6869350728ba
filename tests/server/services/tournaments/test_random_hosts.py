"""A host who does anything at any time, on the real core. The pure model's own walk cannot see the
rows, the games and the workers that must stay in step with it."""

from random import Random

import pytest

from sttt_protocol.formats import FORMATS
from sttt_server.core import commits
from sttt_server.domain.tournament import play
from sttt_server.domain.tournament.formats import yardsticks
from tests.server.services.contest.support import USAGE, Contest, Worker
from tests.support.cup import Cup, recount

NAMES = "abcdef"


class Walk:
    def __init__(self, core, format, hosted, chance):
        self.core, self.chance, self.traits = core, chance, FORMATS[format]
        terms = {"games_per_pairing": chance.choice([1, 1, 2]), "no_show_ms": 1000}
        for term, value in {"groups": 2, "third_place": True, "round_break_ms": 500}.items():
            if term in self.traits.settings and chance.random() < 0.4:
                terms[term] = value
        players = chance.randint(4 if "groups" in terms else 2, 5)
        self.workers = []
        if hosted:
            self.cup = Contest(core, format, yardsticks=["easy"], **terms).enter(*NAMES[:players])
            self.workers = [Worker(self.cup), Worker(self.cup)]
            self.workers[0].lease = self.workers[1].lease = None
        else:
            self.cup = Cup(core, format, players, start=False, **terms)
        self.hosted = hosted
        self.ask("start_tournament")

    def ask(self, type, **fields):
        reply = self.cup.ask(type, **fields)
        assert reply.get("code") != "internal_error"
        return reply

    def play(self, share=0.6):
        for worker in self.workers:
            if worker.lease and self.chance.random() < share:
                loser = {"side": self.chance.choice("xo"), "fault": "crash"}
                ending = {"x": USAGE, "o": USAGE, "forfeit": loser | {"words": "", "waited_ms": 1}}
                assert worker.report([], ending=ending).get("code") != "internal_error"
                worker.lease = None
            if not worker.lease and worker.take() and self.chance.random() < 0.8:
                assert worker.report([]).get("code") != "internal_error"
        for game in [] if self.hosted else self.cup.live:
            here = [game[side] for side in "xo" if not self.cup[game[side]].closed]
            if here and self.chance.random() < share:
                self.cup[self.chance.choice(here)].send("resign", game=game["game"])
        self.core.wait(250)

    def previewed(self, preview, command, **fields):
        said = self.ask(preview, **fields)
        assert (self.ask(command, **fields)["type"] == "error") == (said["type"] == "error")

    def correct(self):
        games = [
            {"round": pairing["round"], "board": pairing["board"], "number": number}
            for pairing in self.ask("get_pairings")["pairings"]
            for number, game in enumerate(pairing["games"], 1)
            if game["result"]
        ]
        if games:
            game, result = (
                self.chance.choice(games),
                self.chance.choice(["x", "o", "x", "o", "draw"]),
            )
            self.previewed("preview_correction", "correct_result", result=result, **game)

    def undo(self):
        entries = self.ask("get_tournament_log")["entries"]
        found = [one for one in entries if one.get("can_undo")]
        if found := [
            one for one in found if one["action"] != "start" or self.chance.random() < 0.2
        ]:
            self.previewed(
                "preview_undo", "undo_action", action=self.chance.choice(found)["number"]
            )

    def take_out(self):
        type = self.chance.choice(["withdraw_entrant", "withdraw_entrant", "disqualify_entrant"])
        self.ask(type, name=self.chance.choice([*NAMES[:5], "house-easy"]))

    def add(self):
        name = self.chance.choice(NAMES)
        if not self.hosted and name not in self.cup.players:
            self.cup.players[name] = self.core.player(name)
        if self.ask("add_entrant", name=name)["type"] != "error" and not self.hosted:
            self.cup[name].send("join", tournament="cup")
        elif self.hosted and self.chance.random() < 0.3:
            self.ask("add_yardstick", level=self.chance.choice(["easy", "medium"]))

    def edit(self):
        terms = {
            "rounds": self.chance.randint(1, 4),
            "third_place": self.chance.random() < 0.5,
            "duration_ms": self.chance.choice([4000, 600_000]),
            "round_break_ms": self.chance.choice([0, 500]),
        }
        term = self.chance.choice([term for term in terms if term in self.traits.settings])
        self.ask("edit_tournament", **{term: terms[term]})

    def control(self):
        what = self.chance.choice(["pause", "resume", "resume", "start", "start", "cancel", "stop"])
        self.ask(f"{what}_tournament")

    def come_or_go(self):
        if not self.hosted:
            name = self.chance.choice(sorted(self.cup.players))
            if self.cup[name].closed:
                self.cup.come_back(name)
            elif self.chance.random() < 0.3:
                self.cup[name].send(self.chance.choice(["withdraw", "join"]), tournament="cup")
            else:
                self.cup[name].close()

    def restart(self):
        if self.hosted:
            self.core.restart()
            self.cup.reconnect()
        else:
            self.cup.restart()

    def step(self):
        steps = {self.play: 12, self.correct: 5, self.undo: 5, self.take_out: 3, self.add: 2}
        steps |= {self.edit: 1.5, self.control: 2, self.come_or_go: 2, self.restart: 0.3}
        self.chance.choices([*steps], [*steps.values()])[0]()
        self.ask(self.chance.choice(["get_standings", "get_bracket", "get_corrections"]))
        self.ask("get_entry_status", name=self.chance.choice(NAMES))

    def finish(self):
        """False if too few are left for a start."""
        for name in [] if self.hosted else self.cup.players:
            if self.cup[name].closed:
                self.cup.come_back(name)
        for entry in self.ask("get_tournament_log")["entries"]:
            if entry["action"] == "cancel" and entry.get("can_undo"):
                self.ask("undo_action", action=entry["number"])
        for type in "start_tournament", "resume_tournament", "stop_tournament":
            self.ask(type)
        for _ in range(150):
            if (status := self.cup.info["status"]) in ("open", "finished"):
                return status == "finished"
            self.play(share=1)
        raise AssertionError(f"it never ended: {self.cup.info}")


@pytest.mark.parametrize("hosted", [False, True])
@pytest.mark.parametrize("format", FORMATS)
def test_whatever_the_host_does_the_event_ends_with_a_true_table(
    sqlite_core, monkeypatch, format, hosted
):
    failures = []
    monkeypatch.setattr(commits.log, "error", lambda *_, **fields: failures.append(fields))
    for module in play, yardsticks:
        monkeypatch.setattr(module, "YARDSTICK_GAMES", 2)
    walk = Walk(sqlite_core, format, hosted, Random(f"{format} {hosted} 0"))
    for _ in range(40):
        walk.step()
        assert failures == []
    if walk.finish():
        pairings = recount(walk.cup.host)
        rows = walk.ask("get_standings")["standings"]
        table = [row for row in rows if row["status"] in ("active", "eliminated")]
        teams = [row["name"] for row in table if row.get("version") and format != "league"]
        due = {(team, row["name"]) for row in table if row.get("yardstick") for team in teams}
        assert due <= {(one["first"], one["second"]) for one in pairings}
    assert failures == []
