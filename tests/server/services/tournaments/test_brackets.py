import random
from collections import Counter

import pytest

from sttt_server.domain.tournament import brackets
from sttt_server.domain.tournament.formats import double_elimination
from tests.support.cup import Cup


def losses(pairings):
    played = [p for p in pairings if p["second"]]
    return Counter(p["second"] if p["winner"] == p["first"] else p["first"] for p in played)


@pytest.mark.parametrize("players", [*range(2, 20), 33, 100])
def test_in_a_double_elimination_all_but_one_lose_twice(players):
    chance, layout = random.Random(players), double_elimination.lay_out(players)
    for _ in range(3):
        winners, lost, busy = {}, Counter(), Counter()
        for place, _ in brackets.matches(layout):
            sides = brackets.draw(layout, winners)[place].sides
            assert None not in sides
            real = [seed for seed in sides if seed]
            chance.shuffle(real)
            if real:
                winners[brackets.board_of(place, sides)] = real[0]
                lost.update(real[1:])
                busy.update((place[0], seed) for seed in real)
        progress = brackets.progress(layout, brackets.draw(layout, winners))
        [champion] = [seed for seed, how_far in progress.items() if how_far.can_win]
        assert lost.pop(champion, 0) <= 1
        assert list(lost.values()) == [2] * (players - 1)
        assert max(busy.values()) == 1


@pytest.mark.parametrize("players", [2, 3, 5, 6, 9])
def test_byes_in_either_bracket_hang_nothing(sqlite_core, players):
    cup = Cup(sqlite_core, "double-elimination", players, games_per_pairing=1)
    assert cup.info["games_total"] == 2 * players - 2
    assert losses(cup.play_out()) == dict.fromkeys("bcdefghi"[: players - 1], 2)
    assert list(cup.table)[:3] == list("abc"[:players])
    assert [row["status"] for row in cup.table.values()].count("active") == 1
    assert cup.info["rounds"] == cup.info["round"]


def test_the_grand_final_is_played_again_if_the_losers_champion_wins_it(core):
    cup = Cup(core, "double-elimination", 4, games_per_pairing=1)
    assert (cup.info["format"], cup.info["traits"]["bracket"]) == ("double-elimination", True)
    cup.play_games()
    assert (cup.table["d"]["status"], cup.status("d")["status"]) == ("active", "active")
    assert cup.info["round_name"] == "Winners' final and Losers' round 1"
    cup.play_games(2)
    assert (cup.table["d"]["status"], cup.status("d")["status"]) == ("eliminated", "eliminated")
    cup.play_games(winner=max)
    assert (cup.info["status"], cup.info["round_name"]) == ("running", "Grand final replay")
    assert cup.table["a"]["status"] == "active"
    assert losses(cup.play_out(max)) == {"a": 2, "b": 1, "c": 2, "d": 2}
    assert cup.ranks == {"b": 1, "a": 2, "c": 3, "d": 4}
    assert [m["round_name"] for m in cup.do("get_bracket")["matches"]][-3:] == [
        "Losers' final",
        "Grand final",
        "Grand final replay",
    ]


def test_those_who_leave_a_double_elimination_hang_nothing(sqlite_core):
    cup = Cup(sqlite_core, "double-elimination", 6)
    for name in "adef":
        cup.do("withdraw_entrant", name=name)
    cup.play_out()
    assert list(cup.table)[:2] == ["b", "c"]


@pytest.mark.parametrize("third", "cd")
def test_a_match_for_third_place_settles_places_3_and_4_and_no_other(sqlite_core, third):
    tables = []
    for name, third_place in ("plain", False), ("cup", True):
        cup = Cup(sqlite_core, "knockout", 8, name=name, third_place=third_place)
        pairings = cup.play_out(lambda x, o: third if {x, o} == {"c", "d"} else min(x, o))
        tables.append(cup.table)
        for player in cup.players.values():
            player.close()
        sqlite_core.settle()
    assert [p["round_name"] for p in pairings[3:]] == [
        *("Quarter-final", "Semi-final", "Semi-final", "Final", "Third place")
    ]
    assert (cup.ranks[third], {cup.ranks["c"], cup.ranks["d"]}) == (3, {3, 4})
    for name in "abefgh":
        assert tables[0][name] | {"online": 0} == tables[1][name] | {"online": 0}


def test_three_entrants_need_no_match_for_third_place(sqlite_core):
    cup = Cup(sqlite_core, "knockout", 3, third_place=True)
    assert len(cup.play_out()) == 3
    assert cup.ranks == {"a": 1, "b": 2, "c": 3}


def test_the_bracket_advances_as_results_come(core):
    cup = Cup(core, "knockout", 5, games_per_pairing=1, start=False)
    assert cup.do("get_bracket")["matches"] == []
    cup.do("start_tournament")

    def names():
        matches = cup.do("get_bracket")["matches"]
        return [
            "".join(s.get("name", "-" if "bye" in s else "?") for s in m["sides"]) for m in matches
        ]

    assert names() == ["a-", "de", "b-", "c-", "a?", "bc", "??"]
    cup.play_games(winner=max)
    cup.end(cup.live[0])
    assert names()[4:] == ["ae", "bc", "a?"]
    final = cup.do("get_bracket")["matches"][-1]
    assert final["sides"][1] == {"winner_of": {"round": 2, "board": 2}}
