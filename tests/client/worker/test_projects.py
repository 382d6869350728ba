"""Which file starts a hand-in, which files are compiled, and what it speaks. Nothing is built."""

import pytest

from sttt_client.files import BadFile
from sttt_client.worker.projects import identify
from sttt_client.worker.settings import load_settings

LOOP = "while True:\n    print(input())\n"
FUNCTION = "def choose_move(turn): return turn.legal[0]\n"
SDK = f"from sttt_client import Turn\n{FUNCTION}"
MAIN = "int main() { scanf(); }"


@pytest.fixture
def project(tmp_path):
    def look(files, speaks=None):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return identify(tmp_path, load_settings().languages, speaks)

    return look


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"bot.py": FUNCTION, "train.js": "", "plot.js": ""}, "bot.py python"),
        ({"mine.py": "input()"}, "mine.py codingame"),
        ({"mine.py": "def play(turn): ..."}, "mine.py python"),
        ({"bot.py": "def play(turn): ...", "main.py": "import bot"}, "bot.py python"),
        ({"Bot.PY": "import sys; sys.stdin; 'place_move'", "a.py": ""}, "Bot.PY riddles"),
        ({"bot.py": "input(); print('send:0,0;0,0')"}, "bot.py uabc"),
        ({"bot.py": "import os; os.environ['STTT_SERVER']"}, "bot.py tcp"),
        ({"agent.py": FUNCTION, "main.py": "import agent; train()"}, "agent.py python"),
        ({"agent.py": FUNCTION, "play.py": "import agent; input('Move? ')"}, "agent.py python"),
        ({"bot.py": SDK, "main.py": f"import bot\n{LOOP}"}, "bot.py python"),
        ({"bot.py": FUNCTION, "main.py": f"import bot\n{LOOP}"}, "main.py codingame"),
        ({"go.py": "from a.talk import run", "a/talk.py": f"{LOOP}'place_move'"}, "go.py riddles"),
        ({"bot.py": LOOP, "tools/referee.py": "'place_move'"}, "bot.py codingame"),
        ({"src/main.cpp": MAIN, "main.py": "train()", "a.py": ""}, "src/main.cpp codingame"),
        ({"bot.cpp": "// main() is next door", "go.cpp": MAIN}, "go.cpp codingame"),
        ({"main.c": MAIN, "io.h": '"place_move"', "old/bot.c": MAIN}, "main.c riddles"),
        ({"perft.c": "int main() {}", "search.c": MAIN}, "search.c codingame"),
        ({"tests/mine.c": MAIN, "notes.txt": ""}, "tests/mine.c codingame"),
        (
            {"cmd/arena/main.go": "func main()", "cmd/bot/main.go": "func main()"},
            "cmd/bot/main.go codingame",
        ),
        (
            {"Bot.java": "void f(String[] a)", "Run.java": "static void main(String[] a)"},
            "Run.java codingame",
        ),
        (
            {
                "package.json": '{"scripts": {"start": "node dist/go.js"}}',
                "dist/go.js": "process.stdin",
                "index.js": "process.stdin",
            },
            "dist/go.js codingame",
        ),
    ],
)
def test_the_entry_and_the_dialect_are_worked_out(project, files, expected):
    found = project(files)
    assert f"{found.main} {found.speaks}" == expected
    assert project({}, found.speaks) == found  # as when another worker builds it for a game


@pytest.mark.parametrize(
    ("files", "speaks", "entry"),
    [
        ({"bot.py": FUNCTION, "main.py": f"import bot\n{LOOP}"}, "python", "bot.py"),
        ({"agent.py": FUNCTION, "main.py": LOOP}, "python", "agent.py"),
        ({"bot.py": FUNCTION, "main.c": MAIN}, "codingame", "main.c"),
    ],
)
def test_a_dialect_that_was_given_picks_the_entry(project, files, speaks, entry):
    assert str(project(files, speaks).main) == entry


def test_tests_tools_and_other_programs_are_not_compiled(project):
    kept = {
        "src/main.c": f'#include "table.c"\n{MAIN}',
        "src/board.c": "#ifdef TEST\nint main() {}\n#endif",
        "src/tools/bits.c": "",
    }
    others = ["src/table.c", "src/board_test.c", "tests/a.c", "tools/b.c", "build/c.c"]
    found = project(kept | dict.fromkeys(others, "") | {"src/perft.c": "int main() {}"})
    assert set(map(str, found.sources)) == kept.keys()


TWO = {"a/one.c": MAIN, "a/two.c": MAIN, "lib/x.c": "", "tools/y.c": ""}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("sttt.toml", b'entry = "a/two.c"\nsources = ["lib/*.c", "tools"]\ndialect = "uabc"'),
        (
            "STTT.toml.txt",
            b"\xef\xbb\xbfEntry='.\\A\\Two.c'\r\nsources=['lib/','**/y.c']\r\ndialect='UABC'",
        ),
        ("sttt.toml", 'sources = ["a/two.c", "lib", "tools/y.c"]\ndialect="uabc"'.encode("utf-16")),
    ],
)
def test_the_projects_own_file_settles_it(project, name, text):
    found = project(TWO | {name: text})
    assert list(map(str, found.sources)) == ["a/two.c", "lib/x.c", "tools/y.c"]
    assert (str(found.main), found.speaks) == ("a/two.c", "uabc")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (TWO, r'Any of a/one.c, a/two.c could start .* sttt.toml .* entry = "a/one.c"'),
        ({"essay.docx": "..."}, "no source file among essay.docx"),
        ({"bot.js": "function choose_move(turn) {}"}, "nothing calls it.* starter"),
        ({"Bot.java": "class Bot { int chooseMove() {} }"}, "nothing calls it.* starter"),
        (TWO | {"sttt.toml": 'entry = "three.c"'}, "'three.c', which is no source file"),
        (TWO | {"sttt.toml": 'entry = "a"'}, "more than one"),
        (TWO | {"sttt.toml": 'entry = "../a.c"'}, "leaves the bot's folder"),
        (TWO | {"sttt.toml": 'main = "a/one.c"'}, "`main`. It may have `entry`"),
        (TWO | {"sttt.toml": "entry = a/one.c"}, r"line 1, column 9.* straight quotes"),
        (TWO | {"sttt.toml": 'dialect = "riddle"'}, "Choose one of python, codingame"),
        ({"bot.c": MAIN, "sttt.toml": 'dialect = "python"'}, "Only a Python bot"),
    ],
)
def test_what_is_in_doubt_is_put_to_the_team_in_one_line(project, tmp_path, files, words):
    with pytest.raises(BadFile, match=words) as refusal:
        project(files)
    assert "\n" not in str(refusal.value) and str(tmp_path) not in str(refusal.value)
