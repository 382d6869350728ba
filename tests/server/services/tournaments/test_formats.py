import pytest

from tests.support.cup import Cup, meetings, x_wins


def test_a_round_robin(core):
    cup = Cup(core, "round-robin", 5)
    assert (cup.info["rounds"], cup.info["games_total"]) == (5, 20)
    pairings = cup.play_out()
    assert list(meetings(pairings).values()) == [1] * 10
    for pairing in pairings:
        if pairing["second"]:
            assert [game["x"] for game in pairing["games"]] == [pairing["first"], pairing["second"]]
    assert cup.points == {"a": 8, "b": 6, "c": 4, "d": 2, "e": 0}
    assert cup["b"].expect("tournament_progress", round=4)["entrants"] == 5
    assert cup["b"].expect("tournament_over", tournament="cup", rank=2, points=6)


def test_games_run_in_parallel_up_to_what_both_can_play(core):
    cup = Cup(core, "round-robin", 1, max_games=8, games_per_pairing=6, start=False)
    cup.enter("b", max_games=3)
    cup.do("start_tournament")
    assert len(cup.live) == 3
    cup.end(cup.live[0])
    assert (len(cup.live), cup.info["games_done"]) == (3, 1)


@pytest.mark.parametrize(("players", "rounds"), [(6, 5), (8, 7), (2, 3)])
def test_every_round_of_a_long_swiss_is_played(core, players, rounds):
    cup = Cup(core, "swiss", players, rounds=rounds, games_per_pairing=1)
    assert len(cup.play_out(x_wins)) == rounds * players // 2


def test_a_swiss_loser_who_leaves_and_rejoins_gets_one_bye_and_nothing_for_absence(core):
    cup = Cup(core, "swiss", 5, rounds=4)
    cup["e"].ask("withdraw", tournament="cup")
    cup.play_games(2)
    assert (cup.info["round"], cup.table["e"]["status"]) == (2, "withdrawn")
    cup["e"].ask("join", tournament="cup")
    pairings = cup.play_out()
    assert [p["round"] for p in pairings if "e" in (p["first"], p["second"])] == [1, 3, 4]
    assert (cup.table["e"]["byes"], cup.points["e"]) == (1, 2)
    assert max(row["byes"] for row in cup.table.values()) == 1


def test_a_bye_scores_nothing_for_an_absentee(sqlite_core):
    cup = Cup(sqlite_core, "swiss", 3, rounds=1, no_show_ms=1000, start=False)
    cup["c"].close()
    cup.do("start_tournament")
    cup.play_out()
    assert cup.points == {"a": 2, "b": 0, "c": 0}


def test_a_knockout_with_byes(core):
    cup = Cup(core, "knockout", 6)
    pairings = cup.play_out()
    assert [(p["first"], p["second"], p["winner"]) for p in pairings if p["round"] > 1] == [
        ("a", "d", "a"),
        ("b", "c", "b"),
        ("a", "b", "a"),
    ]
    assert [(name, row["status"]) for name, row in cup.table.items()][:2] == [
        ("a", "active"),
        ("b", "eliminated"),
    ]


def test_a_level_knockout_match_is_extended_and_then_goes_to_the_better_seed(core):
    cup = Cup(core, "knockout", 2)
    [final] = cup.play_out(x_wins)
    assert (len(final["games"]), final["winner"]) == (6, "a")
    assert [row["rank"] for row in cup.table.values()] == [1, 2]


def test_an_arena_pairs_again_at_once_until_its_time_ends(sqlite_core):
    cup = Cup(sqlite_core, "arena", 3, duration_ms=5000)
    cup.play_games(2)
    assert [{p["first"], p["second"]} for p in cup.pairings] == [{"a", "b"}, {"a", "c"}]
    cup.wait(6000)
    assert cup.info["status"] == "running"
    assert len(cup.play_out()) == 2


def test_an_arena_on_each_store(core):
    cup = Cup(core, "arena", 2, games_per_pairing=1)
    cup.play_games(4, x_wins)
    assert cup.points == {"a": 2, "b": 2}


def test_an_arena_gets_back_the_time_of_a_pause_and_of_an_outage(sqlite_core):
    cup = Cup(sqlite_core, "arena", 2, duration_ms=10_000)
    ends_at = cup.info["ends_at"]
    cup.do("pause_tournament")
    cup.wait(3000)
    cup.do("resume_tournament")
    cup.restart(down_ms=60_000)
    assert cup.info["ends_at"] == ends_at + 63_000


def test_a_start_time_and_breaks(sqlite_core):
    starts_at = sqlite_core.wall_ms() + 2000
    cup = Cup(sqlite_core, "swiss", 2, rounds=2, starts_at=starts_at, round_break_ms=3000, start=0)
    cup.wait(1750)
    assert cup.info["status"] == "open"
    cup.wait(250)
    cup.play_games(2)
    cup.wait(2750)
    assert (cup.info["round"], cup.live) == (1, [])
    cup.wait(250)
    cup.play_games(2)
    assert cup.info["status"] == "finished"
    assert [m["type"] for m in cup["a"].drain()].count("tournament_progress") == 1


def test_games_are_rated_between_accounts_and_ratings_seed_an_open_field(core):
    host, weak, strong = core.host(), core.account("weak"), core.account("strong")
    for name, rated in ("one", True), ("two", False):
        host.ask("create_tournament", tournament=name, format="knockout", rated=rated)
        for player in weak, strong:
            player.ask("join", tournament=name)
        host.ask("start_tournament", tournament=name)
        states = []
        for _ in range(2):
            states.append(weak.expect("game_state", tournament=name))
            weak.ask("resign", game=states[-1]["game"])
        assert states[0].get("rated", False) == rated
        assert states[0]["x"] == ("weak" if name == "one" else "strong")


def run_job(core, job):
    results = []
    core.submit(job, results.append)
    core.settle()
    return results[0]


def test_a_round_planned_twice_is_paired_once_and_a_stale_plan_is_dropped(core, plans):
    cup = Cup(core, "swiss", 5)
    stale = plans(core)
    cup.do("withdraw_entrant", name="e")
    first, second = plans(core), plans(core)
    stale()
    assert cup.pairings == []
    first()
    second()
    assert (cup.info["round"], len(cup.pairings), len(cup.live)) == (1, 2, 2)
    assert plans(core) is None
