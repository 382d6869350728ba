"""The private folder: grades, what each team handed in, and the record.

A client adds the teams' sources itself, since the server never unpacks them.
"""

import json
from typing import cast

import msgspec

from sttt_protocol import format_clock
from sttt_protocol import messages as m
from sttt_protocol.spreadsheets import for_excel, to_csv, utc

from ...store.base import Database
from .. import tournaments
from ..contest import term, workers
from ..records import labels
from ..rosters import tables
from ..routes import query
from . import paging
from .paging import Page

_VERSION_COLUMNS = (
    *("name", "version", "time", "sha256", "language", "speaks", "tools", "handed_in_by"),
    *("extension", "display_name"),
)


@query(m.GetPrivateExport)
def get_private_export(db: Database, request: m.GetPrivateExport) -> m.Export:
    hosted = tournaments.named(db, request.tournament).hosted
    sections = (_grades, _record, _versions, _conditions) if hosted else (_results, _record)
    return paging.reply(db, request.tournament, request.cursor, sections)


def _grades(db: Database, name: str, start: int) -> Page:
    return Page({"grades.csv": for_excel(to_csv(tables.results(db, name)))})


def _results(db: Database, name: str, start: int) -> Page:
    return Page({"results.csv": for_excel(to_csv(tables.results(db, name)))})


def _record(db: Database, name: str, start: int) -> Page:
    page = cast(m.TournamentLog, tournaments.get_log.serve(db, m.GetTournamentLog(name, start)))
    lines = [(utc(one.done_at), one.action, one.subject, one.note, one.by) for one in page.entries]
    text = paging.csv_page(("time", "action", "subject", "note", "by"), lines, start, page.next)
    return Page({"record.csv": text}, page.next)


def _versions(db: Database, name: str, start: int) -> Page:
    page = labels.attach(db, cast(m.Sources, term.get_sources.serve(db, m.GetSources(name, start))))
    lines = []
    for source in page.sources:
        cells: tuple[object, ...] = (None,) * 7
        if one := source.version:
            cells = one.number, utc(one.made_at), one.sha256, one.language, one.speaks
            cells += one.tools, one.by
        extension = source.extension and utc(source.extension)
        lines.append((source.team, *cells, extension, page.labels.get(source.team)))
    text = paging.csv_page(_VERSION_COLUMNS, lines, start, page.next)
    return Page({"versions.csv": text}, page.next)


def _conditions(db: Database, name: str, start: int) -> Page:
    tournament = tournaments.named(db, name)
    info = tournaments.describe(db, tournament)
    terms = "format", "rules", "games_per_pairing", "openings", "allow_engine"
    conditions = {term: getattr(info, term) for term in (*terms, "replaces", "replaced_by")}
    conditions |= {
        "clock": format_clock(info.clock),
        "deadline": info.deadline and utc(info.deadline),
    }
    conditions["sandboxes"] = [
        {
            "first_game": utc(first_at),
            "limits": msgspec.to_builtins(sandbox.limits),
            "tools": dict(zip(sandbox.languages, sandbox.tools, strict=False)),
        }
        for first_at, sandbox in workers.sandboxes_of(db, tournament.id)
    ]
    return Page({"conditions.json": json.dumps(conditions, indent=2).encode() + b"\n"})
