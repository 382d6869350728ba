"""Who the person is, over several tabs, closed tabs and cut connections."""

import json
import re

import pytest

from tests.server.web.static.steps import (
    HOUR,
    PLAYABLE,
    account,
    account_of,
    become_guest,
    begin,
    button,
    cell,
    expect,
    join_as,
    meet,
    open_tournament,
    press,
    sign_in,
    status,
)
from tests.support.server import wait_until
from tests.support.wire import Wire, start_game


def reopen(visit, server, page, path):
    """Closes the tab, and opens a new one in the same browser."""
    name, looker = account(page).inner_text(), Wire(server.port).hello()
    page.close()
    wait_until(lambda: not looker.ask("get_player", name=name)["online"])
    return visit(server, path, beside=page)


def make_link(server, page, *choices):
    press(page, "Play a friend")
    for choice in choices:
        page.get_by_label(choice, exact=True).check()
    press(page, "Make a link")
    return page.get_by_label("The room's link").input_value().removeprefix(server.web_url)


@pytest.mark.parametrize("path", ["/tournament/cup", "/leaderboard"])
def test_a_guest_who_closed_the_tab_gets_back_to_its_entry(server, visit, path):
    host, _ = open_tournament(server, [], "swiss")
    page = visit(server, "/tournament/cup")
    join_as(page, "ada")
    page = reopen(visit, server, page, path)
    if "cup" not in path:
        press(page, "Return to the tournament")
    expect(button(page, "Withdraw")).to_be_visible()
    wait_until(lambda: host.ask("get_standings", tournament="cup")["standings"][0]["online"])
    assert host.ask("get_standings", tournament="cup")["info"]["entrants"] == 1


def test_a_friends_link_and_every_other_page_lead_back_to_the_game(server, visit):
    friend = Wire(server.port).hello("bea")
    friend.ask("seek", room="tea", side="o", rules="classic", clock=HOUR)
    page = visit(server, "/room/tea")
    expect(page.get_by_role("main")).to_contain_text(
        re.compile(rf"bea invites you.*1h\+0s · Classic.*You play X.*127.0.0.1:{server.web_port}")
    )
    page.get_by_label("Your name").fill("ada")
    press(page, "Join the game")
    expect(status(page)).to_contain_text("Your move")

    page = reopen(visit, server, page, "/room/tea")
    expect(status(page)).to_contain_text("Your move")
    page = reopen(visit, server, page, "/rules")
    page.get_by_role("link", name="Return to the game").click()
    cell(page, "e5").click()
    assert friend.expect("moved")["move"] == 40

    onlooker = visit(server, "/room/tea")
    expect(status(onlooker)).to_contain_text("bea to move")
    friend.ask("resign", game=friend.expect("game_state")["game"])
    onlooker.goto(server.web_url + "/room/tea")
    expect(status(onlooker)).to_contain_text("ada wins")


def test_two_tabs_make_two_accounts_and_neither_token_is_lost(server, visit):
    first = visit(server)
    rival, _ = meet(server, first)
    second = visit(server, beside=first)
    become_guest(second, "bea")
    tokens = {}
    for name, tab in [("ada", first), ("bea", second)]:
        press(tab, name, "Make this an account")
        tokens[name] = tab.get_by_label("Your token").input_value()
        press(tab, "Close")
    cell(first, "e5").click()
    assert rival.expect("moved")["move"] == 40

    first.close()
    third = reopen(visit, server, second, "/")
    for name, token in tokens.items():
        account(third).click()
        press(third, "Switch player", f"Continue as {name}")
        expect(third.get_by_label("Your token")).to_have_value(token)
        press(third, "Close")


