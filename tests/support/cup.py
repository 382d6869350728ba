"""A tournament on the server's core, and a recount of one from its stored games."""

from collections import Counter

from sttt_protocol import Position

CLOCK = {"base_ms": 3_600_000, "increment_ms": 0}


class Cup:
    """Entrants are named a, b, c... in order of seed."""

    def __init__(self, core, format, players, *, max_games=1, start=True, name="cup", **settings):
        self.core, self.host, self.players, self.name = core, core.host(), {}, name
        self.do("create_tournament", format=format, clock=CLOCK, **settings)
        for name in "abcdefghijklmnopqrstuvwxyz"[:players]:
            assert self.enter(name, max_games=max_games)["type"] == "ok"
        if start:
            self.do("start_tournament")

    def __getitem__(self, name):
        return self.players[name]

    def enter(self, name, **fields):
        self.players[name] = self.core.player(name)
        return self[name].ask("join", tournament=self.name, **fields)

    def come_back(self, name):
        self.players[name] = self.core.player(token=self[name].token)
        return self[name]

    def restart(self, down_ms=0, back=None):
        self.core.restart(down_ms)
        self.host = self.core.host()
        for name in self.players if back is None else back:
            self.come_back(name)

    def ask(self, type, **fields):
        self.core.settle()
        return self.host.ask(type, tournament=self.name, **fields)

    def do(self, type, **fields):
        reply = self.ask(type, **fields)
        assert reply["type"] != "error", reply
        return reply

    def wait(self, ms):
        self.core.wait(ms)

    @property
    def info(self):
        return self.do("get_standings")["info"]

    @property
    def table(self):
        return {row["name"]: row for row in self.do("get_standings")["standings"]}

    @property
    def points(self):
        return {name: row["points"] for name, row in self.table.items()}

    @property
    def pairings(self):
        return self.do("get_pairings")["pairings"]

    @property
    def live(self):
        games = [game for pairing in self.pairings for game in pairing["games"]]
        return [game for game in games if game["game"] and not game["result"]]

    @property
    def log(self):
        return [(e["action"], e["subject"]) for e in self.do("get_tournament_log")["entries"]]

    @property
    def ranks(self):
        return {name: row["rank"] for name, row in self.table.items()}

    def status(self, name):
        return self.do("get_entry_status", name=name)

    def awaits(self, name):
        status = self.status(name)
        return status.get("waiting_for"), status.get("left_ms")

    def end(self, game, winner=min):
        """`winner(x, o)` names the winner: by default, the better seed."""
        [loser] = {game["x"], game["o"]} - {winner(game["x"], game["o"])}
        self[loser].send("resign", game=game["game"])

    def play_games(self, times=1, winner=min):
        """Ends all the live games together."""
        for _ in range(times):
            for game in self.live:
                self.end(game, winner)
            self.core.settle()

    def play_out(self, winner=min):
        for _ in range(300):
            if self.info["status"] == "finished":
                return recount(self.host, self.name)
            self.play_games(winner=winner)
            self.wait(250)
        raise AssertionError(f"it never ended: {self.info}")


def x_wins(x, o):
    return x


def _pages(host, type, key, **fields):
    cursor = None
    while True:
        page = host.ask(type, cursor=cursor, **fields)
        yield from page[key]
        if (cursor := page.get("next")) is None:
            return


def recount(host, name="cup"):
    """Checks the table against the stored games, and gives the pairings."""
    table = host.ask("get_standings", tournament=name)
    pairings = list(_pages(host, "get_pairings", "pairings", tournament=name))
    stored = {g["game"]: g for g in _pages(host, "get_games", "games", tournament=name, limit=500)}
    points, counted = Counter(), 0
    left_out = {row["name"] for row in table["standings"] if row.get("left_out")}
    yardsticks = {row["name"] for row in table["standings"] if row.get("yardstick")}
    is_league = table["info"]["traits"]["fitted"]
    for pairing in pairings:
        assert pairing["finished"]
        if pairing["second"] is None:
            points[pairing["first"]] += pairing["first_points"]
        for game in pairing["games"]:
            counted += game["reason"] != "unplayed"
            if game["game"]:
                record = stored.pop(game["game"])
                assert (record["x"], record["o"]) == (game["x"], game["o"])
                assert record["result"] == game["result"] or game["reason"] == "corrected"
                outcome = Position.from_moves(record["moves"], record["rules"]).outcome
                assert outcome is None or outcome.result == record["result"]
            if is_league and not (game["game"] or game.get("was")):
                continue
            for side, other in "xo", "ox":
                if game[other] not in left_out if pairing["round"] else game[side] in yardsticks:
                    points[game[side]] += {side: 1, "draw": 0.5}.get(game["result"], 0)
    assert [
        game for game in stored.values() if "void" not in (game["result"], game.get("corrected"))
    ] == []
    assert table["info"]["games_done"] == table["info"]["games_total"] == counted
    assert {row["name"]: row["points"] for row in table["standings"] if row["points"]} == +points
    if not table["info"]["traits"]["continuous"]:
        in_rounds = [p for p in pairings if p["round"]]
        seats = [(p["round"], p[key]) for p in in_rounds for key in ("first", "second") if p[key]]
        assert len(seats) == len(set(seats))
    return pairings


def meetings(pairings):
    return Counter(frozenset((p["first"], p["second"])) for p in pairings if p["second"])
