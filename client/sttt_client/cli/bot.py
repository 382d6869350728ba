from functools import partial
from typing import Any

import click

from ..bots.base import Player
from ..bots.resolve import resolve_player
from ..errors import ClientError
from ..online.report import Style
from ..online.run import run_bot, share_the_interpreter
from ..sdk.address import Server
from ..sdk.plan import Plan
from .common import (
    NAME,
    PLAYER,
    ROOM,
    Parsed,
    clock_option,
    name_option,
    param_option,
    rules_option,
    run,
    server_options,
    token_option,
)
from .completion import complete_bot

_SET_BY_A_TOURNAMENT = ("games", "rules", "clock", "side", "opponent", "room")


@click.command()
@click.argument("bot", type=Parsed("bot", resolve_player), shell_complete=complete_bot)
@name_option
@token_option
@click.option("--games", type=click.IntRange(min=1), help="Stop after this many; else play on.")
@click.option(
    "--parallel", type=click.IntRange(1, 256), default=1, help="Play this many games at once."
)
@param_option
@rules_option
@clock_option
@click.option("--side", type=click.Choice(["x", "o"], False), help="Always play this side.")
@click.option("--opponent", type=click.Choice(["human", "bot"], False), help="Seek only these.")
@click.option("--room", type=ROOM, help="Meet only those with the same code.")
@click.option("--rated", is_flag=True, help="Play on the ladder. Registers the name if need be.")
@click.option(
    "--accept",
    is_flag=True,
    help="Accept challenges and rematches that fit the terms. Seeks too with --rated or --room.",
)
@click.option("--challenge", type=PLAYER, help="Challenge this player, and do not seek.")
@click.option("--tournament", type=NAME, help="Join, play every game, and exit at the end.")
@click.option("--quiet", is_flag=True, help="Print only warnings and failures.")
@click.option("--json", "as_json", is_flag=True, help="Print each result as a line of JSON.")
@server_options
def bot(bot: Player, server: Server, quiet: bool, as_json: bool, **options: Any) -> None:
    """Run a bot on a server. It seeks games, and reconnects if it must.

    BOT is house:LEVEL (1 to 10, or random, easy, medium, strong, master); a Python file that
    defines choose_move(turn); or codingame:COMMAND, riddles:COMMAND or uabc:COMMAND.

    A bot that crashes or plays an illegal move resigns that game, and the exit code is then 1.

    \b
    Examples:
      sttt bot house:easy --room tea --games 10
      sttt bot my_bot.py --name alpha --rated --parallel 4
      sttt bot my_bot.py --name alpha --tournament spring
      sttt bot "codingame:./my_bot" --rules majority --clock codingame
    """
    bot.params = dict(options.pop("params"))
    plan = _checked_plan(options)
    share_the_interpreter()
    style: Style = "json" if as_json else "quiet" if quiet else "text"
    score = run(partial(run_bot, output=style), bot, server, plan)
    if score.failures:
        raise ClientError(f"{bot.name} failed in {score.failures} of its games: see above")


def _checked_plan(options: dict[str, Any]) -> Plan:
    if options["tournament"]:
        _refuse_with("tournament", ("challenge", "accept", "rated"), options)
        for option in _SET_BY_A_TOURNAMENT:
            if options.pop(option):
                click.echo(f"Warning: --{option} has no effect in a tournament.", err=True)
    elif options["challenge"]:
        _refuse_with("challenge", ("room", "opponent"), options)
    plan = Plan(**options)
    if plan.rated and not plan.name and not plan.token:
        raise click.UsageError("--rated needs --name: a rating belongs to a lasting name")
    if plan.opponent and not plan.seeks:
        raise click.UsageError("--opponent is for seeks, and with --accept alone there are none")
    return plan


def _refuse_with(option: str, others: tuple[str, ...], options: dict[str, Any]) -> None:
    for other in others:
        if options[other]:
            raise click.UsageError(f"--{option} and --{other} cannot be used together")
