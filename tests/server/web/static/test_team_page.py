"""The guide, the editor, test games and replays. The test plays the worker."""

import re

import pytest

from sttt_protocol.guide import STARTERS
from tests.server.services.contest.support import USAGE, whole_game
from tests.server.web.static.steps import button, expect, open_tournament, press
from tests.server.web.static.test_hand_in import enter, take


@pytest.fixture
def cup(server, visit):
    host, _ = open_tournament(server, [], "round-robin", hosted=True, games_per_pairing=4)
    token, _ = enter(server, host, "ann", "bob")

    host.open_page = lambda: open_team_page(visit, server, token)
    return host


def open_team_page(visit, server, token):
    page = visit(server, f"/tournament/cup#token={token}")
    page.get_by_role("link", name="Write and test your bot").click()
    expect(editor(page)).to_be_visible()
    return page


def editor(page):
    return page.locator(".editor textarea")


def selected(page):
    return editor(page).evaluate("it => it.value.slice(it.selectionStart, it.selectionEnd)")


def write(page, text):
    editor(page).press("Control+End")
    page.keyboard.type(text)


def expect_saved(page):
    expect(page.locator(".file-title")).to_contain_text("Draft saved")


def test_the_guide_and_the_editor(cup):
    page = cup.open_page()
    guide = page.locator(".guide")
    expect(guide.get_by_role("group").get_by_role("button")).to_have_text(["Python", "C"])
    expect(guide).to_contain_text("Your bot has 1 h for the game.")
    expect(guide.locator(".numbered .cell").nth(21)).to_have_text("21")
    press(page, "C", "Open the C starter")
    expect(guide.locator(".numbered .cell").nth(21)).to_have_text("15")
    expect(guide).to_contain_text(re.compile("77 MB of memory.*C here is cc 9"))
    expect(editor(page)).to_have_value(STARTERS["c"].source())

    editor(page).press("Control+a")
    page.keyboard.type("if {\na\n}\nb")
    expect(editor(page)).to_have_value("if {\n    a\n}\nb")
    expect(page.locator(".line-numbers")).to_have_text("1 2 3 4")
    for key in "Control+a", "Tab", "Tab", "Shift+Tab":
        page.keyboard.press(key)
    expect(editor(page)).to_have_value("    if {\n        a\n    }\n    b")
    press(page, "Undo")
    page.keyboard.press("Control+z")
    expect(editor(page)).to_have_value("    if {\n        a\n    }\n    b")
    for key in "Escape", "Tab":
        page.keyboard.press(key)
    expect(button(page, "Try")).to_be_focused()


def test_a_draft_outlasts_a_closed_tab_and_two_edits_at_once(cup, server, visit):
    hers = cup.open_page()
    write(hers, "1")
    expect_saved(hers)
    his = cup.open_page()
    expect(editor(his)).to_have_value("a\nb1")
    write(his, "2")
    expect(editor(hers)).to_have_value("a\nb12")

    hers.evaluate("WebSocket.prototype.send = () => {}")  # as when the network has gone
    write(hers, " hers")
    write(his, " his")
    expect_saved(his)
    reopened = visit(server, "/", beside=hers)
    hers.close()
    reopened.goto(f"{server.web_url}/tournament/cup/team")
    expect(editor(reopened)).to_have_value("a\nb12 hers")
    expect(reopened.locator(".workbench")).to_contain_text("yours is now a draft of its own")
    press(reopened, "Open")
    reopened.get_by_role("button", name=re.compile(r"^bot\.py(?! \(open)")).click()
    expect(editor(reopened)).to_have_value("a\nb12 his")
    assert "b12" not in reopened.evaluate("JSON.stringify(localStorage)")


def test_a_test_game_leads_to_its_error_and_to_another_try(cup, server):
    cup.ask("stop_working", worker="0" * 32)
    page = cup.open_page()
    replay = page.locator(".bot-game")
    press(page, "Try")
    expect(replay).to_contain_text("No worker is running")
    problem = 'It failed at bot.py:2\n  File "/bot/bot.py", line 1 <b>'
    cup.ask("report_test_game", lease=take(cup, server)["lease"], problem=problem)
    press(page, "bot.py:2")
    assert selected(page) == "b"
    press(page, 'bot.py", line 1')
    assert selected(page) == "a"

    page.keyboard.press("Control+Enter")
    work, moves = take(cup, server), whole_game()
    assert work["test_game"]["x"]["house"] == "house:easy"
    ending = {"x": USAGE, "o": USAGE | {"output": ["first", "", "third"]}}
    played = {"moves": moves, "spent_ms": list(range(len(moves))), "ending": ending}
    cup.ask("report_test_game", lease=work["lease"], **played)
    sixth = replay.locator(".move").nth(5)
    expect(sixth).to_contain_text("5 ms")
    expect(sixth.locator("+ .output")).to_have_text("third")

    write(page, " mended")
    sixth.click()
    press(page, "Try again from here")
    work = take(cup, server)
    assert work["test_game"]["opening"] == moves[:5]
    file = work["test_game"]["o"]["bot"]["file"]
    assert cup.ask("get_leased_file", lease=work["lease"], file=file)["data"] == b"a\nb mended"


def test_the_list_of_games_holds_still_and_leads_to_each_log(cup, server):
    def forfeit(loser):
        work = take(cup, server)
        sides = {work["game"][side]["name"]: side for side in "xo"}
        ending = {side: USAGE | {"stderr": f"{name} says"} for name, side in sides.items()}
        ending["forfeit"] = {"side": sides[loser], "fault": "limit", "words": "oh", "waited_ms": 5}
        ply = len(work["game"]["opening"])
        cup.ask("report_moves", lease=work["lease"], ply=ply, moves=[], spent_ms=[], ending=ending)

    page = cup.open_page()
    cup.ask("start_tournament", tournament="cup")
    forfeit("ann")
    press(page, "Games")
    rows = page.locator(".pane:visible tbody tr")
    expect(rows).to_contain_text(["Game 1Broke a limitbob"])
    forfeit("bob")
    expect(button(page, "Show new games")).to_be_enabled()
    expect(rows).to_have_count(1)
    press(page, "Show new games")
    expect(rows).to_have_count(2)
    page.get_by_label("Outcome").select_option("lost")
    expect(rows).to_have_count(1)

    page.get_by_role("link", name="cup", exact=True).click()
    page.go_back()
    expect(rows).to_contain_text(["Game 1"])
    press(page, "Game 1")
    page.get_by_role("link", name="Game 1").click()
    page.get_by_role("link", name="See what your bot wrote").click()
    press(page, "Log")
    expect(page.get_by_role("dialog", name="Game 1 against bob")).to_contain_text("ann says")


def test_members_edit_their_own_drafts_and_see_the_next_yardstick(server, visit):
    host, _ = open_tournament(server, [], "league", hosted=True, games_per_pairing=2)
    for level in "medium", "easy":
        host.ask("add_yardstick", tournament="cup", level=level)
    roster = b"Name,Team\nAnn Lee,Owls\nBob Ray,Owls"
    ann, bob = host.ask("enter_roster", tournament="cup", data=roster)["tokens"]
    hers = open_team_page(visit, server, ann["token"])
    expect(hers.locator(".ladder b")).to_have_text(["Next: house:easy", "house:medium"])
    write(hers, "# hers")
    expect_saved(hers)
    his = open_team_page(visit, server, bob["token"])
    expect(his.locator(".file-title")).to_contain_text("Ann Lee's draft")
    write(his, " and his")
    expect_saved(his)
    hers.reload()
    expect(editor(hers)).to_have_value(f"{STARTERS['python'].source()}# hers")
