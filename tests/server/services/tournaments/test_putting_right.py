"""Late corrections, undoing, and edits after the start."""

import pytest

from tests.server.services.contest.support import Contest, Worker, done
from tests.support.cup import Cup, x_wins


def meetings(cup, round):
    return [(p["first"], p["second"]) for p in cup.pairings if p["round"] == round]


def let_the_other_win(cup, round, board, type="correct_result", number=1):
    [game] = [
        p["games"][number - 1] for p in cup.pairings if (p["round"], p["board"]) == (round, board)
    ]
    result = "o" if game["result"] == "x" else "x"
    return cup.do(type, round=round, board=board, number=number, result=result)


def undoable(cup):
    entries = cup.do("get_tournament_log")["entries"]
    return {entry["action"]: entry["number"] for entry in entries if entry.get("can_undo")}


def test_the_bracket_follows_a_correction_that_comes_in_the_next_round(core):
    cup = Cup(core, "knockout", 4, games_per_pairing=1)
    cup.play_games()
    [wrong_final] = cup.live
    before = cup.pairings
    assert let_the_other_win(cup, 1, 1, "preview_correction")["effects"] == [
        "Semi-final, a - d: d wins it.",
        "Final, a - b: set aside. Its live game is stopped.",
        "Final, b - d: to be played.",
    ]
    assert cup.pairings == before
    let_the_other_win(cup, 1, 1)
    for name in "ab":
        assert cup[name].expect("game_over", game=wrong_final["game"], reason="set_aside")
    assert (meetings(cup, 2), cup.status("a")["status"]) == ([("b", "d")], "eliminated")
    cup.play_out(max)
    assert list(cup.table)[:2] == ["d", "b"]


def test_a_finished_event_reopens_and_its_old_final_counts_again_after_an_undo(core):
    cup = Cup(core, "knockout", 4, games_per_pairing=1)
    *_, final = cup.play_out()
    table, game = cup.table, final["games"][0]["game"]
    assert "cup reopens." in let_the_other_win(cup, 1, 1, "preview_correction")["effects"]
    let_the_other_win(cup, 1, 1)
    assert (cup.info["status"], cup.info["games_done"], len(cup.live)) == ("running", 2, 1)
    assert cup.host.ask("get_game", game=game)["record"]["corrected"] == "void"
    cup.play_out(max)
    assert "Final, a - b: counts again." in cup.do("preview_undo")["effects"]
    cup.do("undo_action")
    assert (cup.info["status"], cup.table, cup.info["corrections"]) == ("finished", table, 0)
    assert cup.host.ask("get_game", game=game)["record"]["corrected"] is None
    cup.play_out()


def test_an_event_reopens_paused_if_its_players_have_gone(sqlite_core):
    cup = Cup(sqlite_core, "knockout", 4, games_per_pairing=1, no_show_ms=1000)
    cup.play_out()
    cup["d"].close()
    let_the_other_win(cup, 1, 1)
    cup.wait(5000)
    assert (cup.info["status"], cup.info["games_done"]) == ("paused", 2)
    cup.come_back("d")
    cup.do("resume_tournament")
    cup.play_out(max)
    assert cup.ranks["d"] == 1


def test_deciding_games_come_and_go_with_corrections(core):
    cup = Cup(core, "knockout", 4)
    cup.play_games(2)
    let_the_other_win(cup, 1, 1)
    assert (meetings(cup, 2), len(cup.pairings[0]["games"]), cup.info["round"]) == ([], 4, 1)
    cup.play_games()
    let_the_other_win(cup, 1, 1, number=2)
    assert (meetings(cup, 2), len(cup.pairings[0]["games"])) == ([("b", "d")], 2)
    cup.play_out()


def test_a_corrected_grand_final_is_played_again(core):
    cup = Cup(core, "double-elimination", 2, games_per_pairing=1)
    cup.play_out()
    let_the_other_win(cup, 2, 1)
    assert (cup.info["status"], cup.info["round_name"]) == ("running", "Grand final replay")
    cup.play_out(max)
    assert cup.ranks == {"b": 1, "a": 2}


