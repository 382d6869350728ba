"""Finished games in print: a list of them, and one with all that is known of it."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

import click

from sttt_protocol import GameRecord, Position, format_clock, format_game, format_move
from sttt_protocol.rules import SIDES

from ..saved_game import SavedGame
from ..sdk.history import who_is_who
from ..tables import local_time, print_table
from ..text import printable
from ..words import think_time

_INCIDENTS = {
    "drop": "lost the connection",
    "return": "came back",
    "takeover": "was taken over by a newer connection",
    "outage": "was cut off by an outage of the server",
}


def print_games(
    title: str, records: Iterable[GameRecord], label: Callable[[str], str] = str
) -> None:
    rows = (
        (r.game, local_time(r.ended_at), label(r.x), label(r.o), r.rules, _result(r), len(r.moves))
        for r in records
    )
    print_table(title, (">Game", "Ended", "X", "O", "Rules", "Result", ">Moves"), rows)


def _result(record: GameRecord) -> str:
    played, counts = (f"{r} wins" if r in SIDES else r for r in (record.result, record.corrected))
    corrected = ", set aside" if counts == "void" else f", corrected to {counts}" if counts else ""
    return f"{played} ({'crash' if record.crashed else record.reason}){corrected}"


def print_game(record: SavedGame) -> None:
    """All but the record is in comments, so that the output reads back."""
    click.echo(format_game(record))
    lines = str(Position.from_moves(record.moves, record.rules)).splitlines()
    players = who_is_who(record, record.display_names or {})
    told = ([*tell(record.labelled())] for tell in (_clocks, _fatal_wait, _incidents, _output))
    for part in players, *told:
        lines += ["", *part] if part else []
    for line in lines:
        click.echo(f"# {printable(line)}".rstrip())


def _clocks(record: SavedGame) -> Iterator[str]:
    if record.clocks:
        for name, clock in zip((record.x, record.o), record.clocks, strict=True):
            yield f"{name} had {format_clock(clock)}."


def _fatal_wait(record: GameRecord) -> Iterator[str]:
    if record.fatal_wait_ms is not None:
        late = record.o if len(record.moves) % 2 else record.x
        link = {True: ", while connected", False: ", while not connected", None: ""}
        yield (
            f"{late} had not made move {len(record.moves) + 1} after "
            f"{think_time(record.fatal_wait_ms)}{link[record.fatal_connected]}."
        )


def _incidents(record: SavedGame) -> Iterator[str]:
    for each in record.incidents:
        when = f"{datetime.fromtimestamp(each.at / 1000):%H:%M:%S}"
        what = _INCIDENTS.get(each.kind, each.kind)
        yield f"{when}, before move {each.ply + 1}: {getattr(record, each.side)} {what}."


def _output(record: SavedGame) -> Iterator[str]:
    for ply in range(len(record.output)):
        move = format_move(record.moves[ply]) if ply < len(record.moves) else "--"
        start = f"{ply + 1:2}. {SIDES[ply % 2].upper()} {move}  "
        for number, line in enumerate(record.output_at(ply)):
            yield f"{' ' * len(start) if number else start}{line}"
