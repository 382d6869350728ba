from typing import Any

import click

from ..bots.resolve import resolve_player
from ..sdk.address import Server
from ..sdk.plan import Plan
from ..terminal import playing
from ..terminal.display import has_terminal
from .common import (
    NAME,
    PLAYER,
    ROOM,
    Parsed,
    clock_option,
    name_option,
    rules_option,
    run,
    server_options,
    server_was_named,
    token_option,
)
from .completion import complete_bot

_WAYS_TO_MEET = ("against", "opponent", "room", "challenge", "wait", "tournament")
_TERMS = ("rules", "clock", "side", "rated")


@click.command()
@click.option(
    "--against",
    type=Parsed("bot", resolve_player),
    shell_complete=complete_bot,
    help="Play this bot: house:1 to house:10, house:medium, a Python file...",
)
@click.option("--room", type=ROOM, help="Meet a friend who gives the same code.")
@click.option("--challenge", type=PLAYER, help="Challenge this player, who must be online.")
@click.option("--wait", is_flag=True, help="Seek nobody, and wait to be challenged.")
@click.option("--tournament", type=NAME, help="Join, play every game, and exit at the end.")
@click.option("--opponent", type=click.Choice(["human", "bot"], False), help="Seek only these.")
@rules_option
@clock_option
@click.option("--side", type=click.Choice(["x", "o"], False), help="Your side. X moves first.")
@click.option("--rated", is_flag=True, help="Play for a rating. Registers the name if need be.")
@name_option
@token_option
@click.option("--plain", is_flag=True, help="Play line by line, even on a terminal.")
@server_options
def play(server: Server, name: str | None, token: str | None, plain: bool, **options: Any) -> None:
    """Play a game at the terminal, by mouse, arrow keys or typed moves.

    It seeks any opponent on the server, and offers a house bot if nobody comes. With no server
    named and none at the default address, it starts its own, and you play a house bot. If you
    leave a game on a server, the same command resumes it.

    \b
    Examples:
      sttt play
      sttt play --against house:1
      sttt play --against house:medium --side o --clock none
      sttt play --server HOST:3381 --room tea --clock 3m+2s
      sttt play --name alpha --challenge team-7
    """
    _check(options, has_name=bool(name or token))
    bot = options.pop("against")
    chosen = playing.PlayOptions(
        server=server,
        server_named=server_was_named(),
        plan=Plan(name=name, token=token, accept=options.pop("wait"), **options),
        bot=bot,
        full_screen=has_terminal() and not plain,
    )
    run(playing.play, chosen)


def _check(options: dict[str, Any], *, has_name: bool) -> None:
    ways = [way for way in _WAYS_TO_MEET if options[way]]
    terms = [term for term in _TERMS if options[term]]
    if len(ways) > 1:
        raise click.UsageError(f"--{ways[0]} and --{ways[1]} cannot be used together")
    if terms and (options["tournament"] or options["wait"]):
        setter = "the host" if options["tournament"] else "the challenger"
        raise click.UsageError(f"--{terms[0]} cannot be used with --{ways[0]}: {setter} sets that")
    if options["rated"] and options["against"]:
        raise click.UsageError("a game --against a bot of your own cannot be --rated")
    if options["rated"] and not has_name:
        raise click.UsageError("--rated needs --name: a rating belongs to a lasting name")
