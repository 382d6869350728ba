"""What a bot in a tournament does after a reconnect."""

import pytest

from sttt_client import Plan, Refused, run_bot
from sttt_protocol import Clock
from sttt_protocol.formats import FORMATS
from sttt_protocol.messages import Error, Ok, TournamentInfo, TournamentOver, Tournaments
from tests.client.scripted import scripted_server

OVER = TournamentOver("Cup", 3, 1.5)


def listing(request, status):
    assert request["type"] == "get_tournaments"
    unknown = dict.fromkeys(["rounds", "games_total", "starts_at", "ends_at"])
    counts = dict.fromkeys(["round", "entrants", "games_done", "revision"], 0)
    terms = {"format": "swiss", "rules": "standard", "clock": Clock(move_ms=1000)}
    terms["traits"] = FORMATS["swiss"]
    info = TournamentInfo(name="Cup", title="", status=status, **terms, **counts, **unknown)
    return Tournaments([info] if status else [], [], re=request["id"])


async def join_and_drop(peer):
    await peer.catch_up()
    await peer.say(Ok(re=(await peer.hear())["id"]))


async def come_back_to(script):
    async with scripted_server(join_and_drop, script) as address:
        await run_bot("house:random", address, Plan(tournament="cup"), output="text")


@pytest.mark.parametrize("status", ["open", "running", "paused"])
async def test_it_does_not_join_again_before_the_end(status):
    async def script(peer):
        await peer.catch_up()
        await peer.say(listing(await peer.hear(), status), OVER)
        assert await peer.hear() is None

    await come_back_to(script)


@pytest.mark.parametrize("status", ["finished", "cancelled", None])
async def test_it_asks_for_a_place_that_was_lost_with_the_connection(status, capsys):
    async def script(peer):
        await peer.catch_up()
        await peer.say(listing(await peer.hear(), status))
        join = await peer.hear()
        assert join["type"] == "join"
        await peer.say(Ok(re=join["id"]), OVER)
        assert await peer.hear() is None

    await come_back_to(script)
    said = "".join(capsys.readouterr())
    assert (said.count("Joined"), said.count("is over: rank 3")) == (1, 1)


async def test_it_stops_if_the_tournament_ended_without_it():
    async def script(peer):
        await peer.catch_up()
        await peer.say(listing(await peer.hear(), "finished"))
        request = (await peer.hear())["id"]
        await peer.say(Error(code="forbidden", message="Cup is finished", fatal=False, re=request))
        await peer.hear()

    with pytest.raises(Refused, match="Cup is finished"):
        await come_back_to(script)
