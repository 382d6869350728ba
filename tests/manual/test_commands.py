"""No command in the manual escapes the walkthroughs unnoticed, and every one of them exists."""

import re

import click
import pytest

from sttt_client.cli import main
from tests.manual.pages import GUIDES, ROOT, SHELLS, blocks, inline_commands
from tests.manual.reader import FORBIDDEN

NOT_COMMANDS = {"python", "toml", "csv", "ini", "caddyfile", "text"}
each_page = pytest.mark.parametrize(
    "page", [page for page in GUIDES if page.stem != "architecture"], ids=lambda page: page.stem
)


def unknown_words(line):
    """The subcommands and options in a command line that `sttt` does not have."""
    command, words = main, re.sub(r'"[^"]*"', "BOT", line).split()[1:]
    while isinstance(command, click.Group) and words and words[0][0].isalpha():
        name = words.pop(0)
        if name not in command.list_commands(click.Context(command)):
            return [name]
        command = command.get_command(click.Context(command), name)
    known = {"--help", *(name for one in command.params for name in one.opts + one.secondary_opts)}
    return [word for word in words if word.startswith("--") and word not in known]


@each_page
def test_a_block_says_what_it_is_and_why_it_is_not_run(page):
    for block in blocks(page):
        assert block.language in SHELLS | NOT_COMMANDS, block.text
        if block.language in NOT_COMMANDS:
            assert not re.search(r"^sttt ", block.text, re.M), block.text
        if block.marker:
            kind, _, what = block.marker.partition(": ")
            assert kind in ("needs", "run by") and what
            assert kind == "needs" or (ROOT / what).is_file()


@each_page
def test_every_command_and_option_exists(page):
    scripts = "".join(block.text for block in blocks(page) if block.language in SHELLS)
    lines = re.findall(r"\bsttt [^#&|\n]*", scripts.replace("\\\n", ""))
    wrong = {line: unknown_words(line) for line in lines + inline_commands(page)}
    assert {line: words for line, words in wrong.items() if words} == {}


def test_a_wrong_command_or_option_is_noticed():
    assert unknown_words("sttt tournament begin cup") == ["begin"]
    assert unknown_words("sttt serve --house --colour red") == ["--colour"]


def test_a_walkthrough_refuses_what_would_leave_this_machine():
    assert FORBIDDEN.search("pip install .")
    assert FORBIDDEN.search("sttt lobby --server games.example")
    assert FORBIDDEN.search("sttt serve --database postgresql://sttt@db.example/sttt")
    assert not FORBIDDEN.search("sttt lobby --server 127.0.0.1:4000")