@pytest.mark.parametrize("how", ["withdraw_entrant", "disqualify_entrant"])
def test_undo_gives_the_wrong_semi_finalist_her_place_back(core, how):
    cup = Cup(core, "knockout", 4, games_per_pairing=1)
    forfeited = cup.live[0]["game"]
    cup.end(cup.live[1])
    cup.do(how, name="a")
    assert meetings(cup, 2) == [("b", "d")]
    assert cup.do("get_bracket")["matches"][0]["forfeit"]
    assert "undo the withdrawal" in cup.ask("add_entrant", name="a")["message"]
    number = cup.do("preview_undo")["action"]
    cup.do("undo_action", action=number)
    assert "undone already" in cup.ask("undo_action", action=number)["message"]
    assert ([(g["x"], g["o"]) for g in cup.live], meetings(cup, 2)) == ([("a", "d")], [])
    assert cup.host.ask("get_game", game=forfeited)["record"]["result"] == "void"
    cup.play_out()
    assert cup.ranks["a"] == 1


def test_an_undone_forfeit_leaves_the_ratings_as_they_were(core):
    cup = Cup(core, "round-robin", 0, start=False)
    for name in "ab":
        core.account(name).ask("join", tournament="cup")
    cup.do("start_tournament")
    cup.do("withdraw_entrant", name="a")
    assert len(core.rows("SELECT 1 FROM ratings")) == 2
    cup.do("undo_action")
    assert core.rows("SELECT 1 FROM ratings UNION SELECT 1 FROM rivalries") == []


def test_forfeits_of_several_rounds_are_played_after_an_undo(core):
    cup = Cup(core, "round-robin", 6, games_per_pairing=1)
    cup.do("withdraw_entrant", name="a")
    cup.play_games(3)
    cup.do("add_entrant", name="a")
    cup.do("undo_action", action=undoable(cup)["withdraw"])
    assert "reinstate" not in undoable(cup)
    cup.play_out()
    assert cup.points == {"a": 5, "b": 4, "c": 3, "d": 2, "e": 1, "f": 0}


@pytest.mark.parametrize("has_a_result", [False, True])
def test_a_swiss_round_is_paired_again_only_until_it_has_a_result(core, has_a_result):
    cup = Cup(core, "swiss", 6, games_per_pairing=1, rounds=2)
    for game in cup.live[1:]:
        cup.end(game)
    cup.do("withdraw_entrant", name="a")
    if has_a_result:
        cup.end(cup.live[0])
    cup.do("undo_action")
    cup.play_out()
    assert (cup.table["a"]["wins"], cup.table["a"]["forfeit_losses"]) == (2 - has_a_result, 0)


def test_a_start_is_undone_with_its_games(core):
    cup = Cup(core, "knockout", 3, start=False)
    cup.do("disqualify_entrant", name="a")
    cup.do("start_tournament")
    cup.play_games()
    assert "drawn without a" in cup.ask("add_entrant", name="a")["message"]
    assert list(undoable(cup)) == ["start"]
    cup.do("undo_action")
    assert (cup.info["status"], cup.info["games_done"], cup.pairings) == ("open", 0, [])
    assert cup.ask("delete_tournament")["code"] == "conflict"
    cup.do("undo_action")
    assert cup.ask("undo_action")["code"] == "not_found"
    cup.do("start_tournament")
    assert len(cup.play_out()) == 3 and cup.ranks["a"] == 1
    assert "played to its end" in cup.ask("undo_action")["message"]


def test_a_cancellation_is_undone_and_an_arena_loses_no_time(sqlite_core):
    cup = Cup(sqlite_core, "arena", 2, duration_ms=10_000)
    cup.wait(1000)
    cup.do("cancel_tournament")
    cup.wait(20_000)
    cup.do("undo_action")
    cup.wait(250)
    assert (cup.info["status"], cup.info["left_ms"], len(cup.live)) == ("running", 8750, 1)


