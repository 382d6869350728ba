"""The final table is worked out apart from any job, and entrants hear of it afterwards."""

import pytest

from tests.support.cup import Cup


@pytest.fixture
def league(core, plans):
    """One in which a has beaten b."""
    cup = Cup(core, "league", 2, games_per_pairing=1)
    plans(core)()
    cup.play_games()
    return cup


def places_told(player):
    return [one["rank"] for one in player.drain() if one["type"] == "tournament_over"]


def test_a_cancelled_one_tells_its_places_once_they_are_known(core, league, plans):
    league["b"].close()
    league.do("cancel_tournament")
    league["a"].ask("join", tournament="cup")
    assert league.ask("create_tournament", format="arena")["code"] == "conflict"
    assert places_told(league["a"]) == []
    first, second = plans(core), plans(core)
    first()
    second()
    assert (places_told(league["a"]), plans(core)) == ([1], None)
    assert league.come_back("b").expect("tournament_over", rank=2, cancelled=True)
    league.do("create_tournament", format="arena")


def test_a_restart_does_not_lose_the_news(core, league, plans, monkeypatch):
    league.do("cancel_tournament")
    league.restart()
    assert places_told(league["b"]) == []
    monkeypatch.undo()
    league.wait(250)
    assert places_told(league["b"]) == [2]


@pytest.mark.parametrize(
    ("request_type", "fields"),
    [
        ("disqualify_entrant", {"name": "a"}),
        ("correct_result", {"round": 1, "board": 1, "number": 1, "result": "o"}),
    ],
)
def test_a_change_after_the_end_reaches_the_places_and_a_stage(
    core, league, plans, request_type, fields
):
    league.do("stop_tournament")
    league.play_games(winner=max)
    plans(core)()
    league.do("correct_result", round=1, board=2, number=1, result="draw")
    stale = plans(core)
    league.do(request_type, **fields)
    stale()
    terms = {"format": "knockout", "seed_from": ["cup"], "top": 1}
    league.host.ask("create_tournament", tournament="final", **terms)
    plans(core)()
    final = league.host.ask("get_standings", tournament="final")["standings"]
    assert [row["name"] for row in final] == ["b"]
    league["b"].drain()
    league["b"].ask("join", tournament="cup")
    assert places_told(league["b"]) == [1]
