import pytest

from sttt_server.services.records import players as player_rows
from tests.support.wire import play, start_game

DAY = 86_400_000


def house_bot(core, name):
    def provide(tx):
        number, token = player_rows.create(tx, name, registered=True, house=True)
        tx.execute("UPDATE players SET house = 1 WHERE id = ?", number)
        return token

    tokens = []
    core.submit(provide, tokens.append)
    core.settle()
    return core.player(token=tokens[0])


def test_the_second_half_of_all_seeks_is_kept_for_those_who_hold_few(start_core, database):
    core = start_core(database, seeks_in_all=12)
    hoarder, a, b, late = (core.player(name) for name in ("hoarder", "a", "b", "late"))

    def granted(player):
        return sum(player.ask("seek", side="x")["type"] == "ok" for _ in range(8))

    assert [granted(player) for player in (hoarder, a, b, late)] == [6, 4, 2, 0]
    assert "12 open seeks" in late.ask("challenge", to="a")["message"]
    hoarder.close()
    assert granted(late) == 4


def test_live_games_are_bounded_in_all_and_counted_across_a_restart(start_core, database):
    core = start_core(database, games_in_all=2)
    x, o = core.player("x"), core.player("o")
    game, _ = start_game(x, o), start_game(x, o)
    core.restart()
    x = core.player(token=x.token)
    assert "2 live games" in x.ask("seek")["message"]
    x.ask("resign", game=game)
    assert x.ask("seek")["type"] == "ok"
    assert x.ask("get_lobby")["game_count"] == 1


def test_challenges_to_one_player_are_bounded(start_core):
    core = start_core(seeks=6)
    core.player("target")
    senders = [core.player() for _ in range(4)]
    sent = [
        sum("code" not in one.ask("challenge", to="target") for _ in range(6)) for one in senders
    ]
    assert sent == [6, 4, 2, 0]


@pytest.mark.parametrize("house_first", [True, False])
def test_a_seek_for_a_bot_gets_a_house_bot(core, house_first):
    house, person = house_bot(core, "house-easy"), core.player("p", human=True)
    core.player("anybody", human=True).ask("seek", opponent="human", rules="classic")
    steps = [(person, {"opponent": "bot"}), (house, {"rated": True})]
    for player, terms in steps[:: -1 if house_first else 1]:
        player.ask("seek", **terms)
    assert "rated" not in house.expect("game_state")
    lobby = person.ask("get_lobby")
    assert [seek["name"] for seek in lobby["seeks"]] == ["anybody"]
    assert [one["name"] for one in lobby["online"] if one["house"]] == ["house-easy"]


def test_house_bots_leave_other_seeks_alone(core):
    person = core.player("p", human=True)
    for name in ("house-medium", "house-easy"):
        house_bot(core, name).ask("seek", rated=True)
    person.ask("seek")
    person.ask("seek", opponent="bot", room="tea")
    person.ask("seek", opponent="bot", clock={"base_ms": DAY, "increment_ms": 0})
    assert person.ask("get_lobby")["game_count"] == 0
    person.ask("seek", opponent="bot", side="x", clock={"move_ms": DAY})
    assert person.expect("game_state")["o"] == "house-easy"


def test_a_numbered_level_plays_only_unrated_games(sqlite_core):
    house, person = house_bot(sqlite_core, "house-3"), sqlite_core.account("ann")
    refusal = person.ask("challenge", to=house.name, rated=True)
    assert refusal["message"] == "house-3 plays only unrated games"
    assert person.ask("challenge", to=house.name)["type"] == "challenged"


def test_a_house_bot_bounds_the_clock_and_each_opponents_share(sqlite_core):
    core = sqlite_core
    house, greedy = house_bot(core, "house-medium"), core.player("greedy")
    two_days = {"move_ms": DAY, "first_move_ms": DAY}
    assert greedy.ask("challenge", to=house.name, clock=two_days)["code"] == "terms_differ"
    offers = [greedy.ask("challenge", to=house.name)["challenge"] for _ in range(3)]
    answers = [house.ask("accept_challenge", challenge=one).get("code") for one in offers]
    assert answers == [None, None, "limit_exceeded"]
    assert greedy.ask("challenge", to=house.name)["code"] == "limit_exceeded"
    house.ask("seek", rated=True)
    greedy.ask("seek", opponent="bot")
    first, _ = greedy.ask("get_player", name="greedy")["live_games"]
    greedy.ask("abort", game=first)
    core.wait(1500)
    assert len(greedy.ask("get_player", name="greedy")["live_games"]) == 2


@pytest.mark.parametrize(("games", "ends_after_ms"), [(1, 5000), (2, 1000)])
def test_a_house_bot_takes_its_seat_back_sooner_when_it_is_busy(start_core, games, ends_after_ms):
    core = start_core(absence_ms=1000, abandoned_ms=5000)
    house, guests = house_bot(core, "house-strong"), [core.player() for _ in range(games)]
    for guest in guests:
        play(guest, house, start_game(guest, house), [40, 36])
    guests[0].close()
    core.wait(ends_after_ms - 100)
    assert house.ask("get_lobby")["game_count"] == games
    core.wait(400)
    assert house.expect("game_over", result="o")["reason"] == "abandoned"


def test_the_host_cannot_lock_a_house_bot_out(core):
    house, host = house_bot(core, "house-easy"), core.host()
    for request, more in (
        ("reset_token", {}),
        ("erase_player", {}),
        ("rename_player", {"to": "a"}),
    ):
        assert "house bot" in host.ask(request, name="house-easy", **more)["message"]
    assert house.ask("ping")["type"] == "pong"
