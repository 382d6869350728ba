import random

import pytest

from sttt_server.domain.tournament.formats import league
from tests.server.services.contest.support import Contest, Worker, done
from tests.support.cup import Cup

from .test_formats import run_job


def by_strength(strengths, seed=1):
    chance = random.Random(seed)

    def winner(x, o):
        return x if chance.random() < 1 / (1 + 10 ** ((strengths[o] - strengths[x]) / 400)) else o

    return winner


def play(cup, times, winner=min):
    for _ in range(times):
        for pairing in cup.do("get_pairings", latest=10)["pairings"]:
            for game in pairing["games"]:
                if game["game"] and not game["result"]:
                    cup.end(game, winner)
        cup.wait(250)


def history(cup, **fields):
    return {
        line["name"]: line["points"] for line in cup.do("get_league_history", **fields)["lines"]
    }


def test_a_league_finds_the_order_of_strength_and_ends_when_stopped(sqlite_core):
    strengths = {"a": -300, "b": 300, "c": -100, "d": 100}
    cup = Cup(sqlite_core, "league", 4, max_games=2)
    assert (cup.info["format"], cup.info["ends_at"]) == ("league", None)
    play(cup, 60, by_strength(strengths))
    cup.do("stop_tournament")
    assert cup.info["waiting_for"] == "last_games"
    cup.play_out(by_strength(strengths))
    assert cup.ranks == {"b": 1, "d": 2, "c": 3, "a": 4}
    for name, row in cup.table.items():
        assert abs(row["rating"] - 1500 - strengths[name]) < row["error"] < 120
        assert (row["games"], "provisional" in row) == (row["wins"] + row["losses"], False)
        first, *_, last = history(cup)[name]
        assert (last["rating"], last["error"]) == (row["rating"], row["error"])
        assert first["error"] > last["error"]
    assert cup["b"].expect("tournament_over", rank=1)


def test_a_new_version_is_rated_afresh_and_plays_while_the_others_rest(core, monkeypatch):
    for name in "FEWEST_GAMES", "MOST_GAMES":
        monkeypatch.setattr(league, name, 6)
    cup = Cup(core, "league", 3, max_games=2, round_break_ms=3_600_000)
    play(cup, 8)
    assert (cup.live, list(cup.table)) == ([], ["a", "b", "c"])
    assert cup.awaits("c") == ("pairing", None)
    done = cup.info["games_done"]
    for _ in range(2):
        cup["c"].ask("join", tournament="cup", max_games=2, version="better")
    row = cup.table["c"]
    assert (row["version"], row["games"], row["provisional"], row["rated_version"]) == (
        1,
        0,
        True,
        0,
    )
    play(cup, 8, max)
    assert (cup.info["games_done"], cup.live) == (done + 6, [])
    assert (cup.table["c"]["rank"], cup.table["c"]["wins"]) == (1, 6)
    assert all(1 in p["versions"] for p in cup.do("get_pairings", latest=3)["pairings"])


def test_a_leagues_end_is_a_date_that_no_pause_or_outage_moves(sqlite_core):
    ends_at = sqlite_core.wall_ms() + 10_000
    cup = Cup(sqlite_core, "league", 2, ends_at=ends_at)
    cup.do("pause_tournament")
    cup.wait(2000)
    cup.do("resume_tournament")
    cup.restart(down_ms=9000)
    assert cup.info["ends_at"] == ends_at
    assert len(cup.play_out()) == 1


def test_corrections_count_in_the_fit_and_games_never_played_do_not(core):
    cup = Cup(core, "league", 2, no_show_ms=0)
    cup.play_games(2)
    cup["b"].ask("resign", game=cup.live[0]["game"])
    cup.do("withdraw_entrant", name="b")
    assert (cup.info["games_done"], cup.table["a"]["games"]) == (4, 4)
    cup.do("add_entrant", name="b")
    cup.wait(250)
    cup.do("withdraw_entrant", name="b")
    assert (cup.info["games_done"], cup.table["a"]["games"]) == (6, 5)
    for board, number in (1, 1), (1, 2), (2, 1), (2, 2):
        x = cup.pairings[board - 1]["games"][number - 1]["x"]
        result = "x" if x == "b" else "o"
        cup.do("correct_result", round=1, board=board, number=number, result=result)
    assert list(cup.table) == ["b", "a"]
    assert cup.table["b"]["wins"] == 4


