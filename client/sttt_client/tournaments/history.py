"""A league's ratings over time, at the terminal or as CSV."""

from bisect import bisect_right

from rich.console import Group

from sttt_protocol.messages import LeagueHistory, LeagueLine
from sttt_protocol.spreadsheets import to_csv, utc

from ..tables import local_time, new_table, plain

_BARS = "▁▂▃▄▅▆▇█"
_COLUMNS = 36


def history_chart(history: LeagueHistory) -> Group:
    """A row of bars for each entrant, all on one scale of time and of rating."""
    lines = [line for line in history.lines if line.points]
    points = [point for line in lines for point in line.points]
    if not points:
        return Group(plain("No ratings yet."))
    start, end = min(point.at for point in points), max(point.at for point in points)
    low, high = min(point.rating for point in points), max(point.rating for point in points)

    def bars(line: LeagueLine) -> str:
        times = [point.at for point in line.points]
        moments = (start + (end - start) * step // _COLUMNS for step in range(1, _COLUMNS + 1))
        known = (line.points[: bisect_right(times, moment)] for moment in moments)
        scale = len(_BARS) / (high - low + 1)
        return "".join(_BARS[int((one[-1].rating - low) * scale)] if one else " " for one in known)

    rows = (
        (
            history.label(line.name),
            (last := line.points[-1]).version or "",
            last.rating,
            last.error,
            bars(line),
        )
        for line in lines
    )
    legend = f"From {local_time(start)} to {local_time(end)}; {_BARS[0]} {low}, {_BARS[-1]} {high}"
    table = new_table("Name", ">Version", ">Rating", ">+/-", "Over time", rows=rows)
    return Group(table, plain(legend, "dim"))


def history_csv(history: LeagueHistory) -> str:
    """If any entrant has a display name, that is the last column."""
    headings = ["name", "time", "version", "rating", "error"] + ["display_name"] * bool(
        history.labels
    )
    rows = (
        (line.name, utc(one.at), one.version, one.rating, one.error, history.labels.get(line.name))
        for line in history.lines
        for one in line.points
    )
    return to_csv([headings, *(row[: len(headings)] for row in rows)])
