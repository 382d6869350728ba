import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

from sttt_server.services.rosters.process import read_apart
from sttt_server.services.rosters.reading import Source, read_roster
from sttt_server.services.rosters.sheets import BadRoster

INPUTS = Path(__file__).parent / "inputs"
TEAMS = ["Los Niños", "Kreuz & Größe", "井字棋", "Three o'Clock", "Deep Toe", "AlphaToe"]
STUDENTS = ["Ines Okafor", "Tomás Brandt", "Mei Lindqvist", "Ravi O'Dell"]


def read(content, *arguments, **options):
    if isinstance(content, Path):
        content = content.read_bytes()
    data = content if isinstance(content, bytes) else content.encode()
    return read_roster(Source(data, *arguments, **options))


def names(*arguments, **options):
    return [entry.text for entry in read(*arguments, **options).entries]


def teams(*arguments, **options):
    found = read(*arguments, **options).entries
    return {entry.text: [person.called for person in entry.people] for entry in found if entry.team}


def workbook(*sheets, formats=(), cells=(), merged=(), hidden=()):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for cell, number_format in formats:
        sheet[cell].number_format = number_format
    for cell, value in cells:
        sheet[cell] = value
    for span in merged:
        sheet.merge_cells(span)
    for line in hidden:
        sheet.row_dimensions[line].hidden = True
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
        "seed;school;name\n10,0;red;team-7\n9;blue;alpha\n",
        workbook(
            [["notes"]], [["Spring cup"], [], ["Seed", "Name"], [2.0, "team-7"], [1, "alpha"]]
        ),
    ],
    ids=range(8),
)
def test_a_roster_as_spreadsheets_save_it(content):
    assert names(content) == ["alpha", "team-7"]


@pytest.mark.parametrize(
    "name",
    [
        *("canvas.csv", "canvas-manual-posting.csv", "moodle.csv", "moodle-groups.csv"),
        *("gforms-twice.csv", "msforms-anonymous-fullname.xlsx", "name-surname.csv"),
        *("class.ods", "class.xls"),
    ],
)
def test_a_school_export_gives_its_students(name):
    assert names(INPUTS / name) == STUDENTS


@pytest.mark.parametrize(
    "content",
    [
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Bot [Total Pts: 10] |44"\n'
        '"Okafor"\t"Ines"\t"iokafor"\t"70011"\t""\n'
        '"Lee_PreviewUser"\t"Pat"\t"plee_previewuser"\t""\t""\n'.encode("utf-16"),
        "First name / Last name,ID number,Roles\nInes Okafor,70011,Student\nPat Lee,,Teacher\n",
        "Timestamp,What is your full name?,Your student number\n9:00,Ines Okafor,70011\n",
        "Id,Start time,Email,Name,Name2,Student ID\n1,9:00,anonymous,,Ines Okafor,70011\n",
        "Name;Vorname;Matrikelnummer\nOkafor;Ines;070011\n",
        "Name,Surname,Student no.\nInes Okafor,Okafor,70011\n",
        'Class:,5A\n\nPupil,Pupil ID\n"Okafor, Ines",70011.0\n',
    ],
    ids=range(7),
)
def test_other_exports_give_a_name_and_a_number(content):
    [entry] = read(content).entries
    assert (entry.text, entry.people[0].number) == ("Ines Okafor", "70011")


@pytest.mark.parametrize(
    ("cell", "number"),
    [("70 011", "70011"), ("70,011", "70011"), ("#DIV/0!", ""), ("none", ""), ("7.0E+11", "")],
)
def test_a_number_that_a_spreadsheet_has_changed(cell, number):
    assert read(f"name;id\nAna;{cell}\n").entries[0].people[0].number == number


def test_one_column_is_not_cut_at_a_comma():
    assert names("Name\nOkafor, Ines\nBrandt, Tomás\n") == STUDENTS[:2]


def test_another_column_can_hold_the_names():
    [entry] = read("name,Log-in\nTeam Seven,team-7\n", "log-in").entries
    assert (entry.text, entry.people[0].details) == ("team-7", {"name": "Team Seven"})


def test_a_sign_up_form():
    found = read(INPUTS / "sign-up-form.csv").entries
    assert [entry.text for entry in found] == TEAMS
    assert found[0].people[0].details["Members"] == "Student 1, Student 2"
    assert names(INPUTS / "gforms-username-team.csv")[:2] == ["Red Foxes", "Blue Owls"]


