"""`sttt admin pair` and `sttt admin devices`."""

import click

from sttt_protocol import messages as m

from ..sdk.address import Server
from ..sdk.admin import pairing_code
from ..tables import local_time, print_table
from ..text import printable
from .common import ask, json_option, print_json, run, server_options


@click.command()
@server_options
def pair(server: Server) -> None:
    """Print a one-time code that opens the console on a phone.

    The phone can then run tournaments for 12 hours, but cannot read sources, rosters' columns or
    backups. With a helper's token in STTT_ADMIN_TOKEN, it is the helper's console.

    \b
    Example:
      sttt admin pair
    """
    code, console = run(pairing_code, server)
    where = console or "the page's /host"
    click.echo(printable(f"Within 10 minutes, open {where} on the phone and type {code}"))


@click.command()
@click.option("--remove", type=click.IntRange(0, 2**53), metavar="N", help="End this one's key.")
@json_option
@server_options
def devices(server: Server, remove: int | None, as_json: bool) -> None:
    """List the phones that are paired with the console.

    \b
    Example:
      sttt admin devices --remove 2
    """
    if remove is not None:
        ask(server, m.RemoveDevice(remove), m.Ok)
    found = ask(server, m.GetDevices(), m.Devices)
    if as_json:
        print_json(found)
        return
    rows = (
        (one.device, _whose(one), one.address, local_time(one.expires_at)) for one in found.devices
    )
    print_table("Paired devices", (">Number", "Whose", "Address", "Until"), rows)


def _whose(device: m.Device) -> str:
    return f"{device.helper}, in {device.tournament}" if device.helper else "the host's"
