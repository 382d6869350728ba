import click

from sttt_protocol.messages import GetPlayer, Player

from ..sdk.address import Server
from ..terminal import listings
from .common import PLAYER, ask, json_option, print_json, server_options


@click.command()
@click.argument("name", type=PLAYER)
@click.option("--limit", type=click.IntRange(min=1), default=10, help="The most rows in a table.")
@json_option
@server_options
def player(server: Server, name: str, limit: int, as_json: bool) -> None:
    """Show a player's ratings, history and head-to-head records.

    \b
    Example:
      sttt player alpha
    """
    found = ask(server, GetPlayer(name=name), Player)
    if as_json:
        print_json(found)
        return
    listings.print_player(found, limit)
