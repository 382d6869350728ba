"""The example bots pass `sttt check`, and play on a real server through its restarts."""

import json
import os
import shlex
import signal
import subprocess

import pytest

from tests.spec.example_bots import EXAMPLES, LANGUAGES, built
from tests.support.server import sttt, wait_until
from tests.support.wire import Wire

each_language = pytest.mark.parametrize("language", LANGUAGES)


@pytest.fixture(scope="session")
def builds(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "examples"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture
def start_example(server, builds):
    bots = []

    def start(language, *arguments, **environment):
        bot = subprocess.Popen(
            [*built(language, builds), *arguments],
            env=os.environ | {"STTT_SERVER": server.address} | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        bots.append(bot)
        return bot

    yield start
    for bot in bots:
        bot.kill()
        bot.communicate()


def play_to_the_end(me):
    while (message := me.receive())["type"] != "game_over":
        if message["type"] == "your_turn":
            me.send("move", game=message["game"], ply=message["ply"], move=message["legal"][0])
    assert message["reason"] in ("line", "five_boards", "no_moves")
    return "game {game}: {result} ({reason})\n".format(**message)


def test_every_example_is_tested():
    folders = {path.name for path in EXAMPLES.glob("[a-z]*/")} - {"node_modules"}
    assert folders == set(LANGUAGES)


@each_language
def test_it_passes_every_case_of_the_check(builds, language):
    bot = f"tcp:{shlex.join(built(language, builds))}"
    done = sttt("check", bot, "--clock", "20s/move", "--json")
    cases = json.loads(done.stdout)["cases"]
    assert cases and [case for case in cases if case["verdict"] != "pass"] == []


@each_language
def test_a_guest_plays_one_game_at_a_time_through_a_restart(server, start_example, language):
    bot = start_example(language, STTT_NAME="example")
    me = Wire(server.port).hello("opponent")
    me.send("seek", side="x")
    assert me.expect("game_state")["o"] == "example"
    server.kill(signal.SIGTERM)
    server.start()
    me = Wire(server.port).hello(token=me.token)
    me.send("seek", side="o")  # a bot that had sought again on its return would take this at once
    assert play_to_the_end(me) == bot.stdout.readline()
    assert me.expect("game_state")["x"] == "example"
    assert play_to_the_end(me) == bot.stdout.readline()


@each_language
def test_it_says_why_it_was_turned_away(server, start_example, language):
    for bot, code in (
        (start_example(language, STTT_TOKEN="wrong"), "bad_token"),
        (start_example(language, "no-such-cup"), "not_found"),
    ):
        assert bot.wait(60) == 1 and bot.stderr.read().startswith(f"{code}: ")


def test_all_finish_one_tournament_across_a_restart(server, start_example):
    def host():
        return Wire(server.port).hello(admin_token=server.admin_token)

    def standings(onlooker):
        return onlooker.ask("get_standings", tournament="cup")["standings"]

    before = host()
    assert before.ask("create_tournament", tournament="cup", format="round-robin")["type"] == "ok"
    bots = {}
    for language in LANGUAGES:
        account = Wire(server.port).hello(language)
        account.ask("register")
        account.close()
        bots[language] = start_example(language, "Cup", STTT_TOKEN=account.token)
    wait_until(lambda: sum(row["online"] for row in standings(before)) == len(bots), 60)

    # One bot is held still, so that the server dies with a game under way.
    bots["python"].send_signal(signal.SIGSTOP)
    assert before.ask("start_tournament", tournament="cup")["type"] == "ok"
    wait_until(lambda: any(row["points"] for row in standings(before)))
    server.kill()
    bots["python"].send_signal(signal.SIGCONT)
    server.start()

    printed = {language: bot.communicate(timeout=120)[0] for language, bot in bots.items()}
    table = standings(host())
    assert {row["name"] for row in table} == set(LANGUAGES)
    for row in table:
        assert row["wins"] + row["draws"] + row["losses"] == 10
        assert bots[row["name"]].returncode == 0
        assert printed[row["name"]].endswith(f"rank {row['rank']}\n")
