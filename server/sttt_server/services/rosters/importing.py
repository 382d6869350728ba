"""Entering a file's entrants: their names for the wire, their accounts, and their other columns."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import msgspec

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m
from sttt_protocol.messages.base import is_name

from ...domain.display_names import ascii_names, key
from ...store.base import Database, Transaction
from .. import tournaments
from ..accounts import display_names, entering
from ..records import players
from ..routes import Caller, command, query
from ..tournaments import Tournament
from .reading import Entry, Roster, complain, read_roster
from .sheets import BadRoster
from .tables import with_details


class Plan(NamedTuple):
    roster: Roster
    named: dict[str, Entry]  # by the name for the wire, best seed first


@contextmanager
def _refused_as(code: ErrorCode) -> Iterator[None]:
    try:
        yield
    except BadRoster as error:
        raise Refusal(code, str(error)) from None


def _plan(
    db: Database, tournament: Tournament | None, request: m.PreviewRoster | m.EnterRoster
) -> Plan:
    """Makes every check, and writes nothing."""
    with _refused_as(ErrorCode.BAD_MESSAGE):
        roster = read_roster(request.data, request.column, plain=bool(request.plain))
    names = [one.name for one in tournaments.entrants(db, tournament)] if tournament else []
    entered = {name: name for name in names} | display_names.of(db, names)
    named = _give_names(db, roster.entries, entered)
    problems = entering.conflicts(db, tournament, list(named), request.guests)
    problems |= _look_alikes(named, entered)
    if problems:
        lines = sorted((named[name].line, text) for name, text in problems.items())
        with _refused_as(ErrorCode.CONFLICT):
            raise complain(
                "these names cannot be given out", [f"line {n}: {text}" for n, text in lines]
            )
    return Plan(roster, named)


def _give_names(db: Database, found: list[Entry], entered: dict[str, str]) -> dict[str, Entry]:
    """A name in another script finds the account that it was given before, or else a free name."""
    taken = {entry.text.lower() for entry in found}
    in_the_event = {key(shown): name for name, shown in entered.items()}

    def fits(name: str, entry: Entry) -> bool:
        if name.lower() in taken or players.is_reserved(name):
            return False
        if players.by_name(db, name) is None:
            return True
        return key(display_names.of(db, [name]).get(name, "")) == key(entry.display_name)

    named = {}
    for entry in found:
        name = entry.text
        if not is_name(name):
            name = in_the_event.get(key(entry.display_name), "")
            if not name or name.lower() in taken:
                name = next(name for name in ascii_names(entry.text) if fits(name, entry))
        taken.add(name.lower())
        named[name] = entry
    return named


def _look_alikes(named: dict[str, Entry], entered: dict[str, str]) -> dict[str, str]:
    """No entrant's display name may read as another's name, of either kind."""
    listed = {name.lower() for name in named}
    bearers = {key(shown): name for name, shown in entered.items() if name.lower() not in listed}
    bearers |= {name.lower(): name for name in (*entered, *named)}
    problems = {}
    for name, entry in named.items():
        other = bearers.setdefault(key(entry.display_name), name)
        if other != name:
            problems[name] = f"{entry.display_name} could be taken for the entrant {other}"
    return problems


def _shown(name: str, entry: Entry) -> str | None:
    return None if entry.display_name == name else entry.display_name


@query(m.PreviewRoster)
def preview_roster(db: Database, request: m.PreviewRoster) -> m.RosterPreview:
    roster, named = _plan(
        db, tournaments.named(db, request.tournament) if request.tournament else None, request
    )
    entrants = [
        m.RosterEntrant(name, _shown(name, entry), len(entry.details))
        for name, entry in named.items()
    ]
    return m.RosterPreview(roster.column, roster.columns, entrants)


@command(m.EnterRoster)
def enter_roster(tx: Transaction, caller: Caller, request: m.EnterRoster) -> m.RosterEntered:
    tournament = tournaments.named(tx, request.tournament)
    named = _plan(tx, tournament, request).named
    close = request.close is not False
    tokens = entering.enter_roster(
        tx, tournament, list(named), request.guests, close=close, note=request.note
    ).tokens
    ids = {one.name: one.player_id for one in tournaments.entrants(tx, tournament)}
    lines = []
    for issued, (name, entry) in zip(tokens, named.items(), strict=True):
        player, shown = ids[issued.name], _shown(name, entry)
        # A helper's reach ends at the event, so an account from elsewhere keeps its looks.
        if shown and (issued.token or tx.done_by == "host"):
            display_names.store(tx, player, issued.name, shown, from_host=True)
        if any(entry.details):
            tx.execute(
                "DELETE FROM members WHERE tournament = ? AND player = ?", tournament.id, player
            )
            for details in entry.details:
                tx.execute(
                    "INSERT INTO members (tournament, player, in_team, entrant, details) "
                    "VALUES (?, ?, ?, ?, ?)",
                    *(tournament.id, player, len(entry.details) > 1, entry.display_name),
                    msgspec.json.encode(details).decode(),
                )
        own = {"name": issued.name, "token": issued.token or "", "display_name": shown}
        if issued.token:
            lines.append((own, entry.details))
    return m.RosterEntered(tokens, with_details(lines))
