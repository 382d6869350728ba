"""Showing what a roster would change, and changing it."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...domain.display_names import is_reserved, key
from ...store.base import Database, Transaction
from .. import tournaments
from ..accounts import entering
from ..accounts.entering import Account
from ..accounts.members import sign_out
from ..records import labels, people
from ..records.people import Member
from ..routes import Caller, prepared_command, query
from ..tournaments import Tournament
from .difference import Difference, Entered, new_name
from .entries import complain
from .matching import Match, match
from .members import change_entries, token_line
from .process import read_apart
from .reading import Roster, Source
from .sheets import BadRoster
from .tables import with_details

_Request = m.PreviewRoster | m.EnterRoster


@contextmanager
def _refused_as(code: ErrorCode) -> Iterator[None]:
    try:
        yield
    except BadRoster as error:
        raise Refusal(code, str(error)) from None


def _read(request: _Request) -> Roster:
    with _refused_as(ErrorCode.BAD_MESSAGE):
        return read_apart(Source(request.data, request.column, request.sheet, bool(request.plain)))


def _plan(
    db: Database, tournament: Tournament | None, roster: Roster, request: _Request
) -> Difference:
    """Makes every check, and writes nothing."""
    entrants = _entered(db, tournament) if tournament else {}
    matching = match(
        db,
        tournament.id if tournament else 0,
        {player: key(one.shown) for player, one in entrants.items()},
        roster.entries,
        typed=bool(request.plain),
        replace=request.replace,
    )
    handles = [one.handle for one in matching.matches]
    conflicts = entering.conflicts(db, tournament, handles, request.guests)
    for one in matching.matches:
        if is_reserved(one.entry.shown):
            conflicts[one.handle] = f"the name {one.entry.shown} is reserved"
    if conflicts:
        lines = {one.handle: one.entry.line for one in matching.matches}
        problems = [
            f"line {lines[name]}: {conflicts[name]}"
            for name in sorted(conflicts, key=lines.__getitem__)
        ]
        with _refused_as(ErrorCode.CONFLICT):
            raise complain("these names cannot be given out", problems)
    return Difference(matching, entrants, typed=bool(request.plain))


def _entered(db: Database, tournament: Tournament) -> dict[int, Entered]:
    entrants = [one for one in tournaments.entrants(db, tournament) if not one.house]
    shown = labels.of(db, [one.name for one in entrants], "shown")
    return {one.player_id: Entered(shown.get(one.name, one.name), one.status) for one in entrants}


@query(m.PreviewRoster)
def preview_roster(db: Database, request: m.PreviewRoster) -> m.RosterPreview:
    tournament = tournaments.named(db, request.tournament) if request.tournament else None
    roster = _read(request)
    difference = _plan(db, tournament, roster, request)
    entrants = [
        m.RosterEntrant(
            one.handle,
            _display_name(one),
            len(one.entry.people),
            [person.called for person in one.entry.people] if one.entry.team else [],
        )
        for one in difference.matches
    ]
    return m.RosterPreview(
        column=roster.column,
        columns=roster.columns,
        entrants=entrants,
        changes=difference.changes,
        others=difference.others,
        notes=roster.notes + _shared_token_notes(db, difference),
        sample=roster.sample,
        sheet=roster.sheet,
        sheets=roster.sheets,
        choices=roster.choices,
        question=roster.question,
    )


def _shared_token_notes(db: Database, difference: Difference) -> list[str]:
    """A team's account may have a token from before it had members, which nobody can take back."""
    left = {row.player for row in difference.leavers}
    names = [
        one.entry.shown
        for one in difference.matches
        if one.entry.team
        and one.player
        and (one.player in left or not any(row and row.person for row in one.before))
        and people.has_own_token(db, one.player)
    ]
    advice = "Give the team a new token to shut out anybody who is not in it."
    return [f"The shared token of {name} goes on working. {advice}" for name in names[:10]]


def _display_name(one: Match) -> str | None:
    return None if one.entry.shown == one.handle else one.entry.shown


