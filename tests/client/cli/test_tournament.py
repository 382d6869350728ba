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


def test_from_a_file_to_the_published_table(host, server, tmp_path):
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

    host("correct cup --game 1 --winner ALPHA --yes --note", "power cut")
    host("correct cup --at 1 1 2 --draw --yes")
    assert "power cut" in host("log cup")
    assert "corrected to draw" in server.sttt("games", "list").stdout
    assert '[correction "power cut"]' in server.sttt("games", "show", "1").stdout
    assert "#1 won (corrected), #2 drawn (corrected)" in host("pairings cup --round 1")
    assert host("crosstable cup").split()[-5:] == ["2", "-beta", "0.5", "x", "0.5"]
    host("export cup --output out")
    table = json.loads((tmp_path / "out/public/standings.json").read_text())
    assert table == json.loads(host("standings cup --json"))
    assert table["finished"] is True
    places = [(row["rank"], row["name"], row["points"]) for row in table["standings"]]
    assert places == [(1, "alpha", 1.5), (2, "-beta", 0.5)]
    assert "\n2,'-beta,0.5," in (tmp_path / "out/public/standings.csv").read_text()
    assert len((tmp_path / "out/public/games.jsonl").read_text().splitlines()) == 2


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
    assert "tokens-old-1.csv" in done.stderr
    assert (tmp_path / "tokens-old-1.csv").read_text() == "name,token\nalpha,old\n"
    rows = list(csv.reader((tmp_path / "tokens.csv").read_text().splitlines()))
    assert [name for name, _ in rows] == ["name", "alpha", "beta"]


def test_a_bracket(host, server):
    host("create cup --format knockout --no-show 0")
    for name in "alpha", "beta", "gamma":
        token = host(f"add cup {name}").split()[-1]
    gamma = Wire(server.port).hello(token=token)
    gamma.ask("join", tournament="cup")
    host("start cup")
    gamma.expect("tournament_over", rank=1)
    assert host("bracket cup").splitlines() == [
        "alpha ──────────┐",
        "                ├─ alpha (forfeit) ─┐",
        "(bye) ──────────┘                   │",
        "                                    ├─ gamma",
        "beta (forfeit) ─┐                   │",
        "                ├─ gamma ───────────┘",
        "gamma ──────────┘",
    ]
    host("disqualify cup gamma")
    assert "gamma is disqualified, so alpha is first." in host("bracket cup")


def test_steering(host, server, start_bots):
    host("create cup --format arena --duration 1h")
    start_bots(server, 3)
    for line in "start cup", "pause cup", "resume cup", "withdraw cup bot0 --yes":
        host(line)
    host("disqualify cup bot1")
    host("cancel cup --yes")
    assert "cancelled" in host("watch cup")
    actions = [entry["action"] for entry in json.loads(host("log cup --json"))["entries"]]
    assert actions == ["create", "start", "pause", "resume", "withdraw", "disqualify", "cancel"]


def test_mistakes_are_explained_and_create_nothing(host, tmp_path):
    (tmp_path / "bad.csv").write_text("name\nalpha\nALPHA\n")
    (tmp_path / "bad.toml").write_text('format = "swiss"\nround_break = 5\n')
    assert "line 3" in host("create cup --format swiss --roster bad.csv", code=1)
    assert "round_break: '5' is not a duration" in host("create cup --file bad.toml", code=1)
    assert "--format" in host("create cup", code=2)
    assert "has passed" in host("create cup --format swiss --start-at 2001-01-01T10:00", code=2)
    assert "plain text" in host("create cup --format swiss --title", "\x1b[2J", code=2)
    assert "no tournament named cup" in host("standings cup", code=1)


def test_groups_and_then_a_final(host, server, start_bots, tmp_path):
    (tmp_path / "book.txt").write_text("e5 e4  # the centre\n")
    host("create cup --format swiss --round-break 7d --start-at 28d")
    edit = "edit cup --format round-robin --groups 2 --round-break 0 --openings book.txt"
    assert "2 groups, set openings)\nopen, not started" in host(f"{edit} --clear start-at")
    start_bots(server, 5)
    wait_until(lambda: "5 of 5 connected" in host("standings cup"), 60)
    host("start cup")
    assert "Group B" in host("watch cup")
    assert "Group B" in host("crosstable cup")
    assert host("standings cup --csv").splitlines()[0].endswith("status,group")
    rows = json.loads(host("standings cup --json"))["standings"]
    created = host("create final --from cup --top 2 --third-place")
    assert f"4 go on, by seed: {rows[0]['name']}, " in created
    assert "Goes on in final" in host("standings cup")
    host("edit final --no-show 0")
    host("start final")
    assert "Seeded from cup" in host("watch final")
    assert host("bracket final").count("(forfeit)") == 4


def test_a_league(host, server, start_bots, tmp_path):
    host("create cup --format league --duration 28d --opening-moves 2")
    assert json.loads(host("list --json"))["tournaments"][0]["format"] == "league"
    assert "--house" in host("add cup house:easy", code=1)
    start_bots(server, 3)
    wait_until(lambda: "3 of 3 connected" in host("standings cup"), 60)
    host("start cup")
    wait_until(lambda: "bot2" in host("history cup"), 60)
    host("stop cup")
    assert "Rating" in host("watch cup")
    assert host("history cup BOT1 --csv").splitlines()[-1].startswith("bot1,20")
    assert "nobody is not in cup" in host("history cup nobody", code=1)
    assert len(json.loads(host("pairings cup --latest 1 --json"))["pairings"]) == 1
    host("correct cup --at 1 1 1 --draw --yes --note =why")
    assert "now drawn; =why" in host("corrections cup")
    host("export cup -o out")
    assert (tmp_path / "out/public/corrections.csv").read_text().endswith('now drawn; =why"\n')


