"""`sttt serve` as a real process."""

import json
import resource
import signal
import socket
import time
import urllib.error
import urllib.request

import pytest

from sttt_server.core.games import BUSY_BATCH
from tests.support.server import sttt, wait_until
from tests.support.wire import Wire, frame, play, start_game


def two_players(server):
    return Wire(server.port).hello("x"), Wire(server.port).hello("o")


def get(server, path):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            server.web_url + path
        ) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


def test_after_kill_9_announced_moves_are_there_and_the_outage_is_free(start_server):
    server = start_server()
    x, o = two_players(server)
    game = start_game(x, o, clock={"move_ms": 2000, "first_move_ms": 60_000})
    play(x, o, game, [40, 36])
    server.kill()
    time.sleep(2.2)
    server.start()
    x, o = (Wire(server.port).hello(token=player.token) for player in (x, o))
    state = x.expect("game_state")
    assert (state["moves"], state["time_left"]) == ([40, 36], {"x": 2000, "o": 2000})
    play(x, o, game, [0, 1], ply=2)


def test_on_a_busy_server_a_mover_hears_its_move_though_nobody_answers(server):
    x, o = two_players(server)
    games = [start_game(x, o) for _ in range(2 * BUSY_BATCH)]
    moves = ({"type": "move", "game": game, "ply": 0, "move": 40} for game in games)
    x.socket.sendall(b"".join(map(frame, moves)))
    assert [x.expect("moved")["game"] for _ in games] == games


def test_a_frozen_server_charges_nobody(server):
    x, o = two_players(server)
    game = start_game(x, o, clock={"move_ms": 1500, "first_move_ms": 60_000})
    play(x, o, game, [40, 36])
    server.process.send_signal(signal.SIGSTOP)
    x.send("move", game=game, ply=2, move=0)
    time.sleep(2)
    server.process.send_signal(signal.SIGCONT)
    assert x.expect("moved")["ply"] == 3


def test_a_client_that_shuts_its_sending_side_still_gets_every_reply(server):
    client = Wire(server.port)
    requests = [{"type": "hello", "versions": [1]}, {"type": "get_lobby"}, {"type": "ping"}]
    client.socket.sendall(b"".join(map(frame, requests)))
    client.socket.shutdown(socket.SHUT_WR)
    assert {message["type"] for message in iter(client.receive, None)} == {
        "welcome",
        "lobby",
        "pong",
    }


def test_replies_that_overfill_the_socket_survive_a_half_close(start_server):
    client = Wire(start_server("--limit-unsent-bytes", 10**8).port).hello()
    client.socket.sendall(frame({"type": "ping", "id": "p" * 64}) * 80_000)
    client.socket.shutdown(socket.SHUT_WR)
    assert sum(1 for _ in iter(client.receive, None)) == 80_000


def test_a_hello_given_up_at_a_frozen_server_replaces_nobody(server):
    live = Wire(server.port).hello()
    server.process.send_signal(signal.SIGSTOP)
    abandoned = Wire(server.port)
    abandoned.send("hello", versions=[1], token=live.token)
    abandoned.socket.shutdown(socket.SHUT_WR)
    server.process.send_signal(signal.SIGCONT)
    assert abandoned.receive()["code"] == "replaced"
    assert live.drain() == []


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_it_cleanly_and_the_game_goes_on_later(start_server, how):
    server = start_server("--log-level", "debug")
    x, o = two_players(server)
    play(x, o, start_game(x, o), [40])
    assert server.kill(how) == 0
    assert x.expect("error")["code"] == "shutting_down"
    events = [json.loads(line)["event"] for line in server.log.splitlines()]
    assert events[-1] == "stopped" and "connected" in events
    assert x.token not in server.log and server.admin_token not in server.log
    assert Wire(server.start().port).hello(token=o.token).expect("your_turn")["ply"] == 1


def test_a_drain_lets_games_finish(server):
    x, o = two_players(server)
    game, idle = start_game(x, o), Wire(server.port).hello()
    assert get(server, "/healthz")[0] == 200
    server.process.send_signal(signal.SIGUSR1)
    assert idle.expect("error")["code"] == "shutting_down"
    assert get(server, "/healthz")[0] == 503
    assert x.ask("seek")["code"] == "limit_exceeded"
    x = Wire(server.port).hello(token=x.token)
    assert Wire(server.port).ask("hello", versions=[1], name="late")["code"] == "shutting_down"
    assert x.name in server.sttt("admin", "online").stdout
    onlooker, idler = Wire(server.port).hello(), Wire(server.port).hello()
    onlooker.ask("watch", game=game)
    assert idler.expect("error")["code"] == "shutting_down"
    play(x, o, game, [40, 36])
    assert onlooker.expect("moved")["move"] == 40
    assert "sttt_moves_total 2.0" in get(server, "/metrics")[1]
    x.send("resign", game=game)
    o.expect("game_over")
    assert server.process.wait(60) == 0


def test_what_stands_in_the_way_of_a_start_is_named(server, tmp_path):
    (tmp_path / "file").write_text("")
    fresh = ["--data", tmp_path / "fresh"]
    for flags, cause in [
        (["--data", server.data, "--port", 0], "another server is already using"),
        ([*fresh, "--port", server.port], "already in use"),
        (["--data", tmp_path / "file/below", "--port", 0], "cannot use"),
        ([*fresh, "--port", 0, "--tls-cert", tmp_path / "file"], "cannot load a PEM certificate"),
    ]:
        done = sttt("serve", *flags)
        assert done.returncode == 1 and cause in done.stderr and "Traceback" not in done.stderr
    assert (server.data / "admin.token").stat().st_mode & 0o077 == 0


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
class TestRunningOut:
    def test_of_descriptors(self, server):
        x, o = two_players(server)
        game = start_game(x, o)
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (40, 40))
        crowd = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(60)]
        wait_until(lambda: "cannot_accept" in server.log)
        play(x, o, game, [40, 36])
        assert x.ask("get_lobby")["game_count"] == 1
        late = Wire(server.port)
        for sock in crowd:
            sock.close()
        assert late.hello("late").name == "late"

    def test_of_disk(self, server):
        x, o = two_players(server)
        game = start_game(x, o, clock={"move_ms": 1500, "first_move_ms": 60_000})
        play(x, o, game, [40, 36])
        pid, (_, hard) = server.process.pid, resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (1, hard))
        x.socket.sendall(frame({"type": "move", "game": game, "ply": 2, "move": 0}))
        wait_until(lambda: get(server, "/healthz")[0] == 503)
        time.sleep(2)
        assert o.drain() == []
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (hard, hard))
        play(x, o, game, [1], ply=3)
        server.kill()
        state = Wire(server.start().port).hello(token=x.token).expect("game_state")
        assert state["moves"] == [40, 36, 0, 1]
