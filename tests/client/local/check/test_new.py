"""`sttt new` writes bots that work, and harms no file."""

import re
import shutil
from pathlib import Path

import pytest

from sttt_client.local.starter import write_starter
from sttt_protocol.guide import STARTERS
from tests.client.local.check.test_check import ROOMY
from tests.support.server import sttt

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs node")


@pytest.mark.parametrize(
    ("language", "bot"),
    [("python", "bot.py"), pytest.param("javascript", "riddles:node bot.js", marks=needs_node)],
)
def test_a_starter_passes_the_check(tmp_path, language, bot):
    folder = tmp_path / "a new" / "bot"
    made = sttt("new", folder, "--language", language)
    assert made.returncode == 0 and bot in made.stdout
    done = sttt("check", bot, *ROOMY, cwd=folder)
    assert done.returncode == 0 and " 0 failed" in done.stdout, done.stdout


@pytest.mark.parametrize("language", STARTERS)
def test_the_readme_points_to_a_wire_example(tmp_path, language):
    write_starter(STARTERS[language], tmp_path)
    [example] = re.findall(r"`(examples/\w+)/`", (tmp_path / "README.md").read_text())
    assert example == f"examples/{'cpp' if language == 'c' else language}"
    assert (Path(__file__).parents[4] / example).is_dir()


@pytest.mark.parametrize("name", ["bot.py", "README.md"])
def test_nothing_is_written_if_any_file_is_in_the_way(tmp_path, name):
    (tmp_path / name).write_text("mine")
    done = sttt("new", tmp_path)
    assert done.returncode == 1 and name in done.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_a_folder_that_cannot_be_made_is_a_plain_error(tmp_path):
    (tmp_path / "file").touch()
    done = sttt("new", tmp_path / "file" / "bot")
    assert done.returncode == 1 and done.stderr.startswith("Error: cannot write")