def test_a_form_may_ask_for_each_member():
    form = (
        "Timestamp,Team name,Member 1,Member 1 email,Member 2,Member 2 email\n"
        "9:00,Reds,Ines,i@example.org,Mei,m@example.org\n9:01,Blues,Ravi,r@example.org,,\n"
    )
    assert teams(form) == {"Reds": ["Ines", "Mei"], "Blues": ["Ravi"]}
    assert read(form).entries[0].people[1].address == "m@example.org"


def test_the_later_of_two_forms_counts():
    form = "Timestamp,Email,Name,Team\n1,t@example.org,Tom,Reds\n2,T@example.org,Tomás,Blues\n"
    assert teams(form) == {"Blues": ["Tomás"]}


def test_namesakes_and_siblings_are_two_people():
    assert names(INPUTS / "same-name.csv") == ["Ana Silva", "Ben Marsh", "Ana Silva"]
    assert names("name,email\nAna,home@example.org\nBen,home@example.org\n") == ["Ana", "Ben"]


def test_a_row_for_each_student():
    assert teams(INPUTS / "row-for-each-student.csv") == {
        "team01": ["Student One", "Student Two"],
        "team02": ["Student Three", "Student Four"],
    }


def test_somebody_with_no_team_enters_alone():
    roster = read("name,team\nAna,Reds\nBen,Reds\nCy,\n")
    assert [(entry.text, entry.team) for entry in roster.entries] == [("Reds", True), ("Cy", False)]
    assert roster.notes == ["Cy has no team, and enters alone."]


def test_groups_that_may_be_teams_are_a_question():
    content = "Name,Group\nAna,A\nBen,A\nCy,B\n"
    roster = read(content)
    assert not roster.entries
    assert "under 'Name' play alone, or are 'A' and 'B' under 'Group' teams?" in roster.question
    assert names(content, "name") == ["Ana", "Ben", "Cy"]
    assert teams(content, "group") == {"A": ["Ana", "Ben"], "B": ["Cy"]}


def test_unknown_headings_are_a_question():
    roster = read("Oppilas,Posti\nAna,ana@example.org\n")
    assert (roster.entries, roster.choices) == ([], ["Oppilas"])
    assert "which column has the names: 'Oppilas'?" in roster.question


def test_two_sheets_of_names_are_a_question():
    data = workbook([["name"], ["Ana"]], [["name"], ["Ben"]])
    assert read(data).question == "which sheet has the entrants: 'Sheet1' or 'Sheet2'?"
    assert names(data, sheet="sheet2") == ["Ben"]


def ods(*rows):
    source = zipfile.ZipFile(INPUTS / "class.ods")
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            table = "<table:table-row.*</table:table-row>"
            archive.writestr(name, re.sub(table, "".join(rows), source.read(name).decode()))
    return out.getvalue()


def ods_row(*values, row="", first=""):
    def cell(value, more):
        if value is None:
            return "<table:covered-table-cell/>"
        kind = f'"float" office:value="{int(value)}"' if value.isdigit() else '"string"'
        text = f"<text:p>{value}</text:p>"
        return f"<table:table-cell office:value-type={kind} {more}>{text}</table:table-cell>"

    cells = cell(values[0], first) + "".join(cell(value, "") for value in values[1:])
    return f"<table:table-row {row}>{cells}</table:table-row>"


@pytest.mark.parametrize(
    "content",
    [
        INPUTS / "merged-and-hidden.xls",
        workbook(
            [
                ["Team", "Student", "Student ID"],
                ["Red Foxes", "Ines Okafor", 123],
                [None, "Mei Lindqvist", 124],
                ["Blue Owls", "Tomás Brandt", 125],
                ["Grey Cats", "Ravi O'Dell", 126],
            ],
            formats=[("C3", "00000")],
            merged=["A2:A3"],
            hidden=[4],
        ),
        ods(
            ods_row("Team", "Student", "Student ID"),
            ods_row("Red Foxes", "Ines Okafor", "00123", first='table:number-rows-spanned="2"'),
            ods_row(None, "Mei Lindqvist", "00124"),
            ods_row("Blue Owls", "Tomás Brandt", "00125", row='table:visibility="filter"'),
            ods_row("Grey Cats", "Ravi O'Dell", "00126"),
        ),
    ],
    ids=["xls", "xlsx", "ods"],
)
def test_a_workbook_is_read_as_its_owner_sees_it(content):
    assert teams(content) == {
        "Red Foxes": ["Ines Okafor", "Mei Lindqvist"],
        "Grey Cats": ["Ravi O'Dell"],
    }
    roster = read(content)
    assert roster.entries[0].people[1].details["Student ID"] == "00124"
    assert roster.notes == ["Rows that are hidden or filtered out are left out: 4."]


