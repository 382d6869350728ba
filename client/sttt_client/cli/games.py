import sys
from pathlib import Path

import click

from sttt_protocol.messages import GetGames

from ..files import explained, replacing
from ..sdk.address import Server
from ..sdk.history import export_games, latest_games
from ..terminal.records import print_game, print_games
from .common import NAME, PLAYER, json_option, print_json, run, server_options
from .game_options import GAME_HELP, GameChoice, game_options

_PAGE = 500

_player_option = click.option("--player", type=PLAYER, help="Only this player's games.")
_tournament_option = click.option("--tournament", type=NAME, help="Only this tournament's games.")


@click.group()
def games() -> None:
    """List, show, replay and export finished games.

    \b
    Examples:
      sttt games list --player alpha
      sttt games replay 42
    """


@games.command("list")
@_player_option
@_tournament_option
@click.option("--limit", type=click.IntRange(1, 10_000), default=20, help="The most to list.")
@json_option
@server_options
def list_games(
    server: Server, player: str | None, tournament: str | None, limit: int, as_json: bool
) -> None:
    """List finished games, newest first.

    \b
    Example:
      sttt games list --player alpha --limit 5
    """
    query = GetGames(player=player, tournament=tournament, limit=min(limit, _PAGE))
    found = run(latest_games, server, query, limit)
    if as_json:
        print_json({"games": found.games})
    else:
        print_games("Finished games", found.games, found.label)


@games.command(epilog=GAME_HELP)
@json_option
@game_options
def show(game: GameChoice, as_json: bool) -> None:
    """Print a game's record, its last position, any drops, and what its bots printed.

    The output reads back: save it, and give the file to `replay` or `sttt analyse`.

    \b
    Examples:
      sttt games show 42
      sttt games show my-match --losses bot
      sttt games show my-match --game 7
    """
    record = game.load(as_json=as_json)
    if as_json:
        print_json(record)
    else:
        print_game(record)


@games.command(epilog=GAME_HELP)
@game_options
def replay(game: GameChoice) -> None:
    """Step through a game.

    \b
    Examples:
      sttt games replay 42
      sttt games replay last
    """
    from ..terminal import replay as viewer

    record = game.load()
    viewer.replay(record.labelled())


@games.command()
@click.option(
    "--format",
    "form",
    type=click.Choice(["jsonl", "text"], False),
    default="jsonl",
    show_default=True,
    help="A game on each line as JSON, or records as `show` prints them.",
)
@_player_option
@_tournament_option
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    default="-",
    help="Write to this file, not to stdout.",
)
@server_options
def export(
    server: Server, form: str, player: str | None, tournament: str | None, output: Path
) -> None:
    """Write out finished games, oldest first, however many there are.

    \b
    Example:
      sttt games export --format jsonl --output games.jsonl
    """
    query = GetGames(player=player, tournament=tournament, oldest_first=True, limit=_PAGE)
    if str(output) == "-":
        run(export_games, server, query, sys.stdout.buffer, form)
        return
    with explained(f"write {output}"), replacing(output) as file:
        count = run(export_games, server, query, file, form)
    click.echo(f"Games written to {output}: {count}", err=True)
