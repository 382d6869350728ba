"""The host's console, the projector and the cards, in a real browser."""

import csv
import os
import re
from pathlib import Path

import pytest

from tests.server.services.rosters.test_reading import INPUTS, workbook
from tests.server.web.static.steps import (
    account,
    button,
    expect,
    join_as,
    lose,
    open_tournament,
    press,
    sign_in,
)
from tests.server.web.static.test_hand_in import build, choose, take
from tests.support.server import wait_until
from tests.support.wire import Wire

PHONE = {"width": 375, "height": 667}
SCREEN = {"width": 1920, "height": 1080}
TYPED = ["Équipe Un", "Команда 2", "فريق 3", "<b>four</b>", "=5+5"]


def look(page, name):
    """Nothing may be wider than the window. SCREENSHOTS names a folder to keep a picture in."""
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


def console(visit, server, **options):
    """As the file that the server writes opens it."""
    link = re.search('href="(.*?)"', (server.data / "console.html").read_text())[1]
    page = visit(server, link.removeprefix(server.web_url), **options)
    expect(page.get_by_role("heading", name="New tournament")).to_be_visible()
    return page


def create(page, preset, title, **settings):
    page.get_by_role("button", name=preset).click()
    page.get_by_label("Title", exact=True).fill(title)
    page.get_by_text("More settings").click()
    for name, value in settings.items():
        page.locator(f"[name={name}]").fill(value)
    press(page, "Create the tournament")


def download(page, action):
    with page.expect_download() as saved:
        press(page, action)
    return list(csv.DictReader(saved.value.path().read_text("utf-8-sig").splitlines()))


def play_round(host, event, round, wires):
    """Whoever is later in the alphabet resigns."""

    def live():
        pairings = host.ask("get_pairings", tournament=event, round=round)["pairings"]
        games = [game for one in pairings for game in one["games"] if not game["result"]]
        return all(game["game"] for game in games) and games

    for game in wait_until(live, 60):
        loser = max((name for name in (game["x"], game["o"]) if name in wires), key=str.lower)
        wires[loser].ask("resign", game=game["game"])


