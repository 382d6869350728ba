"""A bracket at the terminal: a tree of the winners, and a list of any other matches."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace
from rich.cells import cell_len
from rich.console import Group
from rich.table import Table
from rich.text import Text

from sttt_protocol.messages import BracketMatch, BracketSide, Standings

from ..tables import format_points, new_table, plain


def bracket(matches: Sequence[BracketMatch], table: Standings, width: int | None = None) -> Group:
    """Rounds that do not fit `width` go on in another tree below."""
    matches = [_with_labels(match, table) for match in matches]
    has_losers = any(
        side.loser_of for match in matches if match.section != "third" for side in match.sides
    )
    # With two entrants the losers' bracket is empty, and the grand final takes the loser.
    in_tree = ("winners",) if has_losers else ("winners", "final")
    lines = _trees([match for match in matches if match.section in in_tree], width)
    parts: list[Text | Table] = [Text("\n").join(map(plain, lines))]
    others = [match for match in matches if match.section not in in_tree]
    if played := [match for match in others if not any(side.bye for side in match.sides)]:
        parts += [Text(), _list(played)]
    remarks = [
        f"{match.round_name}: {match.winner} won {match.remark}."
        for match in matches
        if match.remark and not match.forfeit
    ]
    champion = [match for match in matches if match.section == "final"][-1].winner
    first = table.standings[0]
    put_out = {table.label(row.name) for row in table.standings if row.status == "disqualified"}
    has_first = first.rank == 1 and first.status != "disqualified"
    if table.info.status == "finished" and champion in put_out and has_first:
        remarks.append(f"{champion} is disqualified, so {table.label(first.name)} is first.")
    if table.info.decider and table.info.status != "finished":
        remarks.append(table.info.decider)
    parts += [Text(), *map(plain, remarks)] * bool(remarks)
    return Group(*parts)


def _with_labels(match: BracketMatch, table: Standings) -> BracketMatch:
    sides = [replace(side, name=side.name and table.label(side.name)) for side in match.sides]
    return replace(match, sides=sides, winner=match.winner and table.label(match.winner))


def _trees(matches: Sequence[BracketMatch], width: int | None) -> list[str]:
    rounds: list[list[str]] = []
    lines: list[str] = []
    winners: list[str] = []
    for number, found in groupby(matches, lambda match: match.round):
        own, before = list(found), winners
        labels = [f"{_label(side, match)} " for match in own for side in match.sides]
        for index, match in enumerate(own):
            labels[2 * index + 1] += "(corrected) " * match.corrected
        winners = [_winner(match) for match in own]
        if rounds and width and max(map(cell_len, _tree([*rounds, labels], winners))) > width:
            lines += [*_tree(rounds, before), "", f"From round {number}:", ""]
            rounds = []
        rounds.append(labels)
    return lines + _tree(rounds, winners)


def _tree(rounds: list[list[str]], winners: list[str]) -> list[str]:
    """Each name stands midway between the two that played for its place."""
    lines = [""] * (2 * len(rounds[0]) - 1)
    step = 1
    for labels in rounds:
        step *= 2
        width = max(map(cell_len, labels)) + 1
        ruled = [label + "─" * (width - cell_len(label)) for label in labels]
        column = [" " * (width + 3)] * len(lines)
        for index in range(0, len(labels), 2):
            top = step // 2 - 1 + index * step
            column[top : top + step] = [" " * width + "│  "] * step
            column[top] = ruled[index] + "┐  "
            column[top + step // 2] = " " * width + "├─ "
            column[top + step] = ruled[index + 1] + "┘  "
        lines = [line + part for line, part in zip(lines, column, strict=True)]
    for index, winner in enumerate(winners):
        lines[step - 1 + index * 2 * step] += winner
    return [line.rstrip() for line in lines]


def _name(side: BracketSide) -> str:
    return "(bye)" if side.bye else (side.name or "?") + " (disqualified)" * side.disqualified


def _label(side: BracketSide, match: BracketMatch) -> str:
    if match.forfeit:
        return _name(side) + " (forfeit)" * (side.name != match.winner)
    return _name(side) if side.points is None else f"{_name(side)} {format_points(side.points)}"


def _winner(match: BracketMatch) -> str:
    won = (_name(side) for side in match.sides if match.winner and side.name == match.winner)
    return next(won, "(nobody)" if match.forfeit else "?")


def _list(matches: Sequence[BracketMatch]) -> Table:
    rows = (
        (
            match.round_name,
            *(_label(side, match) for side in match.sides),
            (_winner(match) if match.winner else "") + " (corrected)" * match.corrected,
        )
        for match in matches
    )
    return new_table("Round", "Between", "And", "Winner", rows=rows)