def _read_whole(request: m.EnterRoster) -> Roster:
    roster = _read(request)
    if roster.question:
        raise Refusal(ErrorCode.BAD_MESSAGE, roster.question)
    return roster


@prepared_command(m.EnterRoster, _read_whole)
def enter_roster(
    tx: Transaction, caller: Caller, request: m.EnterRoster, roster: Roster
) -> m.RosterEntered:
    tournament = tournaments.named(tx, request.tournament)
    difference = _plan(tx, tournament, roster, request)
    matches = difference.matches
    if tx.done_by != "host":
        _check_teams_stay(matches)
    handles = [one.handle for one in matches]
    if request.guests == "remove":
        entering.remove_guests(tx, tournament, handles)
    accounts = entering.accounts_for(tx, tournament, handles)
    who = {one.player: one.handle for one in accounts if difference.enters(one.player)}
    action = change_entries(
        tx, tournament, who, difference.emptied, difference.summary, request.note
    )
    people.remove(tx, difference.outdated, action)
    entry = tournament.entry if request.close is False else "roster"
    # A file of real names unlists even an open event. A latecomer who is typed in does not.
    published = tournament.published if request.plain else tournament.published or 0
    tournaments.update(tx, tournament, tournament.but(entry=entry, published=published))

    tokens, lines = [], []
    for one, account in zip(matches, accounts, strict=True):
        _name_account(tx, one, account)
        members = _members_of(
            tx, one, account, tournament.id, action, difference.file_of(one, action)
        )
        if account.player not in difference.untouched:
            people.add(tx, members)
        if not one.entry.team:
            issued = [(account.token, members)]
        else:
            issued = [(people.first_token(tx, member), [member]) for member in members]
        for token, owners in issued:
            tokens.append(
                m.IssuedToken(account.handle, token, owners[0].called if one.entry.team else None)
            )
            if token:
                lines.append(token_line(account.handle, _display_name(one), token, owners))
    for member in difference.leavers:
        sign_out(tx, member, "the host has changed the teams: connect again")
    tournaments.amend(tx, tournament)
    return m.RosterEntered(tokens, with_details(lines))


def _check_teams_stay(matches: list[Match]) -> None:
    """A member reads the team's sources, which a helper may not."""
    for one in matches:
        were_in = (
            row and row.in_team and row.person and not row.removed_by and row.player == one.player
            for row in one.before
        )
        if one.entry.team and one.player and not all(were_in):
            problem = f"only the host may add a member to {one.entry.shown}, and not a helper"
            raise Refusal(ErrorCode.FORBIDDEN, problem)


def _name_account(tx: Transaction, one: Match, account: Account) -> None:
    if account.token:
        if one.entry.team:
            people.withhold_token(tx, account.player)
        if _display_name(one):
            labels.store(tx, account.player, account.handle, one.entry.shown, from_host=True)
    # A helper's reach ends at the event, so an account from elsewhere keeps its name.
    elif tx.done_by == "host" and (
        new_name(one) or (one.entry.shown != one.entry.text and not any(one.before))
    ):
        labels.store(tx, account.player, account.handle, one.entry.shown, from_host=True)
        labels.announce(tx, account.handle, account.handle)


def _members_of(
    tx: Transaction, one: Match, account: Account, tournament: int, action: int, file: int
) -> list[Member]:
    members: list[Member] = []
    for person, before in zip(one.entry.people, one.before, strict=True):
        number = before.person if before else None
        if number is None and (one.entry.team or not members):
            number = tx.insert("INSERT INTO people (session) VALUES (NULL)")
        member = Member(
            id=0,
            tournament=tournament,
            player=account.player,
            person=number,
            in_team=one.entry.team,
            entrant=one.entry.shown,
            name=person.name,
            name_key=person.key or ("" if one.entry.team else one.entry.key),
            number=person.number or (before.number if before else ""),
            address=person.address or (before.address if before else ""),
            details=msgspec.json.encode(person.details).decode(),
            file=file,
            made_account=bool(account.token),
            added_by=action,
            removed_by=None,
        )
        members.append(member)
    return members
