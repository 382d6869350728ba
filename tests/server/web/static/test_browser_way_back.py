"""One name on every screen, and getting back in on a browser that has forgotten the player."""

import re

from tests.server.web.static.steps import (
    account,
    account_of,
    become_guest,
    button,
    expect,
    join_as,
    open_tournament,
    press,
    sign_in,
)
from tests.support.wire import Wire


def test_a_forgotten_entrant_asks_the_host_and_is_back_in_the_event(server, visit):
    open_tournament(server, [], "swiss")
    before = visit(server, "/tournament/cup")
    join_as(before, "Zoë Müller")
    before.close()

    page = visit(server, "/tournament/cup")
    press(page, "Join")
    page.get_by_label("Your name").fill("zoë müller")
    press(page, "Continue", "That is me: ask the host to let me in", "Ask the host")
    number = page.locator(".short-code").inner_text()
    console = visit(server, f"/host#token={server.admin_token}")
    expect(console.locator(".sign-in")).to_contain_text(number)
    press(console, "Let in as Zoë Müller")
    expect(button(page, "Withdraw")).to_be_visible()
    expect(account(page)).to_have_text("Zoë Müller")
    expect(page.locator("dialog")).to_have_count(0)
    expect(console.locator(".sign-ins")).to_be_hidden()


def test_a_new_account_is_kept_by_its_card_and_reaches_another_device(server, visit):
    open_tournament(server, [], "swiss", entry="accounts")
    first = visit(server, "/tournament/cup")
    press(first, "Make an account and join")
    first.get_by_label("Your name").fill("ada")
    press(first, "Continue")
    with first.expect_download() as download:
        press(first, "Save my card")
    expect(first.get_by_text("Keep your new account")).to_be_hidden()
    link = download.value.path().read_text().partition('href="')[2].partition('"')[0]
    press(first, "ada", "Add another device")
    code = first.locator(".short-code").inner_text()

    second = visit(server)
    press(second, "Sign in", "Use a code from my other device")
    second.get_by_label("The code that it shows").fill(code.lower())
    press(second, "Sign in with the code")
    expect(account(second)).to_have_text("ada")

    third = visit(server, "/#" + link.partition("#")[2])
    expect(account(third)).to_have_text("ada")
    assert "#" not in third.url


def test_a_cards_link_works_in_a_tab_that_is_signed_in(server, visit):
    host, _ = open_tournament(server, [], "swiss")
    tokens = {
        name: host.ask("add_entrant", tournament="cup", name=name)["tokens"][0]["token"]
        for name in ("ada", "bea")
    }
    page = visit(server)
    sign_in(page, tokens["ada"])
    for name in ("ada", "bea"):  # the page loads afresh for one, and stays for the other
        page.goto(f"{server.web_url}/tournament/cup#token={tokens[name]}")
        expect(page.locator("tr.me")).to_contain_text(name)
        expect(button(page, "Withdraw")).to_be_visible()
    expect(page.locator(".toast")).to_have_count(0)


def test_a_renamed_or_erased_name_leaves_open_screens_at_once(server, visit):
    host, (rude, _) = open_tournament(server, ["rude", "Quillon"], "round-robin")
    host.ask("give_display_name", name="rude", display_name="Bad Word")
    host.ask("start_tournament", tournament="cup")
    game = rude.expect("game_state")["game"]
    pages = [visit(server, path) for path in (f"/game/{game}", "/tournament/cup/projector")]

    def shows(new, *gone):
        for page in pages:
            expect(page.get_by_role("main")).to_contain_text(new)
            for name in gone:
                expect(page.locator("body")).not_to_contain_text(name)
                expect(page).not_to_have_title(re.compile(name))

    shows("Bad Word", "rude")
    host.ask("rename_player", name="Bad Word", to="Équipe 1")
    shows("Équipe 1", "Bad Word", "rude", "Equipe-1")
    host.ask("erase_player", name="Quillon")
    shows("erased-", "Quillon")


def test_a_player_whose_token_was_reset_is_offered_a_way_back(server, visit):
    page = visit(server)
    sign_in(page, account_of(server, "ada").token)
    host = Wire(server.port).hello(admin_token=server.admin_token)
    [issued] = host.ask("reset_token", name="ada")["tokens"]
    press(page, "Play here")
    page.get_by_label("Token").fill(f"http://192.0.2.1/tournament/cup#token={issued['token']}")
    press(page, "Sign in with the token")
    expect(page.locator("dialog, .banner")).to_have_count(0)
    assert host.ask("get_player", name="ada")["online"]


def test_a_guest_who_has_played_is_warned_before_signing_out(server, visit):
    page, rival = visit(server), Wire(server.port).hello("rival")
    become_guest(page, "ada")
    rival.ask("challenge", to="ada")
    press(page, "Accept")
    rival.ask("resign", game=rival.expect("game_state")["game"])
    press(page, "ada", "Sign out")
    expect(page.get_by_text("somebody else may then take your name")).to_be_visible()
