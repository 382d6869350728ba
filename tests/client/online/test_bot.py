import json
import signal
import sys
from pathlib import Path

import pytest

from tests.support.server import sttt, wait_until

TEN_LINE_BOT = Path(__file__).parents[3] / "examples" / "ten_line_bot.py"


def finished_games(server):
    return [json.loads(line) for line in server.sttt("games", "export").stdout.splitlines()]


def wait_for_seek(onlooker):
    wait_until(lambda: onlooker.ask("get_lobby")["seeks"], 90)


def test_two_bots_play_exactly_as_many_games_as_asked(server, start_bot):
    terms = ("--room", "tea", "--games", 5, "--parallel", 3, "--rules", "classic")
    counted = start_bot(server.address, TEN_LINE_BOT, *terms, "--name", "alpha", "--side", "o")
    endless = start_bot(server.address, "house:random", "--room", "tea", "--parallel", 8, "--quiet")
    assert counted.exit_code() == 0
    assert [(g["o"], g["rules"]) for g in finished_games(server)] == [("alpha", "classic")] * 5
    assert json.loads(server.sttt("lobby", "--json").stdout)["games"] == []
    assert endless.output == ""


def test_a_bot_plays_on_through_a_killed_server(server, start_bot, wire):
    bot = start_bot(server.address, "house:random", "--games", 2, "--side", "o")
    rival = wire(server, "rival")
    rival.ask("seek")
    game = rival.expect("your_turn")["game"]
    rival.send("move", game=game, ply=0, move=40)
    rival.expect("moved", ply=1)
    server.kill()
    rival = wire(server.start(), token=rival.token)
    rival.expect("your_turn", ply=2)
    rival.ask("resign", game=game)
    wait_for_seek(rival)
    server.kill()
    rival = wire(server.start(), token=rival.token)
    rival.ask("seek")
    rival.send("move", game=(game := rival.expect("your_turn")["game"]), ply=0, move=40)
    rival.expect("your_turn", ply=2)
    rival.ask("resign", game=game)
    assert bot.exit_code() == 0
    assert "Won 2, drew 0, lost 0." in bot.output


@pytest.mark.parametrize(
    ("line", "complaint"),
    [("return {}['key']", "line 2, in choose_move"), ("return 40", "40 (e5) is illegal")],
)
def test_a_failed_bot_resigns_and_shows_why(server, start_bot, wire, tmp_path, line, complaint):
    (tmp_path / "broken.py").write_text(f"def choose_move(turn):\n    {line}\n")
    bot = start_bot(server.address, tmp_path / "broken.py", "--side", "o", "--quiet")
    rival = wire(server)
    for _ in range(3):
        rival.ask("seek")
        rival.send("move", game=rival.expect("your_turn")["game"], ply=0, move=40)
        rival.expect("game_over", result="x", reason="resign")
    assert bot.exit_code() == 1
    for part in (complaint, "9/9/9/9/4x4/9/9/9/9 o 4 standard", "3 games in a row"):
        assert part in bot.output


def test_a_long_think_holds_up_no_other_game(server, start_bot, wire, tmp_path):
    (tmp_path / "slow.py").write_text(
        "import time\ndef f(turn):\n    time.sleep(600 * (turn.game == '1'))\n    return 40\n"
    )
    bot = start_bot(server.address, tmp_path / "slow.py", "--parallel", 2, "--side", "x")
    rival = wire(server)
    rival.ask("seek")
    rival.ask("seek")
    rival.expect("moved", game="2")
    bot.process.send_signal(signal.SIGINT)
    assert bot.exit_code() == 130
    assert {rival.expect("game_over")["game"] for _ in range(2)} == {"1", "2"}


def test_challenges_and_rematches_are_accepted_if_they_fit(server, start_bot, wire):
    flags = ("--name", "alpha", "--accept", "--rated", "--rules", "standard", "--games", 2)
    bot = start_bot(server.address, "house:random", *flags)
    rival = wire(server)
    wait_for_seek(rival)
    rival.ask("challenge", to="alpha", rules="classic")
    assert rival.expect("challenge_over")["reason"] == "declined"
    rival.ask("challenge", to="alpha")
    game = rival.expect("game_state")["game"]
    assert rival.ask("get_lobby")["seeks"] == []
    crowd = wire(server)
    crowd.ask("challenge", to="alpha")
    assert crowd.expect("challenge_over")["reason"] == "declined"
    rival.ask("resign", game=game)
    rival.ask("rematch", game=game)
    rival.ask("resign", game=rival.expect("game_state")["game"])
    assert bot.exit_code() == 0


