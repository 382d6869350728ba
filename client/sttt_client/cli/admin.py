from contextlib import suppress
from pathlib import Path

import click

from sttt_protocol import messages
from sttt_protocol.messages import Audit, Ok, SharedAddresses, Tokens

from ..errors import ClientError
from ..sdk.address import Server
from ..sdk.admin import all_visitors, back_up, erase, void_results
from ..terminal import listings
from ..text import printable
from ..tournaments import token_files
from . import devices, sign_in
from .common import (
    PLAYER,
    TEXT,
    ask,
    confirm,
    json_option,
    print_json,
    run,
    server_options,
    yes_option,
)

_reason_option = click.option(
    "--reason", type=TEXT, help="Told to the player, and kept in the log."
)
_state_argument = click.argument(
    "state", type=click.Choice(["open", "close", "closed"], False), metavar="open|close"
)
_FOR_GOOD = "This cannot be undone."


@click.group()
def admin() -> None:
    """The host's controls.

    On the server's own machine they find the admin token by themselves. Elsewhere, set
    STTT_ADMIN_TOKEN to the contents of admin.token in the server's data folder.

    \b
    Examples:
      sttt admin online
      sttt admin backup before-the-final.db
    """


admin.add_command(sign_in.let_in)
admin.add_command(devices.pair)
admin.add_command(devices.devices)


@admin.command()
@json_option
@server_options
def online(server: Server, as_json: bool) -> None:
    """List who is connected, and from where.

    \b
    Example:
      sttt admin online
    """
    visitors = run(all_visitors, server)
    if as_json:
        print_json({"connections": visitors.connections})
        return
    listings.print_visitors(visitors)


@admin.command()
@click.argument("name", type=PLAYER)
@_reason_option
@server_options
def kick(server: Server, name: str, reason: str | None) -> None:
    """Disconnect a player, who may come back.

    \b
    Example:
      sttt admin kick alpha --reason "restart your bot"
    """
    ask(server, messages.Kick(name=name, reason=reason), Ok)
    click.echo(f"Kicked {name}.")


@admin.command()
@click.argument("name", type=PLAYER)
@_reason_option
@server_options
def ban(server: Server, name: str, reason: str | None) -> None:
    """Disconnect a player, and keep that name out.

    \b
    Example:
      sttt admin ban alpha --reason "two entries"
    """
    ask(server, messages.Ban(name=name, reason=reason), Ok)
    click.echo(f"Banned {name}.")


@admin.command()
@click.argument("name", type=PLAYER)
@server_options
def unban(server: Server, name: str) -> None:
    """Let a banned player in again.

    \b
    Example:
      sttt admin unban alpha
    """
    ask(server, messages.Unban(name=name), Ok)
    click.echo(f"Unbanned {name}.")


@admin.command("reset-token")
@click.argument("name", type=PLAYER)
@json_option
@server_options
def reset_token(server: Server, name: str, as_json: bool) -> None:
    """Print a new token for a player, or for one member of a team. The old one stops working.

    \b
    Examples:
      sttt admin reset-token alpha
      sttt admin reset-token "Mei Lindqvist"
    """
    [issued] = ask(server, messages.ResetToken(name=name), Tokens).tokens
    run(token_files.refresh, server, [issued])
    if as_json:
        print_json(issued)
        return
    click.echo(f"Hand this to {name}, who gives it once with --token:", err=True)
    click.echo(printable(issued.token or ""))


@admin.command()
@click.argument("game", type=TEXT)
@yes_option
@server_options
def abort(server: Server, game: str, yes: bool) -> None:
    """End a live game with no result.

    \b
    Example:
      sttt admin abort 42
    """
    confirm(f"Game {game} will end with no result. {_FOR_GOOD}", yes)
    ask(server, messages.VoidGame(game=game), Ok)
    click.echo(f"Aborted game {game}.")


