import click

from sttt_protocol.messages import GetLobby, Lobby

from ..sdk.address import Server
from ..terminal import listings
from .common import ask, json_option, print_json, server_options


@click.command()
@click.option("--limit", type=click.IntRange(1, 1000), default=100, help="The most in each list.")
@json_option
@server_options
def lobby(server: Server, limit: int, as_json: bool) -> None:
    """List who is online, the open seeks and the live games.

    \b
    Example:
      sttt lobby --server games.example.org:3381
    """
    found = ask(server, GetLobby(limit=limit), Lobby)
    if as_json:
        print_json(found)
        return
    listings.print_lobby(found)
