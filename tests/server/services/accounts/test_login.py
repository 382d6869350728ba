import pytest

from sttt_protocol.clock import DAY_MS
from tests.support.wire import frame, play, start_game


def refusal(core, **fields):
    client = core.connect()
    error = client.ask("hello", versions=[1], **fields)
    assert error["fatal"] and client.closed
    return error["code"]


def test_requests_may_follow_hello_without_waiting_and_are_answered_in_order(core):
    client = core.connect()
    requests = [{"type": kind, "id": id} for id, kind in enumerate(["seek", "sek", "ping"] * 90)]
    client.send_bytes(b"".join(map(frame, [{"type": "hello", "versions": [7, 1]}, *requests])))
    assert client.receive()["version"] == 1
    assert [client.receive()["re"] for _ in requests] == list(range(270))


def test_a_name_is_held_while_connected_playing_or_registered(core):
    online, playing, account = core.player("a"), core.player("b"), core.account("c")
    game = start_game(online, playing)
    playing.close()
    account.close()
    assert [refusal(core, name=name) for name in "ABC"] == ["name_taken"] * 3
    online.ask("resign", game=game)
    core.player("B")
    assert refusal(core, token=playing.token) == "bad_token"
    assert refusal(core, token=account.token, name="d") == "bad_token"
    assert core.player("C", token=account.token).name == "c"


def test_a_guests_token_lasts_a_day(sqlite_core):
    core = sqlite_core
    early, late, account = core.player(), core.player(), core.account("kept")
    for client in (early, late, account):
        client.close()
    core.settle()
    core.real_ms += DAY_MS - 1000
    core.wait(500)
    core.player(token=early.token)
    core.real_ms += 120_000
    core.wait(500)
    assert refusal(core, token=late.token) == "bad_token"
    assert core.player(token=account.token).welcome["registered"]


def test_tokens_are_not_stored(core):
    token = core.player().token
    assert token not in repr(core.rows("SELECT * FROM players"))


def test_the_new_socket_keeps_the_seat_when_the_old_one_closes_later(core, players):
    old, o = players
    game = start_game(old, o)
    old.ask("seek", room="mine")
    new = core.player(token=old.token)
    assert old.expect("error")["code"] == "replaced"
    old.layer.lost()
    play(new, o, game, [40, 36, 0])
    assert core.rows("SELECT * FROM seeks") == []


def test_two_hellos_in_one_commit_leave_one_connection(core):
    token = core.account("twin").token
    first, second = core.connect(), core.connect()
    for client in (first, second):
        client.send("hello", versions=[1], token=token)
    assert first.expect("error")["code"] == "replaced"
    assert second.ask("seek")["type"] == "ok"


@pytest.mark.parametrize("noticed", [True, False])
def test_a_player_who_was_away_learns_the_result_once(core, players, noticed):
    x, o = players
    ended, live = start_game(x, o), start_game(x, o)
    if noticed:
        x.close()
    o.ask("resign", game=ended)
    core.restart()
    heard = [(m["type"], m["game"]) for m in core.player(token=x.token).drain()]
    assert heard == [
        ("game_over", ended),
        ("game_state", live),
        ("your_turn", live),
        ("presence", live),
    ]
    assert [m["game"] for m in core.player(token=x.token).drain()] == [live] * 3


def test_a_result_that_was_read_is_not_repeated(core, players):
    x, o = players
    o.ask("resign", game=start_game(x, o))
    x.close()
    assert core.player(token=x.token).drain() == []


def test_if_free_takes_over_from_nobody(core):
    first = core.player("ann")
    hello = {"versions": [1], "token": first.token, "if_free": True}
    assert core.connect().ask("hello", **hello)["code"] == "replaced"
    assert first.ask("ping")["type"] == "pong"
    first.close()
    assert core.connect().ask("hello", **hello)["type"] == "welcome"
