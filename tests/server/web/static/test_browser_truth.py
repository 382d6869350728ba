"""The game, player and leaderboard pages say what is so, and leave nobody waiting in the dark."""

import re

import pytest

from sttt_protocol.record import parse_game
from tests.server.web.static.steps import (
    HOUR,
    account_of,
    answer,
    become_guest,
    begin,
    button,
    cell,
    expect,
    marks,
    meet,
    press,
    seconds,
    set_hidden,
    status,
)
from tests.support.server import wait_until
from tests.support.wire import Wire, play, start_game

NO_HEARTBEAT = """
const every = setInterval;
window.setInterval = (action, ms) => ms < 5000 && every(action, ms);
"""


def own_clock(page):
    return page.locator(".near .clock")


def stands_still(page, clock):
    face = clock.inner_text()
    page.wait_for_timeout(1200)
    return clock.inner_text() == face


def test_looking_back_keeps_the_real_clock_and_turn_and_its_label(server, visit):
    page = visit(server)
    rival, game = begin(server, page)
    press(page, "Previous move")
    expect(marks(page)).to_have_count(1)
    expect(status(page)).to_contain_text(re.compile("Your move.*Looking back at 1. e5"))
    expect(own_clock(page)).not_to_have_text(own_clock(page).inner_text())
    rival.ask("resign", game=game)
    expect(status(page)).to_contain_text(re.compile("You win.*Looking back at 1. e5"))


def test_a_spectator_who_reconnects_gets_the_missed_times(server, visit, relay_to):
    x, o = Wire(server.port).hello("alpha"), Wire(server.port).hello("beta")
    game, relay = start_game(x, o, clock=HOUR), relay_to(server)
    page = visit(relay, f"/game/{game}", ignore="WebSocket")
    expect(status(page)).to_contain_text("alpha to move")
    relay.cut()
    expect(status(page)).to_contain_text("Paused")
    play(x, o, game, [40, 36, 0])
    relay.mend()
    expect(page.locator(".move small")).to_have_count(3)


def test_the_clock_pauses_while_the_server_is_down_and_stops_at_a_resignation(server, visit):
    page = visit(server, ignore="WebSocket")
    begin(server, page)
    server.kill()
    expect(status(page)).to_contain_text("Paused")
    assert stands_still(page, own_clock(page))
    server.start()
    expect(status(page)).to_contain_text("Your move")
    expect(status(page)).to_contain_text("gave back the time spent on this move")
    start = seconds(own_clock(page))
    wait_until(lambda: seconds(own_clock(page)) <= start - 2)
    press(page, "Resign", "Yes, resign")
    expect(status(page)).to_contain_text("alpha wins")
    assert seconds(own_clock(page)) <= start - 2
    final = page.locator(".clock").all_inner_texts()
    assert stands_still(page, own_clock(page))
    page.reload()
    expect(page.locator(".clock")).to_have_text(final)


def test_a_woken_phone_replaces_its_dead_connections_at_once(server, visit, relay_to):
    relay = relay_to(server)
    page = visit(relay, ignore="WebSocket")
    page.add_init_script(NO_HEARTBEAT)
    page.reload()
    rival, _ = meet(server, page)
    cell(page, "e5").click()
    expect(status(page)).to_contain_text("alpha to move")
    set_hidden(page, True)
    relay.strand()
    answer(rival, 36)
    set_hidden(page, False)
    expect(marks(page)).to_have_count(2)


def test_an_absent_opponents_clock_waits_after_a_restart(start_server, visit):
    server = start_server("--limit-return-ms", 600_000)
    page = visit(server, ignore="WebSocket")
    rival, _ = begin(server, page)
    server.kill()
    expect(status(page)).to_contain_text("Paused")
    server.start()
    expect(status(page)).to_contain_text("Your move")
    cell(page, "b1").click()
    expect(marks(page)).to_have_count(3)
    spectator = visit(server, page.url.removeprefix(server.web_url))
    for screen in (page, spectator):
        expect(status(screen)).to_contain_text("The clock waits for alpha")
    clock = own_clock(spectator)
    assert stands_still(spectator, clock)
    assert page.locator(".far .clock").inner_text() == clock.inner_text()
    start, back = seconds(clock), Wire(server.port).hello(token=rival.token)
    wait_until(lambda: seconds(clock) <= start - 2)
    back.close()


