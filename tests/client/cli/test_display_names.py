"""The commands print the names that people see, and export them beside the handles."""

import json
import subprocess

import pytest
from click.testing import CliRunner

from sttt_client.cli import main
from tests.server.services.records.test_ratings import rated_game
from tests.support.server import STTT
from tests.support.wire import Wire, play, start_game

LABEL = "Los Niños"


@pytest.fixture
def run(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STTT_SERVER", server.address)

    def run(line, *more, code=0):
        done = CliRunner().invoke(main, [*line.split(), *more], catch_exceptions=False)
        assert done.exit_code == code, done.output
        return done.output if code else done.stdout

    return run


@pytest.fixture
def players(server, run):
    """The first has a display name, and a plain one that is also a word of the wire's."""
    wires = [Wire(server.port).hello(name) for name in ("human", "plain")]
    for wire in wires:
        wire.ask("register")
    assert (
        run("admin display-name human", " Los  Ni\u202eños") == "human is now shown as Los Niños.\n"
    )
    return wires


def test_in_tables(run, players):
    game = rated_game(*players)["game"]
    players[0].ask("seek", opponent="human")
    for line in (
        *("leaderboard", "player human", "player plain", "games list", f"games replay {game}"),
        *("admin online", "admin addresses"),
    ):
        assert LABEL in run(line), line
    assert run("lobby").count(LABEL) == 2 and "against a person" in run("lobby")
    assert json.loads(run("leaderboard --json"))["bots"][0]["name"] == "human"


def test_in_games_that_read_back(run, players, tmp_path):
    game = rated_game(*players)["game"]
    run("games export -o games.jsonl")
    line = json.loads((tmp_path / "games.jsonl").read_bytes())
    assert (line["x"], line["display_names"]) == ("human", {"human": "Los Niños"})
    for source in game, "games.jsonl":
        assert f"\n# X is {LABEL}\n" in run("games show", source)
    for text in run("games show", game), run("games export --format text"):
        assert f"\n# X is {LABEL}\n" in text
        (tmp_path / "game.txt").write_text(text, encoding="utf-8")
        assert json.loads(run("games show game.txt --json"))["x"] == "human"


def test_while_watching(players):
    game = start_game(*players)
    with subprocess.Popen([*STTT, "watch", game], stdout=subprocess.PIPE, text=True) as watching:
        first = watching.stdout.readline()
        play(*players, game, [40])
        players[1].ask("resign", game=game)
        said = watching.stdout.read()
    assert first.startswith(f"Game 1: {LABEL} (X) against plain (O)")
    assert f"1. {LABEL} (X) plays e5" in said and said.endswith(f"{LABEL} wins: plain resigned.\n")


def test_in_the_list_of_versions(run, players, tmp_path):
    run("tournament create cup --format swiss --hosted")
    run("tournament add cup human")
    run("tournament export cup")
    headings, line = (tmp_path / "cup-results/private/versions.csv").read_text("utf-8").splitlines()
    assert headings.endswith(",display_name") and line == "human,,,,,,,,,Los Niños"


def test_the_host_changes_or_removes_one(run, players):
    run("admin rename human polite")
    run("admin display-name polite", "Los Niños")
    assert "as LOS NIÑOS." in run("admin display-name plain", "LOS NIÑOS")
    assert "LOS NIÑOS (plain)" in run("admin addresses")
    assert "or --remove" in run("admin display-name polite", code=2)
    assert run("admin display-name polite --remove") == "polite is now shown as polite.\n"
    assert "Los Niños" not in run("player polite")


def test_commands_take_the_name_that_people_see(run, players):
    rated_game(*players)
    assert run("player", "los niños").startswith("Los Niños: bot")
    assert "plain" in run("games list --player", "Los Niños")
    assert run("admin rename", "Los Niños", "Équipe 1") == "Renamed Los Niños to Équipe 1.\n"
    run("admin ban", "équipe 1")
    run("admin unban", "Équipe 1")
    assert run("admin erase human --yes").startswith("Erased Équipe 1.")


def test_a_person_keeps_a_name_in_any_script(run):
    first, again = (json.loads(run("register --json", "Zoë Müller")) for _ in range(2))
    assert (first["name"], first["token"]) == ("Zoe-Muller", again["token"])
    assert "looks like another" in run("register", "Z\u043eë Müller", code=1)


def test_a_bot_does_not_play_with_a_persons_saved_token(run, players):
    token = json.loads(run("register --json ada"))["token"]
    assert "ada is a person's name" in run("bot house:random --name ada", code=1)
    assert players[0].ask("get_player", name="ada")["human"]
    run("register ada --bot --token", token)
    run("register ada --bot")


def test_a_tournaments_commands_take_the_name_too(run, players):
    run("tournament create cup --format swiss")
    run("tournament add cup", "Los Niños")
    run("tournament withdraw cup --yes --note rude", "los niños")
    [line] = [line for line in run("tournament log cup").splitlines() if "rude" in line]
    assert "Los Niños" in line
    run("tournament reason cup", line.split()[0], "went home")
    log = run("tournament log cup")
    assert "went home" in log and "rude" not in log
