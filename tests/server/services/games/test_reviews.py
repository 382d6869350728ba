import json
import os
import signal
from functools import partial

import pytest

from sttt_protocol.messages import Review, ReviewedMove
from sttt_server.services.games import reviews
from tests.client.engine.test_analyse import SEESAW
from tests.server.services.lobby.test_bounds import house_bot
from tests.server.test_house import PATIENCE, is_running, seekers
from tests.support.server import wait_until
from tests.support.wire import Wire, play, start_game

from .test_practice import refusal


def finished(x, o, moves=(40,)):
    game = start_game(x, o)
    play(x, o, game, moves)
    x.send("resign", game=game)
    for player in (x, o):
        player.expect("game_over", game=game)
    return game


def job(core, function):
    results = []
    core.submit(function, results.append)
    core.settle()
    return results[0]


def test_only_a_finished_game_is_queued_and_only_where_there_is_an_analyst(core, players):
    x, o = players
    game, empty, live = finished(x, o), finished(x, o, ()), start_game(x, o)
    play(x, o, live, [40])
    assert refusal(x, "get_review", game=game) == "not_found"
    house_bot(core, "house-master")
    assert [refusal(x, "get_review", game=key) for key in (live, empty)] == ["conflict"] * 2
    assert refusal(x, "get_review", game="99") == "unknown_game"
    assert job(core, reviews.next_in_queue) is None


def test_a_game_is_reviewed_once_and_the_review_is_kept(core, players):
    x, o = players
    master, first, second = house_bot(core, "house-master"), finished(x, o), finished(x, o)
    asked = [(x, first), (o, second), (o, first), (x, second)]
    assert [who.ask("get_review", game=game)["ahead"] for who, game in asked] == [0, 1, 0, 1]
    record = job(core, reviews.next_in_queue)
    assert (record.game, record.moves) == (first, [40])
    job(core, partial(reviews.store, review=Review(game=first, analysed=1)))
    assert x.ask("get_review", game=first)["analysed"] == 1
    done = Review(game=first, moves=[ReviewedMove(x_score=0.5, best=40, best_x_score=0.5)])
    job(core, partial(reviews.store, review=done))
    assert x.ask("get_review", game=second)["ahead"] == 0
    master.close()
    assert o.ask("get_review", game=first)["moves"][0]["best"] == 40
    assert job(core, reviews.next_in_queue).game == second


def test_the_queue_is_bounded_for_each_player_and_in_all(core, players, monkeypatch):
    monkeypatch.setattr(reviews, "MOST_QUEUED", 5)
    x, o = players
    house_bot(core, "house-master")
    games = [finished(x, o) for _ in range(6)]
    for game in games[:4]:
        x.ask("get_review", game=game)
    assert refusal(x, "get_review", game=games[4]) == "limit_exceeded"
    assert o.ask("get_review", game=games[4])["ahead"] == 4
    assert refusal(o, "get_review", game=games[5]) == "limit_exceeded"


def test_the_real_analyst_and_house_bots(start_server):
    pytest.importorskip("numba")
    server = start_server("--house")
    x, o = (Wire(server.port, PATIENCE).hello(name) for name in "xo")
    games = [finished(x, o, moves) for moves in (SEESAW, SEESAW[:3])]
    wait_until(lambda: {"house-master", "house-easy"} <= seekers(x), PATIENCE)

    def analyst():
        started = [line for line in server.log.splitlines() if "analyst_started" in line]
        return json.loads(started[-1])["pid"]

    wait_until(lambda: "moves" in x.ask("get_review", game=games[0]), PATIENCE)
    review = o.ask("get_review", game=games[0])
    assert (review["turning_point"], review["moves"][40]["verdict"]) == (41, "blunder")
    assert os.getpriority(os.PRIO_PROCESS, analyst()) == 19
    os.kill(analyst(), signal.SIGKILL)
    wait_until(lambda: "moves" in x.ask("get_review", game=games[1]), PATIENCE)

    x.ask("challenge", to="house-easy", side="x", opening=SEESAW[:40])
    game = x.expect("your_turn", ply=40)["game"]
    x.ask("get_hint", game=game, ply=40)
    x.expect("hint", game=game, move=review["moves"][40]["best"])
    game = x.ask("take_back", game=game)["game"]
    x.send("move", game=game, ply=38, move=SEESAW[38])
    x.expect("your_turn", game=game, ply=40)

    server.kill()
    wait_until(lambda: not is_running(analyst()), PATIENCE)
