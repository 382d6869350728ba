"""One who is out of a bracket goes no further and wins nothing, and previews foresee forfeits."""

import pytest

from tests.support.cup import Cup

from .test_putting_right import let_the_other_win, meetings, undoable

WAIT_MS = 1000


def with_an_empty_half(core, format="knockout", **terms):
    """a has beaten d, and the other semi-final still waits for b and c, who will not come."""
    cup = Cup(core, format, 4, games_per_pairing=1, no_show_ms=WAIT_MS, start=False, **terms)
    for name in "bc":
        cup[name].close()
    cup.do("start_tournament")
    cup.play_games()
    return cup


def match(cup, name):
    [found] = [one for one in cup.do("get_bracket")["matches"] if one["round_name"] == name]
    return found.get("winner"), found.get("forfeit", False)


def firsts(cup):
    return [name for name, rank in cup.ranks.items() if rank == 1]


@pytest.mark.parametrize("way_out", ["withdraw", "withdraw_entrant", "disqualify_entrant"])
def test_a_finalist_who_is_out_wins_no_empty_final_until_that_is_undone(core, way_out):
    cup = with_an_empty_half(core)
    if way_out == "withdraw":
        cup["a"].ask("withdraw", tournament="cup")
    else:
        cup.do(way_out, name="a")
    cup.play_out()
    assert (match(cup, "Final"), firsts(cup)) == ((None, True), [])
    cup.restart(back="ad")
    assert (match(cup, "Final"), firsts(cup)) == ((None, True), [])
    cup.do("undo_action", action=undoable(cup)[way_out.removesuffix("_entrant")])
    assert cup.info["status"] == "finished"
    assert (match(cup, "Final"), firsts(cup)) == (("a", False), ["a"])


def test_a_bye_stays_forfeited_while_any_reason_for_it_stands(sqlite_core):
    cup = with_an_empty_half(sqlite_core)
    cup.do("withdraw_entrant", name="a")
    cup.do("disqualify_entrant", name="a")
    cup.play_out()
    cup.do("undo_action")
    assert (match(cup, "Final"), firsts(cup)) == ((None, True), [])
    cup.do("undo_action")
    assert firsts(cup) == ["a"]


def test_one_who_is_let_back_in_before_the_bye_takes_it(sqlite_core):
    cup = with_an_empty_half(sqlite_core)
    cup.do("withdraw_entrant", name="a")
    cup.do("add_entrant", name="a")
    cup.play_out()
    assert firsts(cup) == ["a"]


def test_one_who_has_withdrawn_wins_no_empty_match_for_third_place(sqlite_core):
    cup = with_an_empty_half(sqlite_core, third_place=True)
    cup.do("withdraw_entrant", name="d")
    cup.play_out()
    assert (match(cup, "Final"), match(cup, "Third place")) == (("a", False), (None, True))


def test_a_bye_in_a_double_elimination_takes_nobody_on_who_is_out(sqlite_core):
    cup = with_an_empty_half(sqlite_core, "double-elimination")
    cup.do("withdraw_entrant", name="a")
    cup.play_out()
    assert (match(cup, "Winners' final"), firsts(cup)) == ((None, True), ["d"])


def test_nobody_is_first_if_both_finalists_stay_away(sqlite_core):
    cup = Cup(sqlite_core, "knockout", 2, no_show_ms=WAIT_MS, start=False)
    for name in "ab":
        cup[name].close()
    cup.do("start_tournament")
    cup.play_out()
    assert cup.ranks == {"a": 2, "b": 2}


@pytest.mark.parametrize(("withdraws", "first"), [(False, ["b"]), (True, [])])
def test_a_disqualified_winners_place_goes_to_no_withdrawn_finalist(sqlite_core, withdraws, first):
    cup = Cup(sqlite_core, "knockout", 2)
    if withdraws:
        cup.do("withdraw_entrant", name="b")
    cup.play_out()
    cup.do("disqualify_entrant", name="a")
    assert firsts(cup) == first


def test_a_preview_says_who_ends_where_if_only_forfeits_follow(sqlite_core):
    cup = Cup(sqlite_core, "knockout", 4, games_per_pairing=1)
    cup.play_games()
    cup.do("withdraw_entrant", name="d")
    cup.play_out()
    assert let_the_other_win(cup, 1, 1, "preview_correction")["effects"] == [
        "Semi-final, a - d: d wins it.",
        "Final, a - b: set aside. The 1 game played there will count for nothing.",
        "Final, b - d: d is withdrawn, and forfeits it.",
        "b moves from place 2 to 1.",
        "d moves from place 3 to 2.",
        "c moves from place 4 to 3.",
        "a moves from place 1 to 4.",
    ]
    let_the_other_win(cup, 1, 1)
    assert (cup.info["status"], meetings(cup, 2)) == ("finished", [("b", "d")])
    assert cup.ranks == {"b": 1, "d": 2, "c": 3, "a": 4}


def test_a_preview_of_undoing_a_reinstatement_tells_of_the_forfeits(sqlite_core):
    cup = Cup(sqlite_core, "knockout", 4, games_per_pairing=1)
    cup.end(cup.live[0])
    cup.do("withdraw_entrant", name="a")
    cup.do("add_entrant", name="a")
    cup.play_games()
    assert cup.do("preview_undo")["effects"] == [
        "a is withdrawn.",
        "Final, a - b: a is withdrawn, and forfeits it.",
        "Final, a - b: b wins it.",
        "a moves from place 1 to 2.",
        "d moves from place 3 to 4.",
        "cup is then finished.",
    ]
    cup.do("undo_action")
    assert (cup.info["status"], cup.ranks) == ("finished", {"b": 1, "a": 2, "c": 3, "d": 4})


def test_a_bye_that_was_taken_stands_after_its_entrant_withdraws(sqlite_core):
    cup = Cup(sqlite_core, "knockout", 3, games_per_pairing=1)
    cup.do("withdraw_entrant", name="a")
    cup.play_out()
    assert (meetings(cup, 2), firsts(cup)) == ([("a", "b")], ["b"])