@pytest.mark.parametrize("how", ["declines", "declines while you are away", "moves"])
def test_a_declined_draw_is_told(server, visit, how):
    page = visit(server)
    rival, game = begin(server, page)
    cell(page, "b1").click()
    press(page, "Offer a draw")
    expect(button(page, "Draw offered")).to_be_visible()
    if "away" in how:
        page.goto(server.web_url + "/healthz")
    if how == "moves":
        rival.send("move", game=game, ply=3, move=9)
    else:
        rival.ask("decline_draw", game=game)
    if "away" in how:
        page.goto(f"{server.web_url}/game/{game}")
    expect(status(page)).to_contain_text("Your draw offer was declined")
    expect(button(page, "Offer a draw")).to_be_enabled()


def test_a_move_that_is_lost_with_the_connection_is_told_and_sent_again(server, visit, relay_to):
    relay = relay_to(server)
    page = visit(relay, ignore="WebSocket")
    rival, _ = meet(server, page)
    relay.swallow()
    cell(page, "e5").click()
    expect(status(page)).to_contain_text("Sending your move")
    relay.cut()
    relay.mend()
    assert rival.expect("moved")["move"] == 40
    expect(status(page)).to_contain_text("Your move e5 was lost on the way, and sent again")


def test_an_absent_opponent_is_told_and_the_game_can_be_claimed(start_server, visit):
    server = start_server("--limit-absence-ms", 4000)
    page = visit(server)
    rival, _ = begin(server, page)
    rival.close()
    expect(status(page)).to_contain_text("alpha is not connected")
    rival = Wire(server.port).hello(token=rival.token)
    expect(status(page)).not_to_contain_text("not connected")
    rival.close()
    press(page, "Claim the win")
    expect(status(page)).to_contain_text(re.compile("You win.*Abandoned"))
    page.get_by_role("button", name="Connections").click()
    expect(page.get_by_role("listitem")).to_contain_text(
        ["alpha lost its connection", "alpha came back", "alpha lost its connection"]
    )


def test_a_loss_on_time_shows_the_fatal_wait_and_a_crash_is_no_resignation(server, visit):
    x, o = Wire(server.port).hello("alpha"), Wire(server.port).hello("beta")
    game = start_game(x, o, clock={"move_ms": 1000, "first_move_ms": 60_000})
    play(x, o, game, [40, 36])
    page = visit(server, f"/game/{game}")
    expect(page.locator(".facts")).to_contain_text(
        re.compile(r"alpha ran out of time after \d\.\d s, and was connected")
    )
    expect(page.locator(".times rect")).to_have_count(3)
    with page.expect_download() as download:
        press(page, "Download")
    assert parse_game(download.value.path().read_text()).fatal_connected is True

    game = start_game(x, o, clock=HOUR)
    o.ask("resign", game=game, crashed=True)
    page.goto(f"{server.web_url}/game/{game}")
    expect(status(page)).to_contain_text(re.compile("alpha wins.*crashed"))


def test_a_game_starts_from_an_opening(server, visit):
    page, rival = visit(server), Wire(server.port).hello("alpha")
    become_guest(page, "ada")
    rival.ask("challenge", to="ada", side="x", opening=[40, 36, 0], clock=HOUR)
    press(page, "Accept")
    expect(status(page)).to_contain_text("Your move")
    expect(page.locator(".move small")).to_have_text(["set"] * 3)
    expect(button(page, "Abort")).to_be_visible()
    cell(page, "b1").click()
    answer(rival, 9)
    expect(button(page, "Resign")).to_be_visible()


