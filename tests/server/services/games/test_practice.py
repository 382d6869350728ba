import pytest

from tests.server.services.lobby.test_bounds import house_bot
from tests.support.wire import play, start_game

MOVES = [40, 36, 0, 4, 37]


def refusal(client, type, **fields):
    client.send(type, id=9, **fields)
    return client.expect("error", re=9)["code"]


def challenge(person, bot, **terms):
    asked = person.ask("challenge", to=bot.name, **terms)
    bot.ask("accept_challenge", challenge=asked["challenge"])
    bot.expect("game_state")
    return person.expect("game_state")["game"]


@pytest.fixture
def person(core):
    return core.player("person", human=True)


@pytest.fixture
def easy(core):
    return house_bot(core, "house-easy")


@pytest.mark.parametrize(("side", "played", "kept"), [("x", 4, 2), ("x", 5, 4), ("o", 3, 1)])
def test_a_move_is_taken_back_once_however_often_that_is_asked(person, easy, side, played, kept):
    game = challenge(person, easy, side=side, rules="classic", clock={"move_ms": 86_400_000})
    play(*((person, easy) if side == "x" else (easy, person)), game, MOVES[:played])
    new = person.ask("take_back", game=game)["game"]
    assert refusal(person, "take_back", game=game) == "game_finished"
    for client in (person, easy):
        client.expect("game_over", game=game, result="void", reason="taken_back")
        client.expect("game_state", game=new, rules="classic", clock={"move_ms": 86_400_000})
    person.expect("your_turn", game=new, side=side, moves=MOVES[:kept])


def test_take_backs_go_to_the_start_and_no_further(person, easy):
    game = challenge(person, easy, side="x", opening=MOVES[:4])
    for _ in range(2):
        game = person.ask("take_back", game=game)["game"]
    person.expect("your_turn", game=game, moves=[])
    assert refusal(person, "take_back", game=game) == "conflict"


def test_a_hint_comes_from_the_master_or_else_the_opponent(core, person, easy):
    game = challenge(person, easy, side="x", opening=MOVES[:2])
    for adviser in (lambda: easy, lambda: house_bot(core, "house-master")):
        bot = adviser()
        person.ask("get_hint", game=game, ply=2)
        bot.expect("hint_wanted", game=game, rules="standard", moves=MOVES[:2])
        bot.ask("give_hint", game=game, ply=2, move=4)
        person.expect("hint", game=game, ply=2, move=4)
    assert refusal(person, "get_hint", game=game, ply=0) == "conflict"
    assert refusal(person, "give_hint", game=game, ply=2, move=0) == "forbidden"
    assert refusal(core.player("other"), "get_hint", game=game, ply=2) == "forbidden"
    person.send("move", game=game, ply=2, move=0)
    person.expect("moved", ply=3)
    assert refusal(person, "get_hint", game=game, ply=3) == "conflict"


def test_no_other_game_has_hints_or_take_backs(core, person, easy):
    person.ask("register")
    rated = challenge(person, easy, side="x", rated=True)
    with_a_person = start_game(person, core.player("friend"))
    for game in (rated, with_a_person):
        assert refusal(person, "get_hint", game=game, ply=0) == "forbidden"
        assert refusal(person, "take_back", game=game) == "forbidden"


def test_to_the_player_a_take_back_is_one_game(sqlite_core):
    core = sqlite_core
    person, easy = core.player("person", human=True), house_bot(core, "house-easy")
    first = challenge(person, easy, side="x", clock={"base_ms": 60_000, "increment_ms": 0})
    for ply in (0, 2):
        core.wait(5000)
        play(person, easy, first, MOVES[ply : ply + 2], ply)
    second = person.ask("take_back", game=first)["game"]
    person.expect("game_over", game=first, continued_in=second)
    state = person.expect("game_state", continues=first, time_left={"x": 55_000, "o": 60_000})
    assert "opening_plies" not in state
    last = person.ask("take_back", game=second)["game"]
    assert refusal(person, "abort", game=last) == "forbidden"
    core.wait(61_000)
    person.expect("game_over", game=last, result="o", reason="timeout")
    assert [one["game"] for one in person.ask("get_games", player="person")["games"]] == [last]


def test_a_rematch_is_a_new_game_for_a_person(person, easy):
    game = challenge(person, easy, side="x", opening=MOVES[:4])
    person.ask("resign", game=game)
    offer = person.ask("rematch", game=game)
    assert offer["side"] == "o" and "opening" not in offer


def test_a_move_can_be_taken_back_against_a_bot_of_ones_own(core, person):
    own = core.player("own")
    game = challenge(person, own, side="x")
    play(person, own, game, MOVES[:2])
    assert refusal(person, "take_back", game=game, opponent_token=person.token) == "forbidden"
    game = person.ask("take_back", game=game, opponent_token=own.token)["game"]
    person.expect("your_turn", game=game, moves=[])