@admin.command()
@click.argument("game", type=TEXT, required=False)
@click.option("--player", type=PLAYER, help="All of this player's rated games.")
@click.option("--reason", type=TEXT, help="Kept in the log.")
@yes_option
@json_option
@server_options
def void(
    server: Server,
    game: str | None,
    player: str | None,
    reason: str | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Void a finished game, or a cheat's rated games, and give the ratings back.

    A tournament's games only lose their ratings: see `sttt tournament correct`.

    \b
    Examples:
      sttt admin void 42
      sttt admin void --player alpha --reason "an engine"
    """
    if (game is None) == (player is None):
        raise click.UsageError("give either a game's id or --player NAME")
    what = f"Every rated game of {player}" if player else f"Game {game}"
    confirm(f"{what} will be void. {_FOR_GOOD}", yes)
    done = run(void_results, server, messages.VoidResults(game=game, player=player, reason=reason))
    if as_json:
        print_json({"games": done.games, "unrated": done.unrated})
        return
    click.echo(f"Games voided, with their ratings given back: {len(done.games)}.")
    if done.unrated:
        click.echo(
            f"Tournament games that keep their scores but are now unrated: {len(done.unrated)}."
        )


@admin.command()
@click.argument("name", type=PLAYER)
@click.argument("new_name", type=PLAYER)
@server_options
def rename(server: Server, name: str, new_name: str) -> None:
    """Change the name that people see, to one in any script. The player's token goes on working.

    Its handle follows the new name, and the old one still finds it.

    \b
    Example:
      sttt admin rename alpha "Los Niños"
    """
    player = _player(server, name)
    ask(server, messages.RenamePlayer(name=player.name, to=new_name), Ok)
    click.echo(printable(f"Renamed {player.label(player.name)} to {_label(server, player.name)}."))


@admin.command("display-name")
@click.argument("name", type=PLAYER)
@click.argument("text", type=PLAYER, required=False)
@click.option("--remove", is_flag=True, help="Show it by its handle.")
@server_options
def display_name(server: Server, name: str, text: str | None, remove: bool) -> None:
    """As `rename`, but the player keeps its handle.

    \b
    Examples:
      sttt admin display-name team-3 "Los Niños"
      sttt admin display-name team-3 --remove
    """
    if bool(text) == remove:
        raise click.UsageError("give either the display name or --remove")
    player = _player(server, name)
    ask(server, messages.GiveDisplayName(name=player.name, display_name=text), Ok)
    click.echo(printable(f"{name} is now shown as {_label(server, player.name)}."))


def _player(server: Server, name: str) -> messages.Player:
    return ask(server, messages.GetPlayer(name, brief=True), messages.Player)


def _label(server: Server, name: str) -> str:
    player = _player(server, name)
    return player.label(player.name)


@admin.command("erase")
@click.argument("name", type=PLAYER)
@yes_option
@server_options
def erase_player(server: Server, name: str, yes: bool) -> None:
    """Delete a player's account, name, address and files.

    Its games and tournament results stay, under an alias. It goes from the server's own backups
    too. NAME may also be the name, address or student number of one member of a team.

    \b
    Example:
      sttt admin erase alpha
    """
    who = name
    with suppress(ClientError):  # a name that is only in a ban or an entry can be erased too
        who = _label(server, name)
    what = f"The account, name, address, ratings and files of {who} will be deleted."
    confirm(f"{what} {_FOR_GOOD}", yes)
    alias = run(erase, server, name)
    click.echo(printable(f"Erased {who}. The records now say {alias}."))


@admin.command()
@json_option
@server_options
def addresses(server: Server, as_json: bool) -> None:
    """List the accounts that share an address. So may a whole school, or a family.

    \b
    Example:
      sttt admin addresses
    """
    shared = ask(server, messages.GetSharedAddresses(), SharedAddresses)
    if as_json:
        print_json(shared)
        return
    listings.print_addresses(shared)


@admin.command()
@_state_argument
@server_options
def guests(server: Server, state: str) -> None:
    """Let guests play, or shut them out. They can always watch.

    \b
    Example:
      sttt admin guests close
    """
    ask(server, messages.SetGuests(open=state == "open"), Ok)
    click.echo("Guests may play." if state == "open" else "Only accounts may play.")


@admin.command()
@_state_argument
@server_options
def registration(server: Server, state: str) -> None:
    """Allow or refuse new accounts.

    \b
    Example:
      sttt admin registration close
    """
    ask(server, messages.SetRegistration(open=state == "open"), Ok)
    click.echo(f"Registration is {'open' if state == 'open' else 'closed'}.")


@admin.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@click.option("--replace", is_flag=True, help="Replace an earlier backup of that name.")
@server_options
def backup(server: Server, file: Path | None, replace: bool) -> None:
    """Back the running server up now: among its own backups, or to FILE on its machine.

    It also does so by itself, each day and after each tournament. See `sttt restore`.

    \b
    Examples:
      sttt admin backup
      sttt admin backup /media/stick/before-the-final.db
    """
    path = run(back_up, server, file and file.absolute(), replace)
    click.echo(f"Backed up to {printable(path)}.")


@admin.command()
@server_options
def drain(server: Server) -> None:
    """Start no more games, and stop the server when the live ones are over.

    \b
    Example:
      sttt admin drain
    """
    ask(server, messages.Drain(), Ok)
    click.echo("Draining: the server stops when its games are over.")


@admin.command()
@json_option
@server_options
def log(server: Server, as_json: bool) -> None:
    """List the latest things that the host did.

    \b
    Example:
      sttt admin log
    """
    audit = ask(server, messages.GetAudit(), Audit)
    if as_json:
        print_json(audit)
        return
    listings.print_audit(audit)
