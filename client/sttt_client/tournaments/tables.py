"""Tournaments, standings and pairings for the terminal. What the server says stays plain text."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import groupby

from rich.cells import cell_len, set_cell_size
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

from ..tables import format_points, new_table, plain

Columns = dict[str, list[str]]  # by heading, as for `new_table`
_GAP = 2  # between columns
_SHORTEST_NAME = 12


def format_time(at_ms: int) -> str:
    return f"{datetime.fromtimestamp(at_ms / 1000):%Y-%m-%d %H:%M:%S}"


def table_width(columns: Columns) -> int:
    widths = [
        max(map(cell_len, [name.removeprefix(">"), *cells])) for name, cells in columns.items()
    ]
    return sum(widths) + _GAP * (len(widths) - 1)


def fit_names(columns: Columns, width: int | None) -> None:
    """Shortens the column `Name` so that the table fits, if that leaves enough to read."""
    if width is None:
        return
    longest = max(map(cell_len, columns["Name"]), default=0)
    room = max(_SHORTEST_NAME, longest + width - table_width(columns))
    columns["Name"] = [_shorten(name, room) for name in columns["Name"]]


def _shorten(name: str, room: int) -> str:
    """Keeps both ends, since names often differ only in a last number."""
    tail = room // 3
    if cell_len(name) <= room:
        return name
    return f"{set_cell_size(name, room - cell_len(name[-tail:]) - 1)}…{name[-tail:]}"


def describe_progress(info: TournamentInfo) -> str:
    parts: list[str] = [info.status]
    if info.status == "open":
        if info.waiting_for == "entrants":
            return f"open, starts as soon as it has {2 * (info.groups or 1)} entrants"
        parts.append(f"starts {format_time(info.starts_at)}" if info.starts_at else "not started")
        return ", ".join(parts)
    if info.rounds:
        named = f" ({info.round_name})" if info.round_name else ""
        parts.append(f"round {info.round} of {info.rounds}{named}")
    total = f" of {info.games_total}" if info.games_total else ""
    parts.append(f"{info.games_done}{total} games")
    if info.waiting_for == "last_games":
        parts.append("the time is up, and the last games are being played")
    elif info.status == "paused" and info.ends_at and info.left_ms:
        parts.append(f"{timedelta(seconds=info.left_ms // 1000)} left")
    elif info.status == "running" and info.starts_at:
        parts.append(f"next round {format_time(info.starts_at)}")
    elif info.status == "running" and info.ends_at:
        parts.append(f"ends {format_time(info.ends_at)}")
    return ", ".join(parts)


def heading(info: TournamentInfo) -> Text:
    terms = [info.format, f"{info.rules} rules", format_clock(info.clock)]
    terms += [f"{info.groups} groups"] * bool(info.groups) + ["hosted"] * info.hosted
    terms += ["set openings"] * bool(info.openings) + ["engine allowed"] * info.allow_engine
    lines = [describe_progress(info)]
    if info.deadline and info.status not in ("finished", "cancelled"):
        lines.append(f"Hand-ins until {format_time(info.deadline)}")
    if info.decider and info.status not in ("finished", "cancelled"):
        lines.append(info.decider)
    if info.code:
        lines.append(f"Unlisted: others see it with the code {info.code}")
    if info.seeded_from:
        lines.append(f"Seeded from {', '.join(info.seeded_from)}")
    if info.next_stages:
        lines.append(f"Goes on in {', '.join(info.next_stages)}")
    if info.replaces:
        lines.append(f"A replay of {info.replaces}")
    if info.replaced_by:
        lines.append(f"Replaced by {info.replaced_by}, so these results do not count")
    title = Text.assemble(plain(info.title or info.name, "bold"), plain(f" ({', '.join(terms)})"))
    return Text("\n").join([title, *map(plain, lines)])


def by_group(rows: Sequence[Standing]) -> list[tuple[str, list[Standing]]]:
    """Each with its title, which is empty if there are no groups."""
    found = groupby(rows, lambda row: row.group)
    return [(f"Group {group}" if group else "", list(own)) for group, own in found]


def _is_unranked(info: TournamentInfo) -> bool:
    return info.status == "open" or (info.status == "cancelled" and not info.games_done)


def _rows_to_show(table: Standings, limit: int | None) -> list[Standing]:
    """The leaders; but before the start, the host wants to know who is missing."""
    if table.info.status != "open":
        groups = [rows for _, rows in by_group(table.standings)]
        return [
            row
            for rows in groups
            for row in rows[: limit and max(1, limit // len(groups) - 3 * (len(groups) > 1))]
        ]
    missing_first = sorted(table.standings, key=lambda row: row.online or row.status != "active")
    return sorted(missing_first[:limit], key=lambda row: (row.group or "", row.seed))


def _range(row: Standing) -> str:
    return "" if row.low is None else f"{row.low:g} to {row.high:g}"


def _places(row: Standing) -> str:
    if row.best_place and row.best_place == row.worst_place:
        return "settled"
    return f"{row.best_place} to {row.worst_place}" if row.best_place else ""


def standings_table(table: Standings, rows: Sequence[Standing], width: int | None) -> Table:
    """Some of the table's rows. Columns with nothing to say are left out."""
    info = table.info
    columns = {
        ">#": [_rank(row, info) for row in rows],
        "Name": [table.label(row.name) for row in rows],
        ">Version": [str(row.version or "") for row in rows],
        ">Rating": [_rating(row) for row in rows],
        ">+/-": [str(row.error or "") for row in rows],
        ">Points": [format_points(row.points) for row in rows],
        ">95 % range": [_range(row) for row in rows],
        "Place": [_places(row) for row in rows],
        ">W": [_star(row, "wins") + str(row.wins) for row in rows],
        ">D": [str(row.draws) for row in rows],
        ">L": [str(row.losses) for row in rows],
        ">+F": [str(row.forfeit_wins or "") for row in rows],
        ">-F": [str(row.forfeit_losses or "") for row in rows],
        ">Byes": [str(row.byes or "") for row in rows],
        ">H2H": [_tie_break(row, "head_to_head") for row in rows],
        ">Buch": [_tie_break(row, "buchholz") for row in rows],
        ">SB": [_tie_break(row, "sonneborn_berger") for row in rows],
        "": [_remark(row, info) for row in rows],
    }
    if _is_unranked(info):
        seeds = (">#",) if info.status == "open" else ()
        columns = {name: columns[name] for name in (*seeds, "Name", ">Version", "")}
    elif info.traits.fitted:
        del columns[">Points"], columns[">95 % range"], columns[">Buch"], columns[">SB"]
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    fit_names(columns, width)
    shown = new_table(*columns)
    for row, *cells in zip(rows, *columns.values(), strict=True):
        won = (
            info.status == "finished"
            and row.rank == 1
            and row.status == "active"
            and not (row.yardstick or row.unranked)
        )
        shown.add_row(*map(plain, cells), style="bold" if won else None)
    return shown


