"""`sttt check`."""

import click

from sttt_protocol import Clock, Rules

from ..bots.resolve import resolve_player
from ..local.check.cases import CASES
from ..local.check.display import check_aloud
from ..local.check.trial import Subject
from .common import (
    clock_option,
    json_option,
    param_option,
    print_json,
    rules_option,
    sandbox_option,
    sandboxed,
    trace_option,
)
from .completion import complete_bot


@click.command()
@click.argument("bot", shell_complete=complete_bot)
@param_option
@rules_option
@clock_option
@click.option(
    "--case",
    "numbers",
    type=click.IntRange(1, len(CASES)),
    multiple=True,
    metavar="NUMBER",
    help="Run only this case. May be repeated.",
)
@click.option(
    "--patience",
    type=click.IntRange(1, 3600),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="How late a move may be in the cases that do not judge time.",
)
@sandbox_option
@json_option
@trace_option
def check(
    bot: str,
    params: tuple[tuple[str, object], ...],
    rules: Rules | None,
    clock: Clock | None,
    numbers: tuple[int, ...],
    patience: int,
    sandbox: bool,
    as_json: bool,
    trace: bool,
) -> None:
    """Check that a bot plays by the rules. Needs no server. Exits 1 if a case fails.

    BOT is house:LEVEL, a Python file, codingame:COMMAND, riddles:COMMAND, uabc:COMMAND, or
    tcp:COMMAND for a program that speaks the wire to STTT_SERVER.

    A contest's bot is checked under its contest's rules and clock. Any other meets all three rule
    sets, and its time is judged at 1s/move. --rules and --clock change that. A tcp: bot that would
    not survive a dropped connection gets a warning, which is not a failure.

    \b
    Examples:
      sttt check bot.py
      sttt check "tcp:node bot.js"
      sttt check codingame:./bot --case 7 --trace
    """
    player = sandboxed().subject(bot) if sandbox else resolve_player(bot, tcp=True)
    player.params = dict(params)
    subject = Subject(player, rules=rules, clock=clock, patience_ms=patience * 1000)
    verdicts = check_aloud(subject, numbers, quiet=as_json)
    conforms = all(verdict.verdict != "fail" for verdict in verdicts)
    if as_json:
        print_json({"conforms": conforms, "cases": verdicts})
    raise click.exceptions.Exit(0 if conforms else 1)
