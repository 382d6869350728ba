"""The first line of a failed version's report: its cause and its remedy.

Its reader may have only the team's page, so no remedy here is a flag or a command of ours.
"""

import re

from sttt_protocol.messages.submissions import Speaks

from ..local.check.cases import CASES
from ..local.check.run import Verdict

_MOST_CHARACTERS = 200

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


_MISSING_LIBRARY = re.compile(r"(?:No module named|Cannot find (?:module|package)) '([^'\n]+)'")
# How Python, node, Java, Rust and Go say what a program crashed of, and where.
_CRASHES = (
    r'(?s:.*)File "/bot/(?P<file>[^"\n]+)", line (?P<line>\d+)(?s:.*?)\n(?P<what>\w[\w.]*(: .*)?)$',
    r"/bot/(?P<file>\S+):(?P<line>\d+)\n(?s:.*?)\n(?P<what>\w*Error: .*)",
    r'in thread "\S+" (?P<what>.*)(?s:.*?)at (?!java\.)\S+\((?P<file>\w+\.java):(?P<line>\d+)',
    r"panicked at (\./)?(?P<file>\S+?):(?P<line>\d+):\d+:\n(?P<what>.*)",
    r"panic: (?P<what>.*)(?s:.*?)/bot/(?P<file>\S+):(?P<line>\d+)",
)
_CASES_OF_STARTING = 2
_TOO_SLOW = re.compile(r"had not moved|still (starting|loading)")


def diagnose(output: str) -> str | None:
    """None if the output shows no cause that is known."""
    for pattern, sentence in _CAUSES.items():
        if found := re.search(pattern, output, re.MULTILINE):
            if not sentence:
                what = found["what"].rstrip(". ")[:_MOST_CHARACTERS]
                return f"It does not compile: {what}. Mend {found['at']}."
            return sentence.format(*(each[:_MOST_CHARACTERS] for each in found.groups() if each))
    return None


def explain_failed_case(case: Verdict, speaks: Speaks, breach: str | None, summary: str) -> str:
    """`breach` is the bound for which the sandbox ended it, and `summary` says what was built."""
    detail = case.detail or ""
    first_line = f"{breach}. Make it use less." if breach else _explain(case, speaks, detail)
    failed = f"It failed case {case.number} of the check: {case.title}."
    return "\n".join([re.sub("^it ", "It ", first_line), summary, failed, "", detail])


def explain_crash(failure: str) -> str | None:
    """From a failure's words and the end of the program's stderr. None if they show no cause."""
    cause = failure.partition("\n")[0]
    exited = "exited with code" in cause
    if library := _MISSING_LIBRARY.search(failure if exited else cause):
        return (
            f"it imports {library[1]}, which the worker does not have. Hand that in too, or do "
            "without it, or ask the host to install it."
        )
    for pattern in _CRASHES if exited else ():
        if crash := re.search(pattern, failure, re.MULTILINE):
            what = crash["what"].rstrip(". ")[:_MOST_CHARACTERS]
            return f"it crashed: {what}. Mend {crash['file']}:{crash['line']}."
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
    if case.number > _CASES_OF_STARTING:
        return CASES[case.number - 1].advice
    if speaks == "python":
        slow = _TOO_SLOW.search(cause)
        return (
            "Make it quicker." if slow else "`choose_move(turn)` must return one of `turn.legal`."
        )
    if speaks == "tcp":
        return "A bot that uses STTT_SERVER must connect to it, and send `hello` and `seek`."
    if "which is not a move" in cause:
        return ""
    return (
        f"It was taken for a program that speaks {speaks}: it must read each turn, print its move "
        "and flush it. Begin from the starter, or if it has another dialect, name that."
    )
