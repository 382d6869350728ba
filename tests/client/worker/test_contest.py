"""Real servers, workers and `sttt submit`."""

import json
import os
import random
import signal
import subprocess
import sys

import psutil
import pytest

from tests.client.submissions.test_archives import zipped
from tests.support.sandbox import need_sandbox
from tests.support.server import STTT, wait_until
from tests.support.wire import Wire

pytestmark = pytest.mark.timeout(600)  # dozens of commands each, on what may be a loaded machine

FUNCTION = "def choose_move(turn):\n    print('thinking')\n    return turn.legal[0]\n"


class Contest:
    def __init__(self, server, folder):
        self.server, self.folder, self.workers = server, folder, []

    def do(self, *arguments, code=0, **options):
        ran = self.server.sttt(*arguments, cwd=self.folder, timeout=200, **options)
        assert ran.returncode == code and "Traceback (" not in ran.stderr, ran.stdout + ran.stderr
        return ran.stdout + ran.stderr * ("--json" not in arguments)

    def create(self, *flags, clock="20s/move"):
        few = "--games-per-pairing", 2
        flags += () if {"--roster", "--from"} & {*flags} else ("--entry", "open")
        self.do("tournament", "create", "cup", "--hosted", "--clock", clock, *few, *flags)

    def ask(self, type, **fields):
        host = Wire(self.server.port).hello(admin_token=self.server.admin_token)
        reply = host.ask(type, **fields)
        host.close()
        return reply

    def start_worker(self, *flags):
        with (self.folder / "worker.log").open("a") as log:
            command = [*STTT, "worker", "--server", self.server.address, "-j", "1", *flags]
            env = os.environ | {"TMPDIR": str(self.folder)}
            self.workers.append(subprocess.Popen(command, stderr=log, env=env))
        return self.workers[-1]

    def team(self, name, *arguments, **options):
        return self.do("submit", "--tournament", "cup", "--name", name, *arguments, **options)

    def submit(self, name, source, *flags, file="bot.py", **options):
        (self.folder / file).write_bytes(source if isinstance(source, bytes) else source.encode())
        return self.team(name, file, *flags, **options)

    def wait_for_the_end(self):
        def finished():
            return self.ask("get_standings", tournament="cup")["info"]["status"] == "finished"

        wait_until(finished, 150)
        return self.ask("get_games", tournament="cup", oldest_first=True)["games"]

    def live_game(self):
        games = [
            g for p in self.ask("get_pairings", tournament="cup")["pairings"] for g in p["games"]
        ]
        return next((game["game"] for game in games if game["game"] and not game["result"]), None)


@pytest.fixture
def contest(server, tmp_path):
    contest = Contest(server, tmp_path)
    yield contest
    for worker in contest.workers:
        worker.terminate()
        worker.wait(30)
    assert "Traceback" not in server.log
    assert not contest.workers or "Traceback" not in (tmp_path / "worker.log").read_text()


def test_from_hand_ins_to_the_export(contest, tmp_path):
    contest.create("--format", "round-robin")
    token = contest.do("worker", "token", "lab").split()[0]
    contest.start_worker("--token", token)
    assert "Version 1 passed (python, speaks python). It plays." in contest.submit("ann", FUNCTION)
    said = contest.submit("ann", "def choose_move(turn)\n", code=1)
    assert "SyntaxError" in said and "Version 1 plays." in said
    assert "leaves the bot's folder" in contest.submit(
        "ann", zipped({"../bot.py": ""}), file="bot.zip", code=1
    )
    contest.submit("ann", zipped({"mine/bot.py": FUNCTION + "# better"}), file="bot.zip")
    assert "Version 1 plays." in contest.team("ann", "--use", 1)
    states = [v["state"] for v in json.loads(contest.team("ann", "--list", "--json"))["versions"]]
    assert states == ["passed", "failed", "failed", "passed"]
    contest.team("ann", "--download", 4)
    assert (tmp_path / "ann-version-4" / "bot.py").read_text().endswith("# better")
    # It behaves while it is checked, where its games have other ids.
    greedy = (
        "def choose_move(turn):\n    if turn.game == '1': hoard = b'1' * (600 << 20); input()\n"
    )
    contest.submit(
        "bob", f"{greedy}    return turn.legal[0]".replace("input()", "__import__('time').sleep(9)")
    )

    contest.do("tournament", "start", "cup")
    games = contest.wait_for_the_end()
    assert [game[game["result"]] for game in games] == ["ann", "ann"]
    assert "more than 512 MB of memory" in contest.team("bob", "--game", games[0]["game"])
    assert "thinking" in contest.do(
        "submit", "--tournament", "cup", "--team", "ann", "--game", games[0]["game"]
    )
    reports = json.loads(contest.team("ann", "--games", "--json"))["reports"]
    assert len(reports) == 2 and all(one["cpu_ms"] and one["memory_kb"] for one in reports)
    assert "core" in contest.do("worker", "status")

    for _ in range(2):
        contest.do("tournament", "export", "cup")
    assert (tmp_path / "cup-results/private" / "sources" / "ann" / "bot.py").read_text() == FUNCTION
    assert "ann,1," in (tmp_path / "cup-results/private" / "versions.csv").read_text()


