"""Tournaments, standings and pairings for the terminal. What the server says stays plain text."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from rich import box
from rich.console import Group
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from sttt_protocol import format_clock
from sttt_protocol.messages import (
    Pairing,
    PairingGame,
    Standing,
    Standings,
    TournamentInfo,
    TournamentLogEntry,
)

from ..text import printable


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def format_points(points: float) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")


def format_time(at_ms: int) -> str:
    return f"{datetime.fromtimestamp(at_ms / 1000):%Y-%m-%d %H:%M:%S}"


def new_table(*headings: str) -> Table:
    """A heading that starts with `>` is over a column of numbers."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in headings:
        if heading.startswith(">"):
            table.add_column(heading[1:], justify="right", no_wrap=True)
        else:
            table.add_column(heading, overflow="fold")
    return table


def describe_progress(info: TournamentInfo) -> str:
    parts: list[str] = [info.status]
    if info.status == "open":
        parts.append(f"starts {format_time(info.starts_at)}" if info.starts_at else "not started")
        return ", ".join(parts)
    if info.rounds:
        parts.append(f"round {info.round} of {info.rounds}")
    total = f" of {info.games_total}" if info.games_total else ""
    parts.append(f"{info.games_done}{total} games")
    if info.status == "running" and info.starts_at:
        parts.append(f"next round {format_time(info.starts_at)}")
    if info.status == "running" and info.ends_at:
        parts.append(f"ends {format_time(info.ends_at)}")
    return ", ".join(parts)


def heading(info: TournamentInfo) -> Text:
    terms = f"{info.format}, {info.rules} rules, {format_clock(info.clock)}"
    return Text.assemble(
        plain(info.title or info.name, "bold"), f" ({terms})\n", describe_progress(info)
    )


def standings_table(table: Standings, limit: int | None = None) -> Table:
    """The first `limit` entrants. Columns with nothing to say are left out."""
    rows = table.standings
    columns = {
        ">#": [str(row.rank) for row in rows],
        "Name": [row.name for row in rows],
        ">Points": [format_points(row.points) for row in rows],
        ">W": [_star(row, "wins") + str(row.wins) for row in rows],
        ">D": [str(row.draws) for row in rows],
        ">L": [str(row.losses) for row in rows],
        ">+F": [str(row.forfeit_wins or "") for row in rows],
        ">-F": [str(row.forfeit_losses or "") for row in rows],
        ">Byes": [str(row.byes or "") for row in rows],
        ">H2H": [_tie_break(row, "head_to_head") for row in rows],
        ">Buch": [_tie_break(row, "buchholz") for row in rows],
        ">SB": [_tie_break(row, "sonneborn_berger") for row in rows],
        "": [_remark(row, table.info) for row in rows],
    }
    if table.info.status == "open":
        columns = {">#": [str(seed) for seed in range(1, len(rows) + 1)]} | {
            name: columns[name] for name in ("Name", "")
        }
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    shown = new_table(*columns)
    for row, *cells in list(zip(rows, *columns.values(), strict=True))[:limit]:
        won = table.info.status == "finished" and row.rank == 1
        shown.add_row(*map(plain, cells), style="bold" if won else None)
    return shown


def _star(row: Standing, tie_break: str) -> str:
    return "*" if row.decided_by == tie_break else ""


def _tie_break(row: Standing, name: str) -> str:
    value = getattr(row, name)
    return "" if value is None else _star(row, name) + format_points(value)


def _remark(row: Standing, info: TournamentInfo) -> str:
    if row.status != "active":
        return row.status
    if info.status == "open":
        return "connected" if row.online else "not connected"
    return "" if row.online or info.status in ("finished", "cancelled") else "not connected"


def standings_view(table: Standings, limit: int | None = None, *, bar: bool = False) -> Group:
    """The heading, the table and its legend: six lines more than the entrants shown, at most."""
    info, rows = table.info, table.standings
    parts: list[Text | Table] = [heading(info)]
    if bar and info.games_total:
        line = Table.grid()  # a bare bar does not end its line
        line.add_row(ProgressBar(info.games_total, info.games_done, width=50))
        parts.append(line)
    if not rows:
        return Group(*parts, Text("Nobody has joined yet."))
    notes = []
    if limit is not None and len(rows) > limit:
        notes.append(f"and {len(rows) - limit} more")
    if info.status == "open":
        notes.append(f"{sum(row.online for row in rows)} of {len(rows)} connected")
    if any(row.forfeit_wins or row.forfeit_losses for row in rows):
        notes.append("+F, -F: won, lost by forfeit")
    if any(row.decided_by for row in rows):
        notes.append("* broke the tie")
    parts.append(standings_table(table, limit))
    return Group(*parts, *([Text("; ".join(notes), "dim")] if notes else []))


def tournaments_table(tournaments: Iterable[TournamentInfo]) -> Table:
    table = new_table("Name", "Format", ">Entrants", "State")
    for info in tournaments:
        table.add_row(plain(info.name), info.format, str(info.entrants), describe_progress(info))
    return table


def pairings_table(pairings: Sequence[Pairing]) -> Table:
    table = new_table(">Round", ">Board", "First", "Second", "Score", "Games, for the first")
    for pairing in pairings:
        score = f"{format_points(pairing.first_points)}-{format_points(pairing.second_points)}"
        games = ", ".join(_describe_game(game, pairing.first) for game in pairing.games)
        cells = [str(pairing.round), str(pairing.board), pairing.first]
        cells += [pairing.second, score, games] if pairing.second else ["(bye)", score, ""]
        table.add_row(*map(plain, cells))
    return table


def _describe_game(game: PairingGame, first: str) -> str:
    if game.result is None:
        return f"#{game.game} live" if game.game else "waiting"
    if game.result == "void":
        return "both absent"
    won = (game.result == "x") == (game.x == first)
    words = ["drawn" if game.result == "draw" else "won" if won else "lost"]
    if game.game:
        words.insert(0, f"#{game.game}")
    if game.reason in ("forfeit", "no_show", "corrected", "timeout"):
        words.append(f"({game.reason.replace('_', '-')})")
    return " ".join(words)


def log_table(entries: Iterable[TournamentLogEntry]) -> Table:
    table = new_table("When", "What", "Who", "Note")
    for entry in entries:
        cells = format_time(entry.done_at), entry.action, entry.subject, entry.note
        table.add_row(*map(plain, cells))
    return table
