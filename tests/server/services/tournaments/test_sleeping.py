"""A game waits for a person whose phone is asleep, and the host's machine stays awake."""

import threading
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import trio
import trio.testing
import wakepy

from sttt_server import awake
from tests.server.services.games.test_reviews import job
from tests.support.cup import CLOCK, Cup


@pytest.fixture
def cup(sqlite_core):
    """It has not started. a is a bot, and b is a person who has just looked."""
    cup = Cup(sqlite_core, "swiss", 1, rounds=1, no_show_ms=30_000, start=False)
    cup.players["b"] = sqlite_core.player("b", human=True, says_looking=True)
    cup["b"].ask("looking", for_ms=5000)
    cup["b"].ask("join", tournament="cup")
    return cup


def test_one_who_is_looking_plays_at_once(cup):
    cup.wait(4000)
    cup["b"].ask("looking", for_ms=5000)
    cup.wait(4000)
    cup.do("start_tournament")
    cup["b"].expect("game_state")


@pytest.mark.parametrize("how", ["says so", "falls silent", "reconnects in a pocket"])
def test_a_game_waits_for_a_phone_that_is_asleep_and_costs_it_no_time(cup, how):
    if how == "says so":
        cup["b"].ask("looking", for_ms=0)
    elif how == "falls silent":
        cup.wait(5500)
    else:
        cup.players["b"] = cup.core.player(token=cup["b"].token, human=True, says_looking=True)
    cup.do("start_tournament")
    cup.wait(25_000)
    assert [message["type"] for message in cup["b"].drain()] == ["tournament_call"]
    assert cup.pairings[0]["absent"] == ["b"]
    cup["b"].ask("looking", for_ms=5000)
    cup.wait(250)
    assert set(cup["b"].expect("game_state")["time_left"].values()) == {CLOCK["base_ms"]}


def test_the_wait_ends_with_the_no_show_time(cup):
    cup["b"].ask("looking", for_ms=0)
    cup.do("start_tournament")
    cup.wait(30_500)
    assert ("no_show", "b") in cup.log


def test_the_machine_is_kept_awake_until_the_event_is_over(cup, monkeypatch):
    held, let_go = threading.Event(), threading.Event()

    @contextmanager
    def running(on_fail):
        held.set()
        yield SimpleNamespace(active=True)
        let_go.set()

    async def run_job(function):
        return job(cup.core, function)

    async def main():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(awake.keep_awake, SimpleNamespace(run_job=run_job))
            await trio.sleep(3.5 * awake.LOOK_SECONDS)
            assert held.wait(30) and not let_go.is_set()
            cup.do("cancel_tournament")
            await trio.sleep(awake.LOOK_SECONDS)
            assert let_go.wait(30)
            nursery.cancel_scope.cancel()

    monkeypatch.setattr(wakepy.keep, "running", running)
    trio.run(main, clock=trio.testing.MockClock(autojump_threshold=0))
