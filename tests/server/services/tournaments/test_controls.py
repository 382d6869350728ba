import pytest

from sttt_protocol.messages import REQUESTS, HostRequest
from tests.support.cup import Cup, meetings, x_wins


def test_only_the_host_steers():
    ours = {n: kind for n, kind in REQUESTS.items() if "tournament" in kind.__module__}
    public = {name for name, kind in ours.items() if not issubclass(kind, HostRequest)}
    assert public == {
        "join",
        "withdraw",
        "get_tournaments",
        "get_standings",
        "get_pairings",
        "get_bracket",
        "get_corrections",
        "get_league_history",
        "get_entry_status",
    }


def test_requests_that_do_not_fit_are_refused(core):
    cup = Cup(core, "knockout", 1, start=False)
    assert cup["a"].ask("start_tournament", tournament="cup")["code"] == "forbidden"
    assert cup["a"].ask("join", tournament="cap")["code"] == "not_found"
    assert cup.host.ask("create_tournament", tournament="CUP", format="swiss")["code"] == "conflict"
    assert "`rounds`" in cup.ask("create_tournament", format="arena", rounds=3)["message"]
    assert "two entrants" in cup.ask("start_tournament")["message"]
    assert "not started" in cup.ask("pause_tournament")["message"]
    cup.enter("b")
    cup.do("start_tournament")
    assert "is running" in cup.ask("start_tournament")["message"]
    assert "bracket" in cup.enter("c")["message"]
    assert "bracket" in cup.ask("add_entrant", name="d")["message"]


def test_joining_twice_changes_nothing(core):
    cup = Cup(core, "swiss", 2)
    before = cup.do("get_standings")["info"], cup.pairings
    assert cup.come_back("a").ask("join", tournament="CUP")["type"] == "ok"
    assert (cup.info, cup.pairings) == before


def test_guests_can_be_kept_out(core):
    cup = Cup(core, "swiss", 0, entry="accounts", start=False)
    assert cup.enter("a")["code"] == "forbidden"
    assert core.account("b").ask("join", tournament="cup")["type"] == "ok"


def test_a_roster_makes_accounts_and_closes_entry(core):
    cup = Cup(core, "knockout", 0, start=False)
    core.account("old")
    core.player("gone").close()
    tokens = cup.do("enter_roster", data=b"name\nnew\nOLD\ngone")["tokens"]
    assert [(t["name"], bool(t["token"])) for t in tokens] == [("new", 1), ("old", 0), ("gone", 1)]
    entrant = core.player(token=tokens[0]["token"])
    assert entrant.welcome["registered"]
    assert not cup.table["new"]["online"]
    entrant.ask("join", tournament="cup")
    assert cup.table["new"]["online"]
    assert "unlisted" in cup.enter("stranger")["message"]
    cup.do("edit_tournament", published=True)
    assert "not on the roster" in cup.enter("outsider")["message"]
    again = cup.do("enter_roster", data=b"name\ngone\nold\nnew")["tokens"]
    assert not any(issued["token"] for issued in again)
    assert list(cup.table) == ["gone", "old", "new"]


@pytest.mark.parametrize("bad", ["FINE", "squatter", "outlaw"])
def test_a_refused_roster_leaves_nothing(core, bad):
    cup = Cup(core, "swiss", 0, start=False)
    core.player("squatter")
    cup.host.ask("ban", name=core.player("outlaw").name)
    assert bad in cup.ask("enter_roster", data=f"name\nfine\n{bad}".encode())["message"]
    assert (cup.table, cup.info["entry"]) == ({}, "open")
    assert core.player("fine")


def test_a_pause_lets_live_games_end_and_starts_none(core):
    cup = Cup(core, "swiss", 4)
    cup.do("pause_tournament")
    cup.play_games()
    cup.wait(500)
    assert (cup.live, cup.info["games_done"]) == ([], 2)
    cup.do("resume_tournament")
    assert len(cup.live) == 2
    cup.play_out()


def test_cancelling_voids_live_games_and_tells_everybody(core):
    cup = Cup(core, "swiss", 4, max_games=2)
    cup.end(cup.live[0])
    cup.do("cancel_tournament", note="rain")
    assert cup["a"].expect("game_over", result="void")
    assert cup["a"].expect("tournament_over", cancelled=True, rank=1, points=1)
    assert (cup.live, cup.info["status"], cup.log[-1]) == ([], "cancelled", ("cancel", ""))


