"""Playing a house bot with help, and learning from a game afterwards."""

import re

import pytest

from sttt_protocol.levels import LEVELS
from sttt_protocol.rules import Position
from tests.client.terminal.test_practice import one_move_from_a_win
from tests.server.test_house import online
from tests.server.web.static.steps import (
    HOUR,
    PLAYABLE,
    account_of,
    button,
    cell,
    expect,
    marks,
    press,
    sign_in,
    status,
)
from tests.support.server import ServerProcess, wait_until
from tests.support.wire import Wire, play, start_game


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    server = ServerProcess(tmp_path_factory.mktemp("house") / "data", "--house").start()
    try:
        looker = Wire(server.port).hello()
        wait_until(lambda: {"house-easy", "house-2", "house-3"} <= online(looker), 120)
        yield server
    finally:
        server.kill()


def test_asking_for_any_bot_gives_a_game_at_once(house, visit):
    page = visit(house)
    press(page, "Play")
    page.get_by_label("A bot").check()
    press(page, "Find an opponent")
    expect(page.locator(".player.far")).to_contain_text("house-")


def test_a_hint_and_taking_a_move_back_with_no_clock(house, visit):
    page = visit(house)
    press(page, "Play a bot")
    for choice in ("No clock", "X, first"):
        page.get_by_label(choice).check()
    press(page, "Start the game")
    cell(page, "e5").click()
    expect(marks(page)).to_have_count(2)
    expect(page.get_by_role("timer")).to_have_count(0)

    spectator = visit(house, page.url.removeprefix(house.web_url))
    press(page, "Hint")
    expect(status(page)).to_contain_text("The hint is")
    page.locator(f"{PLAYABLE}.better").click()
    expect(marks(page)).to_have_count(4)
    button(page, "Take back").dblclick(delay=100)
    expect(marks(page)).to_have_count(2)
    expect(status(page)).to_contain_text("Your move")
    expect(page.locator(".toast")).to_have_count(0)
    press(page, "Take back")
    expect(marks(page)).to_have_count(0)
    expect(button(page, "Resign")).to_be_visible()
    expect(spectator).to_have_url(page.url)
    page.go_back()
    expect(button(page, "Play a friend")).to_be_visible()


def test_the_page_knows_the_levels_in_order(house, visit):
    page = visit(house)
    assert page.evaluate("import('/static/js/levels.js').then((m) => m.LEVELS)") == [*LEVELS]


def test_a_numbered_level_is_casual_and_is_not_listed_in_the_lobby(house, visit):
    page = visit(house)
    sign_in(page, account_of(house, "casual", human=True).token)
    expect(page.get_by_role("link", name="house-easy").first).to_be_visible()
    expect(page.get_by_role("link", name="house-1")).to_have_count(0)
    press(page, "Play a bot")
    page.get_by_label("Rated").check()
    page.get_by_label("2", exact=True).check()
    expect(page.get_by_label("Rated")).to_be_disabled()
    press(page, "Start the game")
    expect(page.locator(".player.far")).to_contain_text("house-2")


def test_a_win_leads_to_the_next_level(house, visit):
    player = account_of(house, "climber", human=True)
    game, move = one_move_from_a_win(player, "house-2")
    page = visit(house)
    sign_in(page, player.token)
    page.goto(f"{house.web_url}/game/{game}")
    expect(status(page)).to_contain_text("Your move")
    cell(page, move).click()
    button(page, "Play level 3").dblclick(delay=100)
    expect(page.locator(".player.far")).to_contain_text("house-3")
    assert len(Wire(house.port).hello().ask("get_player", name="climber")["live_games"]) == 1
    press(page, "Abort")
    expect(button(page, "Play level 4")).to_have_count(0)
    page.goto(house.web_url)
    press(page, "Play a bot")
    expect(page.get_by_label("3", exact=True)).to_be_checked()


def finished_game(server, names=("alpha", "beta")):
    """Both sides always play the first legal move, and so pass up many better ones."""
    x, o = (Wire(server.port).hello(name) for name in names)
    position, moves = Position(), []
    while not position.outcome:
        moves.append(position.legal[0])
        position = position.play(moves[-1])
    game = start_game(x, o, clock=HOUR)
    play(x, o, game, moves)
    x.expect("game_over")
    return o, game, moves