def test_the_address_holds_the_leaderboards_rules_and_back_finds_the_place(server, visit):
    players = [account_of(server, f"bot{number:02}") for number in range(24)]
    for x, o in zip(players[::2], players[1::2], strict=True):
        game = start_game(x, o, rated=True, rules="majority")
        play(x, o, game, [40, 36])
        o.ask("resign", game=game)
    page = visit(server, "/leaderboard", viewport={"width": 800, "height": 400})
    press(page, "Majority")
    expect(page.locator("tbody tr")).to_have_count(24)
    last = page.locator("tbody .name").last
    last.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    last.click()
    expect(page.get_by_text("every finished game between two accounts")).to_be_visible()
    page.go_back()
    expect(button(page, "Majority")).to_have_attribute("aria-pressed", "true")
    assert place > 400
    wait_until(lambda: abs(page.evaluate("scrollY") - place) < 2)
    page.reload()
    expect(page.locator("tbody tr")).to_have_count(24)


def test_ratings_stand_beside_the_names(server, visit):
    x, o = account_of(server, "alpha"), account_of(server, "beta")
    play(x, o, game := start_game(x, o, rated=True), [40, 36])
    o.ask("resign", game=game)
    rating = round(x.expect("game_over")["x_rating"]["after"])
    page = visit(server, f"/game/{start_game(x, o, clock=HOUR)}")
    expect(page.locator(".far .who")).to_contain_text(f"{rating}?")


def test_a_players_games_page_and_filter_and_all_live_ones_show(server, visit):
    x, o = account_of(server, "alpha"), account_of(server, "beta")
    for number in range(45):
        (x if number < 2 else o).ask("resign", game=start_game(x, o))
    for _ in range(3):
        start_game(x, o, clock=HOUR)
    page = visit(server, "/player/alpha")
    results = page.locator(".entry .pill")
    expect(page.locator(".tile")).to_have_count(3)
    for count in (20, 40):
        expect(results).to_have_count(count)
        press(page, "Show more")
    expect(results).to_have_count(45)
    expect(button(page, "Show more")).to_be_hidden()
    page.get_by_label("Filter by result").select_option("Lost")
    page.reload()
    expect(results).to_have_text(["Lost", "Lost"])
    page.get_by_label("Filter by reason").select_option("On time")
    expect(page.get_by_text("No such games.")).to_be_visible()


@pytest.mark.parametrize("size", [(375, 553), (360, 640), (360, 740), (740, 340)], ids=str)
def test_all_that_is_needed_to_play_is_in_view_on_a_phone(server, visit, size):
    page = visit(server, viewport=dict(zip(("width", "height"), size, strict=True)), is_mobile=True)
    rival, game = begin(server, page, name="ada-lovelace", rival="a-rather-long-name-for-a-bot")
    rival.send("offer_draw", game=game)
    offer = page.locator(".notice", has_text="offers a draw")
    expect(offer).to_be_visible()
    page.evaluate("scrollTo(0, 0)")
    for needed in (
        page.locator(".big-board"),
        *page.locator(".clock").all(),
        page.get_by_role("heading", name="Your move"),
        offer,
        button(page, "Accept the draw"),
        button(page, "Decline"),
    ):
        expect(needed).to_be_in_viewport(ratio=0.99)
    assert cell(page, "e5").bounding_box()["width"] > 30
    assert all(name.bounding_box()["width"] > 120 for name in page.locator(".who .name").all())


def test_one_who_seeks_in_vain_is_offered_a_bot(server, visit):
    bot = Wire(server.port).hello("alpha")
    page = visit(server)
    press(page, "Play", "Find an opponent", "Play a bot instead", "Start the game")
    bot.ask("accept_challenge", challenge=bot.expect("challenged")["challenge"])
    expect(page.locator(".player.far")).to_contain_text("alpha")
    wait_until(lambda: bot.ask("get_lobby")["seeks"] == [])