def _rank(row: Standing, info: TournamentInfo) -> str:
    """Before the start, its seed."""
    if info.status == "open":
        return str(row.seed) if row.status == "active" else ""
    return "" if row.yardstick or row.unranked else str(row.rank)


def _rating(row: Standing) -> str:
    return "" if row.rating is None else f"{row.rating}{'?' if row.provisional else ' '}"


def _star(row: Standing, tie_break: str) -> str:
    return "*" if row.decided_by == tie_break else ""


def _tie_break(row: Standing, name: str) -> str:
    value = getattr(row, name)
    return "" if value is None else _star(row, name) + format_points(value)


def _presence(info: TournamentInfo) -> tuple[str, str]:
    return ("no bot yet", "handed in") if info.hosted else ("not connected", "connected")


def _remark(row: Standing, info: TournamentInfo) -> str:
    ended, remarks = info.status in ("finished", "cancelled"), ["yardstick"] * row.yardstick
    if row.status != "active":
        remarks += [row.status] * (row.status != "eliminated" or info.status != "finished")
    elif (info.status == "open" and not row.yardstick) or not (row.online or ended):
        remarks.append(_presence(info)[row.online])
    remarks += ["games not counted"] * row.left_out
    remarks += [f"rated as version {row.rated_version}"] * (row.rated_version is not None)
    return ", ".join(remarks + ["corrected"] * row.corrected)


def standings_view(
    table: Standings, limit: int | None = None, *, width: int | None = None, bar: bool = False
) -> Group:
    """The heading, at most `limit` entrants, and the legend."""
    info, rows = table.info, _rows_to_show(table, limit)
    parts: list[Text | Table] = [heading(info)]
    if bar and info.games_total:
        line = Table.grid()  # a bare bar does not end its line
        line.add_row(ProgressBar(info.games_total, info.games_done, width=50))
        parts.append(line)
    if not rows:
        return Group(*parts, Text("Nobody has joined yet."))
    for title, own in by_group(rows):
        parts += [Text(), plain(title, "bold")] * bool(title) + [standings_table(table, own, width)]
    if notes := "; ".join(_legend(table, rows)):
        parts.append(Text("\n".join(textwrap.wrap(notes, width or len(notes))), "dim"))
    return Group(*parts)


