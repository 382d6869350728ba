"""A team's part of the page. The test plays the worker, so it needs no sandbox."""

import io
import time
import zipfile

from tests.server.web.static.steps import (
    account_of,
    button,
    expect,
    open_tournament,
    press,
    sign_in,
)
from tests.support.server import wait_until

WORKER = {"worker": "0" * 32, "name": "lab", "languages": ["python", "c"]}
WORKER["sandbox"] = {
    "limits": {"memory_mb": 77},
    "languages": ["python", "c"],
    "tools": ["", "cc 9"],
}
DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  document.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
}"""


def take(host, server):
    work = lambda: host.ask("take_work", token=server.admin_token, **WORKER)  # noqa: E731
    return wait_until(lambda: (found := work()).get("lease") and found)


def build(host, server, outcome="passed", words=""):
    """Gives the bytes that were handed in."""
    work = take(host, server)
    lease = {"lease": work["lease"]}
    data = host.ask("get_leased_file", file=work["build"]["bot"]["file"], **lease)["data"]
    host.ask("report_build", outcome=outcome, language="python", words=words, **lease)
    return data


def choose(page, name, data):
    expect(button(page, "Choose files")).to_be_visible()
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": data})


def test_a_newcomer_hands_in_fails_and_goes_back(start_server, visit):
    server = start_server("--limit-hand-in-bytes", 200_000)
    host, _ = open_tournament(server, [], "swiss", hosted=True)
    page = visit(server, "/tournament/cup")
    news, status = page.locator(".news"), page.locator(".team-status")
    press(page, "Make an account to hand in a bot")
    page.get_by_label("Your name").fill("ann")
    press(page, "Continue")

    choose(page, "bot.py", bytes(200_001))
    expect(news).to_contain_text("too large")
    choose(page, "bot.py", source := bytes(range(256)) * 500)
    expect(status).to_contain_text("Version 1 waits: no worker is running")
    assert build(host, server) == source
    expect(status).to_contain_text("Version 1 passed. Version 1 plays.")

    page.evaluate(DROP, [["bot.py", "import été"], ["été.py", "<b>"]])
    archive = zipfile.ZipFile(io.BytesIO(build(host, server, "failed", "<b>line 1</b>")))
    assert {name: archive.read(name).decode() for name in archive.namelist()} == {
        "bot.py": "import été",
        "été.py": "<b>",
    }
    expect(status).to_contain_text("Version 2 failed. Version 1 plays.")
    expect(page.locator(".failure")).to_have_text("<b>line 1</b>")

    choose(page, "bot.py", b"third")
    build(host, server)
    page.get_by_role("link", name="Write and test your bot").click()
    press(page, "Versions", "Use version 1")
    expect(status).to_contain_text("Version 3 passed. Version 1 plays.")
    with page.expect_download() as saved:
        button(page.locator(".version"), "Download").first.click()
    assert saved.value.path().read_bytes() == b"third"


def enter(server, host, *names):
    """Each gets a version that plays. Gives their tokens."""
    tokens = []
    for name in names:
        tokens.append(account_of(server, name).token)
        team = {"tournament": "cup", "token": tokens[-1]}
        upload = host.ask("begin_upload", file_name="bot.py", size=3, **team)["upload"]
        host.ask("upload_part", upload=upload, start=0, data=b"a\nb", **team)
        host.ask("hand_in", upload=upload, **team)
        build(host, server)
    return tokens


def test_each_state_has_its_own_card(server, visit):
    host, _ = open_tournament(server, [], "round-robin", hosted=True, games_per_pairing=2)
    ann, _, _ = enter(server, host, "ann", "bob", "cy")
    host.ask("edit_tournament", tournament="cup", deadline=int(time.time() * 1000) + 1000)
    page = visit(server, "/tournament/cup")
    card = page.locator(".hand-in")
    sign_in(page, ann)
    expect(card).to_contain_text("Hand-ins closed on")
    page.evaluate(DROP, [["bot.py", "late"]])
    expect(card.locator(".news")).to_contain_text("Nothing was handed in. Hand-ins closed on")

    press(page, "Withdraw", "Yes, withdraw")
    expect(card).to_contain_text("You have withdrawn, so no version plays")
    press(page, "Rejoin")
    expect(card).to_contain_text("Version 1 plays")

    host.ask("start_tournament", tournament="cup")
    sign_in(page, account_of(server, "eve").token)
    expect(card).to_contain_text("only the host can enter you")
    expect(card).not_to_contain_text("Nothing was handed in")
    expect(card.locator(".drop")).to_be_hidden()

    host.ask("cancel_tournament", tournament="cup")
    stranger = visit(server, "/tournament/cup")
    expect(button(stranger, "Sign in to see your games and logs")).to_be_visible()


def test_only_a_team_that_will_forfeit_is_warned(server, visit):
    host, _ = open_tournament(server, [], "league", hosted=True, games_per_pairing=2)
    host.ask(
        "create_tournament", tournament="final", format="round-robin", hosted=True, entry="open"
    )
    [ann] = host.ask("add_entrant", tournament="cup", name="ann")["tokens"]
    for tournament, name in ("cup", "bob"), ("final", "ann"):
        host.ask("add_entrant", tournament=tournament, name=name)
    page = visit(server, f"/tournament/cup#token={ann['token']}")
    expect(page.locator(".hand-in")).to_contain_text("You are paired once you hand in")
    expect(page.locator(".entry-notice")).to_have_text("Waiting for the host to start")
    host.ask("start_tournament", tournament="cup")
    expect(page.locator(".entry-notice")).to_be_hidden()
    page.goto(f"{server.web_url}/tournament/final")
    expect(page.locator(".hand-in")).to_contain_text("you will forfeit your games")
