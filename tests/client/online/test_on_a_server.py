"""Contest bots through `sttt bot`, on a real server."""

import json
import signal

import pytest

from tests.support.server import wait_until


def start_bot(workshop, server, bot, *flags):
    terms = ["--server", server.address, "--room", "r", "--clock", "1h/move", "--json"]
    return workshop.start("bot", bot, *terms, *flags)


def reasons(process):
    stdout, stderr = process.communicate()
    assert process.returncode == 0, stderr
    return [json.loads(line)["reason"] for line in stdout.splitlines()], stderr


@pytest.mark.parametrize("dialect", ["codingame", "riddles", "uabc"])
def test_a_contest_bot_plays_whole_games(workshop, server, dialect):
    bots = [workshop.contest_bot(dialect), "house:random"]
    mine, _ = [
        start_bot(workshop, server, bot, "--games", 3, "--rules", "standard") for bot in bots
    ]
    endings, stderr = reasons(mine)
    assert len(endings) == 3
    assert set(endings) <= {"line", "five_boards", "no_moves"}
    assert ("was written for the" in stderr) == (dialect != "riddles")
    assert not workshop.survivors


def test_a_trace_shows_the_bots_lines_beside_the_wire(workshop, server):
    start_bot(workshop, server, "house:random", "--games", 1)
    mine = start_bot(workshop, server, workshop.contest_bot("uabc"), "--games", 1, "--trace")
    _, trace = reasons(mine)
    for words in ("<- your_turn", "contest_bot -> init", "contest_bot <- send:"):
        assert words in trace


def test_a_server_restart_keeps_the_bots_process_and_repeats_no_turn(workshop, server):
    wait = "while turn.ply > 4 and not os.path.exists('go'): open('waiting', 'w').close()"
    opponent = workshop.python_bot(f"{wait}\n    return turn.legal[0]")
    bots = [workshop.contest_bot("codingame"), opponent]
    mine, _ = [start_bot(workshop, server, bot, "--games", 1) for bot in bots]
    wait_until((workshop.path / "waiting").exists, 120)
    server.kill()
    server.start()
    (workshop.path / "go").touch()
    assert reasons(mine)[0][0] in ("line", "five_boards", "no_moves")
    assert len([heard for heard in workshop.heard.values() if heard]) == 1


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_resigns_a_guests_game_and_leaves_no_process(workshop, server, how):
    bots = [workshop.contest_bot("uabc", "hang"), "house:random"]
    mine, rival = [start_bot(workshop, server, bot, "--games", 1) for bot in bots]
    wait_until(lambda: any("(hanging)" in heard for heard in workshop.heard.values()), 120)
    mine.send_signal(how)
    assert "Traceback" not in mine.communicate()[1]
    assert reasons(rival)[0] == ["resign"]
    wait_until(lambda: not workshop.survivors)