def test_one_bot_challenges_another(server, start_bot):
    start_bot(server.address, "house:random", "--name", "alpha", "--accept").says("accepting")
    flags = ("--challenge", "ALPHA", "--games", 3, "--parallel", 2, "--json")
    done = server.sttt("bot", "house:random", *flags)
    assert [json.loads(line)["opponent"] for line in done.stdout.splitlines()] == ["alpha"] * 3


def test_a_declined_challenge_is_an_error(server, start_bot, wire):
    rival = wire(server, "rival")
    bot = start_bot(server.address, "house:random", "--challenge", "rival")
    rival.ask("decline_challenge", challenge=rival.expect("challenged")["challenge"])
    assert bot.exit_code() == 1
    assert "declined" in bot.output


def test_clashing_terms_are_an_error(server, wire):
    wire(server).ask("seek", room="tea", rules="classic")
    done = server.sttt("bot", "house:random", "--room", "tea", "--rules", "majority")
    assert (done.returncode, "terms_differ" in done.stderr) == (1, True)


def test_a_replaced_bot_stops_and_its_successor_takes_over_the_game(server, start_bot, wire):
    old = start_bot(server.address, "house:random", "--name", "alpha", "--side", "o")
    rival = wire(server)
    rival.ask("seek")
    game = rival.expect("your_turn")["game"]
    start_bot(server.address, "house:random", "--name", "alpha")
    assert (old.exit_code(), "replaced" in old.output) == (1, True)
    rival.send("move", game=game, ply=0, move=40)
    rival.expect("moved", ply=2)
    assert rival.ask("get_lobby")["seeks"] == []


def test_a_tournament_is_played_to_its_end(server, start_bot, wire):
    host = wire(server, admin_token=server.admin_token)
    host.ask("create_tournament", tournament="cup", format="round-robin")
    flags = ("--tournament", "cup", "--parallel", 2)
    bots = [start_bot(server.address, "house:random", *flags) for _ in range(3)]
    for bot in bots:
        bot.says("Joined cup")
    assert host.ask("start_tournament", tournament="cup")["type"] == "ok"
    for bot in bots:
        assert bot.exit_code() == 0
        bot.says("after round 1: rank").says("Tournament cup is over: rank")
    assert len(finished_games(server)) == 6
    late = server.sttt("bot", "house:random", "--tournament", "cupp")
    assert (late.returncode, "cupp" in late.stderr.splitlines()[-1]) == (1, True)


def test_a_bot_that_is_taken_off_the_list_does_not_wait(server, start_bot, wire):
    host = wire(server, admin_token=server.admin_token)
    host.ask("create_tournament", tournament="cup", format="swiss")
    bot = start_bot(server.address, "house:random", "--tournament", "cup", "--name", "extra")
    bot.says("Joined cup")
    host.ask("withdraw_entrant", tournament="cup", name="extra")
    assert bot.exit_code() == 0
    bot.says("taken you off the list of cup")


def test_a_tournament_ends_while_the_bot_is_away(server, start_bot, wire):
    host = wire(server, admin_token=server.admin_token)
    host.ask("create_tournament", tournament="cup", format="swiss")
    bot = start_bot(server.address, "house:random", "--tournament", "cup").says("Joined cup")
    bot.process.send_signal(signal.SIGSTOP)
    server.kill()
    server.start()
    wire(server, admin_token=server.admin_token).ask("cancel_tournament", tournament="cup")
    bot.process.send_signal(signal.SIGCONT)
    assert bot.exit_code() == 0
    assert bot.output.count("cancelled") == 1


def test_an_adapters_bot_is_warned_of_other_rules(server, start_bot, wire, tmp_path):
    (tmp_path / "quiet.py").write_text("import sys\nsys.stdin.read()")
    bot = start_bot(server.address, f"codingame:{sys.executable} {tmp_path / 'quiet.py'}")
    bot.says("without --rules it may get the standard rules: give --rules majority")
    wire(server).ask("seek")
    bot.says("written for the majority rules, and this game has the standard rules")
    bot.process.terminate()
    assert bot.exit_code() == 143


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--rated"], "needs --name"),
        (["--clock", "5+3"], "with the units"),
        (["--name", " "], "is not a name"),
        (["--tournament", "cup", "--accept"], "cannot be used together"),
    ],
)
def test_a_wrong_command_line(flags, complaint):
    done = sttt("bot", "house:random", *flags)
    assert (done.returncode, complaint in done.stderr) == (2, True)
