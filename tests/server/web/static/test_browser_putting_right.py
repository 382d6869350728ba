"""The console: late corrections, undoing, edits after the start, and a final from groups."""

from tests.server.web.static.steps import button, expect, lose, open_tournament, press
from tests.server.web.static.test_console import PHONE, console, look

NAMES = ["ann", "bob", "cyd", "dee", "eve", "fay"]


def open_event(visit, server, **options):
    page = console(visit, server, **options)
    page.locator("a.entry").click()
    return page


def test_a_knockout_is_put_right(server, visit):
    _, entrants = open_tournament(server, NAMES[:4], "knockout")
    cyd, dee = entrants[2:]
    page = open_event(visit, server, viewport=PHONE)
    for seed, first in ("1", "dee"), ("4", "ann"):
        press(page, "Manage dee", "Change the seed")
        page.get_by_label("Seed", exact=True).fill(seed)
        press(page, "Save")
        expect(page.locator("tbody tr").first).to_contain_text(first)
    press(page, "Start")
    expect(page.get_by_role("dialog")).to_contain_text("Then the better seed goes on")
    press(page, "Yes, start")
    lose(dee), lose(cyd)
    expect(page.locator(".heading")).to_contain_text("Final")

    press(page, "Games", "Earlier")
    button(page, "Correct").first.click()
    page.get_by_role("combobox").select_option("dee wins")
    press(page, "Show what changes")
    expect(page.locator(".effects")).to_contain_text("Final, ann - bob: set aside")
    look(page, "correction-phone")
    button(page, "Yes, correct it").dblclick()
    assert dee.expect("game_state")["x"] == "bob"

    press(page, "Entrants", "Manage bob", "Withdraw", "Yes, withdraw")
    expect(page.locator(".heading")).to_contain_text("Finished")
    watcher = visit(server, "/tournament/cup?tab=bracket")
    expect(watcher.locator(".match").last).to_contain_text("forfeit")
    look(watcher, "forfeit-desktop")
    press(page, "Record")
    expect(button(page, "Undo")).to_have_count(2)
    look(page, "undo-phone")
    button(page, "Undo").first.click()
    expect(page.locator(".effects")).to_contain_text("cup reopens")
    button(page, "Yes, undo it").dblclick()
    expect(page.locator(".heading")).to_contain_text("Running")
    expect(page.get_by_text("Undone", exact=True)).to_have_count(1)


def test_a_final_of_four_from_three_groups(server, visit):
    host, entrants = open_tournament(server, NAMES, "swiss", groups=3, rounds=2)
    page = open_event(visit, server)
    expect(page.locator("main h3")).to_have_text(["Group A", "Group B", "Group C"])
    press(page, "Start", "Yes, start", "Manage the tournament", "Edit the terms")
    expect(page.get_by_label("Format")).to_have_count(0)
    page.get_by_label("Rounds", exact=True).fill("1")
    press(page, "Save")
    expect(page.locator(".heading")).to_contain_text("Round 1 of 1")
    for entrant in entrants[3:]:
        lose(entrant)
    expect(page.locator(".heading")).to_contain_text("Finished")
    look(page, "groups-desktop")

    page.get_by_role("link", name="Overview").click()
    page.get_by_role("button", name="Final").click()
    page.get_by_label("Title", exact=True).fill("Final")
    page.get_by_label("How many play in the final").fill("3")
    expect(page.locator(".outlook p").first).to_have_text(
        "They go on, in order of seed: ann, bob, cyd"
    )
    page.get_by_label("How many play in the final").fill("4")
    expect(page.locator(".outlook")).to_contain_text("has the same record as")
    look(page, "final-desktop")
    press(page, "Create the tournament")
    expect(page.locator("tbody tr")).to_have_count(4)
    press(page, "Start", "Yes, start")
    expect(page.locator(".heading")).to_contain_text("Running")

    host.ask("correct_result", tournament="cup", round=1, board=3, number=1, result="o")
    expect(page.locator(".advice")).to_contain_text("should have dee, in place of cyd")
    look(page, "advice-desktop")
    press(page, "Manage the tournament", "Undo the last action", "Yes, undo it")
    expect(page.locator("tbody")).to_contain_text("dee")
    expect(page.locator(".advice")).to_be_hidden()
