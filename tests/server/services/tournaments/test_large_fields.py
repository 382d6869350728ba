"""No entrant holds a large field up, and no job works through all of it."""

import random

import pytest

from sttt_server.domain.tournament.formats import arena
from sttt_server.services.tournaments import entries, repository, runner
from tests.support.cup import Cup

from .test_formats import run_job


def test_leaving_and_joining_while_a_round_is_paired_does_not_discard_it(core, plans):
    cup = Cup(core, "swiss", 4)
    apply = plans(core)
    for request in ["withdraw", "join"] * 15 + ["withdraw"]:
        assert cup["d"].ask(request, tournament="cup")["type"] == "ok"
    cup.enter("e")
    apply()
    assert (cup.info["round"], len(cup.live), cup.table["d"]["forfeit_losses"]) == (1, 1, 2)
    assert len([entry for entry in cup.log if entry[1] == "d"]) == 2 * entries.DEPARTURES_NOTED


@pytest.mark.parametrize("format", ["swiss", "arena"])
def test_games_start_a_few_at_a_time_until_all_have(sqlite_core, monkeypatch, format):
    monkeypatch.setattr(runner, "STARTS_AT_ONCE", 2)
    cup = Cup(sqlite_core, format, 14)
    assert len(cup.live) == 2
    cup.wait(250)
    assert 2 < len(cup.live) <= 4
    cup.wait(1000)
    assert len(cup.live) == 7


def test_one_who_returns_is_found_among_many_absentees(sqlite_core, monkeypatch):
    monkeypatch.setattr(runner, "STARTS_AT_ONCE", 2)
    cup = Cup(sqlite_core, "round-robin", 14, start=False)
    for name in "hijklmn":
        cup[name].close()
    cup.do("start_tournament")
    cup.wait(1000)
    cup.come_back("h")
    cup.wait(1000)
    assert [{game["x"], game["o"]} for game in cup.live] == [{"g", "h"}]


def test_a_tick_with_nothing_due_writes_nothing(sqlite_core):
    cup = Cup(sqlite_core, "swiss", 4, start=False)
    cup["d"].close()
    cup.do("start_tournament")
    revision = cup.info["revision"]
    cup.wait(2000)
    assert cup.info["revision"] == revision


def test_the_work_of_pairing_an_arena_is_near_linear():
    compared = 0

    class Points(float):
        def __sub__(self, other):
            nonlocal compared
            compared += 1
            return float(self) - float(other)

    chance = random.Random(1)
    idle = [arena.Idle(n, Points(chance.randrange(40)), n, n ^ 1, 0) for n in range(4000)]
    pairs = arena.pair_idle(idle, others_playing=False)
    assert len({player for pair in pairs for player in pair}) >= 3998
    assert not any(one ^ 1 == other for one, other in pairs)
    assert 2000 <= compared <= 2 * 4000


def test_a_tick_passes_over_those_that_wait_for_a_date_or_a_game(core):
    cup = Cup(core, "swiss", 2, rounds=2, games_per_pairing=1, round_break_ms=3_600_000)
    cup.host.ask("create_tournament", tournament="later", format="arena", starts_at=2**44)
    assert run_job(core, repository.with_work_due) == []
    cup.play_games()
    assert (cup.info["waiting_for"], run_job(core, repository.with_work_due)) == ("break", [])


def test_one_round_is_read_by_itself(core):
    cup = Cup(core, "round-robin", 4, games_per_pairing=1)
    pairings = cup.play_out()
    pages = [cup.do("get_pairings", round=number)["pairings"] for number in range(1, 5)]
    assert pages == [pairings[:2], pairings[2:4], pairings[4:], []]
    assert cup.do("get_pairings", round=2, latest=1)["pairings"] == pairings[3:4]
