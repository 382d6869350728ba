"""Who met whom: the crosstable."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from rich.console import Group
from rich.table import Table
from rich.text import Text

from sttt_protocol.messages import Pairing, Standings

from ..tables import format_points, new_table, plain
from .tables import Columns, by_group, fit_names, table_width

_LARGEST_GRID = 32


def crosstable(table: Standings, pairings: Sequence[Pairing], width: int | None = None) -> Group:
    """One for each group, below a line for each pairing that the host has corrected."""
    parts: list[Table | Text] = [
        plain(
            f"Corrected by the host: {table.label(one.first)} - {table.label(one.second or '')}, "
            f"round {one.round}"
        )
        for one in pairings
        if any(game.reason == "corrected" for game in one.games)
    ]
    if table.info.traits.fitted:
        versions = {row.name: row.version or 0 for row in table.standings}
        pairings = [
            one
            for one in pairings
            if (one.versions or [0, 0]) == [versions.get(one.first), versions.get(one.second or "")]
        ]
    for title, rows in by_group(table.standings):
        own = [one for one in pairings if one.group == rows[0].group]
        for number, block in enumerate(_crosstable(replace(table, standings=rows), own, width)):
            parts += [Text()] * bool(parts) + [plain(title, "bold")] * bool(title and not number)
            parts.append(block)
    return Group(*parts)


def _crosstable(
    table: Standings, pairings: Sequence[Pairing], width: int | None
) -> Iterator[Table]:
    """A column for each opponent; in a Swiss, a bracket or a large field, for each round.

    Columns that do not fit `width` go on in another table below.
    """
    places = {row.name: place for place, row in enumerate(table.standings, 1)}
    cells: dict[str, dict[int, str]] = defaultdict(dict)
    grid = table.info.traits.all_meet and len(places) <= _LARGEST_GRID
    scores: dict[tuple[str, str], float] = defaultdict(float)
    for name, opponent, points, round_number in _sides(pairings):
        if opponent is None:
            if not grid:
                cells[name][round_number] = f"{format_points(points)} bye"
        elif opponent not in places:  # a large table may not show a latecomer yet
            continue
        elif grid:
            scores[name, opponent] += points
            cells[name][places[opponent]] = format_points(scores[name, opponent])
        else:
            column = len(cells[name]) + 1 if table.info.traits.continuous else round_number
            cells[name][column] = f"{format_points(points)} v{places[opponent]}"
    if grid:
        for name, place in places.items():
            cells[name][place] = "x"
    count = max((max(own) for own in cells.values()), default=0)
    results = {
        f">{'' if grid else 'R'}{number}": [cells[name].get(number, "") for name in places]
        for number in range(1, count + 1)
    }
    columns = {
        ">#": [str(place) for place in places.values()],
        "Name": list(map(table.label, places)),
        **results,
        ">Points": [format_points(row.points) for row in table.standings],
    }
    if any(remarks := ["disqualified" * (row.status == "disqualified") for row in table.standings]):
        columns[""] = remarks
    fit_names(columns, width)
    for block in _blocks(columns, list(results), width):
        yield new_table(*block, rows=zip(*block.values(), strict=True))


def _blocks(columns: Columns, to_share: list[str], width: int | None) -> Iterator[Columns]:
    """Each has as many of the columns `to_share` as fit, and all of the others."""

    def block(share: list[str]) -> Columns:
        return {name: columns[name] for name in columns if name in share or name not in to_share}

    share: list[str] = []
    for name in to_share:
        if width and share and table_width(block([*share, name])) > width:
            yield block(share)
            share = []
        share.append(name)
    yield block(share)


def _sides(pairings: Sequence[Pairing]) -> Iterator[tuple[str, str | None, float, int]]:
    for pairing in pairings:
        if pairing.finished or any(game.result for game in pairing.games):
            yield pairing.first, pairing.second, pairing.first_points, pairing.round
            if pairing.second:
                yield pairing.second, pairing.first, pairing.second_points, pairing.round
