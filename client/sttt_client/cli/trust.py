import click

from ..sdk import pins
from ..sdk.address import Server
from .common import Parsed, server_options


@click.command()
@click.argument("fingerprint", type=Parsed("fingerprint", pins.parse_fingerprint))
@server_options
def trust(server: Server, fingerprint: str) -> None:
    """Say which certificate a server must show.

    A server on another machine is remembered at the first connection, and any other at its
    address is then refused. Use this when the host has set up a new one there, or beforehand, to
    have the first connection checked too. `sttt serve` prints the FINGERPRINT as it starts.

    \b
    Example:
      sttt trust --server 192.168.1.20 FINGERPRINT
    """
    addresses = [address for address in server.addresses if address.pinned]
    if not addresses:
        raise click.UsageError("give --server another machine's address, without tls:// or tcp://")
    for address in addresses:
        pins.pin(address, fingerprint)
    click.echo(f"{server} must now show that certificate.")