def _legend(table: Standings, shown: Sequence[Standing]) -> Iterator[str]:
    info, everybody = table.info, table.standings
    if len(everybody) > len(shown):
        yield f"and {len(everybody) - len(shown)} more"
    if info.status == "open":
        yield f"{sum(row.online for row in everybody)} of {len(everybody)} {_presence(info)[1]}"
    elif _is_unranked(info):
        yield "no game was played"
    elif info.traits.fitted:
        yield "+/- is the 95 % range of the current version's rating; ? marks a provisional one"
    elif info.traits.bracket:
        yield "ranked by the round reached"
    if any(row.best_place for row in shown):
        yield "Place: those that the ranges leave open"
    if info.traits.bye_scores and any(row.byes for row in shown):
        yield f"a bye scores {info.games_per_pairing}"
    if any(row.forfeit_wins or row.forfeit_losses for row in shown):
        yield "+F, -F: won, lost by forfeit"
    if any(row.left_out for row in shown):
        yield "games against one who played under half of its own count for nobody else"
    if any(row.decided_by for row in shown):
        yield "* broke the tie"
    if info.corrections:
        yield f"for what the host corrected and why: sttt tournament corrections {info.name}"


def tournaments_table(tournaments: Iterable[TournamentInfo]) -> Table:
    rows = ((t.name, t.format, t.entrants, describe_progress(t)) for t in tournaments)
    return new_table("Name", "Format", ">Entrants", "State", rows=rows)


def pairings_table(pairings: Sequence[Pairing], entrants: Standings) -> Table:
    named = [""] * any(pairing.round_name or pairing.group for pairing in pairings)
    table = new_table(
        ">Round", *named, ">Board", "First", "Second", "Score", "Games, for the first"
    )
    table.columns[-1].no_wrap = True
    for pairing in pairings:
        score = f"{format_points(pairing.first_points)}-{format_points(pairing.second_points)}"
        name = pairing.round_name or (pairing.group and f"Group {pairing.group}")
        place = pairing.round, *(name for _ in named), pairing.board
        cells = *place, *(_side(pairing, index, entrants) for index in (0, 1)), score
        games = _describe_games(pairing)
        if pairing.remark:
            who = f"{entrants.label(pairing.winner)} won " if pairing.winner else ""
            games = Text("\n").join([games, plain(who + pairing.remark)])
        table.add_row(*map(plain, cells), games)
    return table


def _side(pairing: Pairing, index: int, entrants: Standings) -> str:
    name = pairing.second if index else pairing.first
    words = [entrants.label(name) if name else "(bye)"]
    if name and pairing.versions and pairing.versions[index]:
        words.append(f"v{pairing.versions[index]}")
    if name in pairing.disqualified:
        words.append("(disqualified)")
    if name in pairing.absent and pairing.forfeit_at:
        words.append(f"(absent; forfeits at {format_time(pairing.forfeit_at)[-8:]})")
    return " ".join(words)


def _describe_games(pairing: Pairing) -> Text:
    """Two to a line, or one phrase for all if none was played."""
    games = [_describe_game(game, pairing.first) for game in pairing.games]
    if len(set(games)) == 1:
        del games[1:]
    return Text(",\n").join(plain(", ".join(games[n : n + 2])) for n in range(0, len(games), 2))


def _describe_game(game: PairingGame, first: str) -> str:
    if game.result is None:
        return f"#{game.game} live" if game.game else "waiting"
    if game.result == "void":
        return "not played" if game.reason == "unplayed" else "both absent"
    won = (game.result == "x") == (game.x == first)
    words = ["drawn" if game.result == "draw" else "won" if won else "lost"]
    if game.game:
        words.insert(0, f"#{game.game}")
    if game.reason in ("forfeit", "no_show", "corrected", "timeout"):
        words.append(f"({game.reason.replace('_', '-')})")
    return " ".join(words)


def log_table(entries: Iterable[TournamentLogEntry]) -> Table:
    rows = (
        (
            e.number,
            format_time(e.done_at),
            e.action + " (undone)" * e.undone,
            e.subject,
            e.note,
            e.by,
        )
        for e in entries
    )
    return new_table(">#", "When", "What", "Who", "Note", "By", rows=rows)
