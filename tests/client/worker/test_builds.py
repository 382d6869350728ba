import os
import shutil
import tempfile
from pathlib import Path

import pytest
import trio

from sttt_client.files import BadFile
from sttt_client.worker.builds import Builder, BuildFailed, MissingTool
from sttt_client.worker.sandbox import self_test
from sttt_client.worker.settings import load_settings
from sttt_protocol.guide import STARTERS
from tests.client.submissions.test_archives import zipped
from tests.support.sandbox import codingame_bot, need_sandbox
from tests.support.server import sttt

# A language in which a bot is its own build script.
SETTINGS = """
[limits]
build_seconds = {seconds}
build_memory_mb = {memory_mb}
build_disk_mb = 2

[languages.shell]
extensions = [".sh"]
build = 'sh "$MAIN"'
run = "python3 made.py"

[languages.cobol]
extensions = [".cob"]
tools = ["no-such-compiler"]
run = "true"
"""


@pytest.fixture
def build(tmp_path):
    def run(files, seconds=60, memory_mb=64):
        (path := tmp_path / "sandbox.toml").write_text(
            SETTINGS.format(seconds=seconds, memory_mb=memory_mb)
        )
        builder = Builder(load_settings(path), min(os.sched_getaffinity(0)))
        folder = Path(tempfile.mkdtemp(dir=tmp_path))
        return trio.run(builder.build, "bot.zip", zipped(files), None, folder)

    return run


@pytest.mark.parametrize(
    ("script", "seconds", "words"),
    [
        ("echo 'line 3: no such word'; exit 1", 60, "line 3: no such word"),
        ("sleep 50", 1, "taking more than 1 s"),
        ("python3 -c \"x = b'1' * (100 << 20); __import__('time').sleep(50)\"", 60, "64 MB of mem"),
        ("head -c 3000000 /dev/zero > large", 60, "No space left"),
        ("truncate -s 5M sparse", 60, "more than 2 MB of files"),
    ],
)
def test_a_build_that_fails_or_breaks_a_bound_says_why(build, script, seconds, words):
    with pytest.raises(BuildFailed, match=words):
        build({"make.sh": script}, seconds)


def test_a_build_cannot_read_the_hosts_files_nor_link_to_them(build, tmp_path):
    (secret := tmp_path / "secret").write_text("a-secret")
    built = build({"make.sh": f"cat {secret} > copy; ln -s {secret} link"})
    files = {path.name: path.read_text() for path in built.room.files.iterdir()}
    assert files.keys() == {"make.sh", "copy"} and files["copy"] == ""


def test_a_java_bot_may_have_a_package_any_class_name_and_a_byte_order_mark(build):
    need_sandbox("java")
    source = "\ufeffpackage team;\r\nclass Player { public static void main(String... a) {} }\r\n"
    built = build({"My Bot/src/team/solution.java": source, "My Bot/notes.txt": ""}, memory_mb=1024)
    assert (built.room.files / ".main").read_text() == "team.Player"


def test_a_language_without_its_tools_is_not_the_teams_fault(build):
    with pytest.raises(MissingTool, match="no-such-compiler is not installed"):
        build({"bot.cob": "STOP RUN."})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[limits]\nmemory = 5", "unknown field `memory`"),
        ("[limits]\nmemory_mb = '512'", "limits.memory_mb"),
        ("[languages.go]\nextensions = ['.go']\nrun = ''\nmain_text = '('", "regular expression"),
        ("[languages.go]\nextensions = ['.go']", "`run`"),
    ],
)
def test_a_mistake_in_the_settings_is_named(tmp_path, text, words):
    (path := tmp_path / "sandbox.toml").write_text(text)
    with pytest.raises(BadFile, match=words):
        load_settings(path)


def test_a_hosts_language_works_at_home(tmp_path):
    (settings := tmp_path / "sandbox.toml").write_text(SETTINGS.format(seconds=60, memory_mb=64))
    (bot := tmp_path / "bot.sh").write_text(f"cat > made.py <<'END'\n{codingame_bot()}END\n")
    checked = sttt("check", "--sandbox", bot, "--case", 3, env={"STTT_SANDBOX": str(settings)})
    assert checked.returncode == 0, checked.stdout + checked.stderr


