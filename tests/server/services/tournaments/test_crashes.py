import random

import pytest

from sttt_protocol.formats import FORMATS
from tests.support.cup import CLOCK, Cup, meetings, recount
from tests.support.server import wait_until
from tests.support.wire import Wire


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("format", FORMATS)
def test_crashes_before_and_after_each_commit_lose_and_double_nothing(sqlite_core, format, seed):
    chance = random.Random(seed)
    settings = (
        {"duration_ms": 3000}
        if FORMATS[format].continuous
        else {"round_break_ms": 250 * (seed % 2)}
    )
    cup = Cup(sqlite_core, format, chance.randint(3, 7), max_games=1 + seed % 2, **settings)
    for _ in range(40):
        for game in cup.live:
            if chance.random() < 0.7:
                cup.end(game, lambda *sides: chance.choice(sides))
        sqlite_core.turn()
        if chance.random() < 0.5:
            sqlite_core.pipeline.finish_commit()  # stored, but nobody has been told
        if chance.random() < 0.6:
            cup.restart(down_ms=chance.choice([1, 100_000]))
        cup.wait(250)
    pairings = cup.play_out()
    assert {game["reason"] for pairing in pairings for game in pairing["games"]} == {"resign"}
    if format in ("round-robin", "knockout"):
        assert set(meetings(pairings).values()) == {1}


def as_host(server):
    return Wire(server.port).hello(admin_token=server.admin_token)


@pytest.mark.parametrize(
    ("settings", "players", "kills"),
    [
        ({"format": "round-robin"}, 5, 12),
        ({"format": "knockout"}, 7, 6),
        ({"format": "swiss", "rounds": 3, "games_per_pairing": 1}, 64 + 1, 5),
    ],
    ids=["round-robin", "knockout", "large-swiss"],
)
def test_kill_9_at_seeded_points(start_server, start_bots, settings, players, kills):
    server = start_server()
    host = as_host(server)
    host.ask("create_tournament", tournament="cup", clock=CLOCK, no_show_ms=600_000, **settings)
    bots = start_bots(server, players)
    host.ask("start_tournament", tournament="cup")
    total = wait_until(lambda: host.ask("get_standings", tournament="cup")["info"]["games_total"])
    for turns in sorted(random.Random(players).sample(range(45 * total), kills)):
        wait_until(lambda turns=turns: sum(bot.turns for bot in bots) >= turns, 120)
        server.kill()
        server.start()
    wait_until(lambda: all(bot.over for bot in bots), 120)

    host = as_host(server)
    pairings = recount(host)
    assert set(meetings(pairings).values()) == {1}
    games = {game["game"]: game["result"] for pairing in pairings for game in pairing["games"]}
    assert len(games) >= total
    assert {game: result for bot in bots for game, result in bot.results.items()} == games
    table = host.ask("get_standings", tournament="cup")["standings"]
    told = {f"bot{n}": (bot.over["rank"], bot.over["points"]) for n, bot in enumerate(bots)}
    assert told == {row["name"]: (row["rank"], row["points"]) for row in table}
    assert "Traceback" not in server.log
