"""Editing, deleting, a name used again, openings, and a guest under a roster's name."""

import pytest

from tests.support.cup import CLOCK, Cup


def test_an_edit_keeps_the_entries_and_drops_what_the_new_format_lacks(core):
    cup = Cup(core, "swiss", 2, rounds=5, title="Old", starts_at=2**44, start=False)
    cup.do("edit_tournament", format="arena", duration_ms=9000, rated=False, clear=["starts_at"])
    info = cup.info
    assert (info["format"], info["rounds"], info["duration_ms"]) == ("arena", None, 9000)
    assert (info["title"], info["clock"], info["entrants"]) == ("Old", CLOCK, 2)
    assert (info["starts_at"], info["rated"]) == (None, False)
    cup.do("edit_tournament", clock={"move_ms": 5000})
    cup.do("start_tournament")
    assert cup["a"].expect("game_state")["clock"] == {"move_ms": 5000}
    assert "has started" in cup.ask("edit_tournament", rules="classic")["message"]


@pytest.mark.parametrize(
    ("terms", "complaint"),
    [
        ({}, "give a term"),
        ({"third_place": True}, "no `third_place`"),
        ({"rounds": 3, "clear": ["rounds"]}, "both given and cleared"),
        ({"deadline": 2**44}, "only a hosted"),
        ({"format": "league", "ends_at": 5}, "after the start"),
        ({"opening_moves": 2, "games_per_pairing": 3}, "must be even"),
        ({"title": "New", "openings": [[40], [40, 0]]}, "opening 2"),
    ],
)
def test_a_bad_edit_changes_nothing(sqlite_core, terms, complaint):
    cup = Cup(sqlite_core, "swiss", 2, start=False)
    before = cup.info
    assert complaint in cup.ask("edit_tournament", **terms)["message"]
    assert cup.info == before


def test_deleting_frees_the_name_and_tells_those_who_wait(core):
    cup = Cup(core, "swiss", 2, opening_moves=2, start=False)
    cup.do("delete_tournament")
    assert cup["a"].expect("tournament_over", cancelled=True, unranked=True)
    assert cup.ask("delete_tournament")["code"] == "not_found"
    for table in "tournaments", "entrants", "tournament_log", "tournament_openings":
        assert core.rows(f"SELECT * FROM {table}") == []
    cup.do("create_tournament", format="knockout")
    for name in "ab":
        cup[name].ask("join", tournament="cup")
    cup.do("start_tournament")
    assert "cancel it instead" in cup.ask("delete_tournament")["message"]


def test_a_cancelled_name_is_used_again_and_its_games_stay_apart(core):
    cup = Cup(core, "swiss", 2)
    cup.play_games()
    cup["b"].close()
    for _ in range(2):
        cup.do("cancel_tournament")
        cup.do("create_tournament", format="swiss")
    names = [info["name"] for info in cup.host.ask("get_tournaments")["tournaments"]]
    assert names == ["cup", "cup-cancelled-2", "cup-cancelled-1"]
    assert (cup.table, cup.do("get_games")["games"]) == ({}, [])
    assert len(cup.host.ask("get_games", tournament="cup-cancelled-1")["games"]) == 2
    assert cup.come_back("b").expect("tournament_over")["tournament"] == "cup-cancelled-1"


def test_a_tournament_cancelled_with_no_games_ranks_nobody(sqlite_core):
    cup = Cup(sqlite_core, "swiss", 2)
    cup.do("cancel_tournament")
    assert cup["a"].expect("tournament_over", cancelled=True, unranked=True)


def openings_played(cup):
    games = cup.do("get_games", oldest_first=True)["games"]
    return [(game["x"], tuple(game["moves"][: game["opening_plies"]])) for game in games]


def test_each_opening_is_played_from_both_sides(core):
    cup = Cup(core, "swiss", 2, rounds=2, games_per_pairing=4, openings=[[40], [0, 1], [80]])
    assert cup["b"].expect("game_state")["moves"] == [40]
    cup.play_out()
    played = openings_played(cup)
    assert [moves for _, moves in played[::2]] == [(40,), (0, 1), (80,), (40,)]
    for one, other in zip(played[::2], played[1::2], strict=True):
        assert one[1] == other[1] and one[0] != other[0]


@pytest.mark.parametrize(("format", "length"), [("round-robin", 4), ("arena", 2), ("league", 9)])
def test_ten_games_from_built_in_openings_are_ten_different_games(sqlite_core, format, length):
    games = 10 if format == "round-robin" else 2
    cup = Cup(sqlite_core, format, 2, games_per_pairing=games, opening_moves=length)
    cup.play_games(10)
    played = openings_played(cup)[:10]
    assert len(set(played)) == 10
    assert {len(moves) for _, moves in played} == {length}


def test_the_host_is_asked_about_a_guest_who_joined_under_a_rosters_name(core):
    cup = Cup(core, "swiss", 2, start=False)
    refusal = cup.ask("enter_roster", data=b"name\nA\nz")
    assert refusal["message"].endswith(
        "line 2: A is the name of a guest who has joined cup: say whether to keep or remove it"
    )
    assert list(cup.table) == ["a", "b"]
    assert cup.do("enter_roster", data=b"name\nb", guests="keep")["tokens"][0]["token"] is None
    [issued] = cup.do("enter_roster", data=b"name\nA", guests="remove")["tokens"]
    assert cup["a"].expect("tournament_over", removed=True)
    assert cup["a"].expect("error", code="kicked")
    assert core.player(token=issued["token"]).welcome["registered"]
    assert list(cup.table) == ["b", "A"]
