"""The commands on Windows, as far as Wine is Windows."""

import json
import shutil
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from tests.support.server import wait_until
from tests.support.wire import Wire, play, start_game

from .conftest import STTT, windows_path

CONTEST_BOT = Path(__file__).parents[1] / "client" / "bots" / "contest_bot.py"
PATIENT = ("--clock", "120s/move")
HANGS_WITH_A_CHILD = """
import subprocess, sys, time
if sys.argv[1] == "parent":
    subprocess.Popen([sys.executable, "-S", __file__, "child"])
else:
    open("started", "w").close()
time.sleep(300)
"""
pytestmark = pytest.mark.timeout(600)


def output_of(process, code=0):
    output, _ = process.communicate()
    assert process.returncode == code, output
    return output


def wine_processes(word):
    """Those with the word in their command line."""
    commands = (" ".join(each.info["cmdline"] or []) for each in psutil.process_iter(["cmdline"]))
    return [command for command in commands if "python.exe" in command.lower() and word in command]


@pytest.fixture
def serve(windows, start_server):
    """The log goes through a pipe, since Windows' Python cannot take a Linux file as its stderr."""
    command = "bash", "-c", 'exec "$@" 2> >(cat >&2)', "bash", *STTT, "serve"
    return lambda *flags: start_server(*flags, command=command, stdin=subprocess.DEVNULL)


def test_the_demo(windows):
    output = output_of(windows("demo"))
    assert "12 of 12 games" in output
    assert "────" in output  # which no Windows code page for files has


def test_a_match_of_a_new_python_bot_and_a_stdio_bot_in_a_folder_with_a_space(windows, tmp_path):
    assert 'cd "my bots"' in output_of(windows("new", "my bots"))
    shutil.copy(CONTEST_BOT, tmp_path / "my bots")
    bots = r"my bots\bot.py", r'riddles:python -S "my bots\contest_bot.py" riddles .'
    flags = "--games", "2", "--rules", "classic", "--out", "Ли", *PATIENT
    assert "Ли" in output_of(windows("match", *bots, *flags))
    games = map(json.loads, (tmp_path / "Ли" / "games.jsonl").read_text().splitlines())
    assert [game["reason"] in ("line", "no_moves") for game in games] == [True, True]


def test_a_bot_that_crashes_is_quoted(windows, tmp_path):
    (tmp_path / "bot.py").write_text("def choose_move(turn):\n    raise KeyError('Ли')\n", "utf-8")
    assert "KeyError: 'Ли'" in output_of(windows("check", "bot.py"), code=1)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_process_of_a_bot_is_left_behind(windows, tmp_path, how):
    """Wine makes a Ctrl-C of SIGINT."""
    bot = tmp_path / "hangs.py"
    bot.write_text(HANGS_WITH_A_CHILD)
    command = f'riddles:python -S "{windows_path(bot)}" parent'
    match = windows("match", command, "house:random", "--games", "2", "-j", "1", *PATIENT)
    wait_until((tmp_path / "started").exists, 300)
    assert len(wine_processes(windows_path(bot))) == 3  # with `sttt` itself
    match.send_signal(how)
    wait_until(lambda: not wine_processes(windows_path(bot)), 60)
    if how == signal.SIGINT:
        assert "Traceback" not in output_of(match, code=130)


def test_a_game_line_by_line(windows):
    process = windows("play", "--against", "house:random")
    said = []
    for line in process.stdout:
        said.append(line)
        if line.startswith("Your move"):
            print(line.split()[-1], end="\r\n", file=process.stdin, flush=True)
    assert process.wait() == 0, said
    assert any(line.startswith(("You win: ", "house-random wins: ", "Draw: ")) for line in said)


def test_a_game_goes_on_after_the_server_is_killed_and_after_ctrl_c(serve):
    server = serve()
    x, o = Wire(server.port).hello("x"), Wire(server.port).hello("o")
    game, moves = start_game(x, o, clock={"move_ms": 300_000}), []
    for how, code, more in (signal.SIGKILL, -9, [40, 36]), (signal.SIGINT, 0, [0, 1]):
        play(x, o, game, more, ply=len(moves))
        moves += more
        assert server.kill(how) == code
        server.start()
        x, o = (Wire(server.port).hello(token=player.token) for player in (x, o))
        assert x.expect("game_state")["moves"] == moves


def test_a_bot_plays_the_house_which_ends_with_the_server(serve, windows):
    server = serve("--house")
    visitor = Wire(server.port).hello("visitor")
    wait_until(lambda: "house-random" in str(visitor.ask("get_lobby")) or time.sleep(0.2), 300)
    flags = "--challenge", "house-random", "--games", "1", "--server", server.address
    assert "house-random" in output_of(windows("bot", "house:random", *flags, *PATIENT))
    assert wine_processes("sttt_client.online.house")
    server.kill()
    wait_until(lambda: not wine_processes("sttt_client.online.house"), 60)


def test_a_full_server_says_so_and_plays_on(serve):
    server = serve("--limit-hello-ms", "300000")
    x, o = Wire(server.port).hello("x"), Wire(server.port).hello("o")
    crowd = [Wire(server.port) for _ in range(550)]  # more than `select` could take
    assert crowd[-1].socket.recv(1) == b""
    crowd[448].send("hello", versions=[1])
    assert "it takes 450 connections" in crowd[448].expect("error")["message"]
    play(x, o, start_game(x, o), [40, 36])
    for each in crowd:
        each.close()


def test_the_host_runs_a_contest_and_a_team_hands_in(serve, windows, tmp_path):
    server = serve()
    at = "--server", server.address
    output_of(
        windows(
            "tournament",
            "create",
            "class",
            "--hosted",
            "--entry=open",
            "--format",
            "round-robin",
            *at,
        )
    )
    output_of(windows("register", "team", *at))
    (tmp_path / "my bot" / "parts").mkdir(parents=True)
    (tmp_path / "my bot" / "bot.py").write_text("def choose_move(turn): return turn.legal[0]")
    (tmp_path / "my bot" / "parts" / "book.txt").write_text("e5")
    handed = windows("submit", r".\my bot", "--tournament", "class", "--no-wait", *at)
    assert "ersion 1" in output_of(handed)


@pytest.mark.parametrize("command", [("worker",), ("check", "house:random", "--sandbox")])
def test_the_sandbox_needs_linux(windows, command):
    [line] = output_of(windows(*command), code=1).splitlines()
    assert line.endswith(" needs Linux")
