"""Browsers on both machines: the host's, and phones on plain http."""

import re
import shlex
from contextlib import ExitStack

import pytest

from tests.network.conftest import LAPTOP, VISITOR
from tests.server.web.static.conftest import CHROMIUM_FLAGS, chromium
from tests.server.web.static.steps import account, button, expect, join_as, press
from tests.server.web.static.test_console import PHONE, create, look

PAGE = f"http://{LAPTOP}:3382"


@pytest.fixture
def browser_on(network):
    """Gives a function that opens an address in a fresh profile on that machine."""
    with ExitStack() as stack:
        playwright, program = stack.enter_context(chromium())

        def launch(machine):
            script = machine.folder / "chromium"
            script.write_text(f'#!/bin/sh\nexec {shlex.join([*machine.enter, program])} "$@"\n')
            script.chmod(0o755)
            flags = [*CHROMIUM_FLAGS, "--no-proxy-server"]
            browser = playwright.chromium.launch(executable_path=script, args=flags)
            stack.callback(browser.close)

            def visit(url, **options):
                page = browser.new_page(reduced_motion="reduce", **options)
                page.set_default_timeout(60_000)
                page.goto(url)
                return page

            return visit

        yield launch


def test_an_evening_is_run_from_a_phone_and_no_token_of_the_hosts_crosses(network, browser_on):
    server = network.laptop.serve()
    at_home, visit = browser_on(network.laptop), browser_on(network.visitor)
    laptop = at_home((server.data / "console.html").as_uri())

    phone = visit(f"{PAGE}/host#token={server.admin_token}", viewport=PHONE)
    expect(phone.get_by_role("alert")).to_contain_text("never sent over plain http")
    look(phone, "code-phone")
    press(laptop, "Other device")
    link = laptop.get_by_label("Link", exact=True).input_value()
    assert link.startswith(f"{PAGE}/host#")
    phone.get_by_label("Code").fill(laptop.locator("code.pairing").inner_text().lower())
    press(phone, "Open the console")
    create(phone, "Club evening", "Cup")
    expect(button(phone, "Add people")).to_be_visible()
    for closed in "Add from a file", "Other device":
        expect(button(phone, closed)).to_have_count(0)
    expect(laptop.locator(".devices")).to_contain_text(VISITOR)
    look(laptop, "pairing-desktop")
    expect(visit(link).get_by_role("alert")).to_contain_text("has been used")
    phone.goto(link)  # scanned again, by the phone that it paired
    expect(phone.get_by_role("heading", name="New tournament")).to_be_visible()

    player = visit(f"{PAGE}/tournament/cup", viewport=PHONE)
    # Release 2 let a phone keep the admin token.
    player.evaluate(
        "it => localStorage['sttt.host.token'] = JSON.stringify(it)", server.admin_token
    )
    player.reload()
    account(player).click()
    player.get_by_label("Token", exact=True).fill(server.admin_token)
    press(player, "Sign in with the token")
    expect(player.locator("dialog")).to_contain_text("unknown here")
    press(player, "Close")
    join_as(player, "ann")

    press(laptop, "Remove")
    expect(laptop.locator(".devices")).to_be_empty()
    expect(phone.get_by_role("alert")).to_contain_text("pair it again")

    # Over https the host's token is taken, and what is shown to phones is still plain http.
    desktop = visit(
        f"https://{LAPTOP}:3382/host#token={server.admin_token}", ignore_https_errors=True
    )
    desktop.locator("a.entry").click()
    press(desktop, "Record", "Add a helper")
    desktop.get_by_label("Name, for the record").fill("desk")
    press(desktop, "Show the helper's code")
    link = desktop.get_by_label("Link", exact=True).input_value()
    helpers_token = desktop.get_by_label("Token", exact=True).input_value()
    assert link.startswith(f"{PAGE}/host#")
    desk = visit(link, viewport=PHONE)
    expect(desk.locator(".console-bar")).to_contain_text("Helper's console")
    expect(desk.locator("tbody")).to_contain_text("ann")
    press(desk, "Close console", "Yes, close it")
    expect(desktop.locator(".devices")).to_be_empty()

    seen = unmasked(network.captured())
    assert b"pair_device" in seen  # so a token that a page had sent would be found
    assert server.admin_token.encode() not in seen and helpers_token.encode() not in seen


def unmasked(capture):
    """The capture, and then each of its short WebSocket messages without the browser's mask."""
    messages = [capture]
    for header in re.finditer(rb"\x82(?=(?:([\x80-\xfd])|\xfe(..))(....))", capture, re.S):
        size = header[1][0] & 0x7F if header[1] else int.from_bytes(header[2])
        body = capture[header.end(3) : header.end(3) + min(size, 500)]
        messages.append(bytes(byte ^ header[3][place % 4] for place, byte in enumerate(body)))
    return b"".join(messages)
