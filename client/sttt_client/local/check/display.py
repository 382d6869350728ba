"""What a check shows: each verdict as it comes, and then the counts."""

import sys
import textwrap
from collections import Counter
from collections.abc import Collection
from contextlib import redirect_stdout
from typing import TextIO

import click

from ...bots.function import FunctionPlayer
from ...tasks import run
from ...text import printable
from ..steady_clock import SteadyClock
from .run import Verdict, check_bot
from .trial import Subject

_MARKS = {
    "pass": ("ok", "green"),
    "fail": ("FAIL", "red"),
    "warn": ("warn", "yellow"),
    "skip": ("skip", "yellow"),
}
_INDENT = " " * 8


def check_aloud(subject: Subject, numbers: Collection[int], *, quiet: bool) -> list[Verdict]:
    verdicts: list[Verdict] = []
    stdout = sys.stdout

    def report(verdict: Verdict) -> None:
        verdicts.append(verdict)
        if not quiet:
            _show(verdict, stdout)

    # A bot that thinks in this process can stall it, and that time is the bot's own.
    steady = None if isinstance(subject.player, FunctionPlayer) else SteadyClock()
    with redirect_stdout(sys.stderr):  # a Python bot's prints are no part of the report
        run(check_bot, subject, numbers, report, clock=steady)
    if not quiet:
        counts = Counter(verdict.verdict for verdict in verdicts)
        summary = f"{counts['pass']} passed, {counts['fail']} failed, {counts['skip']} skipped"
        warnings = f", {counts['warn']} with a warning" if counts["warn"] else ""
        click.echo(f"\n{summary}{warnings}.")
    return verdicts


def _show(verdict: Verdict, stdout: TextIO) -> None:
    word, colour = _MARKS[verdict.verdict]
    text = f"{click.style(word.ljust(4), colour)} {verdict.number:>2} {verdict.title}"
    detail = printable(verdict.detail or "", keep="\n\t")
    if verdict.advice:
        advice = textwrap.fill(f"Advice: {verdict.advice}", 79 - len(_INDENT))
        text += "\n" + textwrap.indent(f"{detail}\n{advice}\n", _INDENT)
    elif detail:
        text += f" ({detail})"
    click.echo(text, stdout)