def test_openings_are_cleared_by_the_name_of_either_flag(host):
    host("create cup --format swiss")
    for term in "openings", "opening-moves":
        assert "set openings" in host("edit cup --opening-moves 4")
        assert "set openings" not in host(f"edit cup --clear {term}")


def test_a_wrong_clock_does_not_cost_the_name(host):
    for undo in "delete cup --yes", "cancel cup --yes":
        host("create cup --format swiss")
        host("add cup alpha")
        host(undo)
    assert host("standings cup").splitlines()[-2:] == ["alpha", "no game was played"]
    host("create cup --format swiss")
    assert "Give a term" in host("edit cup", code=2)


def test_adding_by_a_display_name_is_as_adding_by_the_plain_one(host):
    host("create cup --format swiss --entry roster")
    assert "Its token" in host("add cup", "Los Niños", "--note", "came late")
    host("add cup beta")
    assert "Los Niños is in cup already" in host("add cup", "los niños", code=1)
    host("withdraw cup Los-Ninos")
    assert host("add cup", "Los Niños") == "Entered Los Niños.\n"
    assert "withdrawn" not in host("standings cup")
    log = [(e["subject"], e["note"]) for e in json.loads(host("log cup --json"))["entries"]]
    assert ("Los Niños", "came late") in log


def test_an_export_replaces_only_an_earlier_export(host, tmp_path):
    host("create cup --format swiss")
    (mine := tmp_path / "site/public/index.html").parent.mkdir(parents=True)
    mine.write_text("mine")
    assert "holds other files" in host("export cup --output site", code=1)
    assert mine.read_text() == "mine"
    host("export cup")
    (notes := tmp_path / "cup-results/private/notes.txt").write_text("mine")
    record = notes.with_name("record.csv").read_text()
    notes.parent.chmod(0o755)
    host("export cup")
    assert notes.exists() and notes.with_name("record.csv").read_text() == record
    assert notes.parent.stat().st_mode & 0o777 == 0o700
    assert sorted(path.name for path in notes.parents[1].iterdir()) == ["private", "public"]


def test_a_helper_exports_all_but_the_sources(host, tmp_path, monkeypatch):
    (tmp_path / "class.csv").write_text("name,number\nalpha,007\n")
    for name in "cup", "other":
        host(f"create {name} --format swiss --hosted --roster class.csv --published")
    monkeypatch.setenv("STTT_ADMIN_TOKEN", host("helper cup desk").split()[-1])
    assert "sources" not in host("export cup")
    assert (tmp_path / "cup-results/private/grades.csv").read_text().endswith(",007\n")
    host("export other")
    assert not (tmp_path / "other-results/private").exists()


@pytest.mark.parametrize("hosted", ["--hosted", "--no-hosted"])
def test_a_stage_keeps_the_rosters_columns_and_says_who_may_not_play(
    host, server, tmp_path, hosted
):
    (tmp_path / "class.csv").write_text("name,number\nalpha,007\nbeta,008\n")
    host(f"create cup --format round-robin --roster class.csv --no-show 0 {hosted}")
    host("withdraw cup beta")
    host("add cup gamma")
    host("start cup")
    host("watch cup")
    created = server.sttt("tournament", "create", "final", "--from", "cup")
    assert "2 go on" in created.stdout  # beta withdrew, and never played
    assert ("No working bot yet: " in created.stdout) == (hosted == "--hosted")
    host("export final")
    name = "grades.csv" if hosted == "--hosted" else "results.csv"
    rows = csv.DictReader((tmp_path / "final-results/private" / name).read_text().splitlines())
    assert {row["name"]: row["number"] for row in rows} == {
        "alpha": "007",
        "gamma": "",
    }


def test_withdrawing_in_mid_game_says_what_it_costs(host, server):
    host("create cup --format knockout")
    players = [Wire(server.port).hello(name) for name in ("alpha", "beta")]
    for player in players:
        player.ask("join", tournament="cup")
    host("start cup")
    warning = server.sttt("tournament", "withdraw", "cup", "beta").stderr
    assert "beta forfeits 2 of its games against alpha and its place in the bracket." in warning


def test_a_term_from_the_command_line(host, server, tmp_path):
    host("create class --format league --hosted")
    for team in "alpha", "Zoë":
        host("add class", team)
    host("start class")
    host("stop class")
    host("watch class")
    assert "until TIME" in host("extend class Zoë", code=2)
    assert "may hand in until 2100-01-01 12:00" in host(
        "extend class Zoë --until", "2100-01-01 12:00"
    )
    host("notice class", "Friday.\n\x1b[2J")
    assert host("notice class") == "Friday.\n\\x1b[2J\n"
    (bot := tmp_path / "bot.py").write_text("#")
    said = server.sttt("submit", bot, "--tournament", "class", "--team", "Zoe", "--no-wait").stderr
    assert "Notice from the host: Friday." in said and "an extension until 2100" in said
    assert "built again: 0" in host("check-again class")
    created = host("create final --from class")
    assert "There will be 200 games" in created and "7 percentage points" in created
    assert "(round-robin, " in host("standings final")
