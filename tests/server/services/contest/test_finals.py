"""A final is fair with no term given, and its results say how far they can be trusted."""

import pytest

from tests.server.services.contest.support import Contest, Worker, done
from tests.server.services.contest.test_term import BEGIN, hand_in_for, versions_played
from tests.server.services.exports.test_export import export, table
from tests.support.core import ADMIN_TOKEN

DEFAULTS = {"games_per_pairing": None, "opening_moves": None}
STRENGTH = {"ann": 5, "house-medium": 4, "bob": 3, "house-easy": 2, "cy": 1, "di": 0}


def play_all(cup):
    """The weaker side resigns at once, so two games differ only by their openings and sides."""
    worker, usage = Worker(cup), {"cpu_ms": 1, "memory_kb": 1, "stderr": ""}
    while order := worker.take() or (cup.core.wait(300), worker.take())[1]:
        loser = min("xo", key=lambda side: STRENGTH[order[side]["name"]])
        forfeit = {"side": loser, "fault": "resign", "words": "", "waited_ms": 0}
        ending = {"x": usage, "o": usage, "forfeit": forfeit}
        done(worker.report([], len(order["opening"]), ending=ending))
    assert cup.info["status"] == "finished"
    return cup


def lines(cup):
    return {row["name"]: row for row in cup.ask("get_standings")["standings"]}


def grades(cup):
    return {row["name"]: row for row in table(export(cup, "get_private_export")["grades.csv"])}


def later(cup, name="final", **terms):
    event = Contest(cup.core, "round-robin", name, **terms)
    event.tokens = cup.tokens
    return event


def ended_league(core, **terms):
    league = Contest(core, "league", "practice", ends_at=core.wall_ms() + 5000, **terms)
    return league.enter("ann", "bob").start()


def end(league):
    league.core.wait(5500)
    league.ask("stop_tournament")
    league.core.wait(500)
    assert league.info["status"] == "finished"


@pytest.mark.parametrize(("teams", "games"), [(2, 200), (3, 100), (8, 28), (30, 6), (250, 2)])
def test_a_hosted_round_robin_plays_about_200_games_a_team(sqlite_core, teams, games):
    cup = Contest(sqlite_core, **DEFAULTS)
    assert "About 200 count for each team" in cup.queue["forecast"]
    done(
        cup.ask("enter_roster", data="\n".join(["name", *map("t{}".format, range(teams))]).encode())
    )
    assert f"There will be {teams * (teams - 1) // 2 * games:,} games" in cup.queue["forecast"]
    assert cup.info["games_per_pairing"] == games and cup.info["openings"] == 200
    done(cup.ask("edit_tournament", games_per_pairing=4))
    assert cup.info["games_per_pairing"] == 4
    done(cup.ask("edit_tournament", clear=["games_per_pairing"]))
    assert cup.start().info["games_per_pairing"] == games


def test_a_version_that_came_in_time_plays_the_final_however_late_it_is_built(sqlite_core):
    league = ended_league(sqlite_core)
    league.hand_in("ann")
    end(league)
    final = later(league, seed_from=["practice"]).start()
    assert not Worker(final, languages=["c"]).take(games_first=True).get("x")
    sqlite_core.wait(40_000)  # that worker is lost with its build
    worker = Worker(final)
    assert "bot" in worker.take(games_first=True)
    for _ in range(2):
        worker.build()
    assert versions_played(play_all(final), "ann") == {2}


def test_a_final_keeps_the_deadline_and_waits_for_an_extension(sqlite_core):
    end(league := ended_league(sqlite_core))
    until = sqlite_core.wall_ms() + 20_000
    done(league.ask("extend_deadline", team="ann", until=until))
    assert league.enter("ann").as_team("ann", "get_versions")["next"] == 2
    final = later(league, seed_from=["practice"], starts_at=until - 15_000)
    assert final.versions("ann") == (2, ["passed"])
    assert "deadline" in final.as_team("bob", "begin_upload", **BEGIN)["message"]
    assert "to final" in league.as_team("ann", "begin_upload", **BEGIN)["message"]
    assert "to final" in league.ask("extend_deadline", team="bob", until=until)["message"]
    assert "ann has an extension" in final.ask("start_tournament")["message"]
    sqlite_core.wait(10_000)
    assert final.enter("ann").info["status"] == "open"
    sqlite_core.wait(10_500)
    assert versions_played(play_all(final), "ann") == {3}


def test_a_bot_that_takes_no_openings_costs_only_its_own_pairings_theirs(core):
    cup = Contest(core, opening_moves=None).enter("ann", "bob").enter("cy", speaks="codingame")
    games = play_all(cup.start()).games
    assert len(games) == 6
    for game in games:
        assert game["opening_plies"] == (None if "cy" in (game["x"], game["o"]) else 4)


def test_ranges_come_from_distinct_games_and_settle_places(sqlite_core):
    varied = Contest(sqlite_core, games_per_pairing=20, opening_moves=4).enter("ann", "bob")
    ann = lines(play_all(varied.start()))["ann"]
    assert 16 < ann["low"] < ann["high"] == 20 and ann["best_place"] == ann["worst_place"] == 1
    same = later(varied, seed_from=["cup"], games_per_pairing=20, opening_moves=0)
    ann = lines(play_all(same.start()))["ann"]
    assert ann["points"] == 20 and ann["low"] < 10 and ann["worst_place"] == 2


def test_points_from_forfeits_are_certain(sqlite_core):
    cup = Contest(sqlite_core).enter("ann").enter("bob", outcome="failed")
    found = lines(play_all(cup.start()))
    assert [(row["low"], row["high"]) for row in found.values()] == [(2, 2), (0, 0)]