def test_a_whole_evening_for_twelve(server, visit):
    page = console(visit, server, viewport=PHONE)
    assert "#" not in page.url
    look(page, "events-phone")
    create(page, "Club evening", "Frühlings-Cup", rounds="2", round_break_ms="0")
    expect(page.get_by_role("heading", level=1)).to_have_text("Frühlings-Cup")
    event = page.url.rpartition("/")[2]

    press(page, "Add from a file")
    page.locator("dialog [type=file]").set_input_files(INPUTS / "sign-up-form.csv")
    expect(page.locator(".preview")).to_contain_text("井字棋")
    page.get_by_label("Others may join too").select_option("Yes")
    look(page, "roster-phone")
    press(page, "Add them")
    issued = download(page, "Download tokens")
    assert issued[0]["Email Address"] == "one@example.org"
    press(page, "Close", "Add people")
    page.locator("textarea").fill("\n".join([*TYPED, "équipe un"]))
    press(page, "Add them")
    expect(page.get_by_role("alert")).to_contain_text("line 6: équipe un is on line 1 too")
    page.locator("textarea").fill("\n".join(TYPED))
    press(page, "Add them")
    issued = download(page, "Download tokens")
    assert issued[-1]["display_name"] == "'=5+5"
    press(page, "Show the cards")
    expect(page.locator(".entry-card .qr")).to_have_count(11)
    look(page, "cards-phone")
    page.get_by_role("link", name="Back to the tournament").click()

    # The roster has unlisted it, so another computer needs the code that the links carry.
    link = page.get_by_role("link", name="Projector").get_attribute("href")
    projector = visit(server, link, viewport=SCREEN)

    # One scans a card, one walks in, and one stays away.
    card, _absent, *others = issued
    phone = visit(server, f"/tournament/{event}#token={card['token']}", viewport=PHONE)
    expect(account(phone)).to_have_text("Los Niños")
    assert "#" not in phone.url
    walk_in = visit(server, link.replace("/projector", ""), viewport=PHONE)
    join_as(walk_in, "Ånon Ymous")
    wires = {row["name"]: Wire(server.port).hello(token=row["token"]) for row in others}
    for wire in wires.values():
        wire.ask("join", tournament=event)
    expect(page.get_by_role("status")).to_have_text("11 of 12 here")
    expect(projector.locator("tbody tr")).to_have_count(12)
    expect(projector.locator("tbody")).to_contain_text("<b>four</b>")
    expect(projector.locator(".invitation")).to_contain_text(
        f"{server.web_port}/tournament/{event}"
    )
    look(page, "entrants-phone")
    look(projector, "projector-open")

    press(page, "Start")
    expect(page.get_by_role("dialog")).to_contain_text("Not here yet: Kreuz & Größe")
    press(page, "Go back", "Manage Kreuz & Größe")
    look(page, "menu-phone")
    press(page, "Withdraw", "Yes, withdraw")
    expect(page.get_by_role("status")).to_have_text("11 of 11 here")
    press(page, "Start")
    button(page, "Yes, start").dblclick()
    expect(phone.locator(".big-board")).to_be_visible()
    expect(phone.locator("main")).to_contain_text("Los Niños")
    expect(projector.locator(".tile")).to_have_count(4)
    look(phone, "game-phone")
    look(projector, "projector-running")

    # The two phones' players go on without their pages, which keeps this test quick.
    own_token = walk_in.evaluate("JSON.parse(localStorage['sttt.current'])")
    for tab, token in (phone, card["token"]), (walk_in, own_token):
        tab.close()
        wire = Wire(server.port).hello(token=token)
        wires[wire.name] = wire
    host = Wire(server.port).hello(admin_token=server.admin_token)
    press(page, "Pause")
    expect(button(page, "Resume")).to_be_visible()
    play_round(host, event, 1, wires)

    press(page, "Record", "Add a helper")
    page.get_by_label("Name, for the record").fill("desk")
    press(page, "Show the helper's code")
    link = page.get_by_label("Link", exact=True).input_value()
    look(page, "helper-phone")
    press(page, "Close")
    desk = visit(server, link.removeprefix(server.web_url))
    press(desk, "Games")
    button(desk, "Correct").first.click()
    desk.get_by_role("combobox").select_option("Draw")
    desk.get_by_label("Reason").fill("the phone rang")
    press(desk, "Show what changes", "Yes, correct it")
    expect(desk.locator("main")).to_contain_text("Corrected Draw · the phone rang")
    look(desk, "games-desktop")
    expect(page.locator("main")).to_contain_text(re.compile("by helper desk.*the phone rang"))
    look(page, "record-phone")

    press(page, "Resume")
    play_round(host, event, 2, wires)
    press(page, "Download results")
    results = download(page, "Results with the roster's columns, as a spreadsheet")
    table = host.ask("get_standings", tournament=event)["standings"]
    assert [(row["name"], float(row["points"])) for row in results] == [
        (row["name"], row["points"]) for row in table
    ]
    assert {row["Email Address"] for row in results} >= {"one@example.org", "six@example.org"}
    winner = results[0]["display_name"] or results[0]["name"]
    as_shown = winner.removeprefix("'")  # the CSV guards a name that looks like a formula
    expect(projector.locator(".winner").first).to_have_text(as_shown)
    look(projector, "projector-over")

    page.get_by_role("link", name="Overview").click()
    expect(page.locator(".entry")).to_contain_text("Finished")
    create(page, "Final", "Final", games_per_pairing="1")
    expect(page.locator("tbody tr")).to_have_count(4)
    press(page, "Start", "Yes, start")
    for wire in wires.values():
        wire.ask("join", tournament="final")
    projector.goto(f"{server.web_url}/tournament/final/projector")
    expect(projector.locator(".bracket h3")).to_contain_text(["Semi-final", "Final"])
    play_round(host, "final", 1, wires)
    expect(
        projector.locator(".stage", has_text=re.compile("^Final")).locator(".name")
    ).to_have_count(2)
    look(projector, "projector-bracket")
    assert server.admin_token not in server.log


def test_mistakes_are_shown_where_they_are_and_can_be_undone(server, visit, tmp_path):
    page = console(visit, server)
    look(page, "events-desktop")
    create(page, "Club evening", "Cup")
    page.get_by_role("link", name="Overview").click()
    create(page, "Arena", "Another", tournament="CUP")
    expect(page.locator("label:has([name=tournament])")).to_contain_text("already")
    look(page, "terms-desktop")
    press(page, "Close")
    page.locator("a.entry").click()

    press(page, "Add from a file")
    for rows, shown in [([["Team"], ["a"], [" ", "x"]], "line 3"), ([["Team"], ["井"]], "井")]:
        (path := tmp_path / f"{shown}.xlsx").write_bytes(workbook(rows))
        page.locator("dialog [type=file]").set_input_files(path)
        expect(page.locator("dialog")).to_contain_text(shown)
    press(page, "Add them", "Show the cards")
    expect(page.locator(".entry-card")).to_have_count(1)
    look(page, "cards-desktop")
    page.emulate_media(media="print")
    expect(button(page, "Print")).to_be_hidden()
    look(page, "cards-print")
    page.emulate_media(media="screen")
    page.go_back()

    press(page, "Manage the tournament", "Edit the terms")
    page.get_by_label("Clock").select_option("3 min each, plus 2 s a move")
    press(page, "Save")
    expect(page.locator(".heading")).to_contain_text("3m+2s")
    press(page, "Manage the tournament", "Delete the tournament", "Yes, delete it")
    expect(page.locator("main")).to_contain_text("No tournaments yet")


