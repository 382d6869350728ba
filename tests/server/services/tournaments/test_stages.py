from collections import Counter

import pytest

from tests.support.cup import Cup, meetings


def next_stage(cup, format="knockout", **fields):
    fields = {"tournament": "final", "seed_from": ["cup"], **fields}
    return cup.host.ask("create_tournament", format=format, **fields)


def final(cup):
    return cup.host.ask("get_standings", tournament="final")


def test_a_stage_is_seeded_from_the_table_and_skips_the_disqualified(core):
    cup = Cup(core, "round-robin", 4, rules="classic", games_per_pairing=1)
    assert "has not finished" in next_stage(cup)["message"]
    cup.play_out(max)
    cup.do("disqualify_entrant", name="c")
    assert next_stage(cup, top=2)["entrants"] == ["d", "b"]
    info = final(cup)["info"]
    assert (info["seeded_from"], cup.info["next_stages"]) == (["cup"], ["final"])
    assert (info["rules"], info["clock"], info["entry"]) == ("classic", cup.info["clock"], "roster")
    assert cup["a"].ask("join", tournament="final")["code"] == "forbidden"
    for name in "bd":
        cup[name].ask("join", tournament="final")
    cup.host.ask("start_tournament", tournament="final")
    assert cup["d"].expect("game_state", tournament="final")["x"] == "d"


def test_a_stage_follows_the_earlier_table_and_keeps_the_hosts_withdrawal(sqlite_core):
    cup = Cup(sqlite_core, "round-robin", 4, games_per_pairing=1)
    cup.play_out()
    next_stage(cup, top=2)
    before = cup.table
    assert cup.ask("withdraw_entrant", name="a")["code"] == "conflict"
    cup["b"].ask("withdraw", tournament="cup")
    cup.host.ask("withdraw_entrant", tournament="final", name="a")
    assert cup.table == before
    cup.do("disqualify_entrant", name="b")
    assert [row["name"] for row in final(cup)["standings"]] == ["c", "a"]
    assert [row["status"] for row in final(cup)["standings"]] == ["active", "withdrawn"]


def test_the_host_is_told_of_a_tie_at_the_cut_and_of_who_is_skipped(sqlite_core):
    cup = Cup(sqlite_core, "round-robin", 4)
    cup.play_out(lambda x, o: x)
    cup.host.ask("ban", name="a")
    stage = next_stage(cup, top=2)
    assert stage["entrants"] == ["b", "c"]
    assert stage["remarks"] == [
        "a is skipped: it is banned",
        "d was level with c, who is the better seed",
    ]


def test_several_events_give_their_winners_first_and_nobody_twice(sqlite_core):
    cup = Cup(sqlite_core, "knockout", 2, games_per_pairing=1)
    cup.play_out()
    other = Cup(sqlite_core, "round-robin", 0, name="other", start=False, games_per_pairing=1)
    other.players["a"] = cup["a"]
    cup["a"].ask("join", tournament="other")
    other.enter("z")
    other.do("start_tournament")
    other.play_out(max)
    assert next_stage(cup, seed_from=["cup", "OTHER", "cup"])["entrants"] == ["a", "z", "b"]
    assert next_stage(cup, tournament="new", seed_from=["cap"])["code"] == "not_found"
    assert cup.host.ask("get_standings", tournament="new")["code"] == "not_found"


def test_groups_split_the_field_by_seed_and_each_has_its_own_table(core):
    cup = Cup(core, "round-robin", 7, groups=2, games_per_pairing=1)
    assert (cup.info["rounds"], cup.info["games_total"]) == (3, 9)
    pairings = cup.play_out()
    rows = [(row["group"], row["rank"], name) for name, row in cup.table.items()]
    assert rows == [("A", n, name) for n, name in enumerate("ade", 1)] + [
        ("B", n, name) for n, name in enumerate("bcfg", 1)
    ]
    assert list(meetings(pairings).values()) == [1] * 9
    assert all(cup.table[p["second"] or p["first"]]["group"] == p["group"] for p in pairings)
    assert cup["a"].expect("tournament_progress")["entrants"] == 3
    assert cup["b"].expect("tournament_over")["rank"] == 1
    assert next_stage(cup, top=2)["entrants"] == ["b", "a", "c", "d"]


@pytest.mark.parametrize("groups", [2, 3, 4])
def test_no_two_of_one_group_meet_at_once_in_the_next_stage(sqlite_core, groups):
    cup = Cup(sqlite_core, "swiss", 2 * groups, groups=groups, games_per_pairing=1)
    cup.play_out()
    next_stage(cup, top=2)
    cup.host.ask("start_tournament", tournament="final")
    for pairing in cup.host.ask("get_pairings", tournament="final")["pairings"]:
        sides = [cup.table[name]["group"] for name in (pairing["first"], pairing["second"]) if name]
        assert len(set(sides)) == len(sides)


@pytest.mark.parametrize("format", ["round-robin", "swiss"])
def test_groups_need_two_each_and_take_latecomers(sqlite_core, format):
    cup = Cup(
        sqlite_core, format, 3, groups=2, start=False, **{"rounds": 3} if format == "swiss" else {}
    )
    assert "two entrants in each group" in cup.ask("start_tournament")["message"]
    cup.enter("d")
    cup.do("start_tournament")
    cup.players["e"] = sqlite_core.player("e")
    cup.do("add_entrant", name="e")
    cup["e"].ask("join", tournament="cup")
    cup.play_out(max)
    assert Counter(row["group"] for row in cup.table.values()) == {"A": 3, "B": 2}
    assert cup.table["e"]["wins"] >= 2
