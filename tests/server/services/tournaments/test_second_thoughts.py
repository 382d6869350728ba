"""Corrections and undoing, where they meet each other, byes, yardsticks and stages."""

from tests.server.services.contest.support import USAGE, Contest, Worker, done
from tests.support.cup import Cup

from .test_putting_right import let_the_other_win, undoable


def test_yardsticks_are_met_though_a_correction_ends_the_bracket(sqlite_core):
    cup = Contest(sqlite_core, "double-elimination", yardsticks=["easy"], games_per_pairing=1)
    worker = Worker(cup.enter("ann", "bob").start())
    for loser in "ox":
        worker.take()
        crash = {"side": loser, "fault": "crash", "words": "", "waited_ms": 1}
        done(worker.report([], ending={"x": USAGE, "o": USAGE, "forfeit": crash}))
    assert cup.info["round_name"] == "Grand final replay"
    done(cup.ask("correct_result", round=2, board=1, number=1, result="x"))
    assert cup.info["status"] == "running"
    assert worker.take()["o"]["name"] == "house-easy"


def test_a_new_bye_leaves_its_entrant_in_a_later_game(sqlite_core):
    cup = Cup(sqlite_core, "double-elimination", 4, games_per_pairing=1)
    for name in "cd":
        cup.do("withdraw_entrant", name=name)
    cup.play_games()
    [grand_final] = cup.live
    let_the_other_win(cup, 2, 1)
    assert cup.live == [grand_final]
    cup.play_out(max)
    assert cup.ranks["b"] == 1


def test_a_forfeit_that_was_corrected_goes_when_both_are_undone(sqlite_core):
    cup = Cup(sqlite_core, "round-robin", 2, games_per_pairing=1)
    [forfeited] = cup.live
    cup.do("withdraw_entrant", name="a")
    let_the_other_win(cup, 1, 1)
    for action in "withdraw", "correct":
        cup.do("undo_action", action=undoable(cup)[action])
    assert cup.host.ask("get_game", game=forfeited["game"])["record"]["result"] == "void"
    cup.play_out()


def test_a_match_for_third_place_that_is_set_aside_can_be_given_up(sqlite_core):
    cup = Cup(sqlite_core, "knockout", 4, games_per_pairing=1, third_place=True)
    cup.play_games()
    cup.do("withdraw_entrant", name="d")
    cup.do("correct_result", round=1, board=2, number=1, result="draw")
    cup.do("edit_tournament", third_place=False)
    cup.do("undo_action", action=undoable(cup)["withdraw"])
    assert len(cup.play_out()) == 3


def test_a_final_follows_what_was_corrected_while_it_was_cancelled(sqlite_core):
    cup = Cup(sqlite_core, "round-robin", 4, groups=2, games_per_pairing=1)
    cup.play_out()
    final = Cup(sqlite_core, "knockout", 0, start=False, name="final", seed_from=["cup"], top=1)
    final.do("cancel_tournament")
    let_the_other_win(cup, 1, 1)
    final.do("undo_action")
    assert sorted(final.table) == ["b", "d"]


def test_undo_after_an_edit_does_not_reach_past_it_for_the_start(sqlite_core):
    cup = Cup(sqlite_core, "swiss", 4)
    cup.do("edit_tournament", rounds=2)
    assert "to take that back, edit cup" in cup.ask("undo_action")["message"]
    assert cup.info["status"] == "running"


def test_a_preview_says_that_one_who_is_out_will_forfeit(sqlite_core):
    cup = Cup(sqlite_core, "knockout", 4, games_per_pairing=1)
    cup.play_games()
    cup.do("withdraw_entrant", name="d")
    effects = let_the_other_win(cup, 1, 1, "preview_correction")["effects"]
    assert "Final, b - d: d is withdrawn, and forfeits it." in effects
    assert effects[-1] == "cup is then finished."


def test_a_preview_promises_no_game_against_one_who_is_out(sqlite_core):
    cup = Cup(sqlite_core, "swiss", 2)
    cup.do("withdraw_entrant", name="a")
    number = undoable(cup)["withdraw"]
    cup.do("disqualify_entrant", name="b")
    assert cup.do("preview_undo", action=number)["effects"] == ["a is back in."]
    cup.do("undo_action", action=number)
    assert (cup.info["status"], cup.points) == ("finished", {"a": 2, "b": 0})


def test_a_bracket_reopens_paused_if_the_other_finalist_has_gone(sqlite_core):
    cup = Cup(sqlite_core, "knockout", 4, games_per_pairing=1)
    cup.do("withdraw_entrant", name="a")
    cup.play_out()
    cup["b"].close()
    cup.do("undo_action")
    assert cup.info["status"] == "paused"


def test_a_team_that_the_host_adds_to_a_final_brings_its_bot(sqlite_core):
    cup = Contest(sqlite_core).enter("ann", "bob", "cyd").start()
    Worker(cup).play_all()
    final = Contest(sqlite_core, name="final", seed_from=["cup"], size=2)
    final.tokens = cup.tokens
    done(final.ask("add_entrant", name="cyd"))
    assert final.versions("cyd") == (1, ["passed"])
    assert Worker(final.start()).play_all() == 6


def test_a_team_whose_entry_was_undone_comes_back_with_its_bot(sqlite_core):
    cup = Contest(sqlite_core, "league").enter("ann", "bob").start()
    cup.token("cyd")
    done(cup.ask("add_entrant", name="cyd"))
    cup.enter("cyd")
    done(cup.ask("undo_action"))
    done(cup.ask("add_entrant", name="cyd"))
    assert cup.versions("cyd") == (1, ["passed"])


def test_an_entry_that_a_roster_has_changed_is_undone_after_the_roster(sqlite_core):
    cup = Cup(sqlite_core, "swiss", 0, start=False)
    sqlite_core.player("ann").ask("register")
    cup.do("add_entrant", name="ann")
    [entry] = undoable(cup).values()
    cup.do("enter_roster", data=b"name\nbob\ncy\nann\n")
    assert "undo that first" in cup.ask("undo_action", action=entry)["message"]
    cup.do("undo_action")
    cup.do("undo_action", action=entry)
    assert cup.points == {}
