"""Tables that never cut a cell short, so that they serve `grep` as well as the eye."""

from collections.abc import Iterable, Sequence
from datetime import datetime

import click

from sttt_protocol import Clock, format_clock
from sttt_protocol.messages import Rating

from ..text import printable

RATING_HEADINGS = (">Rating", ">+/-", ">Won", ">Drawn", ">Lost")


def print_table(
    title: str, headings: Sequence[str], rows: Iterable[Sequence[object]], empty: str = "none"
) -> None:
    """A heading that starts with `>` is over a column of numbers."""
    body = [[printable("" if cell is None else str(cell)) for cell in row] for row in rows]
    click.echo(click.style(printable(title), bold=True) + ("" if body else f": {empty}"))
    if not body:
        return
    lines = [[heading.lstrip(">") for heading in headings], *body]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        cells = (
            cell.rjust(width) if heading.startswith(">") else cell.ljust(width)
            for cell, width, heading in zip(line, widths, headings, strict=True)
        )
        click.secho(f"  {'  '.join(cells)}".rstrip(), dim=number == 0 or None)


def local_time(at_ms: int | None) -> str:
    return "" if at_ms is None else f"{datetime.fromtimestamp(at_ms / 1000):%Y-%m-%d %H:%M}"


def clock_cell(clock: Clock | None) -> str:
    return format_clock(clock) if clock else "any"


def kind_of_player(human: bool, registered: bool = True) -> str:
    return ("person" if human else "bot") + ("" if registered else ", guest")


def rating_cells(rating: Rating) -> list[object]:
    value = f"{rating.rating:.0f}{'?' if rating.provisional else ' '}"
    return [value, round(2 * rating.deviation), rating.wins, rating.draws, rating.losses]


def explain_ratings(ratings: Sequence[Rating]) -> None:
    if ratings:
        provisional = "; ? marks a provisional rating" * any(r.provisional for r in ratings)
        click.secho(f"\n+/- is the 95 % range{provisional}.", dim=True)
