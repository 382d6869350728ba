"""Whole repositories, as students have them: each plays, or is told why in the first line."""

import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest
import trio

from sttt_client.local.check.run import check_bot
from sttt_client.local.check.trial import Subject
from sttt_client.submissions import archives
from sttt_client.worker.builds import Builder, BuildFailed
from sttt_client.worker.diagnosis import explain_failed_case
from sttt_client.worker.players import SandboxedPlayer
from sttt_client.worker.settings import load_settings
from sttt_protocol import Clock
from sttt_protocol.guide import STARTERS
from tests.client.submissions.test_archives import zipped
from tests.support.sandbox import codingame_bot, need_sandbox

PROJECTS = Path(__file__).with_name("projects")
C, RUST, GO, JAVA = (STARTERS[name].source() for name in ("c", "rust", "go", "java"))
FIRST = "def choose_move(turn): return turn.legal[0]\n"
CARGO = '[package]\nname = "my-bot"\nversion = "0.1.0"\nedition = "2021"\n'
C_CALLS = "int depth(void);\n" + C.replace("(void)time_left_ms;", "depth();")
RUST_CALLS = RUST.replace("fn main() {", "fn main() { assert_eq!(dice::roll(), 4);")
GO_CALLS = GO.replace('\t"os"\n', '\t"os"\n\t"example.org/bot/search"\n').replace(
    "moves := legal()", "moves := legal()[:search.Width*one]"
)


@pytest.fixture(scope="module")
def builder():
    settings = load_settings()
    return Builder(settings, max(os.sched_getaffinity(0)))


@pytest.fixture
def report(builder, tmp_path):
    """What the team is told of a folder or some files, once its bot has been asked for a move."""

    async def build_and_move(data, allow_engine):
        folder = Path(tempfile.mkdtemp(dir=tmp_path))
        try:
            built = await builder.build("bot.zip", data, None, folder, allow_engine)
        except BuildFailed as error:
            return str(error)
        player = SandboxedPlayer("bot", built, lambda: built.room.core)
        subject = Subject(player, rules="standard", clock=Clock(move_ms=500), patience_ms=30_000)
        verdicts = []
        await check_bot(subject, [2], verdicts.append)
        if verdicts[0].verdict == "pass":
            return built.summary
        return explain_failed_case(verdicts[0], built.speaks, None, built.summary)

    def run(project, *needs, allow_engine=False):
        need_sandbox(*needs)
        for tool in set(needs) - builder.settings.languages.keys():
            if not shutil.which(tool):
                pytest.skip(f"{tool} is not installed")
        if isinstance(project, str):
            project = archives.pack(PROJECTS / project, archives.MB)[1]
        data = zipped(project) if isinstance(project, dict) else project
        return trio.run(build_and_move, data, allow_engine)

    return run


@pytest.mark.parametrize(
    ("name", "needs", "built"),
    [
        ("python-src-layout", "", "src/bot.py with Python 3."),
        ("python-other-entry", "", "run_player.py with Python 3."),
        ("python-input-under-main", "", "bot.py with Python 3."),
        ("cargo-2024", "rust cargo", "src/main.rs from Cargo.toml with cargo 1."),
        ("cargo-lib", "rust cargo", "src/main.rs from Cargo.toml with cargo 1."),
        ("cmake-build-folder", "cpp cmake", "src/main.cpp from CMakeLists.txt with cmake"),
        ("cmake-include-dir", "cpp cmake", "src/main.cpp from CMakeLists.txt with cmake"),
        ("cmake-tests-main", "cpp cmake", "src/main.cpp from CMakeLists.txt with cmake"),
        ("java-second-main", "java", "src/main/java/edu/uni/bot/Bot.java with javac"),
        ("maven-junit-test", "java", "src/main/java/edu/uni/bot/Bot.java with javac"),
        ("maven-resources", "java", "src/main/java/edu/uni/bot/Bot.java with javac"),
    ],
)
def test_the_examples_play(report, name, needs, built):
    said = report(name, *needs.split())
    if said.startswith("This worker's Rust is too old for edition 2024"):  # as Debian 12's is
        assert name == "cargo-2024"
    else:
        assert said.startswith(f"Built {built}"), said