def test_the_houses_engine_is_closed_until_the_host_allows_it(contest):
    source = f"import sttt_client.engine.medium\n{FUNCTION}"
    contest.create("--format", "round-robin")
    contest.start_worker()
    assert "ask the host to allow the engine" in contest.submit("ann", source, code=1)
    contest.do("tournament", "edit", "cup", "--allow-engine")
    assert "Built bot.py with Python 3." in contest.submit("ann", source)
    contest.do("tournament", "edit", "cup", "--no-allow-engine")
    contest.submit("ann", source, code=1)


def test_a_killed_server_or_worker_costs_no_team_anything(contest, tmp_path):
    contest.create("--format", "round-robin")
    worker = contest.start_worker()
    slow = "import time\ndef choose_move(turn):\n    time.sleep(0.06 * (turn.game == '1'))\n"
    for name in "ann", "bob":
        contest.submit(name, f"{slow}    return turn.legal[0]")
    contest.do("tournament", "start", "cup")
    first = wait_until(contest.live_game, 60)
    contest.server.kill()
    contest.server.start()
    wait_until(lambda: contest.live_game() not in (None, first), 100)
    worker.kill()
    contest.start_worker()
    games = contest.wait_for_the_end()
    assert [game["reason"] == "worker_lost" for game in games] == [False, True, False]
    assert games[0]["moves"] == games[2]["moves"]


def test_a_compilers_words_reach_the_team_and_a_yardstick_plays(contest):
    need_sandbox("c")
    contest.create("--format", "league", "--yardsticks", "random")
    contest.start_worker()
    assert "undeclared" in contest.submit("ann", "int main() { return x; }", file="a.c", code=1)
    contest.do("new", "mine", "--language", "c")
    contest.team("ann", "mine")
    contest.do("tournament", "start", "cup")
    [game, *_] = wait_until(lambda: contest.ask("get_games", tournament="cup")["games"], 100)
    assert game["reason"] in ("line", "five_boards", "no_moves")


def test_a_worker_stops_cleanly_and_a_wrong_token_is_named(contest):
    assert "neither a worker token" in contest.do("worker", "--token", "wrong", code=1)
    worker = contest.start_worker()
    wait_until(lambda: contest.ask("get_workers")["workers"], 60)
    worker.send_signal(signal.SIGINT)
    assert worker.wait(30) == 130
    assert not contest.ask("get_workers")["workers"] and not list(contest.folder.glob("sttt-*"))


def test_a_killed_core_starts_again_and_leaves_no_folder(contest):
    worker = contest.start_worker()
    [folder] = wait_until(lambda: list(contest.folder.glob("sttt-worker-*")), 60)
    [core] = psutil.Process(worker.pid).children()
    core.kill()
    wait_until(lambda: set(contest.folder.glob("sttt-worker-*")) - {folder}, 60)
    assert not folder.exists()


def test_a_teams_mistakes_are_named(contest):
    contest.create("--format", "swiss")
    (contest.folder / "bot.py").write_text(FUNCTION)
    submit = "submit", "bot.py", "--tournament"
    assert "say who you are" in contest.do(*submit, "cup", code=1)
    assert "mistyped, reset" in contest.do(*submit, "cup", "--token", "wrong", code=1)
    assert "no tournament named cap" in contest.do(*submit, "cap", "--name", "ann", code=1)
    assert "is waiting" in contest.team("ann", "bot.py", "--no-wait")
    assert "Handed in version 2 of ann" in contest.do(*submit, "cup", "--no-wait")


def test_the_largest_hand_in_passes_the_rate_limit_and_is_in_a_backup(start_server, tmp_path):
    contest = Contest(start_server("--limit-loopback"), tmp_path)
    contest.create("--format", "swiss")
    data = random.Random(1).randbytes(20 * 2**20)
    assert "the limit is 20 MB" in contest.submit("ann", data + b"#", code=1)
    contest.submit("ann", data, "--no-wait")
    (restored := tmp_path / "restored").mkdir()
    [database] = contest.server.data.glob("*.db")
    contest.do("admin", "backup", restored / database.name)
    contest.server = start_server(data=restored)
    contest.do("submit", "--tournament", "cup", "--team", "ann", "--download", 1)
    assert (tmp_path / "ann-version-1" / "bot.py").read_bytes() == data


def test_elsewhere_than_linux_submit_loads_and_the_sandbox_says_so():
    pretend = (
        "import sys, trio, click, rich.console, platformdirs; from sttt_client.cli import main\n"
        "for name in 'submit', 'worker', 'check': main.get_command(None, name)\n"
        "assert not [name for name in sys.modules if name.startswith('sttt_client.worker')]\n"
        "sys.platform = 'darwin'; main()"
    )
    for words, feature in (["worker"], "sttt worker"), (["check", "x", "--sandbox"], "--sandbox"):
        ran = subprocess.run(
            [sys.executable, "-c", pretend, *words], capture_output=True, text=True
        )
        assert (ran.returncode, ran.stderr) == (1, f"Error: {feature} needs Linux\n")
