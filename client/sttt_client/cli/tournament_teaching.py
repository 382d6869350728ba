"""The commands of `sttt tournament` that are about hand-ins."""

import click

from sttt_protocol import messages as m

from ..sdk.address import Server
from ..tables import local_time
from ..text import printable
from .common import NAME, TEXT, ask, server_options
from .tournament_terms import NOTE, TIME

_name = click.argument("name", type=NAME)


@click.command()
@_name
@click.argument("team", type=TEXT)
@click.option("--until", type=TIME, help="The team's own deadline: '2030-05-03 18:00', or 2d.")
@click.option("--remove", is_flag=True, help="Take its extension away.")
@click.option("--note", type=NOTE, help="The reason, for the record.")
@server_options
def extend(
    server: Server, name: str, team: str, until: int | None, remove: bool, note: str | None
) -> None:
    """Give one team longer to hand in.

    \b
    Example:
      sttt tournament extend class team-7 --until 2d --note "ill"
    """
    if remove == (until is not None):
        raise click.UsageError("Give --until TIME, or --remove.")
    ask(server, m.ExtendDeadline(name, team, until, note), m.Ok)
    click.echo(f"{team} may hand in until {local_time(until)}." if until else "Removed.")


@click.command()
@_name
@click.argument("text", required=False)
@click.option("--remove", is_flag=True, help="Take the notice down.")
@server_options
def notice(server: Server, name: str, text: str | None, remove: bool) -> None:
    """Post a notice, which teams see on their page and from `sttt submit`.

    It replaces the last one. With no TEXT, that one is shown.

    \b
    Example:
      sttt tournament notice class "The memory limit is now 1 GB."
    """
    if text and remove:
        raise click.UsageError("Give TEXT or --remove, not both.")
    if text or remove:
        ask(server, m.PostNotice(name, text and printable(text, keep="\n")), m.Ok)
        click.echo("Posted." if text else "Removed.")
    else:
        posted = ask(server, m.GetSources(name), m.Sources).notice
        click.echo(printable(posted or "There is no notice.", keep="\n"))


@click.command("check-again")
@_name
@click.argument("team", type=TEXT, required=False)
@server_options
def check_again(server: Server, name: str, team: str | None) -> None:
    """Build failed versions again, after a change of limits or tools.

    It takes the three latest failed versions of each team, or of one TEAM.

    \b
    Example:
      sttt tournament check-again class
    """
    count = ask(server, m.CheckAgain(name, team), m.CheckingAgain).versions
    click.echo(f"Failed versions that are built again: {count}. See `sttt worker status`.")


COMMANDS = [extend, notice, check_again]