@pytest.mark.parametrize(
    ("format", "terms"),
    [("round-robin", {"groups": 2}), ("swiss", {}), ("knockout", {}), ("double-elimination", {})],
)
def test_every_team_meets_a_yardstick_and_no_place_changes(sqlite_core, format, terms):
    plain = Contest(sqlite_core, format, "plain", rated=False, **terms).enter(
        "cy", "ann", "di", "bob"
    )
    cup = Contest(sqlite_core, format, yardsticks=["easy"], opening_moves=4, **terms)
    cup.tokens = plain.tokens
    without = lines(play_all(plain.start()))
    measured = lines(play_all(cup.enter("cy", "ann", "di", "bob").start()))
    assert measured.pop("house-easy")["wins"] == 80
    for field in "rank", "points", "buchholz", "group":
        assert [row.get(field) for row in measured.values()] == [
            row.get(field) for row in without.values()
        ]
    assert list(measured) == list(without)
    beaten = {name: row["house:easy beaten"] for name, row in grades(cup).items()}
    assert beaten == {"ann": "yes", "bob": "yes", "cy": "no", "di": "no"}


def test_an_arena_meets_its_yardsticks_when_its_time_is_up(core):
    cup = Contest(core, "arena", yardsticks=["easy", "medium"]).enter("ann", "bob").start()
    (worker := Worker(cup)).take()
    assert {worker.order[side]["name"] for side in "xo"} == {"ann", "bob"}
    done(worker.finish()), done(cup.ask("stop_tournament"))
    bob = grades(play_all(cup))["bob"]
    assert (bob["house:easy percent"], bob["house:medium percent"]) == ("100", "0")
    assert (bob["house:easy games"], bob["house:easy beaten"]) == ("40", "no")  # two distinct


def test_a_corrected_bracket_waits_for_the_yardstick_and_then_goes_on(sqlite_core):
    cup = Contest(sqlite_core, "knockout", yardsticks=["easy"], games_per_pairing=1)
    worker = Worker(cup.enter("ann", "bob", "cy", "di").start())
    while "house" not in str(worker.take()["o"]["name"]):
        worker.finish()
    done(worker.finish())
    first = next(one for one in cup.ask("get_pairings")["pairings"] if one["round"] == 1)
    other = "o" if first["games"][0]["result"] == "x" else "x"
    done(cup.ask("correct_result", round=1, board=1, number=1, result=other))
    done(cup.ask("correct_result", round=0, board=1, number=1, result="draw"))
    pairings = play_all(cup).ask("get_pairings")["pairings"]
    assert [one["round"] for one in pairings] == [0, 0, 0, 0, 1, 1, 2]
    assert first["winner"] not in (pairings[-1]["first"], pairings[-1]["second"])


def test_after_a_change_of_limits_the_event_is_replayed_and_the_old_one_marked(core):
    cup = Contest(core, clock={"move_ms": 70}, opening_moves=2, title="Final").enter("bob", "cy")
    done(cup.ask("add_entrant", name="ann"))
    hand_in_for(cup, "ann", ADMIN_TOKEN)
    Worker(cup).build("failed")
    again = {"tournament": "again", "format": "round-robin", "replaces": "cup"}
    assert "has not been played" in cup.start().host.ask("create_tournament", **again)["message"]
    assert list(lines(play_all(cup))) == ["bob", "cy", "ann"]

    done(cup.ask("check_again"))
    replay = later(cup, "again", replaces="cup").start()
    for term in "clock", "openings", "games_per_pairing":
        assert replay.info[term] == cup.info[term]
    (worker := Worker(cup)).build(), worker.build()
    assert list(lines(play_all(replay))) == ["ann", "bob", "cy"]
    assert (cup.info["replaced_by"], replay.info["replaces"]) == ("again", "cup")
    assert lines(cup)["ann"]["points"] == 0 and grades(cup)["ann"]["replaced_by"] == "again"
    for terms in again, {"format": "swiss", "seed_from": ["cup"]}:
        refusal = cup.host.ask("create_tournament", **terms | {"tournament": "third"})
        assert refusal["message"] == "cup has been replaced by again"


def test_deleting_a_replay_takes_the_mark_away(sqlite_core):
    cup = play_all(Contest(sqlite_core).enter("ann", "bob").start())
    replay = later(cup, replaces="cup")
    assert "deadline" in replay.as_team("ann", "begin_upload", **BEGIN)["message"]
    done(replay.ask("delete_tournament"))
    assert cup.info["replaced_by"] is None


def test_the_export_has_the_limits_and_flags_equal_sources(core):
    cup = Contest(core)
    starter = {"name": "bot.py", "digest": "0", "origin": "starter"}
    for team, files in {
        "ann": [starter, {"name": "search.py", "digest": "1"}],
        "bob": [starter, {"name": "mine.py", "digest": "1"}],
        "cy": [starter, {"name": "ai.py", "digest": "2", "origin": "house"}],
        "di": [starter],
    }.items():
        cup.hand_in(team)
        (worker := Worker(cup)).take()
        report = {"outcome": "passed", "language": "python", "words": "", "fingerprints": files}
        done(worker.ask("report_build", lease=worker.lease, **report))
    final = play_all(later(play_all(cup.start()), seed_from=["cup"]).start())
    assert {name: row["same_source_as"] for name, row in grades(final).items()} == {
        "ann": "search.py: bob",
        "bob": "mine.py: ann",
        "cy": "ai.py: the house",
        "di": "the starter, unchanged",
    }
    assert export(final, "get_private_export")["conditions.json"].count(b'"memory_mb": 512') == 1
