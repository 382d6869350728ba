"""Slips of the keyboard, and Tab."""

import os
import shutil
import subprocess

import pytest
from click.testing import CliRunner

from sttt_client.cli import main
from tests.support.server import STTT


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("help", "Write a bot:"),
        ("help games show", "games show [OPTIONS] GAME"),
        ("replay 1", "Did you mean 'games replay'?"),
        ("analyze 1", "Did you mean 'analyse'?"),
        ("play --against medium", "did you mean house:medium?"),
        ("play --against 3", "did you mean house:3?"),
        ("play --against x", "is not a bot: give"),
        ("bot house-easy", "did you mean house:easy?"),
    ],
)
def test_what_was_meant(typed, hint):
    assert hint in CliRunner().invoke(main, typed.split()).output


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")
@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("sttt bot house : me", ["medium"]),
        ("sttt match house : easy cod", ["codingame:"]),
        ("sttt play --against house : ea", ["easy"]),
        ("sttt play --against house : 1", ["1", "10"]),
        ("sttt check my", ["files"]),
    ],
)
def test_completion_in_bash(tmp_path, words, offered):
    program = tmp_path / "sttt"
    program.write_text(f"#!{STTT[0]}\nfrom sttt_client.cli import main\nmain(prog_name='sttt')\n")
    program.chmod(0o755)
    script = (
        'eval "$(_STTT_COMPLETE=bash_source sttt)"; compopt() { echo files; }; '
        f"COMP_WORDS=({words}); COMP_CWORD={len(words.split()) - 1}; "
        '_sttt_completion sttt; echo "${COMPREPLY[@]}"'
    )
    env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    assert subprocess.check_output(["bash", "-c", script], env=env, text=True).split() == offered
