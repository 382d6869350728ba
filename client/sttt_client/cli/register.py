import click

from ..sdk.address import Server
from ..sdk.login import register_name
from ..text import printable
from .common import PLAYER, json_option, print_json, run, server_options, token_option


@click.command()
@click.argument("name", type=PLAYER, required=False)
@click.option("--name", "named", type=PLAYER, hidden=True)
@click.option("--bot", "is_bot", is_flag=True, help="The account is for a bot, not a person.")
@token_option
@json_option
@server_options
def register(
    server: Server,
    name: str | None,
    named: str | None,
    is_bot: bool,
    token: str | None,
    as_json: bool,
) -> None:
    """Keep NAME for good, and play rated games.

    The account's token is saved on this machine, so --name NAME is all that you need from now
    on. To use the account elsewhere, see `sttt sign-in`. --json prints the token.

    \b
    Examples:
      sttt register "Zoë Müller"
      sttt register alpha --bot
    """
    name = name or named
    if not name:
        raise click.UsageError("give the NAME to register")
    welcome, path = run(register_name, server, name, token, not is_bot)
    if as_json:
        print_json({"name": welcome.name, "token": welcome.token, "token_file": str(path)})
        return
    click.echo(printable(f"{welcome.label(welcome.name)} is registered on {server}."))
    click.echo(f"Its token is in {path}; keep a copy.")
    click.echo("Without it, `sttt sign-in` gets you back in, by a code or by asking the host.")