def test_a_command_runs_in_the_sandbox_with_its_own_folder(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    (secret := tmp_path / "secret").write_text("a-secret")
    (folder / "book.txt").write_text("e5")
    start = f"open('book.txt'); assert not os.path.exists({str(secret)!r})"
    (folder / "play.py").write_text(codingame_bot(start))
    bot = f"codingame:{shutil.which('env')} python3 {folder / 'play.py'}"
    played = sttt("match", "--sandbox", bot, "house:random", "--games", 2, "--json", "-j", 1)
    assert played.returncode == 0 and "forfeit" not in played.stderr, played.stderr


@pytest.mark.parametrize("language", STARTERS)
def test_each_starter_is_built_and_passes_the_check(tmp_path, language):
    need_sandbox(language)
    assert sttt("new", tmp_path / "bot", "--language", language).returncode == 0
    checked = sttt("check", "--sandbox", tmp_path / "bot", "--clock", "10s/move", timeout=200)
    assert checked.returncode == 0, checked.stdout + checked.stderr


def test_match_does_not_warn_of_a_starters_rules(tmp_path):
    need_sandbox("rust")
    (bot := tmp_path / "bot.rs").write_text(STARTERS["rust"].source())
    played = sttt("match", "--sandbox", bot, "house:random", "--games", 2, "-j", 1)
    assert played.returncode == 0 and "Built bot.rs with rustc 1." in played.stderr
    assert "written for" not in played.stdout + played.stderr


@pytest.mark.parametrize("name", ["gcc", "gcc-99"])
def test_the_workers_path_decides_which_tool_builds(build, tmp_path, monkeypatch, name):
    (real := tmp_path / "newer" / "bin" / name).parent.mkdir(parents=True)
    real.write_text("#!/bin/sh\necho 'gcc (newer) 99.1.0'; [ $1 = --version ] || echo new >.bot")
    real.chmod(0o755)
    (link := tmp_path / "links" / "gcc").parent.mkdir()
    link.symlink_to(real)
    monkeypatch.setenv("PATH", f"{link.parent}:{os.environ['PATH']}")
    built = build({"bot.c": "int main() {}"})
    assert (built.room.files / ".bot").read_text() == "new\n" and built.tools == "gcc 99.1.0"


def test_the_self_test_names_the_remedy(tmp_path):
    (switch := tmp_path / "kernel" / "apparmor_restrict_unprivileged_userns").parent.mkdir()
    switch.write_text("1\n")
    remedy = self_test.remedy("", tmp_path)
    assert "tee /etc/apparmor.d/bwrap" in remedy and "{ userns, }" in remedy
    assert "sysctl" not in remedy
    (other := switch.with_name("unprivileged_userns_clone")).write_text("0\n")
    assert "/etc/sysctl.d/" in self_test.remedy("", tmp_path)
    other.unlink()
    switch.write_text("0\n")
    assert "Docker" in self_test.remedy("bwrap: No permissions", tmp_path)
    assert "0.8" in self_test.remedy("bwrap: Unknown option --disable-userns", tmp_path)


@pytest.mark.parametrize(
    ("word", "weaker", "escape"),
    [
        ("--nproc=8", "--nproc=99", "pass its limit on processes"),
        ("1048576", "9000000", "pass its limit on disk"),
        ("--disable-userns", "--no-such-flag", "Unknown option"),
    ],
)
def test_the_self_test_notices_a_sandbox_that_does_not_hold(monkeypatch, word, weaker, escape):
    from sttt_client.worker.sandbox import box, command

    def weakened(*arguments, **options):
        return [weaker if w == word else w for w in command.command_line(*arguments, **options)]

    monkeypatch.setattr(box, "command_line", weakened)
    with pytest.raises(self_test.NoSandbox, match=f"(?s){escape}.*Remedy"):
        trio.run(Builder(load_settings(), 0).test_sandbox)
