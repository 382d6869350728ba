import click

from sttt_protocol import Rules
from sttt_protocol.messages import GetLeaderboard, Leaderboard

from ..sdk.address import Server
from ..terminal import listings
from .common import ask, json_option, print_json, rules_option, server_options


@click.command()
@rules_option
@click.option("--limit", type=click.IntRange(1, 500), default=50, help="The most in each list.")
@json_option
@server_options
def leaderboard(server: Server, rules: Rules | None, limit: int, as_json: bool) -> None:
    """Show the best people and bots. Each rule set has its own ratings.

    \b
    Example:
      sttt leaderboard --rules majority --limit 10
    """
    found = ask(server, GetLeaderboard(rules=rules, limit=limit), Leaderboard)
    if as_json:
        print_json(found)
        return
    listings.print_leaderboard(found)
