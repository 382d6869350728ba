import pytest

from sttt_server.services.tournaments import cache, views
from tests.support.cup import Cup


@pytest.fixture
def tables_made(monkeypatch):
    """Treats every field as large, and lists the tables that are worked out."""
    monkeypatch.setattr(cache, "keep_ms", lambda _: 1000)
    monkeypatch.setattr(views, "recent_tables", cache.RecentTables())
    made, work_out = [], views.standings
    monkeypatch.setattr(views, "standings", lambda *what: made.append(what) or work_out(*what))
    return made


def test_a_crowd_costs_one_table_a_second(sqlite_core, tables_made):
    cup = Cup(sqlite_core, "round-robin", 2, games_per_pairing=100)
    tables_made.clear()
    shown = []
    for _ in range(8):
        shown.append({cup.points["a"] for _ in range(10)})
        cup["b"].ask("resign", game=cup["b"].expect("game_state")["game"])
        cup.wait(250)
    assert shown == [{0}] * 4 + [{4}] * 4
    assert len(tables_made) == 2


def test_a_quiet_table_is_kept_but_shows_who_is_online(core, tables_made):
    cup = Cup(core, "swiss", 2, start=False)
    assert cup.table["b"]["online"]
    cup.wait(2000)
    cup["b"].close()
    assert [row["online"] for row in cup.table.values()] == [True, False]
    cup.come_back("b")
    assert cup.table["b"]["online"]
    assert len(tables_made) == 1


def test_a_new_round_a_pause_and_a_final_table_show_at_once(core, tables_made):
    cup = Cup(core, "knockout", 4, games_per_pairing=1)
    assert cup.info["round"] == 1
    cup.play_games()
    assert (cup.info["round"], cup.points["a"]) == (2, 1)
    cup.do("pause_tournament")
    assert cup.info["status"] == "paused"
    cup.do("resume_tournament")
    cup.play_games()
    assert (cup.info["status"], cup.points["a"]) == ("finished", 2)
    cup.do("disqualify_entrant", name="a")
    assert cup.table["a"]["rank"] == 4


def test_pairings_are_kept_with_the_table_and_no_longer(sqlite_core, tables_made):
    cup = Cup(sqlite_core, "round-robin", 2, games_per_pairing=4)
    assert cup.points["a"] == 0
    cup.play_games()
    assert cup.pairings[0]["first_points"] == 0
    cup.wait(1000)
    assert cup.pairings[0]["first_points"] == 1
    assert cup.points["a"] == cup.pairings[0]["first_points"] == 1


def test_a_small_table_is_never_late(core):
    cup = Cup(core, "round-robin", 2, games_per_pairing=4)
    for points in range(4):
        assert cup.points["a"] == points
        cup.play_games()


def test_a_crowd_costs_one_bracket_for_each_table(sqlite_core, tables_made, monkeypatch):
    drawn, draw = [], views._bracket
    monkeypatch.setattr(views, "_bracket", lambda *what: drawn.append(what) or draw(*what))
    cup = Cup(sqlite_core, "knockout", 4, games_per_pairing=1)
    for winner in None, "a":
        assert {cup.do("get_bracket")["matches"][0].get("winner") for _ in range(5)} == {winner}
        cup.play_games()
    assert len(drawn) == 2
