"""Each bound is broken by a small bot, whose opponent must play on unharmed.

The bots reach only for files and ports that the test made.
"""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path
from types import SimpleNamespace

import pytest
import trio

from sttt_client.local.game import play_game
from sttt_client.worker.builds import Builder
from sttt_client.worker.players import SandboxedPlayer
from sttt_client.worker.sandbox.clock import FairClock
from sttt_client.worker.sandbox.launcher import Runs, Sandbox
from sttt_client.worker.settings import Limits, Settings, load_settings
from sttt_protocol import Clock
from sttt_protocol.referee import Referee
from tests.support.sandbox import codingame_bot
from tests.support.server import wait_until

CORE = max(os.sched_getaffinity(0))
SMALL = Limits(memory_mb=64, processes=12, disk_mb=2, output_mb=1)
PATIENT = Clock(move_ms=60_000)
TRY = """
def works(attempt):
    try:
        attempt()
    except OSError:
        return False
    return True
"""


@pytest.fixture
def duel(tmp_path):
    """Plays a bot, as x, against a well-behaved one."""

    async def play(source, opponent, clock):
        builder = Builder(Settings(limits=SMALL, languages=load_settings().languages), CORE)
        players = []
        for text in source, opponent:
            folder = Path(tempfile.mkdtemp(dir=tmp_path))
            built = await builder.build("bot.py", text.encode(), "codingame", folder)
            players.append(SandboxedPlayer("bot", built, lambda: CORE))
        async with players[0].seat() as x, players[1].seat() as o:
            record, forfeit = await play_game("1", Referee("standard", clock), [x, o], "xo")
        assert not forfeit or forfeit.side == "x", forfeit.failure
        box, other = (player.runs.last for player in players)
        assert not other.breach and not box.broke_down
        return SimpleNamespace(
            record=record,
            problem=forfeit and forfeit.failure.problem,
            said=box.last_output.decode().splitlines(),
            box=box,
            opponent_said=other.last_output.decode().splitlines(),
        )

    def run(source, opponent=None, clock=PATIENT):
        return trio.run(play, source, opponent or codingame_bot(), clock, clock=FairClock())

    return run


def test_it_reaches_no_port_file_or_variable_of_the_hosts(duel, tmp_path, monkeypatch):
    monkeypatch.setenv("STTT_ADMIN_TOKEN", "a-secret")
    (secret := tmp_path / "secret").write_text("a-secret")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        start = f"""{TRY}
import glob, socket
say(works(lambda: socket.socket().connect({listener.getsockname()})))
say(works(lambda: open({str(secret)!r})))
say(sorted(os.environ))
say(any(b"a-secret" in open(name, "rb").read() for name in glob.glob("/proc/*/environ")))
say(os.getuid() == 0)
"""
        game = duel(codingame_bot(start))
    assert game.said[:2] == ["False", "False"] and "STTT" not in game.said[2]
    assert game.said[3:] == ["False", "False"]
    assert not game.problem


def test_it_sees_nothing_of_its_opponent(duel):
    look = "say(sorted(p for p in os.listdir('/proc') if p.isdigit()), os.listdir('/dev/shm'))"
    opponent = codingame_bot("open('/dev/shm/plans', 'w').close()")
    game = duel(codingame_bot(turn=look), opponent)
    assert set(game.said) == {"['1', '2'] []"}


def test_it_can_write_only_a_little_and_only_where_it_may(duel):
    start = f"""{TRY}
def write(name, size):
    with open(name, "wb") as file:
        file.write(bytes(size))
say([works(lambda: write(f"{{at}}/new", 1)) for at in ("/", "/dev", "/bot", sys.prefix + "/bin")])
for at in "/tmp", "/dev/shm":
    say([works(lambda: write(f"{{at}}/{{name}}", 1_500_000)) for name in "ab"])
"""
    game = duel(codingame_bot(start))
    assert game.said == ["[False, False, False, False]", "[True, False]", "[True, False]"]
    assert not game.problem


