"""The commands of `sttt tournament` that put one right: `correct`, `undo` and `reason`."""

import click

from sttt_protocol import messages as m

from ..sdk.address import Server
from ..text import printable
from ..tournaments import corrections, tables, token_files
from .common import NAME, TEXT, ask, confirm, run, server_options, yes_option
from .tournament_terms import NOTE

_NUMBER = click.IntRange(1, 1_000_000)
_name = click.argument("name", type=NAME)


def change(server: Server, name: str, request: m.HostRequest) -> None:
    """Makes a change, and shows how the tournament then stands."""
    click.echo(tables.heading(run(corrections.change, server, name, request)).plain)


def _confirm(preview: m.Consequences, yes: bool) -> None:
    click.echo(printable(preview.summary))
    for effect in preview.effects or ["Nothing else changes."]:
        click.echo(printable(f"  {effect}"))
    confirm("Nothing has been changed yet.", yes)


@click.command()
@_name
@click.option("--game", metavar="ID", help="The game's id, as `pairings` shows it.")
@click.option(
    "--at",
    type=(_NUMBER, _NUMBER, _NUMBER),
    metavar="ROUND BOARD NUMBER",
    help="Or its place, since a forfeit has no id.",
)
@click.option("--winner", type=TEXT, help="Who is to have won it.")
@click.option("--draw", is_flag=True, help="It is to be a draw.")
@click.option("--note", type=NOTE, help="The reason. Anybody can read it.")
@yes_option
@server_options
def correct(
    server: Server,
    name: str,
    game: str | None,
    at: tuple[int, int, int] | None,
    winner: str | None,
    draw: bool,
    note: str | None,
    yes: bool,
) -> None:
    """Change what a finished game counts for, at any time. A bracket follows.

    It first shows what will change, and asks. The game's moves and ratings stay.

    \b
    Examples:
      sttt tournament correct cup --game 42 --winner alpha --note "power cut"
      sttt tournament correct cup --at 3 1 2 --draw
    """
    if (game is None) == (at is None):
        raise click.UsageError("Name the game with either --game or --at.")
    if (winner is not None) == draw:
        raise click.UsageError("Give either --winner or --draw.")
    ruling = run(corrections.ruling, server, name, game, at, winner)
    _confirm(ask(server, m.PreviewCorrection(name, *ruling), m.Consequences), yes)
    change(server, name, m.CorrectResult(name, *ruling, note))


@click.command()
@_name
@click.option(
    "--action",
    type=click.IntRange(1, 2**53),
    metavar="NUMBER",
    help="An earlier one, by its number in `log`.",
)
@yes_option
@server_options
def undo(server: Server, name: str, action: int | None, yes: bool) -> None:
    """Take back the last action, with all that it caused.

    That is a withdrawal, a disqualification, a correction, an entry, an import, the start or a
    cancellation. It first shows what will change, and asks.

    \b
    Example:
      sttt tournament undo cup
    """
    preview = ask(server, m.PreviewUndo(name, action), m.Consequences)
    _confirm(preview, yes)
    change(server, name, m.UndoAction(name, preview.action))
    run(token_files.refresh, server)


@click.command()
@_name
@click.argument("number", type=click.IntRange(1, 2**53))
@click.argument("text", type=NOTE, required=False)
@click.option("--remove", is_flag=True, help="Leave it with no reason.")
@server_options
def reason(server: Server, name: str, number: int, text: str | None, remove: bool) -> None:
    """Change the reason that was given for an action, which has this NUMBER in `log`.

    \b
    Example:
      sttt tournament reason cup 12 "power cut"
    """
    if bool(text) == remove:
        raise click.UsageError("Give either the new reason or --remove.")
    ask(server, m.EditReason(name, number, text), m.Ok)
    click.echo("The reason is removed." if remove else "The reason is changed.")


COMMANDS = [correct, undo, reason]