def test_c_gets_this_machines_vector_instructions(report):
    if "avx2" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("this processor has no AVX2")
    assert report("c-avx2", "c").startswith("Built bot.c with gcc")


KINDS = {
    "a package under src": (
        "",
        "src/mine/bot.py with Python",
        {
            "pyproject.toml": "",
            "src/mine/__init__.py": "",
            "src/mine/a.py": "",
            "src/mine/bot.py": f"from . import a\nimport mine.a\n{FIRST}",
        },
    ),
    "a package that reads its turns": (
        "",
        "src/mine/__main__.py with Python",
        {
            "README.md": "",
            "src/mine/__init__.py": "",
            "src/mine/talk.py": codingame_bot(),
            "src/mine/__main__.py": "from . import talk",
        },
    ),
    "relative imports, and no __init__.py": (
        "",
        "src/bot.py with Python",
        {"README.md": "", "src/a.py": "", "src/bot.py": f"from . import a\n{FIRST}"},
    ),
    "C and C++ together, by the project's own file": (
        "cpp",
        "play.cpp with g++",
        {
            "sttt.toml": 'entry = "play.cpp"\nsources = ["*.c"]',
            "CMakeLists.txt": "",
            "play.cpp": 'extern "C" int f();\nint z = f();\n' + STARTERS["cpp"].source(),
            "f.c": "int f(void) { int new = 1; return new; }",
        },
    ),
    "a user's name": (
        "",
        "bot.py",
        {
            "bot.py": "import getpass, os, pwd\ngetpass.getuser(), pwd.getpwuid(os.getuid())\n"
            + FIRST
        },
    ),
    "headers in a folder, and no project file": (
        "c",
        "src/main.c with gcc",
        {
            "src/main.c": f'#include "search.h"\n#include <mine/a.h>\nint b = A + B;\n{C_CALLS}',
            "src/depth.c": "int depth(void) { return 1; }",
            "include/search.h": "#define A 1",
            "include/mine/a.h": "#define B 1",
            "tests/unit.c": "#include <check.h>",
        },
    ),
    "a Makefile from a Mac, with its objects and a test that needs a library": (
        "c make",
        "play.c from Makefile with make",
        {
            "Makefile": "CC = clang\nCFLAGS = -DDEPTH=2\nall: unit perft mine\n"
            "unit: unit.o\nperft: perft.o depth.o\nmine: play.o depth.o\n\t$(CC) -s -o $@ $^\n",
            "play.c": C_CALLS,
            "depth.c": "int depth(void) { return DEPTH; }",
            "depth.o": "for another machine",
            "perft.c": "int main(void) {}",
            "unit.c": "#include <check.h>",
        },
    ),
    "a newer CMake's project with a library and a definition, beside a report": (
        "c cmake",
        "code/app/main.c from code/CMakeLists.txt with cmake",
        {
            "report/report.tex": "",
            "code/CMakeLists.txt": "cmake_minimum_required(VERSION 9.30)\nproject(p C)\n"
            "add_library(core SHARED depth.c)\ntarget_compile_definitions(core PRIVATE DEPTH=2)\n"
            "add_subdirectory(app)\nadd_executable(a_test broken.c)",
            "code/app/CMakeLists.txt": "add_executable(z main.c)\ntarget_link_libraries(z core)",
            "code/app/main.c": C_CALLS,
            "code/depth.c": "int depth(void) { return DEPTH; }",
            "code/broken.c": "#include <check.h>",
        },
    ),
    "CMake that needs a library for its tests": (
        "c cmake",
        "main.c with gcc",
        {"CMakeLists.txt": "project(p C)\nfind_package(NoSuchTests REQUIRED)", "main.c": C},
    ),
    "Cargo with crates for its tests, a second program and a vendored crate": (
        "rust cargo",
        "src/main.rs from Cargo.toml",
        {
            "Cargo.toml": f'{CARGO}[dev-dependencies]\ncriterion = "0.5"\n'
            '[dev-dependencies.proptest]\nversion = "1"\n[dependencies]\ndice = "0.1"\n',
            "Cargo.lock": "from another version",
            "src/main.rs": RUST_CALLS,
            "src/bin/arena.rs": "fn main() {}",
            "vendor/dice/Cargo.toml": CARGO.replace("my-bot", "dice"),
            "vendor/dice/src/lib.rs": "pub fn roll() -> u8 { 4 }",
            "target/CACHEDIR.TAG": "",
            **{f"target/debug/{number}.rs": "" for number in range(archives.MOST_FILES)},
        },
    ),
    "a Go module from a newer Go": (
        "go",
        "cmd/bot/main.go from go.mod with go 1.",
        {
            "go.mod": "module example.org/bot\r\n\r\ngo 1.99.3\r\n\r\ntoolchain go1.99.4\r\n",
            "cmd/bot/main.go": GO_CALLS,
            "cmd/bot/one_linux.go": "package main\nconst one = 1",
            "cmd/bot/one_windows.go": "package main\nconst one = 1",
            "cmd/bot/main_test.go": 'package main\nimport "example.org/testify"',
            "cmd/train/main.go": "package main\nfunc main() {}",
            "search/search.go": "package search\nconst Width = 1",
        },
    ),
    "Gradle with a resource, a window, and a method that is not main": (
        "java",
        "app/src/main/java/uni/Agent.java with javac",
        {
            "settings.gradle": "",
            "app/src/main/java/uni/Agent.java": "package uni;\n"
            + JAVA.replace(
                "public class Bot {",
                "class A { void f(String[] a) {} }\n"
                'class Z { static { Z.class.getResource("/w.txt").getFile(); }',
            ),
            "app/src/main/java/uni/Window.java": "package uni;\nimport javafx.stage.Stage;",
            "app/src/main/resources/w.txt": "",
            "app/build/generated/Old.java": "broken",
        },
    ),
    "node with modules": (
        "javascript",
        "src/start.js with node",
        {
            "package.json": '{"type": "module", "main": "src/start.js"}',
            "src/start.js": 'import "./lib/talk.cjs";',
            "src/lib/talk.cjs": STARTERS["javascript"].source(),
            "test/talk.test.js": 'import "vitest";',
        },
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_other_projects_of_their_kinds_play(report, kind):
    needs, built, files = KINDS[kind]
    said = report(files, *needs.split())
    assert said.startswith(f"Built {built}"), said


def test_a_zip_from_macos_keeps_its_names(report):
    """It writes them decomposed, as UTF-8, and without the flag that says so."""
    name = "zu\N{COMBINING DIAERESIS}gen.py".encode()
    stand_in = "z" * len(name)
    data = zipped({"bot.py": f"import zügen\n{FIRST}", stand_in: ""})
    assert report(data.replace(stand_in.encode(), name)).startswith("Built bot.py")


def broken(source, line):
    """With `line` at the start of its main function, and the number that it has there."""
    start = source.index("{", source.rindex(" main(")) + 1
    return f"{source[:start]} {line}{source[start:]}", source.count("\n", 0, start) + 1


@pytest.mark.parametrize(
    ("language", "line", "words"),
    [
        ("c", "oops;", "It does not compile: .oops. undeclared"),
        ("rust", "oops;", "It does not compile: cannot find value `oops`"),
        ("go", "oops();", "It does not compile: undefined: oops"),
        ("java", "oops;", "It does not compile: not a statement"),
        ("rust", "Vec::<u8>::new()[1];", "It crashed: index out of bounds"),
        ("go", "cells[1] = me;", "It crashed: runtime error: index out of range"),
        ("java", 'Integer.parseInt("x");', "It crashed: java.lang.NumberFormatException"),
    ],
)
def test_a_mistake_is_named_with_its_line(report, language, line, words):
    starter = STARTERS[language]
    source, number = broken(starter.source(), line)
    first_line = report({starter.file: source}, language).splitlines()[0]
    assert re.fullmatch(rf"{words}.*\. Mend {starter.file}:{number}\.", first_line)


@pytest.mark.parametrize(
    ("project", "needs", "words"),
    [
        ("cargo-rand", "rust cargo", "It needs the crate rand, .* `cargo vendor`"),
        ("cpp-debug-on-stdout", "cpp", "It printed 'thinking...', .* Print notes to stderr"),
        ("python-imports-house-medium", "", ".* engine is closed to bots .* ask the host"),
        ({"bot.py": "import torch9"}, "", "It imports torch9, .* ask the host"),
        ({"bot.js": "require('lodash9'); process.stdin"}, "javascript", "It imports lodash9, "),
        ({"bot.js": "process.stdin;\noops()"}, "javascript", "It crashed: .* Mend bot.js:2"),
        ({"bot.py": "input()\n1 / 0"}, "", "It crashed: ZeroDivisionError.* Mend bot.py:2"),
        ({"bot.py": "def f(turn): turn.legal_moves"}, "", ".* Did you mean `turn.legal`"),
        ({"bot.c": "int main() {}"}, "c", ".* speaks codingame: .* Begin from the starter"),
        ({"bot.c": C_CALLS}, "c", "It uses depth, .* `sources`"),
        ({"bot.c": f'#include "Board.h"\n{C}', "board.h": ""}, "c", "It includes Board.h, "),
        (
            {"go.mod": "module m\ngo 1.19", "bot.go": GO_CALLS},
            "go",
            "It needs the module example.org/bot/search, ",
        ),
        (
            {"CMakeLists.txt": "find_package(NoSuchTests REQUIRED)", "main.c": f"oops\n{C}"},
            "c cmake",
            "It does not compile: .* Mend main.c:1",
        ),
    ],
)
def test_a_failure_begins_with_its_cause_and_remedy(report, project, needs, words):
    said = report(project, *needs.split())
    assert re.match(words, said), said
    assert re.match(r"(Built|Tried to build) \S+ .*with \w+\+* \d", said.splitlines()[1]), said
    assert "--speaks" not in said


LOOKS_FOR_THE_ENGINE = f"""
import glob, os, sys, sttt_client
from sttt_client import Turn, run_bot
installed = glob.glob(sys.prefix + "/lib*/python*/site-packages/sttt_client")
for package in [*installed, *sttt_client.__path__]:
    assert os.path.isfile(package + "/engine/medium.py") == ALLOWED
    assert not os.path.isfile(package + "/engine/master.npz")
{FIRST}"""


@pytest.mark.parametrize("allowed", [False, True])
def test_the_houses_weights_are_never_shown(report, allowed):
    source = LOOKS_FOR_THE_ENGINE.replace("ALLOWED", str(allowed))
    assert report({"bot.py": source}, allow_engine=allowed).startswith("Built")


def test_the_guides_bot_can_observe_without_the_engine(report):
    pytest.importorskip("pettingzoo")
    said = report({"bot.py": f"from sttt_client.learning import observe\n{FIRST}"})
    assert said.startswith("Built"), said


def test_with_the_engine_allowed_a_teams_weights_play_and_are_compiled_once(report):
    pytest.importorskip("numba")
    from sttt_client.engine.network import WEIGHTS

    source = """
import os
from sttt_client.engine import guided
from sttt_client.learning import network_bot
choose_move = network_bot("mine.npz", nodes=10)
in_a_game = not os.access(".", os.W_OK)
assert not (in_a_game and guided.search.stats.cache_misses), "it was compiled again"
"""
    said = report({"bot.py": source, "mine.npz": WEIGHTS.read_bytes()}, allow_engine=True)
    assert said.startswith("Built"), said
