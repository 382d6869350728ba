"""Real names, from a file to the terminal and the export."""

import csv
import json

import pytest
from rich.cells import cell_len

from tests.server.services.rosters.test_reading import INPUTS, TEAMS


@pytest.fixture
def host(server, tmp_path):
    def run(*arguments, code=0, **options):
        done = server.sttt("tournament", *arguments, cwd=tmp_path, encoding="utf-8", **options)
        assert done.returncode == code, done.stderr
        return done.stderr if code else done.stdout

    return run


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_from_a_sign_up_form_to_grades(host, tmp_path):
    form = INPUTS / "sign-up-form.csv"
    host("create", "cup", "--format", "knockout", "--no-show", "0", "--roster", form)
    tokens = rows(tmp_path / "cup-tokens.csv")
    assert [row["display_name"] or row["name"] for row in tokens] == TEAMS
    assert tokens[2]["Email Address"] == "three@example.org"
    assert "Entered Zoë." in host("add", "cup", "Zoë")
    host("start", "cup")
    assert "井字棋" in host("watch", "cup")
    corners = [line[: line.index("┐")] for line in host("bracket", "cup").splitlines()[::4]]
    assert len(set(map(cell_len, corners))) == 1

    host("export", "cup")
    folder = tmp_path / "cup-results" / "public"
    table = json.loads((folder / "standings.json").read_text())["standings"]
    assert [row["display_name"] for row in table if row["name"] == "JingZiQi"] == ["井字棋"]
    assert "Los Niños" in [row["display_name"] for row in rows(folder / "standings.csv")]
    files = folder.parent.rglob("*.*")
    telling = [path for path in files if b"@example.org" in path.read_bytes()]
    assert telling == [folder.parent / "private" / "results.csv"]
    assert [path.stat().st_mode & 0o777 for path in (*telling, telling[0].parent)] == [0o600, 0o700]


def test_tokens_are_private_and_never_overwritten(host, tmp_path):
    (tmp_path / "a.csv").write_text("name\na\n")
    (tmp_path / "b.csv").write_text("name,id\nb,007\n")
    host("create", "cup", "--format", "swiss", "--roster", "a.csv")
    [first] = rows(path := tmp_path / "cup-tokens.csv")
    assert path.read_text() == f"name,token\na,{first['token']}\n"
    host("import", "cup", "b.csv")
    assert (rows(path)[0], rows(path)[1]["id"]) == (first | {"id": ""}, "007")
    assert path.stat().st_mode & 0o777 == 0o600
    assert "not a file of tokens" in host("import", "cup", "b.csv", "--tokens", "a.csv", code=1)
    assert (tmp_path / "a.csv").read_text() == "name\na\n"


def test_a_helper_runs_one_tournament(host):
    host("create", "cup", "--format", "swiss")
    desk = {"STTT_ADMIN_TOKEN": host("helper", "cup", "front desk").split()[-1]}
    host("add", "cup", "alpha", env=desk)
    assert "helper front desk" in host("log", "cup")
    assert "not a helper" in host("cancel", "cup", "--yes", env=desk, code=1)


def test_a_term_of_changes_keeps_the_file_of_tokens_current(host, server, tmp_path):
    def held():
        return {
            row["member"]: (row["name"], row["token"]) for row in rows(tmp_path / "cup-tokens.csv")
        }

    host("create", "cup", "--format", "swiss", "--roster", INPUTS / "merged-teams.xlsx")
    first = held()
    (tmp_path / "newer.csv").write_text(
        "Team,Student,Email\nRed Foxes,Ines Okafor,iokafor@example.org\n"
        "Blue Owls,Mei Lindqvist,mlindq@example.org\nBlue Owls,Ravi O'Dell,rodell@example.org\n"
    )
    assert "takes 1 out (--add would not) and moves 1" in host("import", "cup", "newer.csv", code=1)
    said = host("import", "cup", "newer.csv", "--yes")
    assert "Moved    Mei Lindqvist, from Red Foxes to Blue Owls" in said
    assert held()["Mei Lindqvist"] == ("Blue-Owls", first["Mei Lindqvist"][1])
    assert "Tomás Brandt" not in held()
    host("undo", "cup", "--yes")
    assert held() == first
    token = server.sttt("admin", "reset-token", "Ines Okafor").stdout.strip()
    assert held() == first | {"Ines Okafor": ("Red-Foxes", token)}


def test_the_command_names_the_choices(host, tmp_path):
    (tmp_path / "a.csv").write_text("Name,Group\nAna,A\nBen,B\n")
    said = host("create", "cup", "--format", "swiss", "--roster", "a.csv", code=1)
    assert "under 'Group' teams?\nSay which with --column HEADING." in said
