"""A tournament of real bot processes, while a node is lost."""

import json
import signal
import subprocess
from collections import Counter

import pytest

from sttt_protocol import Position
from tests.support.server import STTT, wait_until
from tests.support.wire import Wire

SLOW_BOT = """
import random, time

def choose_move(turn):
    time.sleep(0.02)
    return random.choice(turn.legal)
"""


@pytest.mark.parametrize(
    ("how", "format"),
    [(signal.SIGKILL, ["swiss", "--rounds", 3]), (signal.SIGSTOP, ["round-robin"])],
)
def test_the_tournament_goes_on(nodes, tmp_path, how, format):
    lost, survivor = nodes
    (tmp_path / "bot.py").write_text(SLOW_BOT)
    made = lost.sttt("tournament", "create", "cup", "--clock", "3s/move", "--format", *format)
    assert made.returncode == 0, made.stderr
    bots = []
    for number in range(4):
        addresses = ",".join(node.address for node in (nodes if number % 2 else nodes[::-1]))
        flags = ["--name", f"bot{number}", "--tournament", "cup", "--server", addresses]
        bots.append(subprocess.Popen([*STTT, "bot", tmp_path / "bot.py", *flags]))
    try:
        viewer = Wire(survivor.port).hello()

        def table():
            return viewer.ask("get_standings", tournament="cup")

        wait_until(lambda: len(table()["standings"]) == 4, 60)
        assert survivor.sttt("tournament", "start", "cup").returncode == 0
        wait_until(lambda: table()["info"]["games_done"] >= 2, 60)
        lost.process.send_signal(how)
        wait_until(lambda: table()["info"]["games_done"] >= 8, 90)
        lost.process.send_signal(signal.SIGCONT)
        assert [bot.wait(90) for bot in bots] == [0] * 4
    finally:
        for bot in bots:
            bot.kill()
    exported = survivor.sttt("games", "export", "--format", "jsonl").stdout
    games = [json.loads(line) for line in exported.splitlines()]
    assert len(games) == len({(game["x"], game["o"]) for game in games}) == 12
    points = Counter()
    for game in games:
        assert Position.from_moves(game["moves"]).outcome == (game["result"], game["reason"])
        for side in "xo":
            points[game[side]] += {side: 1, "draw": 0.5}.get(game["result"], 0)
    assert {row["name"]: row["points"] for row in table()["standings"]} == points
