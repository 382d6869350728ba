"""The public folder. It is made only of what any onlooker of the tournament may ask for."""

import json
from collections import defaultdict
from importlib.resources import files
from typing import cast

import msgspec

from sttt_protocol import format_clock
from sttt_protocol import messages as m
from sttt_protocol.results import game_json, standings_csv, standings_data
from sttt_protocol.spreadsheets import for_excel, utc

from ...store.base import Database
from .. import tournaments
from ..games import history
from ..records import labels
from ..records.visibility import EVERYTHING
from ..routes import query
from . import paging
from .paging import Page

_GAMES_ON_A_PAGE = 500
_GAMES_IN_A_FILE = 200  # of replays, by their ids


@query(m.GetExport)
def get_export(db: Database, request: m.GetExport) -> m.Export:
    sections = _site, _standings, _corrections, _pairings, _games
    return paging.reply(db, request.tournament, request.cursor, sections)


def _table(db: Database, name: str) -> m.Standings:
    return labels.attach(
        db, cast(m.Standings, tournaments.get_standings.serve(db, m.GetStandings(name)))
    )


def _script(call: str, data: object) -> bytes:
    """A line that gives `data` to the site. See site.js."""
    return call.format(json.dumps(data, separators=(",", ":"))).encode() + b";\n"


def _site(db: Database, name: str, start: int) -> Page:
    site = files(__package__) / "site"
    return Page(
        {file: (site / file).read_bytes() for file in ("index.html", "site.css", "site.js")}
    )


def _standings(db: Database, name: str, start: int) -> Page:
    table = _table(db, name)
    info, data = table.info, standings_data(table)
    facts = info.traits.title, f"{info.rules} rules", format_clock(info.clock)
    state: str = "not started" if info.status == "open" else info.status
    state += f", and replaced by {info.replaced_by}" * bool(info.replaced_by)
    for_the_site = {
        "title": info.title,
        "about": " · ".join([*facts, f"{info.games_done:,} games", state]),
        "gamesInAFile": _GAMES_IN_A_FILE,
        "standings": data["standings"],
    }
    return Page(
        {
            "standings.csv": for_excel(standings_csv(table)),
            "standings.json": json.dumps(data, indent=2).encode() + b"\n",
            "results.js": _script("Object.assign(results, {})", for_the_site),
        }
    )


def _corrections(db: Database, name: str, start: int) -> Page:
    page = cast(m.Corrections, tournaments.get_corrections.serve(db, m.GetCorrections(name, start)))
    rows = [(utc(entry.done_at), entry.subject, entry.note) for entry in page.entries]
    text = paging.csv_page(("time", "game", "correction"), rows, start, page.next)
    return Page({"corrections.csv": text}, page.next)


def _pairings(db: Database, name: str, start: int) -> Page:
    page = cast(m.Pairings, tournaments.get_pairings.serve(db, m.GetPairings(name, cursor=start)))
    text = b",\n".join(map(msgspec.json.encode, page.pairings))
    if not start:
        text = b'{"pairings": [\n' + text
    elif text:
        text = b",\n" + text
    if page.next is None:
        text += b'\n], "display_names": %b}\n' % msgspec.json.encode(_table(db, name).labels)
    for_the_site = [
        {
            "first": pairing.first,
            "second": pairing.second,
            "points": (pairing.first_points, pairing.second_points),
            "versions": pairing.versions,
            "games": games,
        }
        for pairing in page.pairings
        if (games := [(one.game, one.x, one.o, one.result) for one in pairing.games if one.result])
    ]
    script = _script("results.pairings.push(...{})", for_the_site)
    return Page({"pairings.json": text, "results.js": script}, page.next)


def _games(db: Database, name: str, start: int) -> Page:
    request = m.GetGames(
        tournament=name,
        oldest_first=True,
        cursor=str(start) if start else None,
        limit=_GAMES_ON_A_PAGE,
    )
    page = labels.attach(db, cast(m.Games, history.get_games.serve(db, EVERYTHING, request)))
    replays: dict[str, dict[str, object]] = defaultdict(dict)
    for game in page.games:
        replays[f"replays/{int(game.game) // _GAMES_IN_A_FILE}.js"][game.game] = {
            "x": game.x,
            "o": game.o,
            "moves": game.moves,
            "opening": game.opening_plies or 0,
            "result": game.result,
            "reason": game.reason,
        }
    made = {path: _script("Object.assign(results.games, {})", own) for path, own in replays.items()}
    made["games.jsonl"] = b"".join(game_json(game, page.labels) + b"\n" for game in page.games)
    return Page(made, int(page.next) if page.next else None)