def test_a_voided_game_is_played_again(core):
    cup = Cup(core, "round-robin", 2)
    [void] = cup.live
    cup.host.ask("void_game", game=void["game"])
    [again] = cup.live
    assert again["x"] == void["x"] and again["game"] != void["game"]
    cup.play_out()


def test_a_latecomer_to_a_round_robin_meets_everybody(core):
    cup = Cup(core, "round-robin", 4)
    assert "only the host" in cup.enter("e")["message"]
    cup.do("add_entrant", name="e")
    cup["e"].ask("join", tournament="cup")
    assert list(meetings(cup.play_out(max)).values()) == [1] * 10
    assert cup.points["e"] == 8
    assert ("late_entry", "e") in cup.log


def test_a_latecomer_to_a_swiss_plays_from_the_next_round(core):
    cup = Cup(core, "swiss", 3, rounds=3)
    cup.enter("d")
    cup.play_out(max)
    assert (cup.points["d"], cup.table["d"]["byes"]) == (4, 0)


def test_one_withdrawn_before_the_start_takes_no_seat(core):
    cup = Cup(core, "round-robin", 3, start=False)
    cup.do("disqualify_entrant", name="a")
    cup.do("start_tournament")
    assert len(cup.play_out()) == 1


@pytest.mark.parametrize("format", ["round-robin", "swiss", "knockout"])
@pytest.mark.parametrize("how", ["withdraw_entrant", "disqualify_entrant", "ban"])
def test_one_who_is_taken_out_forfeits_and_the_rest_go_on(core, format, how):
    cup = Cup(core, format, 4)
    cup.play_games()
    if how == "ban":
        cup.host.ask("ban", name="a")
    else:
        cup.do(how, name="a", note="why")
        assert cup["a"].expect("game_over", reason="forfeit")
        assert cup["a"].ask("join", tournament="cup")["code"] == "forbidden"
    cup.play_out()
    row = cup.table["a"]
    assert (row["points"], row["forfeit_losses"]) == (1, 5 if format == "round-robin" else 1)
    assert cup.table["b"]["rank"] == 1
    if how != "withdraw_entrant":
        assert (row["status"], row["rank"]) == ("disqualified", 4)
        assert ("disqualify", "a") in cup.log


def test_one_withdrawn_by_the_host_hears_of_the_end_and_one_who_left_does_not(core):
    cup = Cup(core, "swiss", 4)
    cup.do("withdraw_entrant", name="a")
    cup["b"].ask("withdraw", tournament="cup")
    cup.play_out()
    for name, told in ("a", True), ("b", False):
        cup[name].ask("ping")
        assert any(heard["type"] == "tournament_over" for heard in cup[name].unread) == told


def test_a_withdrawal_before_an_open_tournament_erases_the_entry(core):
    cup = Cup(core, "swiss", 2, start=False)
    cup.do("withdraw_entrant", name="a")
    assert list(cup.table) == ["b"]
    assert cup["a"].expect("tournament_over", removed=True, rank=2, points=0)
    assert cup["a"].ask("join", tournament="cup")["type"] == "ok"


def test_the_host_can_undo_a_withdrawal(core):
    cup = Cup(core, "round-robin", 4)
    cup.do("withdraw_entrant", name="a")
    cup.do("add_entrant", name="a")
    cup.play_out()
    assert (cup.table["a"]["wins"], cup.table["a"]["forfeit_losses"]) == (4, 2)
    assert cup.log[2:4] == [("withdraw", "a"), ("reinstate", "a")]


def test_a_correction_changes_the_table_even_after_the_end(core):
    cup = Cup(core, "round-robin", 2)
    place = {"round": 1, "board": 1}
    assert cup.ask("correct_result", **place, number=1, result="o")["code"] == "conflict"
    assert cup.ask("correct_result", **place, number=3, result="o")["code"] == "not_found"
    cup.play_out(x_wins)
    cup.do("correct_result", **place, number=1, result="draw", note="agreed")
    assert cup.points == {"b": 1.5, "a": 0.5}
    entry = cup.do("get_tournament_log")["entries"][-1]
    assert entry["note"] == "round 1, board 1, game 1: was a won, now drawn; agreed"
    cup["a"].ask("join", tournament="cup")
    assert cup["a"].expect("tournament_over", rank=2, points=0.5)
