"""Playing in real Chromium."""

import random

from sttt_protocol.record import parse_game
from sttt_protocol.rules import Position
from tests.server.web.static.steps import (
    PLAYABLE,
    answer,
    button,
    cell,
    expect,
    marks,
    meet,
    status,
)
from tests.support.server import wait_until
from tests.support.wire import Wire

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def test_a_whole_game_by_clicks_against_a_house_bot(start_server, visit):
    server = start_server("--house")
    looker = Wire(server.port).hello()
    wait_until(lambda: "house-random" in str(looker.ask("get_lobby")["online"]), 120)
    page = visit(server)
    button(page, "Play a bot").click()
    page.get_by_label("Random").check()
    page.get_by_label("30+0", exact=True).check()
    button(page, "Start the game").click()

    chance = random.Random(1)
    while True:
        page.locator(PLAYABLE).or_(button(page, "Download")).first.wait_for()
        if not (choices := page.locator(PLAYABLE).all()):
            break
        before = marks(page).count()
        chance.choice(choices).click()
        expect(marks(page)).not_to_have_count(before)

    stored = looker.ask("get_game", game=page.url.rsplit("/", 1)[1])["record"]
    position = Position.from_moves(stored["moves"])
    assert (stored["result"], stored["reason"]) == position.outcome
    expect(marks(page)).to_have_count(position.ply)
    expect(page.locator(".winning")).to_have_count(len(position.winning_boards))
    expect(page.locator(".move small")).to_have_count(position.ply)

    with page.expect_download() as download:
        button(page, "Download").click()
    saved = parse_game(download.value.path().read_text())
    assert (saved.moves, saved.spent_ms) == (stored["moves"], stored["spent_ms"])
    assert (saved.x, saved.o, saved.result) == (stored["x"], stored["o"], stored["result"])

    for key, shown in [("Home", 0), ("ArrowRight", 1), ("End", position.ply)]:
        page.keyboard.press(key)
        expect(marks(page)).to_have_count(shown)
    page.get_by_role("slider").fill("5")
    expect(marks(page)).to_have_count(5)

    finished = page.url
    button(page, "Rematch").click()
    expect(page).not_to_have_url(finished)
    expect(page.locator(".player.far")).to_contain_text("house-random")


def test_a_reload_and_a_lost_server_both_resume_the_game(server, visit):
    page = visit(server, ignore="WebSocket")
    rival, game = meet(server, page)
    cell(page, "e5").click()
    answer(rival, 36)
    expect(cell(page, "d4")).to_have_accessible_name("d4, O, last move")

    page.reload()
    expect(cell(page, "a1")).to_have_accessible_name("a1, empty, playable")
    expect(page.locator(PLAYABLE)).to_have_count(9)
    cell(page, "b1").click()
    answer(rival, 9)
    expect(marks(page)).to_have_count(4)

    server.kill()
    expect(page.get_by_text("The connection is lost")).to_be_visible()
    server.start()
    rival = Wire(server.port).hello(token=rival.token)
    page.locator(PLAYABLE).first.click()
    assert rival.expect("your_turn", game=game)["moves"] == [40, 36, 1, 9, 0]
    expect(page.get_by_text("The connection is lost")).to_be_hidden()


def test_playing_by_keyboard_then_a_draw_by_agreement(server, visit):
    page = visit(server)
    rival, game = meet(server, page)
    page.keyboard.type("g2\n")
    assert rival.expect("moved")["move"] == 21
    answer(rival, 31)
    expect(cell(page, "e5")).to_be_focused()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    assert rival.expect("moved", ply=3)["move"] == 37

    rival.send("offer_draw", game=game)
    button(page, "Accept the draw").click()
    assert rival.expect("game_over")["reason"] == "agreement"
    expect(status(page)).to_contain_text("Draw")


def test_friends_meet_by_link_and_one_plays_by_touch(server, visit):
    host = visit(server)
    button(host, "Play a friend").click()
    host.get_by_label("O, second").check()
    host.get_by_label("30+0", exact=True).check()
    button(host, "Make a link").click()
    link = host.get_by_label("The room's link").input_value()
    host.reload()

    friend = visit(server, link.removeprefix(server.web_url), **PHONE)
    button(friend, "Join the game").tap()
    friend.locator(PLAYABLE).first.tap()
    expect(cell(host, "a1")).to_have_accessible_name("a1, X, last move")
    host.locator(PLAYABLE).first.click()
    button(friend, "Resign").tap()
    button(friend, "Yes, resign").tap()
    expect(status(host)).to_contain_text("You win")


def test_signing_out_in_mid_game_needs_a_yes(server, visit):
    page = visit(server)
    rival, _ = meet(server, page)
    for name in "ada", "Sign out", "No", "Close":
        button(page, name).click()
    cell(page, "e5").click()
    assert rival.expect("moved")["move"] == 40


def test_a_second_tab_only_looks_until_it_is_asked_to_play(server, visit):
    first = visit(server)
    rival, game = meet(server, first)
    second = visit(server, f"/game/{game}", beside=first)
    expect(status(second)).to_contain_text("ada to move")
    cell(first, "e5").click()
    answer(rival, 36)

    button(second, "Play here as ada").click()
    expect(first.get_by_text("playing in another tab")).to_be_visible()
    button(first, "Dismiss").click()
    expect(button(first, "Play here as ada")).to_be_visible()
    first.reload()
    expect(status(first)).to_contain_text("ada to move")
    second.locator(PLAYABLE).first.click()
    assert rival.expect("moved", ply=3)["move"] == 0


def test_signing_in_with_a_token_and_accepting_a_challenge(server, visit):
    account = Wire(server.port).hello("team-7", human=True)
    account.ask("register")
    rival = Wire(server.port).hello("alpha")
    page = visit(server)
    button(page, "Sign in").click()

    page.get_by_role("textbox", name="Your name").fill("alpha")
    button(page, "Continue as a guest").click()
    expect(page.get_by_role("alert")).to_contain_text("alpha")
    page.get_by_label("Token").fill("wrong")
    button(page, "Sign in with the token").click()
    expect(page.get_by_role("alert").filter(has_text="token").last).to_be_visible()
    page.get_by_label("Token").fill(f" {account.token} ")
    button(page, "Sign in with the token").click()
    expect(page.get_by_label("Your token")).to_have_value(account.token)
    button(page, "Close").click()

    rival.ask("challenge", to="team-7", side="o")
    button(page, "Accept").click()
    expect(status(page)).to_contain_text("Your move")


def test_taking_a_seek_from_the_lobby_and_aborting(server, visit):
    rival = Wire(server.port).hello("alpha")
    rival.ask("seek", rules="majority")
    page = visit(server)
    button(page, "Accept").click()
    button(page, "Continue").click()
    expect(page.get_by_text("5m+3s · Majority")).to_be_visible()
    button(page, "Abort").click()
    assert rival.expect("game_over")["reason"] == "aborted"
    expect(status(page)).to_contain_text("No result")