def test_signing_out_warns_of_another_tabs_game_and_all_tabs_agree(server, visit, relay_to):
    relay = relay_to(server)
    playing = visit(relay, ignore="WebSocket", agent="first")
    rival, _ = begin(server, playing)
    other = visit(relay, "/rules", beside=playing)
    relay.cut("first")
    press(other, "ada", "Sign out")
    expect(other.get_by_text("You have 1 game going on")).to_be_visible()
    token = other.get_by_label("The token to keep").input_value()
    press(other, "Yes, sign out")

    relay.mend()
    expect(status(playing)).to_contain_text("ada to move")
    playing.reload()
    expect(status(playing)).to_contain_text("ada to move")
    for tab in (playing, other):
        expect(account(tab)).to_have_text("Sign in")
        assert token not in tab.evaluate("JSON.stringify(localStorage)")
    assert not rival.ask("get_player", name="ada")["online"]


def test_a_tab_that_was_cut_off_does_not_take_the_seat_back(server, visit, relay_to):
    relay = relay_to(server)
    first = visit(relay, ignore="WebSocket", agent="first")
    rival, game = meet(server, first)
    relay.cut("first")
    second = visit(relay, f"/game/{game}", beside=first)
    expect(first.get_by_text("playing in another tab")).to_be_visible()
    relay.mend()
    expect(status(first)).to_contain_text("ada to move")
    cell(second, "e5").click()
    assert rival.expect("moved")["move"] == 40


def test_a_tab_takes_the_seat_when_it_falls_free_and_is_asked_for_a_rematch(server, visit):
    first = visit(server)
    rival, game = begin(server, first)
    second, spectator = visit(server, f"/game/{game}", beside=first), visit(server, f"/game/{game}")
    expect(button(second, "Play here as ada")).to_be_visible()
    first.close()
    cell(second, "b1").and_(second.locator(PLAYABLE)).click()
    rival.ask("resign", game=game)
    page = reopen(visit, server, second, f"/game/{game}")
    wait_until(lambda: rival.ask("rematch", game=game)["type"] == "challenged")
    press(page, "Accept")
    spectator.get_by_role("link", name="To the rematch").click()
    expect(status(spectator)).to_contain_text("alpha to move")


def test_a_wrong_token_does_not_cost_the_seat(server, visit):
    page = visit(server)
    rival, _ = meet(server, page)
    press(page, "ada", "Switch player")
    page.get_by_label("Token").fill("wrong")
    press(page, "Sign in with the token")
    expect(page.get_by_role("alert").filter(has_text="token")).to_be_visible()
    press(page, "Close")
    cell(page, "e5").click()
    assert rival.expect("moved")["move"] == 40


def test_an_earlier_guests_games_are_not_the_new_holders(server, visit):
    stranger, rival = Wire(server.port).hello("ada"), Wire(server.port).hello("alpha")
    game = start_game(stranger, rival)
    rival.ask("resign", game=game)
    stranger.close()
    wait_until(lambda: not rival.ask("get_player", name="ada")["online"])

    page = visit(server, f"/game/{game}")
    become_guest(page, "ada")
    expect(page.locator(".facts")).to_contain_text(re.compile(r"\d{4}"))  # the record has come
    expect(status(page)).to_contain_text("ada wins")
    expect(button(page, "Rematch")).to_be_hidden()
    page.goto(server.web_url + "/player/ada")
    expect(page.get_by_text("No games yet.")).to_be_visible()


def test_a_rated_link_keeps_its_terms_and_asks_a_guest_for_an_account(server, visit):
    maker = visit(server)
    sign_in(maker, account_of(server, "ada", human=True).token)
    link = make_link(server, maker, "10+5", "Majority", "O, second", "Rated")
    maker = reopen(visit, server, maker, link)

    friend = visit(server, link)
    expect(friend.get_by_role("main")).to_contain_text(
        re.compile(r"ada invites you.*10m\+5s · Majority · Rated.*You play X")
    )
    friend.get_by_label("Your name").fill("bea")
    press(friend, "Make an account and join")
    expect(friend.get_by_text("Waiting for your friend")).to_be_visible()
    expect(maker.get_by_text("bea is waiting for you")).to_be_visible()
    press(maker, "Join the game")
    expect(status(friend)).to_contain_text("Your move")
    expect(maker.locator(".facts")).to_contain_text("10m+5s · Majority · Rated")


