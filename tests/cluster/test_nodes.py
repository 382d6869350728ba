"""Real node processes on a real PostgreSQL."""

import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.games import random_game
from tests.support.server import wait_until
from tests.support.wire import Wire, play, start_game

SHORT = {"move_ms": 2500, "first_move_ms": 60_000}
SKEWED = """
import runpy, time
real = time.time_ns
time.time_ns = lambda: real() + 30 * 10**9
time.time = lambda: time.time_ns() / 10**9
runpy.run_module("sttt_server", run_name="__main__")
"""


def across(nodes):
    return Wire(nodes[0].port).hello("x"), Wire(nodes[1].port).hello("o")


def query(url, sql):
    import psycopg

    with psycopg.connect(url) as connection:
        return connection.execute(sql).fetchall()


def test_nodes_that_start_together_migrate_once(start_server, url, tmp_path):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda n: start_server("--database", url, data=tmp_path / n), "abc"))
    assert query(url, "SELECT version FROM schema_version ORDER BY 1") == [(1,), (2,), (3,)]


def test_one_lobby_one_set_of_names_and_a_game_across_nodes(nodes, start_server, url):
    x, o = across(nodes)
    assert Wire(nodes[1].port).ask("hello", versions=[1], name="X")["code"] == "name_taken"
    x.ask("challenge", to="o", side="x")
    o.ask("accept_challenge", challenge=o.expect("challenged")["challenge"])
    game, (moves, outcome) = x.expect("game_state")["game"], random_game(2)
    play(x, o, game, moves[:9])
    viewer = Wire(start_server("--database", url).port).hello(admin_token=nodes[0].admin_token)
    assert [live["game"] for live in viewer.ask("get_lobby")["games"]] == [game]
    assert viewer.ask("watch", game=game)["moves"] == moves[:9]
    play(x, o, game, moves[9:], ply=9)
    assert [viewer.receive()["move"] for _ in moves[9:]] == moves[9:]
    for client in (x, o, viewer):
        assert client.expect("game_over")["result"] == outcome.result
    viewer.ask("kick", name="x")
    x.expect("error", code="kicked")


def test_seeks_sent_at_once_on_two_nodes_all_meet(nodes):
    players = across(nodes)
    for _ in range(20):
        for player in players:
            player.send("seek")
    games = [{player.expect("game_state")["game"] for _ in range(20)} for player in players]
    assert games[0] == games[1] and len(games[0]) == 20


def test_changing_nodes_replaces_the_connection_and_buys_no_time(nodes):
    x, o = across(nodes)
    game = start_game(x, o, clock={"move_ms": 60_000})
    play(x, o, game, [40, 36])
    time.sleep(2)
    moved = Wire(nodes[1].port).hello(token=x.token)
    x.expect("error", code="replaced")
    assert moved.expect("your_turn")["time_left"]["x"] < 59_500
    moved.send("move", game=game, ply=2, move=0)
    play(moved, o, game, [1], ply=3)


def test_a_node_whose_clock_is_wrong_judges_time_rightly(start_server, url):
    nodes = [
        start_server("--database", url),
        start_server("--database", url, command=(sys.executable, "-c", SKEWED)),
    ]
    x, o = across(nodes)
    game = start_game(x, o, clock=SHORT)
    play(x, o, game, [40, 36, 0, 1, 9])
    over = x.expect("game_over")
    assert (over["result"], over["reason"]) == ("x", "timeout")
    record = o.ask("get_game", game=game)["record"]
    assert 2500 <= record["ended_at"] - record["started_at"] < 30_000


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
@pytest.mark.parametrize("return_after_takeover", [False, True])
def test_a_lost_nodes_player_resumes_elsewhere_uncharged(nodes, url, how, return_after_takeover):
    old, o = across(nodes)
    game = start_game(old, o, clock=SHORT)
    play(old, o, game, [40, 36, 0])
    old.ask("seek")
    nodes[0].process.send_signal(how)
    o.send("move", game=game, ply=3, move=1)
    if return_after_takeover:
        wait_until(lambda: len(query(url, "SELECT id FROM nodes")) == 1)
        assert o.ask("get_lobby")["seeks"] == []
    x = Wire(nodes[1].port).hello(token=old.token)
    assert x.expect("game_state")["time_left"]["x"] > 2000
    play(x, o, game, [9], ply=4)
    if how == signal.SIGSTOP:
        old.send("move", game=game, ply=4, move=10)
        nodes[0].process.send_signal(signal.SIGCONT)
    play(x, o, game, [2], ply=5)
    x.send("resign", game=game)
    assert o.expect("game_over")["reason"] == "resign"
    if how == signal.SIGSTOP:
        assert old.expect("error", fatal=True)["code"] in ("replaced", "shutting_down")
        assert all(m["type"] != "game_over" and m.get("move") != 10 for m in old.unread)
        record = Wire(nodes[0].port).hello().ask("get_game", game=game)["record"]
        assert record["moves"] == [40, 36, 0, 1, 9, 2]


def test_a_player_who_never_leaves_its_dead_node_loses_on_time(start_server, url):
    nodes = [start_server("--database", url, "--limit-return-ms", 100) for _ in range(2)]
    x, o = across(nodes)
    play(x, o, start_game(x, o, clock=SHORT), [40, 36])
    nodes[0].kill()
    assert o.expect("game_over", result="o")["reason"] == "timeout"


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_while_postgres_restarts_nothing_is_announced_and_no_flag_falls(nodes, postgres, mode):
    x, o = across(nodes)
    moving, thinking = start_game(x, o, clock=SHORT), start_game(x, o, clock=SHORT)
    for game in (moving, thinking):
        play(x, o, game, [40, 36])
    postgres.stop(mode)
    try:
        x.send("move", game=moving, ply=2, move=0)
        time.sleep(5)
        assert o.drain() == []
    finally:
        postgres.start()
    play(x, o, moving, [1], ply=3)
    play(x, o, thinking, [0], ply=2)
    assert o.ask("get_lobby")["game_count"] == 2
