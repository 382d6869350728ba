"""`sttt serve --house`."""

import json
import os
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest

from sttt_protocol.levels import NUMBERED_LEVELS
from tests.support.server import wait_until
from tests.support.wire import Wire

PATIENCE = 120


def started_bots(server):
    """The latest process of each house bot, from the server's log."""
    entries = [json.loads(line) for line in server.log.splitlines() if "house_bots_started" in line]
    return {f"house-{level}": entry["pid"] for entry in entries for level in entry["levels"]}


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


def seekers(client):
    return {seek["name"] for seek in client.ask("get_lobby")["seeks"]}


def online(client):
    return {player["name"] for player in client.ask("get_lobby")["online"] if player["house"]}


def test_one_process_plays_all_the_numbered_levels_and_they_seek_nobody(start_server):
    pytest.importorskip("numba")
    server = start_server("--house")
    client = Wire(server.port, PATIENCE).hello("alpha")
    names = {f"house-{level}" for level in NUMBERED_LEVELS}
    wait_until(lambda: names <= online(client), PATIENCE)
    for name in names:
        client.ask("challenge", to=name, side="o", clock={"move_ms": 600_000})
        assert client.expect("game_state")["x"] == name
        client.expect("your_turn", ply=1)
    assert len({started_bots(server)[name] for name in names}) == 1
    assert not names & seekers(client)


def test_a_level_that_is_thrown_out_comes_back_while_the_others_stay(start_server):
    server = start_server("--house")
    client = Wire(server.port, PATIENCE).hello("alpha")
    wait_until(lambda: {"house-1", "house-2"} <= online(client), PATIENCE)
    before = started_bots(server)
    [saved] = wait_until(lambda: list((server.data / "house").rglob("house-2+*")))
    Wire(server.port).hello(token=saved.read_text().strip()).close()
    wait_until(lambda: "house_bots_down" in server.log, PATIENCE)
    wait_until(lambda: "house-2" in online(client), PATIENCE)
    assert server.log.count("house_bots_down") == 1 and started_bots(server) == before


def test_house_bots_meet_others_on_the_ladder_and_never_each_other(start_server):
    server = start_server("--house")
    client = Wire(server.port, PATIENCE).hello("alpha")
    levels = {"house-random", "house-easy", "house-medium"}
    wait_until(lambda: levels <= seekers(client), PATIENCE)
    client.ask("register")
    client.ask("seek", rated=True)
    state = client.expect("game_state")
    assert state["rated"] and (state["x"] + state["o"]).count("house-") == 1
    assert client.ask("get_lobby")["game_count"] == 1
    assert client.ask("get_games")["games"] == []

    for _ in range(2):  # the bot seeks again by itself
        person = Wire(server.port, PATIENCE).hello(human=True)
        wait_until(lambda: "house-easy" in seekers(client), PATIENCE)
        person.ask("seek", opponent="bot", side="o")
        assert person.expect("game_state")["x"] == "house-easy"
        person.expect("your_turn", ply=1)

    bots = started_bots(server).values()
    assert server.kill(signal.SIGTERM) == 0
    assert not any(map(is_running, bots))


def test_a_bot_comes_back_after_its_own_death_and_after_the_servers(start_server):
    server = start_server("--house")
    client = Wire(server.port, PATIENCE).hello("alpha")
    Wire(server.port).hello(admin_token=server.admin_token).ask("set_registration", open=False)
    wait_until(lambda: "house-easy" in seekers(client), PATIENCE)
    client.ask("challenge", to="house-easy", side="x", clock={"move_ms": 600_000})

    def move_and_await_the_answer(ply):
        turn = client.expect("your_turn", ply=ply)
        client.send("move", game=turn["game"], ply=ply, move=turn["legal"][0])
        client.expect("moved", ply=ply + 2)

    move_and_await_the_answer(0)
    os.kill(started_bots(server)["house-easy"], signal.SIGKILL)
    move_and_await_the_answer(2)

    bots = started_bots(server).values()
    server.kill()
    wait_until(lambda: not any(map(is_running, bots)), PATIENCE)
    server.start()
    client = Wire(server.port, PATIENCE).hello(token=client.token)
    move_and_await_the_answer(4)


def test_an_account_with_a_house_bots_name_is_left_to_its_owner(start_server):
    before = start_server()
    owner = Wire(before.port).hello("owner")
    owner.ask("register")
    before.kill()
    # Earlier releases let the host give out such a name.
    with closing(sqlite3.connect(before.data / "sttt.db")) as database, database:
        database.execute("UPDATE players SET name = 'House-3' WHERE name = 'owner'")
    server = start_server("--house", data=before.data)
    wait_until(lambda: "belongs to another player" in server.log)
    assert Wire(server.port).hello(token=owner.token).name == "House-3"
    looker = Wire(server.port, PATIENCE).hello(admin_token=server.admin_token)
    wait_until(lambda: {"house-2", "house-4"} <= online(looker), PATIENCE)
    looker.ask("rename_player", name="House-3", to="owner")
    wait_until(lambda: "house-3" in online(looker), PATIENCE)
