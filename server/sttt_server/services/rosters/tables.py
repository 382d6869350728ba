"""The host's private tables, which give a roster's other columns back: a line for each row."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, takewhile

import msgspec

from sttt_protocol import messages as m

from ...store.base import Database
from .. import tournaments
from ..contest import grades
from ..records import labels, people
from ..routes import query

_PAGE_BYTES = 500_000
_FIGURES = (
    *("group", "points", "rating", "error", "wins", "draws", "losses"),
    *("forfeit_wins", "forfeit_losses", "byes", "status"),
)
Details = list[dict[str, str]]


def with_details(entrants: Sequence[tuple[Mapping[str, object], Details]]) -> list[list[str]]:
    """Headings, and then rows. A column of ours that is None for everybody is left out."""
    ours = dict.fromkeys(entrants[0][0] if entrants else ("name", "token"))
    used = [
        title
        for title in ours
        if not entrants or any(own[title] is not None for own, _ in entrants)
    ]
    theirs = dict.fromkeys(title for _, details in entrants for row in details for title in row)
    table = [[*used, *(f"{t} (roster)" if t.lower() in ours else t for t in theirs)]]
    for own, details in entrants:
        cells = [_text(own[title]) for title in used]
        table += ([*cells, *(row.get(title, "") for title in theirs)] for row in details or [{}])
    return table


def _text(value: object) -> str:
    return "" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)


def _details(db: Database, tournament: tournaments.Tournament) -> dict[str, Details]:
    teams = people.of_tournament(db, tournament.id)
    return {
        entrant.name: [member.columns for member in teams[entrant.player_id]]
        for entrant in tournaments.entrants(db, tournament)
        if entrant.player_id in teams
    }


def results(db: Database, name: str) -> list[list[str]]:
    """The standings with the roster's columns, under their headings."""
    standings = tournaments.get_standings.serve(db, m.GetStandings(name))
    assert isinstance(standings, m.Standings)
    details = _details(db, tournaments.named(db, name))
    shown = labels.of(db, [line.name for line in standings.standings], "shown")
    graded, entrants = grades.columns(db, standings), []
    for line in (line for line in standings.standings if line.name in graded):
        rank = None if line.yardstick else line.rank
        own = {"rank": rank, "name": line.name, "display_name": shown.get(line.name)}
        figures = {title: getattr(line, title) for title in _FIGURES}
        entrants.append((own | figures | graded[line.name], details.get(line.name, [])))
    return with_details(entrants)


def page_of(table: list[list[str]], cursor: int | None) -> tuple[list[list[str]], int | None]:
    """With the next page's cursor."""
    start = cursor or 0
    sizes = accumulate(len(msgspec.msgpack.encode(row)) for row in table[start:])
    end = start + max(1, len(list(takewhile(lambda size: size <= _PAGE_BYTES, sizes))))
    return table[start:end], end if end < len(table) else None


@query(m.GetResults)
def get_results(db: Database, request: m.GetResults) -> m.Results:
    page, cursor = page_of(results(db, request.tournament), request.cursor)
    details = _details(db, tournaments.named(db, request.tournament))
    return m.Results(page, any(map(any, details.values())), next=cursor)
