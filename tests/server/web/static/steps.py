"""What the browser tests do again and again."""

import re

import pytest

from tests.support.wire import Wire

expect = pytest.importorskip("playwright.sync_api").expect

HOUR = {"base_ms": 3_600_000, "increment_ms": 0}
PLAYABLE = ".cell[aria-disabled=false]"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, *names):
    for name in names:
        button(page, name).click()


def cell(page, name):
    return page.get_by_role("button", name=re.compile(f"^{name},"))


def status(page):
    return page.get_by_role("status")


def game_of(page):
    return re.search(r"/game/(\d+)", page.url)[1]


def marks(page):
    return page.locator(".big-board .cell:is([data-mark=x], [data-mark=o])")


def seconds(clock):
    return sum(
        int(part) * 60**index for index, part in enumerate(clock.inner_text().split(":")[::-1])
    )


def account(page):
    return page.locator(".account")


def set_hidden(page, hidden):
    """As when a phone is locked or unlocked. A headless tab is otherwise always in sight."""
    page.evaluate(
        """(value) => {
          Object.defineProperty(document, "hidden", { value, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def account_of(server, name, **hello):
    player = Wire(server.port).hello(name, **hello)
    player.ask("register")
    return player


def become_guest(page, name):
    """In this tab alone, whoever it was before."""
    account(page).click()
    if account(page).inner_text() != "Sign in":
        press(page, "Switch player")
    page.get_by_role("textbox", name="Your name").fill(name)
    press(page, "Continue as a guest")
    expect(account(page)).to_have_text(name)
    press(page, "Close")


def sign_in(page, token):
    account(page).click()
    if account(page).inner_text() != "Sign in":
        press(page, "Switch player")
    page.get_by_label("Token", exact=True).fill(token)
    press(page, "Sign in with the token")
    expect(button(page, "Switch player")).to_be_visible()
    press(page, "Close")


def meet(server, page, name="ada", rival="alpha", clock=HOUR):
    """Starts a game between the page as X and a TCP client, which it returns with the game."""
    rival = Wire(server.port).hello(rival)
    rival.ask("seek", clock=clock)
    press(page, "Play")
    page.get_by_label("X, first").check()
    if name:
        page.get_by_label("Your name").fill(name)
    press(page, "Find an opponent")
    expect(status(page)).to_contain_text("Your move")
    return rival, rival.expect("game_state")["game"]


def answer(rival, move):
    turn = rival.expect("your_turn")
    rival.send("move", game=turn["game"], ply=turn["ply"], move=move)


def begin(server, page, **options):
    """As `meet`, after e5 and d4."""
    rival, game = meet(server, page, **options)
    cell(page, "e5").click()
    answer(rival, 36)
    expect(marks(page)).to_have_count(2)
    return rival, game


def open_tournament(server, names, format, name="cup", **terms):
    host = Wire(server.port).hello(admin_token=server.admin_token)
    terms = {"format": format, "games_per_pairing": 1, "clock": HOUR} | terms
    if terms.get("hosted"):
        terms.setdefault("entry", "open")
    assert (reply := host.ask("create_tournament", tournament=name, **terms))["type"] != "error", (
        reply
    )
    entrants = [account_of(server, each) for each in names]
    for entrant in entrants:
        entrant.ask("join", tournament=name)
    return host, entrants


def join_as(page, name):
    press(page, "Join")
    page.get_by_label("Your name").fill(name)
    press(page, "Continue")
    expect(button(page, "Withdraw")).to_be_visible()


def lose(entrant):
    """Resigns its next game, and returns the game's id."""
    game = entrant.expect("game_state")["game"]
    entrant.ask("resign", game=game)
    return game