def test_a_review_marks_a_mistake_and_it_can_be_tried_again(house, visit):
    pytest.importorskip("numba")
    looker, game, moves = finished_game(house)
    page = visit(house, f"/game/{game}")
    press(page, "Review")
    page.locator(".graph").wait_for(timeout=180_000)
    judged = looker.ask("get_review", game=game)["moves"]
    marked = [ply for ply, move in enumerate(judged) if move.get("verdict")]
    expect(page.locator(".dot")).to_have_count(len(marked))

    page.reload()
    page.locator(".graph").wait_for()
    page.keyboard.press("Home")
    press(page, "Next mistake")
    expect(marks(page)).to_have_count(marked[0] + 1)
    expect(page.locator(".move[aria-current] b")).to_have_text(re.compile(r"\?"))
    expect(page.locator(".cell.better")).to_have_attribute(
        "data-move", str(judged[marked[0]]["best"])
    )

    press(page, "Try it from here", "Start the game")
    expect(status(page)).to_contain_text("Your move")
    assert (
        looker.ask("get_game", game=page.url.rsplit("/", 1)[1])["record"]["moves"]
        == moves[: marked[0]]
    )


def test_a_review_asks_for_the_readers_own_mistakes_first(house, visit):
    pytest.importorskip("numba")
    reader, game, moves = finished_game(house, ("cy", "dee"))
    judged = wait_until(lambda: reader.ask("get_review", game=game).get("moves"), 180)
    marked = [ply for ply, move in enumerate(judged) if move.get("verdict")]
    own, others = ([ply for ply in marked if ply % 2 == side] for side in (1, 0))
    page = visit(house, f"/game/{game}")
    sign_in(page, reader.token)
    press(page, "Review")
    row = page.locator(".summary tr").nth(1)
    expect(row).to_contain_text("You")
    assert sum(map(int, row.locator("td").all_inner_texts())) == len(own)

    press(page, "Learn from my mistakes")
    comment, better = page.locator(".comment"), page.locator(".cell.better")
    expect(comment).to_contain_text(re.compile(f"You played {own[0] + 1}\\..*Find a better move"))
    expect(better).to_have_count(0)
    page.locator(f'[data-move="{moves[own[0]]}"]').click()
    expect(comment).to_contain_text("Try again")
    expect(marks(page)).to_have_count(own[0])
    page.locator(f'[data-move="{judged[own[0]]["best"]}"]').click()
    expect(comment).to_contain_text("is the best move")
    for ply in own[1:]:
        press(page, "Next mistake", "Show me")
        expect(better).to_have_attribute("data-move", str(judged[ply]["best"]))
    press(page, "Next mistake")
    expect(comment).to_contain_text(f"cy played {others[0] + 1}.")


def test_any_position_of_a_finished_game_can_be_explored(server, visit):
    page = visit(server, f"/game/{finished_game(server)[1]}")
    press(page, "Start")
    for name in ("e5", "d4", "b1"):
        cell(page, name).click()
    expect(status(page)).to_contain_text("Exploring e5 d4 b1")
    page.keyboard.press("ArrowLeft")
    expect(marks(page)).to_have_count(2)
    press(page, "Back to the game")
    cell(page, "a1").click()
    expect(status(page)).to_contain_text("Looking back at 1. a1")


def test_a_server_with_no_analyst_says_how_to_get_one(server, visit):
    page = visit(server, f"/game/{finished_game(server)[1]}")
    press(page, "Review")
    expect(page.locator(".review")).to_contain_text("--house")


def test_a_game_with_no_clock_cannot_be_chosen_as_rated(house, visit):
    page = visit(house)
    sign_in(page, account_of(house, "eve", human=True).token)
    press(page, "Play a bot")
    page.get_by_label("Rated").check()
    page.get_by_label("No clock").check()
    expect(page.get_by_label("Casual")).to_be_checked()
    expect(page.get_by_label("Rated")).to_be_disabled()
