import csv
import json
import subprocess

import pytest
from click.testing import CliRunner

from sttt_client.cli import main
from tests.support.server import STTT, wait_until
from tests.support.wire import Wire


@pytest.fixture
def host(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STTT_SERVER", server.address)

    def run(line, *more, code=0):
        done = CliRunner().invoke(
            main, ["tournament", *line.split(), *more], catch_exceptions=False
        )
        assert done.exit_code == code, done.output
        return done.output if code else done.stdout

    return run


def test_from_a_file_to_the_published_table(host, tmp_path):
    (tmp_path / "event").mkdir()
    (tmp_path / "event/class.csv").write_text("Name;School\nalpha;North\n-beta;South\n")
    (tmp_path / "event/cup.toml").write_text(
        'name = "cup"\ntitle = "[red]Spring\\u00a0cup[/]"\nformat = "Round-Robin"\n'
        'roster = "class.csv"\nclock = "1h+0s"\nrules = "classic"\nrated = false\n'
    )
    host("create --file event/cup.toml --rules majority")
    [info] = json.loads(host("list --json"))["tournaments"]
    assert (info["rules"], info["rated"], info["entry"]) == ("majority", False, "roster")
    assert "0 of 2 connected" in host("standings cup")

    rows = csv.DictReader((tmp_path / "cup-tokens.csv").read_text().splitlines())
    command = [*STTT, "bot", "house:random", "--tournament", "cup", "--token"]
    bots = [subprocess.Popen([*command, row["token"]]) for row in rows]
    try:
        wait_until(lambda: "2 of 2 connected" in host("standings cup"), 120)
        host("start cup")
        assert "[red]Spring cup[/]" in host("watch cup")
        assert [bot.wait(120) for bot in bots] == [0, 0]
    finally:
        for bot in bots:
            bot.kill()

    host("correct cup --game 1 --winner ALPHA --note", "power cut")
    host("correct cup --at 1 1 2 --draw")
    assert "power cut" in host("log cup")
    assert "#1 won (corrected), #2 drawn (corrected)" in host("pairings cup --round 1")
    assert host("crosstable cup").split()[-5:] == ["2", "-beta", "0.5", "x", "0.5"]
    host("export cup --output out")
    table = json.loads((tmp_path / "out/standings.json").read_text())
    assert table == json.loads(host("standings cup --json"))
    assert table["finished"] is True
    places = [(row["rank"], row["name"], row["points"]) for row in table["standings"]]
    assert places == [(1, "alpha", 1.5), (2, "-beta", 0.5)]
    assert "\n2,'-beta,0.5," in (tmp_path / "out/standings.csv").read_text()
    assert len((tmp_path / "out/games.jsonl").read_text().splitlines()) == 2


def test_every_name_that_the_server_refuses_is_given_by_its_line(host, server, tmp_path):
    (tmp_path / "class.csv").write_text("name\nalpha\nBeta\n\ngamma\ndelta\n")
    host("create other --format arena")
    guests = [Wire(server.port).hello(name) for name in ("beta", "gamma", "delta")]
    guests[0].ask("join", tournament="other")
    server.sttt("admin", "ban", "delta")
    refusal = host("create cup --format swiss --roster class.csv", code=1)
    assert [line.strip() for line in refusal.splitlines() if line.startswith("  line")] == [
        "line 3: Beta is the name of a guest who is in the tournament other",
        "line 5: gamma is the name of a guest who is connected",
        "line 6: delta is banned",
    ]
    assert not (tmp_path / "cup-tokens.csv").exists()


def test_another_servers_tokens_are_kept_and_pointed_out(server, tmp_path):
    (tmp_path / "class.csv").write_text("name\nalpha\nbeta\n")
    (tmp_path / "tokens.csv").write_text("name,token\nalpha,old\n")
    files = "--roster", tmp_path / "class.csv", "--tokens", tmp_path / "tokens.csv"
    done = server.sttt("tournament", "create", "cup", "--format", "swiss", *files)
    assert "has older rows for alpha. Only the last" in done.stderr
    rows = list(csv.reader((tmp_path / "tokens.csv").read_text().splitlines()))
    assert rows[1] == ["alpha", "old"]
    assert [name for name, _ in rows] == ["name", "alpha", "alpha", "beta"]


def test_a_bracket(host, server):
    host("create cup --format knockout --no-show 0")
    for name in "alpha", "beta", "gamma":
        token = host(f"add cup {name}").split()[-1]
    gamma = Wire(server.port).hello(token=token)
    gamma.ask("join", tournament="cup")
    host("start cup")
    gamma.expect("tournament_over", rank=1)
    assert host("bracket cup").splitlines() == [
        "alpha ───┐",
        "         ├─ alpha 0 ─┐",
        "(bye) ───┘           │",
        "                     ├─ gamma",
        "beta 0 ──┐           │",
        "         ├─ gamma 2 ─┘",
        "gamma 2 ─┘",
    ]


def test_steering(host, server, start_bots):
    host("create cup --format arena --duration 1h")
    start_bots(server, 3)
    for line in "start cup", "pause cup", "resume cup", "withdraw cup bot0", "disqualify cup bot1":
        host(line)
    host("cancel cup")
    assert "cancelled" in host("watch cup")
    actions = [entry["action"] for entry in json.loads(host("log cup --json"))["entries"]]
    assert actions == ["create", "start", "pause", "resume", "withdraw", "disqualify", "cancel"]


def test_mistakes_are_explained_and_create_nothing(host, tmp_path):
    (tmp_path / "bad.csv").write_text("name\nalpha\nteam 7\n")
    (tmp_path / "bad.toml").write_text('format = "swiss"\nround_break = 5\n')
    assert "line 3" in host("create cup --format swiss --roster bad.csv", code=1)
    assert "round_break: '5' is not a duration" in host("create cup --file bad.toml", code=1)
    assert "--format" in host("create cup", code=2)
    assert "has passed" in host("create cup --format swiss --start-at 2001-01-01T10:00", code=2)
    assert "plain text" in host("create cup --format swiss --title", "\x1b[2J", code=2)
    assert "no tournament named cup" in host("standings cup", code=1)
