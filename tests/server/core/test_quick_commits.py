"""The loop commits moves itself while the disk is quick, and stops when it is slow or full."""

import pytest

from sttt_server.store.base import Unavailable
from tests.support.wire import frame, play, start_game


def quick_game(core):
    """X is to move, and the server has seen how quick its disk is."""
    core.quick_disk = True
    x, o = core.player(), core.player()
    game = start_game(x, o, clock={"move_ms": 100})
    play(x, o, game, [40, 36])
    x.drain(), o.drain()
    return x, o, game


def types(client):
    return [message["type"] for message in client.arrived]


def stored_moves(core, game):
    core.restart()
    return core.player().ask("get_game", game=game)["record"]["moves"]


def test_a_move_is_stored_and_announced_in_one_turn_ahead_of_the_jobs(sqlite_core):
    core, done = sqlite_core, []
    x, o, game = quick_game(core)
    core.submit(lambda _: "job", done.append)
    x.send("move", game=game, ply=2, move=0)
    core.turn()
    assert (types(x), types(o), done) == (["moved"], ["moved", "your_turn"], [])
    assert len(core.pipeline.waiting.jobs) == 1
    assert stored_moves(core, game) == [40, 36, 0]


def test_replies_keep_their_order_when_a_move_goes_ahead(sqlite_core):
    x, _, game = quick_game(sqlite_core)
    x.send("cancel_seeks", id=1)
    x.send("move", game=game, ply=2, move=0, id=2)
    x.send("ping", id=3)
    sqlite_core.settle()
    assert [message["re"] for message in x.arrived if "re" in message] == [2, 1, 3]


def test_postgres_is_never_waited_for_by_the_loop(start_core, postgres):
    core = start_core(postgres.new_database())
    x, o, game = quick_game(core)
    x.send("move", game=game, ply=2, move=0)
    core.turn()
    assert core.pipeline.waiting.moves and not o.arrived


@pytest.mark.parametrize("sync_ms", [6, 5000])
def test_a_slow_sync_is_charged_to_nobody_and_the_next_is_left_to_the_writer(
    sqlite_core, monkeypatch, sync_ms
):
    core = sqlite_core
    x, o, game = quick_game(core)
    other_x, _, other_game = quick_game(core)
    core.wait(30)
    attempt = core.store.attempt

    def slowly(*arguments):
        other_move = {"type": "move", "game": other_game, "ply": 2, "move": 0}
        core.unread.append((other_x, frame(other_move)))
        core.real_ms += sync_ms
        return attempt(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(core.store, "attempt", slowly)
        core.pipeline.writer.quick_seconds = 0
        x.send("move", game=game, ply=2, move=0)
        core.turn()
    assert types(o) == ["moved", "your_turn"]

    core.turn()
    assert core.pipeline.waiting.moves
    assert other_x.expect("moved")["spent_ms"] == 30

    play(x, o, game, [1], ply=3)
    assert core.pipeline.writer.quick


def test_moves_go_ahead_again_after_a_slow_sync_although_jobs_never_stop(sqlite_core):
    core, done = sqlite_core, []
    x, o, game = quick_game(core)
    core.quick_disk = False
    x.send("move", game=game, ply=2, move=0)
    core.settle()
    assert not core.pipeline.writer.quick

    core.quick_disk = True
    for ply, move in enumerate([1, 9, 2, 18, 3], start=3):
        core.submit(lambda _, ply=ply: ply, done.append)
        (x, o)[ply % 2].send("move", game=game, ply=ply, move=move)
        core.settle()
    assert core.pipeline.writer.quick
    assert done == [3, 4, 5, 6, 7]
    assert stored_moves(core, game) == [40, 36, 0, 1, 9, 2, 18, 3]


def test_the_wait_for_the_writer_is_charged_to_nobody(sqlite_core, monkeypatch):
    core = sqlite_core
    x, o = core.player(), core.player()
    game = start_game(x, o)
    core.wait(30)
    core.submit(lambda _: None)
    core.turn()

    def wait(_):
        core.unread.append((x, frame({"type": "move", "game": game, "ply": 0, "move": 40})))
        core.real_ms += 5

    with monkeypatch.context() as patch:
        patch.setattr(core.loop.state.commits, "wait", wait)
        core.turn()
    assert o.expect("moved")["spent_ms"] == 30


def test_a_move_that_meets_a_full_disk_is_stored_once_there_is_room(sqlite_core, monkeypatch):
    core = sqlite_core
    x, o, game = quick_game(core)

    def fail(_):
        raise Unavailable("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(core.store.journal, "_write", fail)
        core.stalled = True
        x.send("move", game=game, ply=2, move=0)
        core.settle()
        core.wait(5000)
        assert not o.arrived
        assert o.ask("ping")["type"] == "pong"
    core.stalled = False
    play(x, o, game, [1], ply=3)
    assert stored_moves(core, game) == [40, 36, 0, 1]
