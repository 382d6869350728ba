import threading

import pytest
import trio

from sttt_client import Connected, Disconnected, Plan, Refused, Score, open_session, run_bot
from sttt_client.sdk.session import pause_seconds
from sttt_protocol import GameRecord
from sttt_protocol import messages as m
from tests.client.scripted import first_turn, game_state, scripted_server

WON = m.GameOver("1", "x", "resign")


async def events_until(session, kind):
    events = [await session.receive()]
    while not isinstance(events[-1], kind):
        events.append(await session.receive())
    return events


def test_the_back_off_grows_and_is_capped():
    assert pause_seconds(0) < pause_seconds(3) < 1 <= pause_seconds(10**6) <= 2


async def test_a_seek_outlives_a_drop_and_a_busy_server():
    async def drop(peer):
        await peer.catch_up()
        assert (await peer.hear())["room"] == "tea"

    async def busy(peer):
        await peer.catch_up()
        assert peer.hello["token"] == "secret"
        seek = await peer.hear()
        await peer.say(m.Error("limit_exceeded", "", False, re=seek["id"]))
        assert await peer.hear() == seek
        await peer.say(m.Ok(re=seek["id"]), game_state())
        assert await peer.hear() is None

    async with scripted_server(drop, busy) as address, open_session(address) as session:
        session.seek(m.Seek(room="tea"))
        events = await events_until(session, m.GameState)
        assert list(map(type, events)) == [Connected, Disconnected, Connected, m.GameState]
        assert not session.seeking


async def test_a_seek_that_was_met_unheard_is_not_sent_again():
    async def drop(peer):
        await peer.catch_up()
        await peer.hear()

    async def resume(peer):
        await peer.catch_up(game_state())
        assert await peer.hear() is None

    async with scripted_server(drop, resume) as address, open_session(address) as session:
        session.seek(m.Seek())
        await events_until(session, m.GameState)
        assert await session.receive() == Connected(resumed=True)


async def test_a_result_comes_once_even_if_repeated_or_missed():
    async def first(peer):
        await peer.catch_up(game_state("1"), game_state("2"), WON)

    async def second(peer):
        await peer.catch_up(WON)
        asked = await peer.hear()
        record = GameRecord(game=asked["game"], result="o", reason="timeout")
        await peer.say(m.Game(record, x_id=1, o_id=2, re=asked["id"]))
        await peer.hear()

    async with scripted_server(first, second) as address, open_session(address) as session:
        events = await events_until(session, Connected) + await events_until(session, Connected)
    results = [event for event in events if isinstance(event, m.GameOver)]
    assert results == [WON, m.GameOver("2", "o", "timeout")]


@pytest.mark.parametrize("code", ["replaced", "kicked", "banned"])
async def test_being_sent_away_is_final(code):
    async def dismiss(peer):
        await peer.catch_up()
        await peer.say(m.Error(code, "go", True))

    async with scripted_server(dismiss) as address, open_session(address) as session:
        assert await session.receive() == Connected(resumed=False)
        with pytest.raises(Refused, match=code):
            await session.receive()


async def test_a_bot_thinks_once_about_a_repeated_turn():
    calls, may_answer = [], threading.Event()

    def choose_move(turn):
        calls.append(turn.ply)
        may_answer.wait()
        return 40

    async def drop_while_it_thinks(peer):
        await peer.catch_up(game_state(), first_turn())

    async def lose_the_move(peer):
        await peer.catch_up(game_state(), first_turn())
        may_answer.set()
        assert (await peer.hear())["move"] == 40

    async def take_the_move(peer):
        await peer.catch_up(game_state(), first_turn())
        assert (await peer.hear())["move"] == 40
        await peer.say(WON)
        assert await peer.hear() is None

    async with scripted_server(drop_while_it_thinks, lose_the_move, take_the_move) as address:
        assert await run_bot(choose_move, address, Plan(games=1)) == Score(wins=1)
    assert calls == [0]


async def test_a_guest_starts_afresh_on_a_server_that_forgot_it(start_server, wire, tmp_path):
    server = start_server()
    async with open_session(server.address, name="alpha") as session:
        session.seek(m.Seek())
        wire(server).ask("seek")
        await events_until(session, m.GameState)
        server.kill()
        server.data = tmp_path / "empty"
        await trio.to_thread.run_sync(server.start)
        *_, over, connected = await events_until(session, Connected)
        assert (over.result, connected.resumed, session.welcome.name) == ("void", False, "alpha")
