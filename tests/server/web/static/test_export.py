"""The export from the console and from the command, its static site, and a copy detector on it."""

import re
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.client.submissions.test_archives import zipped
from tests.server.services.contest.support import USAGE, whole_game
from tests.server.web.static.steps import expect, open_tournament, press
from tests.server.web.static.test_console import PHONE, console, look
from tests.server.web.static.test_hand_in import build, take

MANUAL = Path(__file__).parents[4] / "docs" / "grading.md"
SEARCH = "".join(
    f"def {name}(turn):\n    best = [move * {index} for move in turn.legal if move % 9 != 4]\n"
    f"    while len(best) > {index}:\n        best.pop()\n    return max(best) // {index}\n"
    for index, name in enumerate(["first", "second", "third"], 1)
)
HAND_INS = {
    "Zoe": ("bot.py", SEARCH.encode()),
    "b-Bob-b": (
        "bot.zip",
        zipped({"bot.py": "import mine", "lib/mine.py": SEARCH.replace("best", "top"), ".x": ""}),
    ),
}


@pytest.fixture
def finished(server, tmp_path):
    """Gives the folder that the command exported to."""
    host, _ = open_tournament(server, [], "round-robin", hosted=True, games_per_pairing=2)
    roster = "name,email\nZoë,zoe@example.org\n<b>Bob</b>,bob@example.org\n"
    (tmp_path / "class.csv").write_text(roster)
    server.sttt("tournament", "import", "cup", tmp_path / "class.csv", "--tokens", tmp_path / "t")
    for team, (name, data) in HAND_INS.items():
        (tmp_path / name).write_bytes(data)
        server.sttt("submit", tmp_path / name, "--tournament", "cup", "--team", team, "--no-wait")
        build(host, server)
    host.ask("start_tournament", tournament="cup")
    for _ in range(2):
        work = take(host, server)
        moves = whole_game(opening := work["game"]["opening"])
        report = {"moves": moves, "spent_ms": [1] * len(moves), "ending": {"x": USAGE, "o": USAGE}}
        host.ask("report_moves", lease=work["lease"], ply=len(opening), **report)
    server.sttt("tournament", "watch", "cup")
    server.sttt("tournament", "export", "cup", "--output", tmp_path / "results")
    return tmp_path / "results"


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def test_the_console_gives_the_same_files_and_the_site_outlives_the_server(
    server, finished, visit, browser
):
    page = console(visit, server)
    page.goto(f"{server.web_url}/host/event/cup")
    for part, action in ("public", "To publish"), ("private", "For you alone"):
        press(page, "Download results")
        with page.expect_download() as saved:
            page.get_by_role("button", name=action).click()
        with zipfile.ZipFile(saved.value.path()) as archive:
            unpacked = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
        assert unpacked == files_in(finished / part)
    assert unpacked["sources/Zoe/bot.py"] == SEARCH.encode()
    assert b"zoe@example.org" in unpacked["grades.csv"]
    published = b"".join(files_in(finished / "public").values())
    assert b"example.org" not in published and b"turn.legal" not in published
    page.close()
    server.kill()

    with browser.new_context(viewport=PHONE) as context:
        site = context.new_page()
        site.goto((finished / "public" / "index.html").as_uri())
        expect(site.get_by_role("table").first).to_contain_text("<b>Bob</b>")
        look(site, "site-phone")
        site.get_by_role("table").last.locator("a[href^='#games']").first.click()
        site.get_by_role("link", name="Replay").first.click()
        moves = int(re.search(r"of (\d+)", site.get_by_role("status").inner_text())[1])
        press(site, "Back")
        expect(site.locator(".small > :is(.X, .O)")).to_have_count(moves - 1)
        look(site, "replay-phone")


def test_the_manuals_copy_detector_finds_renamed_code(finished):
    pytest.importorskip("copydetect")
    command = re.search(r"^copydetect (.*\\\n)*.*", MANUAL.read_text(), re.M)[0]
    words = shlex.split(command.replace("\\\n", ""))
    subprocess.run([sys.executable, "-m", *words], cwd=finished.parent, check=True)
    report = (finished / "private" / "copies.html").read_text()
    assert "Zoe/bot.py" in report and "b-Bob-b/lib/mine.py" in report
