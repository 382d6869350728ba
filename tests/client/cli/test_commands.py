import json
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

import sttt_client
from sttt_client import ClientError
from sttt_client.cli import games as games_command
from sttt_client.cli import main
from sttt_client.game_files import pick_game, read_games
from sttt_protocol import parse_game
from tests.support.wire import play, start_game


@pytest.fixture
def run(server):
    """Runs a command in this process, and checks its exit code."""

    def run_command(*arguments, code=0, **env):
        env = {"STTT_SERVER": server.address} | env
        result = CliRunner().invoke(
            main, list(map(str, arguments)), env=env, catch_exceptions=False
        )
        assert result.exit_code == code, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.output

    return run_command


@pytest.fixture
def three_games(server, wire):
    """Rated games, all won by alpha."""
    alpha, beta = wire(server, "alpha"), wire(server, "beta", human=True)
    for player in (alpha, beta):
        player.ask("register")
    for _ in range(3):
        game = start_game(alpha, beta, rated=True)
        play(alpha, beta, game, [40, 36])
        beta.ask("resign", game=game)
    return alpha, beta


def test_help_imports_nothing_heavy():
    code = (
        "import sys; from sttt_client.cli import main; main(['--help'], standalone_mode=False); "
        "print({'trio', 'msgspec', 'rich', 'sttt_protocol', 'sttt_server'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("set()\n")


def test_every_command_has_an_example():
    def walk(command, path):
        yield path
        if isinstance(command, click.Group):
            context = click.Context(command)
            for name in command.list_commands(context):
                yield from walk(command.get_command(context, name), [*path, name])

    for path in walk(main, []):
        text = CliRunner().invoke(main, [*path, "--help"]).output
        assert f"  {' '.join(['sttt', *path])}" in text, path


def test_a_mistyped_command_gets_a_hint():
    result = CliRunner().invoke(main, ["loby"])
    assert (result.exit_code, "Did you mean 'lobby'?" in result.output) == (2, True)


def test_every_public_name_loads_and_is_explained():
    for name in sttt_client.__all__:
        assert getattr(sttt_client, name).__doc__


def test_lobby(run, three_games):
    alpha, beta = three_games
    game = start_game(alpha, beta)
    beta.ask("seek", rules="majority", side="o")
    assert [live["game"] for live in run("lobby", "--json")["games"]] == [game]
    assert "beta person majority any casual, as o" in " ".join(run("lobby").split())


def test_a_trace_shows_no_token(run, server, wire):
    token = run("register", "alpha", "--json")["token"]
    assert wire(server, token=token).welcome["registered"]
    for command in (["register", "alpha"], ["admin", "reset-token", "alpha"]):
        done = server.sttt(*command, "--trace")
        assert "-> hello" in done.stderr and "<- welcome" in done.stderr
        for secret in (token, server.admin_token, done.stdout.strip()):
            assert secret not in done.stderr


def test_ratings(run, three_games):
    board = run("leaderboard", "--json")
    assert [[r["name"] for r in board[kind]] for kind in ("people", "bots")] == [
        ["beta"],
        ["alpha"],
    ]
    assert f"alpha {board['bots'][0]['rating']:.0f}?" in " ".join(run("leaderboard").split())
    assert "beta 3 0 0" in " ".join(run("player", "ALPHA").split())
    assert "nobody" in run("player", "nobody", code=1)


def test_games_are_listed_and_exported_across_pages(run, three_games, monkeypatch, tmp_path):
    monkeypatch.setattr(games_command, "_PAGE", 2)
    assert [g["game"] for g in run("games", "list", "--json")["games"]] == ["3", "2", "1"]
    assert run("games", "list", "--limit", 1).count("x wins (resign)") == 1
    lines = run("games", "export", "--format", "jsonl")
    assert [json.loads(line)["moves"] for line in lines.splitlines()] == [[40, 36]] * 3
    run("games", "export", "-o", tmp_path / "all.jsonl")
    assert (tmp_path / "all.jsonl").read_text() == lines
    texts = run("games", "export", "--format", "text").strip().split("\n\n")
    assert [parse_game(text).game for text in texts] == ["1", "2", "3"]


def test_a_failed_export_leaves_the_old_file(run, server, tmp_path):
    (tmp_path / "out").mkdir()
    old = tmp_path / "out" / "old.jsonl"
    old.write_text("precious")
    assert "cannot write" in run("games", "export", "-o", tmp_path / "no" / "file", code=1)
    server.kill()
    assert server.address in run("games", "export", "-o", old, code=1)
    assert [path.read_text() for path in old.parent.iterdir()] == ["precious"]


def test_a_systems_refusal_is_no_traceback(run, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(games_command, "export_games", full_disk)
    assert "No space left" in run("games", "export", code=1)
    assert "not UTF-8" in run("admin", "backup", "\udcff", code=1)


def test_a_shown_game_reads_back(run, three_games, tmp_path):
    record, path = run("games", "show", 1, "--json"), tmp_path / "game.txt"
    for text in (run("games", "show", 1), json.dumps(record, indent=2)):
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            path.write_text(text, encoding, newline="\r\n")
            assert run("games", "show", path, "--json") == record
    assert "beta resigned" in run("games", "replay", path)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{"moves": [40, 40]}', "illegal"),
        ('{"moves": [40]}\n{"moves": []}', "several games"),
        ('{"games": []}', "no `moves`"),
        ('{"moves": [40], "spent_ms": [1, 2]}', "differ in length"),
        ('{"a":' * 50_000, "not a game"),
        ("e5 " * 200_000, "too long"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_a_game(tmp_path, text, complaint):
    (tmp_path / "game").write_text(text)
    with pytest.raises(ClientError, match=complaint):
        pick_game(read_games(str(tmp_path / "game")), "game")


def test_the_hosts_controls(run, server, wire, three_games, tmp_path, monkeypatch):
    alpha, beta = three_games
    assert [v["name"] for v in run("admin", "online", "--json")["connections"]] == ["alpha", "beta"]
    run("admin", "abort", "--yes", game := start_game(alpha, beta))
    alpha.expect("game_over", game=game, result="void")
    run("admin", "kick", "alpha", "--reason", "tea time")
    assert "tea time" in alpha.expect("error", code="kicked")["message"]
    run("admin", "ban", "beta")
    assert "banned" in run("register", "beta", "--token", beta.token, code=1)
    run("admin", "unban", "beta")
    token = run("admin", "reset-token", "beta", "--json")["token"]
    assert wire(server, token=token).name == "beta"
    run("admin", "registration", "close")
    assert "closed" in run("register", "gamma", code=1)
    monkeypatch.chdir(tmp_path)
    run("admin", "backup", "copy.db")
    assert (tmp_path / "copy.db").read_bytes().startswith(b"SQLite")
    assert "tea time" in run("admin", "log")
    assert "admin token" in run("admin", "drain", code=1, STTT_ADMIN_TOKEN="wrong")
    run("admin", "drain", STTT_ADMIN_TOKEN=server.admin_token)
    assert server.process.wait(60) == 0
