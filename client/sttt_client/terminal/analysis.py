"""What `sttt analyse` prints: a game move by move, or a position's moves in order of merit."""

import sys
from typing import Any

import click

from sttt_protocol import GameRecord, Position, format_move, format_position
from sttt_protocol.rules import SIDES

from ..engine import load_analyser
from ..engine.analysis import MoveReview, View, rank_moves, review_game, turning_point
from ..errors import ClientError
from ..saved_game import SavedGame
from ..text import printable
from ..words import describe_score

_BAR_WIDTH = 20
_COLOURS = {"inaccuracy": "cyan", "mistake": "yellow", "blunder": "red"}
_RESULTS = {"x": "X won", "o": "O won", "draw": "drawn", "void": "void", None: "unfinished"}
_SCORE_HEADING = f"{'Score for X':{_BAR_WIDTH + 7}}"


def review_with_progress(record: GameRecord, nodes: int) -> list[MoveReview]:
    if not record.moves:
        raise ClientError("this game has no moves to analyse")
    engine, hidden = load_analyser("`sttt analyse`"), not sys.stderr.isatty()
    with click.progressbar(
        length=len(record.moves) + 1, label="Analysing", file=sys.stderr, hidden=hidden
    ) as bar:
        return review_game(engine, record.rules, record.moves, nodes, lambda _: bar.update(1))


def ranking(position: Position, nodes: int) -> list[tuple[int, View]]:
    if position.outcome:
        raise ClientError("the game is over in this position: there is no move to rank")
    return rank_moves(load_analyser("`sttt analyse`"), position, nodes)


def ranking_as_data(position: Position, ranked: list[tuple[int, View]]) -> dict[str, Any]:
    moves = [
        {"move": move, "x_score": round(view.x_score, 3), "proven": view.proven}
        for move, view in ranked
    ]
    return {"position": format_position(position), "side": position.side, "moves": moves}


def print_ranking(position: Position, ranked: list[tuple[int, View]]) -> None:
    click.echo(f"{format_position(position)}\n\n{position}\n")
    click.echo(f"Move {position.ply + 1}, for {position.side.upper()}, from best to worst:\n")
    click.echo(f"Move  {_SCORE_HEADING}".rstrip())
    for move, view in ranked:
        click.echo(f"{format_move(move):4}  {_score_and_bar(view)}")


def review_as_data(record: SavedGame, reviews: list[MoveReview]) -> dict[str, Any]:
    turn = turning_point(reviews)
    about = ("game", "x", "o", "rules", "result", "reason")
    return {name: getattr(record, name) for name in about} | {
        "turning_point": turn.ply if turn else None,
        "moves": [
            {
                "ply": move.ply,
                "side": move.side,
                "move": move.move,
                "x_score": round(move.view.x_score, 3),
                "proven": move.view.proven,
                "best": move.best,
                "best_x_score": round(move.best_view.x_score, 3),
                "best_proven": move.best_view.proven,
                "cost": round(move.cost, 3),
                "verdict": move.verdict,
                "output": "\n".join(record.output_at(move.ply - 1)),
            }
            for move in reviews
        ],
    }


def print_review(record: SavedGame, reviews: list[MoveReview]) -> None:
    turn = turning_point(reviews)
    reason = f" ({record.reason.replace('_', ' ')})" if record.reason else ""
    players = f"{record.x} (X) against {record.o} (O)"
    click.echo(printable(f"{players}, {record.rules} rules: {_RESULTS[record.result]}{reason}"))
    click.echo(f"\n  #  Move  {_SCORE_HEADING}  Best")
    rows = [_row(move, turned=move is turn) for move in reviews]
    if record.output_at(len(rows)):  # on the turn that it forfeited
        rows.append(f"{len(rows) + 1:3}  {SIDES[len(rows) % 2].upper()} --")
    width = max(len(click.unstyle(row)) for row in rows)
    for ply, row in enumerate(rows):
        said = record.output_at(ply)
        for number, line in enumerate(said):
            start = "" if number else row
            padding = " " * (width - len(click.unstyle(start)))
            click.echo(f"{start}{padding} | {printable(line)}")
        if not said:
            click.echo(row)
    if turn is None:
        click.echo("\nNo move turned the game: the engine sees no decisive mistake.")
        return
    click.echo(
        f"\nThe game turned at move {turn.ply}: {turn.side.upper()} played "
        f"{format_move(turn.move)} ({describe_score(*turn.view, whose=True)}), and "
        f"{format_move(turn.best)} was better ({describe_score(*turn.best_view)}).\n"
    )
    click.echo(
        f"Before that move:\n{Position.from_moves(record.moves[: turn.ply - 1], record.rules)}"
    )


def _row(move: MoveReview, *, turned: bool) -> str:
    best = (
        ""
        if move.best == move.move
        else f"{format_move(move.best)} {describe_score(*move.best_view):>6}"
    )
    note = f"{move.verdict or ''}{' <- turning point' if turned else ''}".strip()
    row = (
        f"{move.ply:3}  {move.side.upper()} {format_move(move.move)}  "
        f"{_score_and_bar(move.view)}  {best:9}  {note}"
    )
    return click.style(row.rstrip(), fg=_COLOURS.get(move.verdict or ""), bold=turned)


def _score_and_bar(view: View) -> str:
    bar = ("#" * round(view.x_score * _BAR_WIDTH)).ljust(_BAR_WIDTH, ".")
    return f"{describe_score(*view):>6} {bar}"
