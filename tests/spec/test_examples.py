"""The example bots play the real server, and pass `sttt check`."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.server import sttt
from tests.support.wire import Wire

EXAMPLES = Path(__file__).parents[2] / "examples"
needs_npm_install = pytest.mark.skipif(
    not (shutil.which("node") and (EXAMPLES / "node_modules/@msgpack/msgpack").is_dir()),
    reason="needs node, and `npm install --prefix examples`",
)
each_example = pytest.mark.parametrize(
    "command",
    [
        pytest.param([sys.executable, str(EXAMPLES / "bot.py")], id="python"),
        pytest.param(["node", str(EXAMPLES / "bot.js")], id="javascript", marks=needs_npm_install),
    ],
)


def environment(server):
    return os.environ | {"STTT_SERVER": server.address, "STTT_NAME": "example"}


@each_example
def test_it_plays_game_after_game(server, command):
    me = Wire(server.port).hello("opponent")
    with subprocess.Popen(
        command, env=environment(server), stdout=subprocess.PIPE, text=True
    ) as bot:
        try:
            for side, its_side in ("xo", "ox"):
                me.send("seek", side=side)
                assert me.expect("game_state")[its_side] == "example"
                while (message := me.receive())["type"] != "game_over":
                    if message["type"] == "your_turn":
                        move = message["legal"][0]
                        me.send("move", game=message["game"], ply=message["ply"], move=move)
                assert message["reason"] in ("line", "five_boards", "no_moves")
                assert bot.stdout.readline() == "game {game}: {result} ({reason})\n".format(
                    **message
                )
        finally:
            bot.kill()


@each_example
def test_it_says_why_it_was_turned_away(server, command):
    holder = Wire(server.port).hello("example")
    done = subprocess.run(command, env=environment(server), capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.startswith("name_taken: ")
    holder.close()


@each_example
def test_it_passes_the_check(command):
    done = sttt("check", f"tcp:{shlex.join(command)}", "--clock", "20s/move")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("name", ["bot.py", "bot.js"])
def test_it_is_short_and_imports_nothing_of_ours(name):
    text = (EXAMPLES / name).read_text()
    assert len(text.splitlines()) <= 45
    assert not re.search(r"sttt_|require\(\"\.", text)
