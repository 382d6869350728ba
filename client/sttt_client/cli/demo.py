import click

from ..terminal.demo import demo as run_demo
from ..terminal.display import has_terminal
from .common import run, trace_option


@click.command()
@click.option("--plain", is_flag=True, help="Print the games line by line, even on a terminal.")
@trace_option
def demo(plain: bool, trace: bool) -> None:
    """See a small tournament of house bots, with no set-up.

    It starts a real server on a free port, lets four bots play a round robin on it over TCP, and
    leaves nothing behind.

    \b
    Example:
      sttt demo
    """
    run(run_demo, has_terminal() and not plain, trace)
