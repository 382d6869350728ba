"""Many clients through drops, repeats, delays and kills; then everything is counted again."""

import random
from collections import Counter

import pytest

from sttt_server.services.records import ratings
from sttt_server.store.sqlite.journal import Journal
from tests.support.recount import RATING_CHANGES, Announced, recount_ratings, replay, scores

CLOCK = {"move_ms": 600}


class Bot:
    def __init__(self, world, name, entrant):
        self.world, self.entrant = world, entrant
        self.client = world.core.account(name)
        self.token = self.client.token
        self.outbox = []  # requests on their way, and when each arrives
        self.begin()

    def begin(self):
        if self.entrant:
            self.client.send("join", tournament="cup", max_games=2)
        self.client.send("seek", rated=True, clock=CLOCK)

    def step(self):
        world, client = self.world, self.client
        chance, now = world.chance, world.core.real_ms
        while client.arrived:
            self.hear(client.arrived.pop(0))
        if chance.random() < 0.002:
            client.close(clean=chance.random() < 0.5)
        if chance.random() < (0.3 if client.closed else 0.001):
            self.client = world.core.connect()
            self.client.send("hello", versions=[1], token=self.token)
            self.begin()
        due = [request for at, request in self.outbox if at <= now]
        self.outbox = [(at, request) for at, request in self.outbox if at > now]
        for request in due:
            self.client.send(**request)

    def hear(self, message):
        world, chance = self.world, self.world.chance
        kind, game = message["type"], message.get("game")
        world.announced.note(message)
        if kind == "game_over":
            self.client.send("cancel_seeks")
            self.client.send("seek", rated=True, clock=CLOCK)
        elif kind == "error":
            assert message["code"] != "internal_error"
        elif kind == "your_turn":
            request = {
                "type": "move",
                "ply": message["ply"],
                "move": chance.choice(message["legal"]),
            }
            for _ in range(chance.choice([1, 1, 1, 2])):
                delay = chance.choices([0, 40, 660], [300, 30, 1])[0]
                self.outbox.append((world.core.real_ms + delay, {**request, "game": game}))
            if chance.random() < 0.02:
                self.client.send(chance.choice(["resign", "offer_draw", "abort"]), game=game)


class World:
    def __init__(self, core, seed):
        self.core, self.chance = core, random.Random(seed)
        self.announced = Announced()
        random.seed(seed)  # the server's coin for sides
        host = core.host()
        host.ask("create_tournament", tournament="cup", format="round-robin", clock=CLOCK)
        self.bots = [Bot(self, f"bot{number}", entrant=number < 5) for number in range(10)]
        core.settle()
        assert "code" not in host.ask("start_tournament", tournament="cup")

    def step(self):
        core, chance = self.core, self.chance
        for bot in chance.sample(self.bots, len(self.bots)):
            bot.step()
        if chance.random() < 0.03:
            core.turn()
            if chance.random() < 0.5:
                core.pipeline.finish_commit()  # stored, but announced to nobody
            core.restart(down_ms=chance.choice([0, 10_000]))
        core.stalled = chance.random() < 0.2
        core.wait(20)
        core.stalled = False

    def run(self):
        for _ in range(50):
            for _ in range(100):
                self.step()
            self.judge = self.core.player()
            self.table = self.judge.ask("get_standings", tournament="cup")
            if self.table["info"]["status"] == "finished":
                return self
        raise AssertionError("the tournament never ended")

    def audit(self):
        ids = [str(game) for (game,) in self.core.rows("SELECT id FROM games ORDER BY id")]
        self.core.restart()
        self.judge = self.core.player()
        records = {game: self.judge.ask("get_game", game=game)["record"] for game in ids}
        self.announced.check(records)
        finished = [record for record in records.values() if record["result"]]
        for record in finished:
            replay(record)
            assert all(0 <= spent <= 650 for spent in record["spent_ms"])
        self.recount_standings([r for r in finished if r["tournament"] and r["result"] != "void"])
        shown = {row["name"]: row["rating"] for row in self.judge.ask("get_leaderboard")["bots"]}
        recount_ratings(finished, self.core.rows(RATING_CHANGES), shown)
        return Counter(record["reason"] for record in finished)

    def recount_standings(self, records):
        assert set(Counter((r["x"], r["o"]) for r in records).values()) == {1}
        assert len(records) == 5 * 4
        points = Counter()
        for record in records:
            for name, _, score in scores(record):
                points[name] += score
        assert {row["name"]: row["points"] for row in self.table["standings"]} == points


@pytest.mark.parametrize("seed", range(6))
def test_everything_adds_up(sqlite_core, seed):
    sqlite_core.crowded, sqlite_core.quick_disk = seed % 3 == 2, seed % 2 == 1
    reasons = World(sqlite_core, seed).run().audit()
    assert {"line", "resign", "timeout"} <= reasons.keys()


def test_everything_adds_up_on_postgres(start_core, postgres):
    assert World(start_core(postgres.new_database()), 0).run().audit().total() > 20


def test_it_catches_moves_that_are_announced_but_not_stored(sqlite_core, monkeypatch):
    write = Journal._write

    def lag_behind(journal, entries):
        write(journal, getattr(journal, "held_back", b""))
        journal.held_back = entries

    monkeypatch.setattr(Journal, "_write", lag_behind)
    with pytest.raises(AssertionError, match="an announced move is lost"):
        World(sqlite_core, 0).run().audit()


def test_it_catches_a_result_that_is_not_rated(sqlite_core, monkeypatch):
    count = ratings.count_result
    monkeypatch.setattr(
        ratings,
        "count_result",
        lambda tx, game, result: count(tx, game, result) if game.id % 9 else [],
    )
    with pytest.raises(AssertionError, match="the ratings differ"):
        World(sqlite_core, 0).run().audit()
