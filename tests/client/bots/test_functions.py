import subprocess
import sys
import threading

import pytest
import trio

from sttt_client import BotFailure, ClientError, Turn
from sttt_client.bots.resolve import resolve_player
from sttt_protocol import Clock, Position


def first_turn():
    return Turn(
        game="1",
        rules="standard",
        side="x",
        ply=0,
        moves=[],
        legal=list(range(81)),
        position=Position(),
        time_left_ms=1000,
        clock=Clock(move_ms=1000),
    )


@pytest.fixture
def bot_file(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def write(source):
        (tmp_path / "my_bot.py").write_bytes(source.encode())
        return resolve_player(str(tmp_path / "my_bot.py"))

    return write


async def first_move(player):
    async with player.seat() as seat:
        await seat.prepare()
        return await seat.choose_move(first_turn())


@pytest.mark.parametrize(
    "source",
    [
        "def helper(): return 7\ndef choose_move(turn): return helper()",
        "from random import choice\ndef anything(t): return choice([7])",
        "def _helper(): return 7\ndef play(turn): return _helper()",
        "\ufeffdef choose_move(turn):\r\n    return 7\r\n",
        "from sibling_of_my_bot import SEVEN\ndef choose_move(turn): return SEVEN",
        "class Seven:\n def __index__(self): return 7\nchoose_move = lambda turn: Seven()",
        "def choose_move(turn): return 7\nif __name__ == '__main__': raise SystemExit",
        "import dataclasses\n@dataclasses.dataclass\nclass A:\n a: 'int'\ndef f(t): return A(7).a",
    ],
)
async def test_files_as_authors_write_them(bot_file, tmp_path, source):
    (tmp_path / "sibling_of_my_bot.py").write_text("SEVEN = 7")
    assert await first_move(bot_file(source)) == 7


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("", "has no function"),
        ("def a(t): pass\ndef b(t): pass", r"several functions \(a, b\)"),
        ("def choose_move(): pass", "one argument"),
        ("async def choose_move(turn): pass", "plain function"),
        ("\ndef choose_move(turn:", r'my_bot.py", line 2'),
        ("import no_such_module", "No module named 'no_such_module'"),
        ("def f(turn):\n    return 1 / 0", r"line 2, in f\n    return 1 / 0"),
        ("def f(turn): raise SystemExit(3)", "SystemExit: 3"),
        ("def f(turn): return f(turn)", "RecursionError"),
        ("def f(turn): pass", "returned None"),
        ("def f(turn): return 'e5'", "returned 'e5'"),
        ("def f(turn): return True", "returned True"),
    ],
)
async def test_an_authors_mistakes_are_named(bot_file, source, complaint):
    with pytest.raises(BotFailure, match=complaint) as failure:
        await first_move(bot_file(source))
    assert "sttt_client" not in str(failure.value)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("turn.legal_moves", "a turn has no `legal_moves`. Did you mean `turn.legal`?"),
        ("turn.time_left", "Did you mean `turn.time_left_ms`?"),
        ("turn.position.legal_moves()", "Did you mean `position.legal`?"),
        ("turn.board", "a turn has no `board`. Use one of these: clock, game, legal,"),
        ("turn['legal']", "Write `turn.legal`, with a dot."),
        ("__import__('random').choice([])", "IndexError at my_bot.py:2: Cannot choose from"),
    ],
)
async def test_the_first_line_has_the_authors_line_and_the_remedy(bot_file, line, advice):
    with pytest.raises(BotFailure) as failure:
        await first_move(bot_file(f"def choose_move(turn):\n    return {line}"))
    first = failure.value.problem.splitlines()[0]
    assert "at my_bot.py:2" in first and advice in first


def test_a_bots_process_starts_without_the_slow_imports():
    program = "import sys, sttt_client.bots.function_main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "sttt_protocol.rules" in loaded
    assert not {"trio", "sttt_protocol.messages"} & set(loaded)


async def test_seats_share_no_globals(bot_file):
    player = bot_file("seen = []\ndef f(turn):\n    seen.append(turn)\n    return len(seen)")
    assert [await first_move(player), await first_move(player)] == [1, 1]


async def test_a_seat_starts_afresh_after_a_think_that_never_ended(bot_file):
    player = bot_file(
        "seen = []\ndef f(turn):\n    seen.append(turn)\n    turn.game()\n    return len(seen)"
    )
    stuck, quick, release = first_turn(), first_turn(), threading.Event()
    async with player.seat() as seat:
        await seat.prepare()
        with trio.CancelScope() as scope:
            token = trio.lowlevel.current_trio_token()
            stuck.game = lambda: (token.run_sync_soon(scope.cancel), release.wait())
            await seat.choose_move(stuck)
        await seat.prepare()
        quick.game = release.set
        assert await seat.choose_move(quick) == 1


@pytest.mark.parametrize(
    ("bot", "complaint"),
    [
        ("house:hard", "choose from random"),
        ("missing.py", "no file 'missing.py'"),
        ("easy", "give house:LEVEL"),
        ("tcp:./bot", "connects by itself"),
    ],
)
def test_what_is_not_a_bot(bot, complaint):
    with pytest.raises(ClientError, match=complaint):
        resolve_player(bot)