@pytest.mark.parametrize("format", ["round-robin", "swiss", "league"])
def test_a_late_entry_is_undone_with_its_games(sqlite_core, format):
    cup = Cup(sqlite_core, format, 3, games_per_pairing=1)
    cup.players["z"] = sqlite_core.player("z")
    cup.do("add_entrant", name="z")
    cup["z"].ask("join", tournament="cup")
    cup.play_games(2, max)
    assert cup.table["z"]["wins"]
    assert "z is taken off the list." in cup.do("preview_undo")["effects"]
    cup.do("undo_action")
    assert cup["z"].expect("tournament_over", removed=True)
    if format == "league":
        cup.do("stop_tournament")
    assert "z" not in {p[side] for p in cup.play_out() for side in ("first", "second")}
    assert sorted(cup.table) == list("abc")


def test_a_withdrawal_before_the_start_is_undone_to_the_same_seed(core):
    cup = Cup(core, "swiss", 3, start=False)
    cup.do("withdraw_entrant", name="b")
    cup.do("undo_action")
    assert (list(cup.table), cup.table["b"]["online"]) == (list("abc"), True)


def test_a_ban_and_an_erasure_are_not_undone(sqlite_core):
    cup = Contest(sqlite_core, "swiss").enter("ann", "bob", "cyd", "dee").start()
    cup.host.ask("ban", name="ann")
    assert "lift the ban" in cup.ask("undo_action")["message"]
    alias = cup.host.ask("erase_player", name="bob")["alias"]
    assert "exists no more" in cup.ask("undo_action")["message"]
    assert cup.ask("add_entrant", name=alias)["code"] == "conflict"
    Worker(cup).play_all()
    assert cup.info["status"] == "finished"


def test_a_worker_loses_the_game_of_a_pairing_that_is_taken_back(core):
    cup = Contest(core, "knockout").enter("ann", "bob").start()
    playing, about_to = Worker(cup), Worker(cup)
    assert playing.take() and about_to.take()
    done(playing.report([], len(playing.order["opening"])))
    done(cup.ask("undo_action"))
    assert [worker["doing"] for worker in cup.host.ask("get_workers")["workers"]] == [None, None]
    assert {playing.finish()["code"], about_to.finish()["code"]} == {"not_found"}
    cup.start()
    assert playing.play_all() >= 2 and cup.info["status"] == "finished"


def test_nobody_goes_on_by_being_absent(sqlite_core):
    cup = Cup(sqlite_core, "knockout", 4, no_show_ms=1000, start=False)
    for name in "ad":
        cup[name].close()
    cup.do("start_tournament")
    cup.play_out()
    assert cup.ranks == {"b": 1, "c": 2, "a": 3, "d": 3}


def test_people_get_one_deciding_game_and_are_told_beforehand(core):
    cup = Cup(core, "knockout", 1, start=False)
    assert "two more games" in cup.info["decider"]
    cup.players["b"] = core.player("b", human=True)
    cup["b"].ask("join", tournament="cup")
    assert "one deciding game" in cup.info["decider"]
    cup.do("start_tournament")
    [final] = cup.play_out(x_wins)
    assert (len(final["games"]), final["remark"]) == (3, "in the decider")


def test_one_who_is_out_early_from_a_round_robin_decides_nothing(core):
    cup = Cup(core, "round-robin", 4, games_per_pairing=1)
    cup.play_games(winner=max)
    cup.do("disqualify_entrant", name="d")
    cup.play_out(lambda x, o: "c" if {x, o} == {"b", "c"} else min(x, o))
    assert (cup.points, cup.table["d"]["left_out"]) == ({"a": 2, "c": 1, "b": 0, "d": 1}, True)


def test_a_swiss_gets_a_round_more_or_fewer_also_after_its_end(core):
    cup = Cup(core, "swiss", 6, rounds=4, games_per_pairing=1)
    cup.play_games()
    assert "round 2 of cup has begun" in cup.ask("edit_tournament", rounds=1)["message"]
    cup.do("edit_tournament", rounds=2)
    assert (cup.info["rounds"], cup.info["games_total"]) == (2, 6)
    assert len(cup.play_out()) == 6
    cup.do("edit_tournament", rounds=3)
    assert len(cup.play_out()) == 9