def test_a_yardstick_plays_and_takes_no_place(sqlite_core):
    cup = Cup(sqlite_core, "league", 2, max_games=2, start=False)
    assert "--house" in cup.ask("add_yardstick", level="easy")["message"]
    assert "unknown house level" in cup.ask("add_yardstick", level="expert")["message"]
    assert "number of nodes" in cup.ask("add_yardstick", level="strong@999999999")["message"]
    [issued] = cup.host.ask("reset_token", name=sqlite_core.account("bot").name)["tokens"]
    run_job(
        sqlite_core,
        lambda tx: tx.execute("UPDATE players SET name = 'house-easy' WHERE name = 'bot'"),
    )
    cup.players["house-easy"] = sqlite_core.player(token=issued["token"])
    assert "--house" in cup.ask("add_yardstick", level="easy")["message"]  # it only has the name
    run_job(
        sqlite_core, lambda tx: tx.execute("UPDATE players SET house = 1 WHERE name = 'house-easy'")
    )
    cup.do("add_yardstick", level="easy")
    assert cup.ask("add_yardstick", level="easy")["code"] == "conflict"
    cup.do("start_tournament")
    play(cup, 12, max)
    cup.do("stop_tournament")
    cup.play_out(max)
    assert cup.ranks == {"house-easy": 1, "b": 1, "a": 2}
    assert cup.table["house-easy"]["yardstick"]
    stage = cup.host.ask("create_tournament", tournament="f", format="knockout", seed_from=["cup"])
    assert stage["entrants"] == ["b", "a"]


def test_the_chart_stays_small_and_keeps_its_beginning(sqlite_core, monkeypatch):
    monkeypatch.setattr(league, "CHART_POINTS", 4)
    cup = Cup(sqlite_core, "league", 2, max_games=2)
    began = sqlite_core.wall_ms()
    for _ in range(24):
        play(cup, 1)
        cup.wait(2250)
    times = [point["at"] - began for point in history(cup, names=["B"])["b"]]
    assert 3 <= len(times) <= 5
    assert times[0] <= 16_000 and times[-1] > 55_000


def test_a_league_is_fitted_while_games_go_on(core, plans):
    cup = Cup(core, "league", 2, max_games=2)
    play(cup, 3)
    apply = plans(core)
    play(cup, 2)
    assert history(cup) == {}
    apply()
    assert (list(history(cup)), cup.info["status"]) == (["a", "b"], "running")


def test_entrants_with_no_games_have_no_rank(sqlite_core):
    cup = Cup(sqlite_core, "league", 3)
    cup.play_games(2)
    assert [row.get("unranked", False) for row in cup.table.values()] == [False, False, True]


def test_a_hosted_league_is_paired_as_workers_ask_and_can_stop_without_one(core):
    cup = Contest(core, "league", yardsticks=["strong@2000"]).enter("ann", "bob", "cy").start()
    core.wait(1000)
    assert cup.ask("get_pairings")["pairings"] == []
    assert all(Worker(cup).take() for _ in range(4)) and not Worker(cup).take()
    done(cup.ask("stop_tournament"))
    assert cup.info["status"] == "finished"
    assert {row["games"] for row in cup.ask("get_standings")["standings"]} == {0}


@pytest.fixture
def few_games(monkeypatch):
    for name, games in ("FEWEST_GAMES", 4), ("MOST_GAMES", 4), ("SETTLED_GAMES", 8):
        monkeypatch.setattr(league, name, games)


def games_by_team(cup):
    return {row["name"]: row["games"] for row in cup.ask("get_standings")["standings"]}


def test_a_league_rests_when_all_are_settled_and_wakes_for_a_new_version(core, few_games):
    cup = Contest(core, "league").enter("ann", "bob", "cy").start()
    worker = Worker(cup)
    assert 12 <= worker.play_all() <= 16 and min(games_by_team(cup).values()) >= 8
    core.wait(1000)
    assert worker.play_all() == 0
    assert cup.enter("bob") and worker.play_all() == games_by_team(cup)["bob"] == 8


def test_only_the_bots_that_no_worker_can_run_wait(core, few_games):
    cup = Contest(core, "league").enter("ann", "bob", "cy")
    cup.enter(*(f"java{number}" for number in range(30)), language="java").start()
    Worker(cup).play_all()
    games = games_by_team(cup)
    assert min(games.pop(team) for team in ("ann", "bob", "cy")) >= 8
    assert set(games.values()) == {0}


def test_a_last_version_is_placed_before_the_table_is_final(sqlite_core, few_games):
    cup = Contest(sqlite_core, "league").enter("ann", "bob", "cy").start()
    Worker(cup).play_all()
    before = {row["name"]: row["rating"] for row in cup.ask("get_standings")["standings"]}
    cup.hand_in("ann")
    done(cup.ask("stop_tournament"))
    (worker := Worker(cup)).build()
    sqlite_core.wait(1000)
    table = cup.ask("get_standings")
    assert {row["name"]: row["rating"] for row in table["standings"]} == before
    assert (table["info"]["status"], worker.play_all()) == ("running", 4)
    assert (cup.info["status"], games_by_team(cup)["ann"]) == ("finished", 4)


def test_a_second_stop_gives_up_on_a_last_version(sqlite_core, few_games):
    cup = Contest(sqlite_core, "league").enter("ann", "bob").start()
    Worker(cup).play_all()
    cup.enter("ann")
    for status in "running", "finished":
        done(cup.ask("stop_tournament"))
        assert cup.info["status"] == status
    assert all("rating" in row for row in cup.ask("get_standings")["standings"])
