"""Watching, replaying and the demo."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from msgspec.structs import asdict

from sttt_client.saved_game import SavedGame
from sttt_client.terminal.replay import replay
from sttt_protocol import format_game
from tests.support.wire import Wire, play, start_game

from .test_board import random_game


@pytest.fixture
def alpha(server):
    wire = Wire(server.port, timeout=90).hello("alpha")
    yield wire
    wire.close()


def test_watching_a_player_goes_from_game_to_game(terminal, server, alpha, rival):
    screen = terminal("watch", "alpha", "--server", server.address)
    screen.see("Waiting for alpha")
    game = start_game(alpha, rival)
    screen.see("X to move")
    play(alpha, rival, game, [40])
    screen.see("[X]")
    rival.ask("resign", game=game)
    screen.see("alpha wins: rival resigned.")
    start_game(rival, alpha)
    screen.see("X rival")
    server.kill()
    screen.see("Reconnecting")
    server.start()
    screen.see("X to move")
    screen.type("q")
    assert screen.exit_code() == 0


def test_the_board_shows_a_display_name(terminal, server, alpha, rival):
    alpha.ask("set_display_name", display_name="Zoë")
    game = start_game(alpha, rival)
    screen = terminal("watch", game, "--server", server.address)
    screen.see("X Zoë")
    assert server.sttt("admin", "display-name", "alpha", "Zoë M").returncode == 0
    screen.see("X Zoë M")
    rival.ask("resign", game=game)
    screen.see("Zoë M wins")


@pytest.mark.parametrize("subject", [(), ("1",), ("RIVAL",)])
def test_watching_without_a_terminal(piped, server, alpha, rival, subject):
    game = start_game(alpha, rival)
    process = piped("watch", *subject, "--server", server.address)
    assert process.stdout.readline().startswith("Game 1: alpha (X) against rival (O)")
    play(alpha, rival, game, [40])
    alpha.ask("resign", game=game)
    said = process.stdout.read()
    assert process.wait() == 0
    assert "1. alpha (X) plays e5 in " in said
    assert said.endswith("rival wins: alpha resigned.\n")


def test_with_nothing_to_watch(server):
    for subject, words in [((), "no game is live"), (("7",), "no game or player is called '7'")]:
        done = server.sttt("watch", *subject)
        assert (done.returncode, done.stderr) == (1, f"Error: {words}\n")


def test_a_replay_steps_by_keys(terminal, tmp_path):
    record = random_game(5)
    record.spent_ms = [1500] * len(record.moves)
    path = tmp_path / "game.txt"
    path.write_text(format_game(record))
    screen = terminal("games", "replay", path)
    for keys, ply in [("", 0), ("\x1b[C\x1b[C", 2), ("\x1b[B", 12), ("\x1b[D", 11)]:
        screen.type(keys)
        screen.see(f"Move {ply} of 69")
    screen.see(" in 1.5s")
    screen.type(" ")
    screen.see("pause")
    screen.wait_for(lambda: "Move 11 of" not in screen.text)
    screen.type("\x1b[F")
    screen.see("alpha wins")
    screen.type("q")
    assert screen.exit_code() == 0


def test_a_replay_without_a_terminal_prints_every_move(capsys):
    record = random_game(5)
    replay(SavedGame(**asdict(record)))
    said = capsys.readouterr().out
    assert said.count(" plays ") == said.count("a b c") == len(record.moves)
    assert said.splitlines()[-1].startswith("alpha wins: ")


def points_in_the_final_table(text):
    rows = re.findall(r"^ *\d +(?:medium|easy-\d|random) +([\d.]+) ", text, re.MULTILINE)
    return [float(points) for points in rows[-4:]]


def test_the_demo_with_a_terminal_and_without(terminal, piped, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    screen, process = terminal("demo"), piped("demo")
    screen.wait_for(lambda: all(part in screen.text for part in ("Round 1 of 3", "[O]", "Points")))
    assert screen.exit_code(seconds=200) == 0
    said, complaints = process.communicate()
    assert (process.returncode, complaints) == (0, "")
    assert "Won by " in said
    for text in (said, screen.text):
        assert "finished" in text
        assert sum(points_in_the_final_table(text)) == 12
    assert not [*tmp_path.iterdir(), *Path(os.environ["STTT_HOME"]).iterdir()]
    assert str(tmp_path) not in subprocess.check_output(["ps", "axww"], text=True)


def test_a_late_spectator_sees_the_times_of_earlier_moves(terminal, server, alpha, rival):
    game = start_game(alpha, rival)
    play(alpha, rival, game, [40, 36])
    screen = terminal("watch", game, "--server", server.address)
    screen.wait_for(lambda: re.search(r"1 e5 +[\d.]+m?s +2 d4 +[\d.]+m?s", screen.text))