HOARDS = {
    "at once": "hoard = b'1' * (100 << 20)",
    "shared": """
        import mmap
        hoard = mmap.mmap(-1, 100 << 20)
        for at in range(0, 100 << 20, 4096): hoard[at] = 1
    """,
    "in children": """
        for _ in range(4):
            if os.fork() == 0:
                hoard = os.urandom(1) * (25 << 20)
                time.sleep(60)
    """,
}


@pytest.mark.parametrize("hoard", HOARDS)
def test_too_much_memory_is_reported_as_memory(duel, hoard):
    game = duel(codingame_bot(turn=textwrap.dedent(HOARDS[hoard]) + "\ntime.sleep(50)"))
    assert game.problem == "it was ended for using more than 64 MB of memory"
    assert game.record.result == "o"


def test_memory_taken_a_little_on_each_quick_turn_is_noticed(duel):
    game = duel(codingame_bot("hoard = []", turn="hoard.append(b'1' * (16 << 20))"))
    assert game.problem == "it was ended for using more than 64 MB of memory"


def test_forks_that_share_their_memory_are_counted_once(duel):
    start = """
        table = b'1' * (25 << 20)
        for _ in range(4):
            if os.fork() == 0: time.sleep(60)
    """
    game = duel(codingame_bot(start, turn="time.sleep(0.1 * (ply == 0))"))
    assert not game.problem and 25 << 10 < game.box.memory_kb < 64 << 10


def test_its_processes_are_few_and_none_is_left_behind(duel, tmp_path):
    start = f"""{TRY}
def child():
    if os.fork() == 0:
        os.execvp("sleep", [{str(tmp_path)!r}, "60"])
say(sum(works(child) for _ in range(30)))
"""
    game = duel(codingame_bot(start))
    assert 5 < int(game.said[0]) < SMALL.processes and not game.problem
    assert not named(tmp_path)


@pytest.mark.parametrize("turn", ["pass", "exit()"])
def test_no_dead_process_is_left_to_be_reaped(duel, turn):
    children = Path(f"/proc/self/task/{os.getpid()}/children")
    before = set(children.read_text().split())
    duel(codingame_bot(turn=turn))
    assert set(children.read_text().split()) <= before


def named(name):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [path] * path.read_bytes().startswith(bytes(name) + b"\0")
        except OSError:
            continue
    return found


def test_it_stays_on_its_core_and_cannot_wake_itself(duel):
    start = f"""{TRY}
import signal
say(os.sched_getaffinity(0))
say([works(attempt) for attempt in (
    lambda: os.sched_setaffinity(0, range(os.cpu_count())),
    lambda: os.setpgid(0, 0),
    os.setsid,
    lambda: os.kill(os.getpid(), signal.SIGCONT),
    lambda: os.memfd_create("hoard"),
    lambda: os.nice(-5),
)])
"""
    assert duel(codingame_bot(start)).said == [f"{{{CORE}}}", str([False] * 6)]


def test_nothing_of_it_runs_on_its_opponents_time(duel):
    ponder = """
        if os.fork() == 0:
            for _ in range(20_000):
                say(time.monotonic())
                time.sleep(0.002)
            os._exit(0)
    """
    think = """
        if ply < 3:
            time.sleep(0.1)
            began = time.monotonic()
            time.sleep(0.1)
            say(began, time.monotonic())
    """
    source = codingame_bot(ponder, turn="time.sleep(0.03 * (ply < 4))\nif ply == 4: exit()")
    game = duel(source, codingame_bot(turn=think))
    ran_at = [float(line) for line in game.said[1:-1]]
    turns = [tuple(map(float, line.split())) for line in game.opponent_said]
    assert len(turns) == 3 and max(ran_at) > turns[0][1]
    assert not [at for at in ran_at for began, ended in turns if began < at < ended]