@pytest.mark.parametrize("preset", ["Class contest", "Bot league"])
def test_a_contest_and_its_workers(server, visit, preset):
    page = console(visit, server, viewport=PHONE)
    create(page, preset, "Cup")
    press(page, "Workers")
    expect(page.locator("main")).to_contain_text("No worker is running")
    host = Wire(server.port).hello(admin_token=server.admin_token)
    team = visit(server, "/tournament/cup", viewport=PHONE)
    for name in "bob", "ann":
        [issued] = host.ask("add_entrant", tournament="cup", name=name)["tokens"]
        sign_in(team, issued["token"])
        choose(team, "bot.py", name.encode())
        expect(page.get_by_role("status")).to_contain_text("1 bot to build")
        build(host, server)
        expect(page.get_by_role("status")).to_contain_text("0 bots to build")
    team.locator(".hand-in").scroll_into_view_if_needed()
    look(team, f"{preset}-team-phone")
    press(page, "Start", "Yes, start")
    expect(page.locator(".heading")).to_contain_text("Running")
    take(host, server)
    expect(page.get_by_role("status")).to_contain_text("1 game being played")
    expect(page.locator(".entry")).to_contain_text("lab")
    look(page, f"{preset}-workers-phone")
    for viewer in page, team:
        viewer.set_viewport_size({"width": 1280, "height": 800})
    look(page, f"{preset}-workers-desktop")
    look(team, f"{preset}-team-desktop")


def test_moderating(server, visit):
    rude = Wire(server.port).hello("rude")
    page = console(visit, server)
    page.get_by_role("link", name="Players").click()
    press(page, "Manage rude", "Rename")
    page.get_by_label("The new name").fill("polite")
    press(page, "Rename")
    expect(page.locator("main")).to_contain_text("Rename: polite")
    polite = Wire(server.port).hello(token=rude.token)
    assert polite.name == "polite"
    press(page, "Shut out guests")
    expect(button(page, "Let in guests")).to_be_visible()
    look(page, "players-desktop")
    page.set_viewport_size(PHONE)
    look(page, "players-phone")
    press(page, "Manage polite", "Erase", "Yes, erase")
    expect(page.locator("main")).not_to_contain_text("polite")


def test_signing_in_and_out(server, visit):
    page = visit(server, "/host#token=wrong")
    expect(page.get_by_role("alert")).to_contain_text("not this server's admin token")
    look(page, "sign-in-desktop")
    page.get_by_label("Admin token").fill(server.admin_token)
    press(page, "Open the console")
    expect(page.get_by_role("heading", name="New tournament")).to_be_visible()
    second = visit(server, "/host/players", beside=page)
    expect(second.get_by_role("heading", name="Moderate")).to_be_visible()
    press(page, "Close console", "Yes, close it")
    expect(second.get_by_label("Admin token")).to_be_visible()
    assert server.admin_token not in page.evaluate("JSON.stringify(localStorage)")
    assert (server.data / "console.html").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("format", ["swiss", "double-elimination"])
def test_the_projector_shows_every_entrant_in_time(start_server, visit, format):
    server = start_server("--public-url", "https://games.example/")
    names = [f"entrant-{number}" for number in range(30 if format == "swiss" else 16)]
    host, entrants = open_tournament(server, names, format)
    host.ask("start_tournament", tournament="cup")
    lose(entrants[0])
    page = visit(server, "/", viewport={"width": 1280, "height": 720})
    page.clock.install()
    page.goto(f"{server.web_url}/tournament/cup/projector")
    expect(page.locator(".corner")).to_have_text("https://games.example/tournament/cup")
    seen = set()
    for number in range(1, 4 if format == "swiss" else 3):
        while f"Page {number} " not in page.locator(".results > small").inner_text():
            page.clock.run_for(1000)
        wait_until(lambda: page.locator(".results > small").bounding_box()["y"] < 720)
        seen.update(page.locator(".results .name").all_inner_texts())
        look(page, f"projector-{format}-{number}")
    assert seen == set(names)
