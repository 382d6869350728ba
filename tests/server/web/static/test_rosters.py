"""A teacher's rosters in the console, in a real browser."""

from tests.server.services.rosters.test_reading import INPUTS
from tests.server.web.static.steps import button, expect, open_tournament, press
from tests.server.web.static.test_console import PHONE, console, download, look
from tests.support.wire import Wire

CLASS_A = (
    "Name,Email,Group\n"
    "Ines Okafor,i@example.org,Foxes\nMei Lindqvist,m@example.org,Foxes\n"
    "Tomás Brandt,t@example.org,Owls\nRavi O'Dell,r@example.org,Owls\n"
)


def test_a_wrong_file_two_classes_and_a_late_change(server, visit, tmp_path):
    def choose(content):
        (tmp_path / "class.csv").write_bytes(content)
        press(page, "Add from a file")
        page.locator("dialog [type=file]").set_input_files(tmp_path / "class.csv")

    open_tournament(server, [], "swiss")
    page = console(visit, server, viewport=PHONE)
    page.locator("a.entry").click()
    dialog = page.locator("dialog")

    choose((INPUTS / "excel-cp1251.csv").read_bytes())
    expect(dialog).to_contain_text("save it as XLSX")
    expect(button(page, "Add them")).to_be_disabled()
    press(page, "Close")
    choose((INPUTS / "canvas.csv").read_bytes())
    expect(dialog).to_contain_text("4 entrants")
    press(page, "Add them", "Undo", "Yes, undo it")
    expect(page.get_by_text("Nobody has entered yet")).to_be_visible()

    choose(CLASS_A.encode())
    expect(dialog).to_contain_text("under 'Group' teams?")
    look(page, "roster-question")
    page.get_by_label("The column that names the entrants").select_option("Group")
    expect(dialog).to_contain_text("Ines Okafor, Mei Lindqvist")
    press(page, "Add them", "Close")
    choose(b"Team,Name\nFoxes,Ann Lee\nFoxes,Bo Chen\n")
    expect(dialog).to_contain_text("Ann Lee, Bo Chen")
    press(page, "Add them")
    first = {row["member"]: row["token"] for row in download(page, "Download tokens")}
    press(page, "Close")

    newer = CLASS_A.replace("Group", "Team").replace("m@example.org,Foxes", "m@example.org,Owls")
    choose(newer.replace("Tomás Brandt,t@", "Zoë Müller,z@").encode())
    expect(dialog).to_contain_text("Mei Lindqvist, from Foxes to Owls")
    expect(dialog).to_contain_text("Tomás Brandt, from Owls")
    look(page, "roster-difference")
    press(page, "Make these changes", "Close")
    assert Wire(server.port).hello(token=first["Mei Lindqvist"]).name == "Owls"

    press(page, "Manage Owls", "Members")
    look(page, "roster-members")
    dialog.locator(".entry", has_text="Ravi").get_by_role("button", name="New token").click()
    press(page, "Yes, make one")
    token = page.get_by_label("Token", exact=True).input_value()
    press(page, "Close", "Cards")
    expect(page.locator(".entry-card")).to_have_count(6)
    expect(page.locator(".entry-card", has_text="Ravi")).to_contain_text(token)
    look(page, "roster-cards")
