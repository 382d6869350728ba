"""The commands of `sttt tournament` that steer one."""

import click

from sttt_protocol import messages as m

from ..sdk.address import Server
from ..text import printable
from ..tournaments import token_files
from .common import NAME, PLAYER, TEXT, ask, confirm, run, server_options, yes_option
from .tournament_setup import house_level
from .tournament_terms import NOTE

_name = click.argument("name", type=NAME)
_player = click.argument("player", type=PLAYER)
_note = click.option("--note", type=NOTE, help="The reason, for the record.")


@click.command()
@_name
@server_options
def start(server: Server, name: str) -> None:
    """Start now. From here on, it runs by itself.

    \b
    Example:
      sttt tournament start cup
    """
    ask(server, m.StartTournament(name), m.Ok)
    click.echo(f"Started {name}. To follow it: sttt tournament watch {name}")


@click.command()
@_name
@server_options
def pause(server: Server, name: str) -> None:
    """Start no more games for now. Live ones go on, and no wait runs out.

    \b
    Example:
      sttt tournament pause cup
    """
    ask(server, m.PauseTournament(name), m.Ok)
    click.echo(f"Paused {name}.")


@click.command()
@_name
@server_options
def resume(server: Server, name: str) -> None:
    """Go on after a pause.

    \b
    Example:
      sttt tournament resume cup
    """
    ask(server, m.ResumeTournament(name), m.Ok)
    click.echo(f"Resumed {name}.")


@click.command()
@_name
@server_options
def stop(server: Server, name: str) -> None:
    """End a league or an arena, with a final table, once its live games have ended.

    \b
    Example:
      sttt tournament stop league
    """
    ask(server, m.StopTournament(name), m.Ok)
    click.echo(f"Stopped {name}. For its last games and the table: sttt tournament watch {name}")


@click.command()
@_name
@_note
@yes_option
@server_options
def cancel(server: Server, name: str, note: str | None, yes: bool) -> None:
    """End it early. Live games are void; finished ones are kept.

    Its name can then be used again.

    \b
    Example:
      sttt tournament cancel cup --note "wrong clock"
    """
    confirm(f"{name} will end, and its live games will be void.", yes)
    ask(server, m.CancelTournament(name, note), m.Ok)
    click.echo(f"Cancelled {name}. To take that back: sttt tournament undo {name}")


@click.command()
@_name
@click.argument("player", type=TEXT)
@_note
@server_options
def add(server: Server, name: str, player: str, note: str | None) -> None:
    """Enter one player, late or again. A new name gets an account.

    \b
    Examples:
      sttt tournament add cup team-7
      sttt tournament add cup "Los Niños"
      sttt tournament add league house:medium      (a yardstick)
    """
    if player.lower().startswith("house:"):
        ask(server, m.AddYardstick(name, house_level(player)), m.Ok)
        click.echo(f"Entered {player} as a yardstick.")
        return
    reply = ask(server, m.AddEntrant(name, player, note), m.Tokens)
    [issued] = reply.tokens
    click.echo(printable(f"Entered {reply.label(issued.name)}."))
    if issued.token:
        click.echo(f"Its token, shown only now: {issued.token}")
    run(token_files.refresh, server, reply.tokens)


@click.command()
@_name
@_player
@_note
@yes_option
@server_options
def withdraw(server: Server, name: str, player: str, note: str | None, yes: bool) -> None:
    """Take a player out. It keeps its points and forfeits the rest.

    \b
    Example:
      sttt tournament withdraw cup team-7 --note "had to leave"
    """
    entry = ask(server, m.GetEntryStatus(name, player), m.EntryStatus)
    costs = [f"{entry.forfeits} of its games against {entry.label(entry.opponent or '')}"] * bool(
        entry.forfeits
    )
    costs += ["its place in the bracket"] * entry.withdrawal_is_final
    if costs:
        confirm(f"{player} forfeits {' and '.join(costs)}.", yes)
    ask(server, m.WithdrawEntrant(name, player, note), m.Ok)
    click.echo(f"Withdrew {player}. To take that back: sttt tournament undo {name}")


@click.command()
@_name
@_player
@_note
@server_options
def disqualify(server: Server, name: str, player: str, note: str | None) -> None:
    """Take a player out and rank it last, even after the end.

    \b
    Example:
      sttt tournament disqualify cup team-7 --note "not its own code"
    """
    ask(server, m.DisqualifyEntrant(name, player, note), m.Ok)
    click.echo(f"Disqualified {player}.")


@click.command()
@_name
@click.argument("who", type=TEXT, required=False)
@click.option("--remove", is_flag=True, help="Withdraw this helper's token.")
@server_options
def helper(server: Server, name: str, who: str | None, remove: bool) -> None:
    """Give WHO a token to help run this tournament alone; or list its helpers.

    With the token in STTT_ADMIN_TOKEN, `sttt admin pair` gives a code for the helper's phone.

    \b
    Example:
      sttt tournament helper cup "front desk"
    """
    if who is None and remove:
        raise click.UsageError("Say which helper to remove.")
    if who is None:
        click.echo(
            printable(", ".join(ask(server, m.GetHelpers(name), m.Helpers).helpers) or "None.")
        )
    elif remove:
        ask(server, m.RemoveHelper(name, who), m.Ok)
        click.echo("The token no longer works.")
    else:
        token = ask(server, m.AddHelper(name, who), m.HelperToken).token
        click.echo(f"The helper's token, shown only now: {token}")


COMMANDS = [helper, start, pause, resume, stop, cancel, add, withdraw, disqualify]
