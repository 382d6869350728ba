import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from sttt_server.services.rosters.reading import read_roster
from sttt_server.services.rosters.sheets import BadRoster

INPUTS = Path(__file__).parent / "inputs"
TEAMS = ["Los Niños", "Kreuz & Größe", "井字棋", "Three o'Clock", "Deep Toe", "AlphaToe"]


def entries(content, *arguments, **options):
    data = content if isinstance(content, bytes) else content.encode()
    return read_roster(data, *arguments, **options).entries


def names(*arguments, **options):
    return [entry.text for entry in entries(*arguments, **options)]


def workbook(*sheets, formats=()):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for cell, number_format in formats:
        sheet[cell].number_format = number_format
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "name\nalpha\nteam-7",
        "\ufeffName;School\r\nalpha;North, upper\r\n;\r\n\r\nteam-7;South\r\n",
        'Spring cup,,\n,,\nschool,"Bot name",notes\nN, alpha\xa0,"two\nlines"\nS,\'team-7\n',
        "sep=;\nschool;NAME\nNorth;alpha\nschool;NAME\nSouth;team-7\n",
        "name\tschool\ralpha\tZürich\rteam-7\t\r".encode("utf-16"),
        "name,school\nalpha,Zürich\nteam-7,\n".encode("cp1252"),
        "seed;team;name\n10,0;red;team-7\n9;blue;alpha\n",
        workbook(
            [["notes"]], [["Spring cup"], [], ["Seed", "Name"], [2.0, "team-7"], [1, "alpha"]]
        ),
    ],
    ids=range(8),
)
def test_a_roster_as_spreadsheets_save_it(content):
    assert names(content) == ["alpha", "team-7"]


def test_another_column_can_hold_the_names():
    [entry] = entries("name,Log-in\nTeam Seven,team-7\n", "log-in")
    assert (entry.text, entry.line, entry.details) == ("team-7", 2, [{"name": "Team Seven"}])


def test_a_sign_up_form():
    found = entries((INPUTS / "sign-up-form.csv").read_bytes())
    assert [entry.text for entry in found] == TEAMS
    assert found[0].details[0]["Members"] == "Student 1, Student 2"


def test_a_row_for_each_student():
    found = entries((INPUTS / "row-for-each-student.csv").read_bytes())
    numbers = {entry.text: [row["ID number"] for row in entry.details] for entry in found}
    assert numbers == {"team01": ["00123", "00124"], "team02": ["00125", "00126"]}


def test_a_workbook_keeps_the_zeros_that_it_shows():
    data = workbook([["team", "id"], [7, 123], [7, "00124"]], formats=[("B2", "00000")])
    [entry] = entries(data)
    assert (entry.text, entry.details) == ("7", [{"id": "00123"}, {"id": "00124"}])


def test_first_and_last_names_make_one():
    assert names("First name,Last name\nStudent,One\nStudent,Two\n") == [
        "Student One",
        "Student Two",
    ]


def test_a_plain_list_has_no_columns():
    assert names("One, Student\n\n井字棋\n", plain=True) == ["One, Student", "井字棋"]


def bomb():
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(21 * 1024 * 1024))
    return out.getvalue()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ('name,notes\nalpha,"a\nb"\n\n' + "n" * 65, "line 5: .* is longer than 64"),
        ("name\nalpha\nALPHA\n", "line 3: ALPHA is on line 2 too"),
        ("name\nZoë\nZo\u200de\u0308\u202e\n", "line 3: .* is on line 2 too"),
        ("name,school\n,North\n", "line 2: the name is missing"),
        ("name,school\n\u3164\u2066,North\n", "line 2: the name is missing"),
        ("name\nz" + "\u0316" * 9, "line 2: .* accents"),
        ("name,seed\nalpha,first\n", "line 2: the seed 'first'"),
        ("name,paid\nalpha,1\nTotal,1\n", "line 3: Total looks like a sum"),
        ('name\n"alpha\nbeta\n', "line 2: a quoted cell"),
        ("name,name\nalpha,beta\n", "two columns"),
        ("alpha\nbeta\n", "no column is headed 'name'"),
        ("name\n", "no names"),
        ("name\n" + "a\n" * 1801, "at most 1800"),
        ("name,essay\n" + "".join(f"a{n},{'e' * 99_000}\n" for n in range(5)), "400 kB"),
        (b"PK\x03\x04", "save it as CSV"),
        (b"\xd0\xcf\x11\xe0", "save it as CSV"),
        # A zip starts with the time, and parallel workers must agree on a test's id.
        pytest.param(bomb(), "unpacks to more than 20 MB", id="zip bomb"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_roster_is_refused_by_line(content, complaint):
    with pytest.raises(BadRoster, match=complaint):
        entries(content)
