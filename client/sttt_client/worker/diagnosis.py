"""The first line of a failed version's report: its cause and its remedy.

Its reader may have only the team's page, so no remedy here is a flag or a command of ours.
"""

import re
from typing import NamedTuple

from sttt_protocol.messages.submissions import Speaks

from ..local.check.cases import CASES
from ..local.check.run import Verdict

_MOST_CHARACTERS = 300

# The first pattern that is found wins. Its groups fill the sentence.
_CAUSES = {
    r"No space left on device": (
        "The build filled its disk. Make it write less, or ask the host to raise the limit."
    ),
    r"no matching package (?:named|found\s+searched package name:) `(\S+)`": (
        "It needs the crate {}, and a build has no network. Run `cargo vendor` and hand in the "
        "vendor folder too, or do without the crate."
    ),
    r"feature `edition(\d+)` is required|older than the `(\d+)` edition": (
        "This worker's Rust is too old for edition {}. Set an earlier `edition` in Cargo.toml, or "
        "ask the host for a newer Rust."
    ),
    r"module provid(?:es|ing) package ([^\s;:]+)|(\S+): module lookup disabled": (
        "It needs the module {}, and a build has no network. Run `go mod vendor` and hand in the "
        "vendor folder too, or do without the module."
    ),
    r"error: package (\S+) does not exist": (
        "It imports the package {}, which is not there. Correct the name, or hand in the "
        "library's jar in a folder called lib."
    ),
    r"fatal error: (\S+): No such file": (
        "It includes {}, which is not there. Hand that file in too, or check its name: on the "
        "worker, capital letters matter."
    ),
    r"^(?P<at>[^:\n]+:\d+)(?::\d+)?: (?:fatal )?error: (?P<what>.*)": "",
    r"^error(?:\[\w+\])?: (?P<what>.*)\n +--> (?P<at>[^:\n]+:\d+)": "",
    r"^(?P<at>[^:\n]+\.go:\d+)(?::\d+)?: (?P<what>.*)": "",
    r"undefined reference to `main'|`main` function not found|main is undeclared": (
        "It has no main function. Begin from the starter for your language, which has one."
    ),
    r"undefined reference to `(.*)'": (
        "It uses {}, which none of the compiled files defines. Define it, or name all of the "
        "bot's files as `sources` in a file sttt.toml."
    ),
    r"multiple definition of `([^']*)'": (
        "Two of its files define {}. Remove one, or name only the bot's files as `sources` in a "
        "file sttt.toml."
    ),
}


class _Crash(NamedTuple):
    """Patterns for the error and for a line of the bot's own, and which match is the innermost."""

    what: str
    where: str
    innermost: int


_MISSING_LIBRARY = re.compile(r"(?:No module named|Cannot find (?:module|package)) '([^'\n]+)'")
# How Python, node, Java, Rust and Go say what a program crashed of, and where.
_CRASHES = (
    _Crash(r"^(\w[\w.]*(?:Error|Exception|Iteration)\b.*)", r'^  File "/bot/(.+)", line (\d+)', -1),
    _Crash(r"^(\w*Error\b.*)", r"^(?:file://)?/bot/(.+):(\d+)$", 0),
    _Crash(r'^Exception in thread "\S+" (.*)', r"^\tat (?!java\.)\S+\((\w+\.java):(\d+)", 0),
    _Crash(r"^thread .* panicked at .*\n(.*)", r"panicked at (?:\./)?([^:\n]+):(\d+)", 0),
    _Crash(r"^panic: (.*)", r"^\t/bot/([^:\n]+):(\d+)", 0),
)
_CASES_OF_STARTING = 2


def diagnose(output: str) -> str | None:
    """None if the output shows no cause that is known."""
    output = _with_short_lines(output)
    for pattern, sentence in _CAUSES.items():
        if found := re.search(pattern, output, re.MULTILINE):
            if not sentence:
                what = found["what"].rstrip(". ")
                return f"It does not compile: {what}. Mend {found['at']}."
            return sentence.format(*filter(None, found.groups()))
    return None


def _with_short_lines(text: str) -> str:
    """A bot chooses this text, and a long line would make the patterns slow."""
    return "\n".join(line[:_MOST_CHARACTERS] for line in text.split("\n"))


def explain_failed_case(case: Verdict, speaks: Speaks, breach: str | None, summary: str) -> str:
    """`breach` is the bound for which the sandbox ended it, and `summary` says what was built."""
    detail = case.detail or ""
    first_line = f"{breach}. Make it use less." if breach else _explain(case, speaks, detail)
    failed = f"It failed case {case.number} of the check: {case.title}."
    return "\n".join([re.sub("^it ", "It ", first_line), summary, failed, "", detail])


def explain_crash(failure: str) -> str | None:
    """From a failure's words and the end of the program's stderr. None if they show no cause."""
    failure = _with_short_lines(failure)
    cause = failure.partition("\n")[0]
    exited = "exited with code" in cause
    if library := _MISSING_LIBRARY.search(failure if exited else cause):
        return (
            f"it imports {library[1]}, which the worker does not have. Hand that in too, or do "
            "without it, or ask the host to install it."
        )
    for crash in _CRASHES if exited else ():
        errors, lines = (re.findall(each, failure, re.M) for each in (crash.what, crash.where))
        if errors and lines:
            what = errors[crash.innermost].rstrip(". ")
            return f"it crashed: {what}. Mend {':'.join(lines[crash.innermost])}."
    return None


def _explain(case: Verdict, speaks: Speaks, detail: str) -> str:
    cause = detail.partition("\n")[0]
    if crash := explain_crash(detail):
        return crash
    if "it raised" in cause:  # a whole sentence has its own advice
        return cause if cause.endswith((".", "?")) else f"{cause}. Mend that line."
    return f"{cause}. {_remedy(case, speaks, cause)}".strip()


def _remedy(case: Verdict, speaks: Speaks, cause: str) -> str:
    """The checker's own advice for a bot that cannot start covers every dialect at once."""
    if "still starting" in cause:
        return "Make it load more quickly."
    if case.number > _CASES_OF_STARTING:
        return CASES[case.number - 1].advice
    if speaks == "python":
        return "`choose_move(turn)` must return one of `turn.legal`, within `turn.time_left_ms`."
    if speaks == "tcp":
        return "A bot that uses STTT_SERVER must connect to it, and send `hello` and `seek`."
    if "which is not a move" in cause:
        return ""
    return (
        f"It was taken for a program that speaks {speaks}: it must read each turn, print its move "
        "and flush it. Begin from the starter, or if it has another dialect, name that."
    )
