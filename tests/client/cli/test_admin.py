import json
import subprocess

import pytest

from tests.server.services.records.test_ratings import rated_game
from tests.support.server import STTT, sttt, wait_until
from tests.support.wire import Wire


def test_moderation_from_the_command_line(server):
    def admin(*words, **options):
        return sttt("admin", *words, "--server", f"127.0.0.1:{server.port}", **options)

    cheat, victim = (Wire(server.port).hello(name) for name in ("zebediah", "victim"))
    for player in (cheat, victim):
        player.ask("register")
    games = [rated_game(cheat, victim)["game"] for _ in range(3)]
    assert "victim, zebediah" in admin("addresses").stdout
    assert "given back: 1." in admin("void", games[0], "--yes").stdout
    voided = admin("void", "--player", "zebediah", "--yes", "--json")
    assert json.loads(voided.stdout)["games"] == games[:0:-1]
    assert admin("guests", "close").returncode == 0
    assert Wire(server.port).hello().ask("seek")["code"] == "forbidden"

    assert "erased-" in admin("erase", "zebediah", "--yes").stdout
    assert not any(b"zebediah" in path.read_bytes() for path in server.data.glob("sttt.db*"))
    again = admin("erase", "zebediah", "--yes")
    assert again.returncode == 1 and "no player named zebediah" in again.stderr


@pytest.mark.parametrize(
    "line",
    [
        "admin abort 1",
        "admin void 1",
        "admin void --player alpha",
        "admin erase alpha",
        "tournament delete cup",
        "tournament cancel cup",
    ],
)
def test_what_destroys_needs_yes_when_there_is_nobody_to_ask(line):
    refused = sttt(*line.split(), "--server", "127.0.0.1:1", input="y\n")
    assert refused.returncode == 1 and "add --yes" in refused.stderr


def test_a_bot_that_is_renamed_in_mid_game_plays_on(server):
    address, opponent = f"127.0.0.1:{server.port}", Wire(server.port).hello("opponent")
    opponent.ask("seek", side="x")
    command = [*STTT, "bot", "house:random", "--name", "rude", "--games", "1", "--server", address]
    with subprocess.Popen(command) as bot:
        try:
            game = opponent.expect("your_turn")["game"]
            assert sttt("admin", "rename", "rude", "polite", "--server", address).returncode == 0
            opponent.send("move", game=game, ply=0, move=40)
            opponent.expect("your_turn", ply=2)
            opponent.ask("resign", game=game)
            wait_until(lambda: bot.poll() is not None)
        finally:
            bot.kill()
    assert bot.returncode == 0
    assert opponent.ask("get_game", game=game)["record"]["o"] == "polite"