def test_a_tcp_bots_flood_waits_while_it_is_stopped(tmp_path):
    flood = b"""
import os, socket, time
host, port = os.environ["STTT_SERVER"].split(":")
connection = socket.create_connection((host, port))
connection.sendall(bytes(20_000_000))
time.sleep(60)
"""

    async def main():
        built = await Builder(load_settings(), CORE).build("bot.py", flood, "tcp", tmp_path)
        sandbox = Sandbox(built.room, Runs())
        listener, address = await sandbox.listen()
        box = await sandbox.spawn(built.words, {"STTT_SERVER": address}, *[subprocess.DEVNULL] * 3)
        async with listener, await listener.accept() as stream:
            received = len(await stream.receive_some(1))
            box.stop()
            while True:
                with trio.move_on_after(0.3) as silence:
                    received += len(await stream.receive_some())
                if silence.cancelled_caught:
                    break
            assert received < 2_000_000
            box.resume()
            assert await stream.receive_some()

    trio.run(main)


def test_a_flood_of_output_ends_it(duel):
    game = duel(codingame_bot(turn="for _ in range(2000): say('x' * 1000)\ntime.sleep(50)"))
    assert game.problem == "it was ended for writing more than 1 MB of output"
    assert len(game.box.last_output) == 8192


def test_a_heap_of_empty_files_ends_it(duel):
    heap = "for name in range(11_000): open(f'/tmp/{name}', 'w').close()\ntime.sleep(50)"
    assert duel(codingame_bot(turn=heap)).problem.endswith("more than 10000 files")


def test_threads_and_temporary_files_work_within_the_limits(duel):
    start = """
        import tempfile, concurrent.futures
        def keep(number):
            with tempfile.TemporaryFile() as file:
                return file.write(bytes(number))
        say(sum(concurrent.futures.ThreadPoolExecutor(4).map(keep, range(100))))
    """
    game = duel(codingame_bot(start))
    assert game.said == ["4950"] and not game.problem


def test_a_bot_that_is_kept_off_its_core_is_not_charged_for_that(duel):
    spin = f"""
import os, time
os.sched_setaffinity(0, [{CORE}])
end = time.monotonic() + 60
while time.monotonic() < end: pass
"""
    work = """
        began, until = time.monotonic(), time.process_time() + 0.3 * (ply == 0)
        while time.process_time() < until: pass
        say(time.monotonic() - began)
    """
    others = [subprocess.Popen([sys.executable, "-c", spin], start_new_session=True) for _ in "abc"]
    try:
        game = duel(codingame_bot(turn=work))
    finally:
        for other in others:
            other.kill()
            other.wait()
    took_ms = float(game.said[0]) * 1000
    assert took_ms > 600 and game.record.spent_ms[0] < 0.75 * took_ms


def test_sleeping_is_charged(duel):
    game = duel(codingame_bot(turn="time.sleep(50)"), clock=Clock(move_ms=200))
    assert (game.record.result, game.record.reason) == ("o", "timeout")


def test_a_bot_dies_with_the_program_that_runs_it(tmp_path):
    sleeper = f"os.execvp('sleep', [{str(tmp_path)!r}, '60'])"
    (bot := tmp_path / "bot.py").write_text(codingame_bot(turn=sleeper))
    command = [sys.executable, "-m", "sttt_client.cli", "check", "--sandbox", f"codingame:{bot}"]
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=env) as check:
        wait_until(lambda: named(tmp_path), 60)
        check.kill()
    wait_until(lambda: not named(tmp_path))


def test_a_process_that_was_left_stopped_goes_on_in_its_bots_turn(duel):
    """The kernel leaves one so if it is born just as its bot's turn ends."""
    game = duel(codingame_bot("import signal", "ply or os.kill(os.getpid(), signal.SIGSTOP)"))
    assert not game.problem


async def test_a_sandbox_that_has_just_started_can_be_signalled(tmp_path):
    """A signal goes to its process group, which bubblewrap makes last of all."""
    built = await Builder(load_settings(), CORE).build("bot.py", b"pass", None, tmp_path)
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {CORE})  # on one core, as on a worker, the race is lost half the time
    try:
        for _ in range(15):
            async with SandboxedPlayer("bot", built, lambda: CORE).seat() as seat:
                await seat.prepare()
                leader = seat.sandbox.box._leader
                has_its_group = os.getpgid(leader) == leader
                os.kill(leader, signal.SIGKILL)
            assert has_its_group
    finally:
        os.sched_setaffinity(0, cores)
