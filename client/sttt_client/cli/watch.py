import click

from ..sdk.address import Server
from ..terminal import watching
from ..terminal.display import has_terminal
from .common import PLAYER, run, server_options


@click.command()
@click.argument("subject", metavar="[GAME|PLAYER]", type=PLAYER, required=False)
@click.option("--plain", is_flag=True, help="Print the moves line by line, even on a terminal.")
@server_options
def watch(subject: str | None, plain: bool, server: Server) -> None:
    """Watch a game, a player's games, or whatever is live.

    Without a terminal, it prints one game and exits when that ends.

    \b
    Examples:
      sttt watch
      sttt watch 42
      sttt watch alpha
    """
    run(watching.watch, server, subject, has_terminal() and not plain)
