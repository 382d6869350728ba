"""`sttt tournament import`, `tokens` and `move`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from sttt_protocol import messages as m
from sttt_protocol.messages.rosters import Guests

from ..sdk.address import Server
from ..text import printable
from ..tournaments import roster, token_files
from .common import NAME, TEXT, ask, confirm, run, server_options, yes_option
from .tournament_terms import FILE, NOTE

F = TypeVar("F", bound=Callable[..., Any])

_tokens_option = click.option(
    "--tokens", type=FILE, help="The file to write the tokens to; NAME-tokens.csv by default."
)
_column_option = click.option(
    "--column", type=NOTE, help="The heading of the entrants' names, if the roster leaves it open."
)
_sheet_option = click.option("--sheet", type=NOTE, help="The sheet, if a workbook has several.")


def roster_options(command: F) -> F:
    return _column_option(_sheet_option(_tokens_option(command)))


def tokens_path(name: str, given: Path | None) -> Path:
    return given or Path(f"{name}-tokens.csv")


@click.command("import")
@click.argument("name", type=NAME)
@click.argument("path", metavar="ROSTER", type=FILE)
@roster_options
@click.option(
    "--replace/--add",
    default=None,
    help="Take out everybody from earlier files who is not in this one, or take out nobody. "
    "By default, a file replaces those of whose people it has half or more.",
)
@click.option(
    "--guests",
    type=click.Choice(get_args(Guests)),
    help="What becomes of guests who have joined under the roster's names.",
)
@yes_option
@server_options
def import_(
    server: Server, name: str, path: Path, tokens: Path | None, yes: bool, **how: Any
) -> None:
    """Enter everybody in a spreadsheet, and write their tokens.

    It takes CSV, XLSX, XLS or ODS, as a course's list or a sign-up form gives it. With a column of
    teams, each member gets a token. It shows who is new, gone or moved since the last file, and
    asks before it takes anybody out or moves them. From now on only those entered may join.

    \b
    Example:
      sttt tournament import cup class.xlsx
    """
    file = roster.Roster(path, tokens_path(name, tokens), **how)
    preview = run(file.preview, server, name)
    roster.show(preview)
    if consequence := roster.consequence(preview):
        confirm(consequence, yes)
    run(file.enter, server, name)
    click.echo(f"To take it back:  sttt tournament undo {name}")


@click.command("tokens")
@click.argument("name", type=NAME)
@_tokens_option
@server_options
def tokens_(server: Server, name: str, tokens: Path | None) -> None:
    """Write the file of tokens again, with the teams as they are now.

    It has the tokens that this machine was given, and those already in the file.

    \b
    Example:
      sttt tournament tokens cup
    """
    path = tokens_path(name, tokens)
    table = run(token_files.write, server, name, path)
    click.echo(f"Wrote {path}.")
    roster.say_who_lacks_a_token(table)


@click.command()
@click.argument("name", type=NAME)
@click.argument("member", type=TEXT)
@click.argument("team", type=TEXT)
@click.option("--note", type=NOTE, help="The reason, for the record.")
@server_options
def move(server: Server, name: str, member: str, team: str, note: str | None) -> None:
    """Move a member to another team. Everybody keeps their token.

    MEMBER is a name, an e-mail address or a student number.

    \b
    Example:
      sttt tournament move cup "Mei Lindqvist" "Blue Owls"
    """
    ask(server, m.MoveMember(name, member, team, note), m.Ok)
    click.echo(printable(f"Moved {member} to {team}."))
    run(token_files.refresh, server)


COMMANDS = [import_, tokens_, move]
