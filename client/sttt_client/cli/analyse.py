"""`sttt analyse`: the engine's view of a game or a position."""

import click

from sttt_protocol import NotationError, Position, parse_position
from sttt_protocol.levels import MOST_NODES

from ..engine.analysis import NODES
from ..game_files import is_position
from ..terminal import analysis
from .common import json_option, print_json
from .game_options import GAME_HELP, GameChoice, game_options


@click.command(epilog=GAME_HELP)
@click.option(
    "--move",
    type=click.IntRange(1, 81),
    metavar="N",
    help="Rank all that could have been played as the game's move N.",
)
@click.option(
    "--nodes",
    type=click.IntRange(1, MOST_NODES),
    default=NODES,
    show_default=True,
    help="How hard to search each position. The same number gives the same report.",
)
@game_options
@json_option
def analyse(game: GameChoice, move: int | None, nodes: int, as_json: bool) -> None:
    """Get the engine's view of each move in a game, and the move at which it turned.

    Given a position, it ranks the moves of that position.
    The view is X's expected score, counting a draw as half, or else the proven result.
    Where the engine prefers another move, it names that one. This needs the `engine` extra.

    \b
    Examples:
      sttt analyse last
      sttt analyse 42 --move 29
      sttt analyse final.txt --nodes 200000 --json
      sttt analyse 9/9/9/9/4x4/9/9/9/9 o 4 standard
    """
    if is_position(game.source):
        if move:
            raise click.UsageError("--move is for a game: a position has only its next move")
        try:
            _rank(parse_position(game.source), nodes, as_json)
        except NotationError as error:
            raise click.BadParameter(str(error), param_hint="GAME") from None
        return
    record = game.load(as_json=as_json)
    if record.opening_plies == len(record.moves) and not record.result:  # a position, in a file
        move = move or len(record.moves) + 1
    if move and move > len(record.moves) + 1:
        raise click.BadParameter(f"the game has {len(record.moves)} moves", param_hint="--move")
    if move:
        _rank(Position.from_moves(record.moves[: move - 1], record.rules), nodes, as_json)
    elif as_json:
        print_json(analysis.review_as_data(record, analysis.review_with_progress(record, nodes)))
    else:
        analysis.print_review(record.labelled(), analysis.review_with_progress(record, nodes))


def _rank(position: Position, nodes: int, as_json: bool) -> None:
    ranked = analysis.ranking(position, nodes)
    if as_json:
        print_json(analysis.ranking_as_data(position, ranked))
    else:
        analysis.print_ranking(position, ranked)