def test_the_maker_of_a_link_waits_again_on_its_terms(server, visit):
    maker = visit(server)
    maker = reopen(visit, server, maker, make_link(server, maker, "1+1", "Classic", "O, second"))
    press(maker, "Wait here")
    expect(maker.get_by_text("Waiting for your friend")).to_be_visible()
    looker, code = Wire(server.port).hello(), maker.locator("code").inner_text()
    wait_until(lambda: looker.ask("get_room", room=code)["type"] == "room")
    room = looker.ask("get_room", room=code)
    assert (room["clock"]["base_ms"], room["rules"], room["side"]) == (60_000, "classic", "o")


def test_a_guest_whose_token_has_lapsed_still_sees_a_tournament_and_joins(server, visit):
    open_tournament(server, [], "swiss")
    page = visit(server)
    lapsed = {"name": "ada", "token": "t" + "0" * 40, "registered": False}
    page.evaluate("(text) => localStorage.setItem('sttt.guests', text)", json.dumps([lapsed]))
    page.goto(server.web_url + "/tournament/cup")
    press(page, "Join")
    expect(page.locator("tr.me")).to_contain_text("ada")


def test_two_tabs_can_play_each_other(server, visit):
    first = visit(server)
    second = visit(server, make_link(server, first, "X, first"), beside=first)
    press(second, "Join as a second player", "Join the game")
    cell(first, "e5").click()
    expect(second.locator(PLAYABLE)).to_have_count(8)


def test_double_clicks_do_each_thing_once(server, visit):
    page = visit(server)
    rival, game = begin(server, page)
    button(page, "Resign").dblclick()
    button(page, "Yes, resign").dblclick()
    button(page, "Rematch").dblclick(delay=100)
    rival.ask("accept_challenge", challenge=rival.expect("challenged")["challenge"])
    expect(status(page)).to_contain_text("alpha to move")
    page.goto(f"{server.web_url}/game/{game}")
    page.get_by_role("link", name="To the rematch").click()
    expect(status(page)).to_contain_text("alpha to move")
    assert [each["type"] for each in rival.drain()].count("challenged") == 0
    assert len(rival.ask("get_player", name="ada")["live_games"]) == 1


def test_release_1s_storage_opens_whole(server, visit):
    rival = Wire(server.port).hello("alpha")
    players = [
        account_of(server, "ada"),
        *(Wire(server.port).hello(name) for name in ("bea", "cy")),
    ]
    game = start_game(players[1], rival, clock=HOUR)
    ada, bea, cy = (
        {"name": player.name, "token": player.token, "registered": player.name == "ada"}
        for player in players
    )
    stored = {
        "localStorage": {
            "account": ada,
            "guests": [cy, bea],
            "theme": "dark",
            "terms": {"clock": "30+0"},
        },
        "sessionStorage": {"guest": bea, "seated": True, "seeking": None, "games": [game]},
    }
    page = visit(server, "/healthz")
    for store, values in stored.items():
        for key, value in values.items():
            page.evaluate(f"(pair) => {store}.setItem(...pair)", [f"sttt.{key}", json.dumps(value)])

    page.goto(f"{server.web_url}/game/{game}")
    cell(page, "e5").click()
    assert rival.expect("moved")["move"] == 40
    other = visit(server, beside=page)
    expect(other.locator("html")).to_have_attribute("data-theme", "dark")
    press(other, "Play a friend")
    expect(other.get_by_label("30+0", exact=True)).to_be_checked()
    press(other, "Close", "ada")
    expect(other.get_by_label("Your token")).to_have_value(ada["token"])
    press(other, "Sign out", "Yes, sign out")
    other.reload()
    press(other, "Sign in")
    expect(other.get_by_role("button", name="Continue as")).to_have_text(
        ["Continue as bea", "Continue as cy", "Continue as a guest"]
    )