def test_the_clock_and_the_break_change_for_later_rounds(sqlite_core):
    cup = Cup(sqlite_core, "knockout", 4, round_break_ms=60_000)
    cup.do("edit_tournament", clock={"move_ms": 90_000})
    cup.play_games(2)
    assert (cup.info["rounds"], cup.info["left_ms"]) == (2, 60_000)
    cup.do("edit_tournament", round_break_ms=1000, third_place=True)
    cup.wait(1000)
    clocks = [m["clock"].get("move_ms") for m in cup["a"].drain() if m["type"] == "game_state"]
    assert (clocks, len(cup.live)) == ([None, None, 90_000], 2)
    assert cup.ask("edit_tournament", third_place=False)["code"] == "conflict"


def test_an_edit_changes_only_what_it_names(sqlite_core):
    cup = Contest(sqlite_core, "arena", duration_ms=60_000).enter("ann", "bob").start()
    before = cup.info
    done(cup.ask("edit_tournament", deadline=2**44))
    assert cup.info | {"revision": 0} == before | {"revision": 0, "deadline": 2**44}
    done(cup.ask("edit_tournament", duration_ms=90_000))
    assert cup.info["ends_at"] == before["ends_at"] + 30_000


def test_a_league_gets_a_later_end_also_after_it(sqlite_core):
    cup = Cup(sqlite_core, "league", 2, ends_at=sqlite_core.wall_ms() + 1000)
    assert "has passed" in cup.ask("edit_tournament", ends_at=5)["message"]
    cup.wait(1000)
    cup.play_out()
    cup.do("edit_tournament", ends_at=sqlite_core.wall_ms() + 60_000)
    assert (cup.info["status"], cup.info["left_ms"], len(cup.live)) == ("running", 60_000, 1)


def test_the_list_shows_the_seeds_that_will_be_used_and_they_can_be_reordered(core):
    cup = Cup(core, "knockout", 0, start=False, name="warm-up")
    weak, strong, new = (core.account(name) for name in ("weak", "strong", "new"))
    for player in weak, strong:
        player.ask("join", tournament="warm-up")
    cup.do("start_tournament")
    weak.ask("resign", game=cup.live[0]["game"])
    cup.do("cancel_tournament")
    cup = Cup(core, "knockout", 0, start=False)
    for player in weak, new, strong:
        player.ask("join", tournament="cup")
    assert [(name, row["seed"]) for name, row in cup.table.items()] == [
        *(("strong", 1), ("new", 2), ("weak", 3))
    ]
    cup.do("edit_tournament", seeds=["weak"])
    assert list(cup.table) == ["weak", "strong", "new"]
    cup.do("start_tournament")
    assert meetings(cup, 1) == [("weak", None), ("strong", "new")]


def test_a_final_follows_a_correction_until_it_begins_and_then_the_host_is_told(core):
    cup = Cup(core, "round-robin", 6, groups=3, games_per_pairing=1)
    cup.play_out()
    terms = {"format": "knockout", "seed_from": ["cup"], "size": 3}
    assert cup.host.ask("preview_stage", **terms)["entrants"] == list("abc")
    cup.host.ask("create_tournament", tournament="final", **terms)

    def ask_final(type):
        return done(cup.host.ask(type, tournament="final"))

    def field():
        return [row["name"] for row in ask_final("get_standings")["standings"]]

    follows = "final follows: it takes f, in place of a."
    assert follows in let_the_other_win(cup, 1, 1, "preview_correction")["effects"]
    let_the_other_win(cup, 1, 1)
    assert sorted(field()) == list("bcf")
    ask_final("start_tournament")
    assert "undo its start" in let_the_other_win(cup, 1, 2, "preview_correction")["effects"][-1]
    let_the_other_win(cup, 1, 2)
    [advice] = cup.do("get_tournament_log")["advice"]
    assert "should have e, in place of b" in advice and sorted(field()) == list("bcf")
    ask_final("undo_action")
    assert sorted(field()) == list("cef") and "advice" not in cup.do("get_tournament_log")


def test_one_who_withdrew_and_never_played_does_not_go_on(sqlite_core):
    cup = Cup(sqlite_core, "round-robin", 3)
    cup.do("withdraw_entrant", name="a")
    cup.play_out()
    stage = cup.host.ask("preview_stage", format="knockout", seed_from=["cup"])
    assert stage["entrants"] == ["b", "c"]
