"""A teacher's whole term, from the console alone. A thread plays the worker."""

import csv
import threading
import zipfile

import pytest

from tests.server.services.contest.support import USAGE, whole_game
from tests.server.web.static.steps import expect, press
from tests.server.web.static.test_console import PHONE, console, create, look
from tests.server.web.static.test_hand_in import WORKER
from tests.support.wire import Wire

DESKTOP = {"width": 1280, "height": 800}
SIMPLE = b"def choose_move(turn):\n    return turn.legal[0]\n"
GREEDY = b"TABLE = b'1' * (600 << 20)\n" + SIMPLE


class Worker(threading.Thread):
    has_memory = False

    def __init__(self, server):
        super().__init__()
        self.wire, self.token = Wire(server.port).hello(), server.admin_token
        self.stopped = threading.Event()

    def raise_the_limit(self):
        self.has_memory = True

    def run(self):
        while not self.stopped.is_set():
            work = self.wire.ask("take_work", token=self.token, **WORKER)
            lease = {"lease": work.get("lease")}
            if build := work.get("build"):
                data = self.wire.ask("get_leased_file", file=build["bot"]["file"], **lease)["data"]
                fails = data == GREEDY and not self.has_memory
                outcome = {"outcome": "failed" if fails else "passed", "language": "python"}
                self.wire.ask("report_build", words="Too much memory." * fails, **outcome, **lease)
            elif game := work.get("game"):
                moves, ending = whole_game(game["opening"]), {"x": USAGE, "o": USAGE}
                report = {"moves": moves, "spent_ms": [1] * len(moves), "ending": ending}
                self.wire.ask("report_moves", ply=len(game["opening"]), **report, **lease)
            else:
                self.stopped.wait(0.05)


@pytest.fixture
def worker(server):
    (thread := Worker(server)).start()
    yield thread
    thread.stopped.set()
    thread.join()


def hand_in(page, team, source):
    press(page, f"Manage {team}", "Hand in for the team")
    page.locator("[type=file]").set_input_files(
        {"name": "bot.py", "mimeType": "", "buffer": source}
    )
    press(page, "Hand it in")
    expect(page.get_by_role("dialog")).to_have_count(0)


def create_with_few_games(page, picture):
    expect(page.locator(".outlook")).not_to_be_empty()
    look(page, picture)
    page.get_by_text("More settings").click()
    page.locator("[name=games_per_pairing]").fill("6")
    press(page, "Create the tournament")
    expect(page.locator(".heading")).to_contain_text("Waiting for the host")


def play(page, picture):
    press(page, "Start")
    expect(page.get_by_role("dialog")).to_contain_text("percentage points")
    look(page, picture)
    press(page, "Yes, start")
    expect(page.locator(".heading")).to_contain_text("Finished", timeout=200_000)


def test_a_whole_term(server, visit, worker):
    page = console(visit, server, viewport=DESKTOP)
    create(page, "Bot league", "Practice")
    press(page, "Add people")
    page.get_by_role("dialog").get_by_role("textbox").first.fill("Tigers\nLöwen\nOwls")
    press(page, "Add them")
    page.goto(f"{server.web_url}/host/event/practice?tab=bots")
    status = page.locator(".toolbar [role=status]")
    expect(status).to_have_text("No working bot yet: 3 of 3 teams")
    hand_in(page, "Tigers", SIMPLE)
    hand_in(page, "Owls", GREEDY)
    press(page, "Post a notice")
    page.get_by_role("textbox", name="Notice").fill("Hand in by Friday.\nNo exceptions.")
    press(page, "Post it", "Start", "Yes, start")
    expect(page.locator("main")).to_contain_text("Notice: Hand in by Friday.")
    expect(page.locator(".entry", has_text="Owls")).to_contain_text("memory")
    press(page, "Manage the tournament", "End it now", "Yes, end it")
    expect(page.locator(".heading")).to_contain_text("Finished")

    press(page, "Manage Löwen", "Give an extension")
    page.get_by_label("Until").fill("2100-01-01T12:00")
    press(page, "Give the extension")
    hand_in(page, "Löwen", SIMPLE)
    expect(page.locator(".entry", has_text="Löwen")).to_contain_text("Version 1 passed")
    expect(status).to_have_text("No working bot yet: 1 of 3 teams")
    look(page, "bots-desktop")
    page.set_viewport_size(PHONE)
    look(page, "bots-phone")
    page.set_viewport_size(DESKTOP)

    press(page, "Make the final")
    create_with_few_games(page, "final-form")
    press(page, "Start", "Yes, start")
    expect(page.get_by_role("dialog")).to_contain_text("Löwen has an extension")
    press(page, "Go back", "Bots", "Manage Löwen", "End the extension")
    expect(page.locator("main")).not_to_contain_text("Extension until")
    play(page, "final-start")

    worker.raise_the_limit()
    press(page, "Manage the tournament", "Replay the tournament")
    create_with_few_games(page, "replay-form")
    press(page, "Manage the tournament", "Add a yardstick")
    page.get_by_label("Level").select_option("random")
    press(page, "Add it", "Bots", "Check failed versions again")
    expect(status).to_have_text("Every team has a working bot")
    play(page, "replay-start")

    press(page, "Download results")
    look(page, "downloads")
    with page.expect_download() as saved:
        page.get_by_role("button", name="For you alone").click()
    with zipfile.ZipFile(saved.value.path()) as archive:
        text = archive.read("practice-final-replay-private/grades.csv").decode("utf-8-sig")
    grades = {row["name"]: row for row in csv.DictReader(text.splitlines())}
    assert grades["Tigers"]["same_source_as"] == "bot.py: Löwen"
    for row in grades.values():
        assert float(row["percent_low"]) < float(row["percent"]) < float(row["percent_high"])
        assert (row["forfeit_losses"], row["house:random games"]) == ("0", "40")

    press(page, "Manage the tournament", "Go to its page")
    expect(page.get_by_role("table").first).to_contain_text("95 % range")
    look(page, "ranges-desktop")
    page.set_viewport_size(PHONE)
    look(page, "ranges-phone")
    page.get_by_role("link", name="practice-final", exact=True).click()
    expect(page.locator("main")).to_contain_text("These results have been replaced")
    look(page, "replaced-phone")