@pytest.mark.parametrize(
    "name",
    [
        *("Tomás Brandt", "Jürgen Größe", "Søren Bjørnstad", "Hélène Lefèvre", "João Simões"),
        *("Niccolò Cantù", "Åsa Hämäläinen", "Guðrún Þórsdóttir", "Iñaki Muñoz", "Zoë O\u2019Dell"),
        *("Jääskeläinen Väinö", "Conceição Araújo", "Geneviève Bœuf", "Lærke Høegh"),
    ],
)
def test_windows_1252_goes_on_working(name):
    assert names(f"name;school\n{name};North\n".encode("cp1252")) == [name]


@pytest.mark.parametrize(
    ("name", "code_page"),
    [
        *(("Łukasz Wróbel", "cp1250"), ("Małgorzata Zając", "cp1250"), ("Jiří Dvořák", "cp1250")),
        *(("Győző Kővári", "cp1250"), ("Ana Jovanović", "cp1250"), ("Petr Čech", "cp1250")),
        *(("Иван Петров", "cp1251"), ("Νίκος", "cp1253"), ("Ayşe Y\u0131lmaz", "cp1254")),
        *(("山田 太郎", "shift_jis"), ("王小明", "gbk"), ("Tomás Müller", "mac_roman")),
    ],
)
def test_another_code_page_is_refused_and_not_garbled(name, code_page):
    with pytest.raises(BadRoster, match="save it as XLSX, or as CSV in UTF-8"):
        read(f"name;school\n{name};North\n".encode(code_page))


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
        ("name,school\n,North\nb,South\n", "line 2: the name is missing"),
        ("name,school\n\u3164\u2066,North\n", "line 2: the name is missing"),
        ("name\nz" + "\u0316" * 9, "line 2: .* accents"),
        ("name,seed\nalpha,first\n", "line 2: the seed 'first'"),
        ("name,paid\nalpha,1\nTotal,1\n", "line 3: Total looks like a sum"),
        ('name\n"alpha\nbeta\n', "line 2: a quoted cell"),
        ("name,name\nalpha,beta\n", "two columns"),
        ("email\nana@example.org\n", "an e-mail address is never made public"),
        ("name\nAna\nBen\nCy <cy@example.org>\n", "line 4: .* names are public"),
        ("name,id,team\nAna,70021,Reds\nAna,70021,Blues\n", "line 3: .* in another team"),
        ("name,id\nAna,70021\nBen,70021\n", "line 3: Ben has the student number of Ana"),
        ("name\nAna\n---\n", "line 3: '---' is not a name"),
        ("team,name\nReds,Ana\n,Ben\nBlues,Cy\n", "line 3: Ben has no team"),
        (workbook([["name"], ["a"]], cells=[("XFD1", "x")]), "more than 100 columns"),
        (workbook([["name"], ["a"]], cells=[("A20002", "b")]), "goes on past line 20000"),
        (INPUTS / "excel-shift-jis.csv", "save it as XLSX, or as CSV in UTF-8"),
        ("name\n", "no names"),
        ("name\n" + "a\n" * 1801, "at most 1800"),
        ("name,essay\n" + "".join(f"a{n},{'e' * 99_000}\n" for n in range(5)), "400 kB"),
        (b"PK\x03\x04", "save it as CSV"),
        (b"\xd0\xcf\x11\xe0", "save it as CSV"),
        (bomb(), "unpacks to more than 20 MB"),
    ],
    ids=lambda value: ascii(value[:20]) if isinstance(value, str) else "file",
)
def test_a_bad_roster_is_refused_by_line(content, complaint):
    with pytest.raises(BadRoster, match=complaint):
        read(content)


def test_a_long_heading_is_not_stored_with_every_row():
    [entry] = read(f"name,{'h' * 100_000}\nAna,1\n").entries
    assert entry.people[0].details == {"h" * 100: "1"}


def one_string_many_times():
    """A small workbook whose cells come to 2 GB."""
    source = zipfile.ZipFile(io.BytesIO(workbook([["name"]])))
    rows = '<row><c t="s"><v>0</v></c></row>' * 1000
    parts = {name: source.read(name) for name in source.namelist()} | {
        "xl/sharedStrings.xml": f"<sst><si><t>{'a' * 2_000_000}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def test_reading_is_capped_in_memory():
    with pytest.raises(BadRoster, match="too much time or memory"):
        read_apart(Source(one_string_many_times()))
