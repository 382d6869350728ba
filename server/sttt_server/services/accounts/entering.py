"""The host enters players in a tournament, and accounts are made for those who have none."""

from typing import Literal

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...store.base import Database, Transaction
from .. import tournaments
from ..records import players
from ..records.players import Player
from ..routes import Caller, command
from ..tournaments import Entrant, Tournament
from . import login

Guests = Literal["keep", "remove"] | None
_CONFLICTS_SHOWN = 20


@command(m.ImportRoster)
def import_roster(tx: Transaction, caller: Caller, request: m.ImportRoster) -> m.Tokens:
    return enter_roster(
        tx, tournaments.named(tx, request.tournament), request.names, request.guests
    )


def enter_roster(
    tx: Transaction,
    tournament: Tournament,
    names: list[str],
    guests: Guests,
    *,
    close: bool = True,
    note: str | None = None,
) -> m.Tokens:
    _refuse(conflicts(tx, tournament, names, guests))
    for guest in guests_entered(tx, tournament, names) if guests == "remove" else []:
        _remove_guest(tx, tournament, guest)
    tokens, who = _accounts(tx, tournament, names, reinstate=False)
    before = tournaments.before_changing(tx, tournament, dict(who))
    before = before.but(terms={"entry": tournament.entry})
    tournaments.note(
        tx, tournament, "roster", note=note, detail=f"{len(names)} names", before=before
    )
    if close:
        tournaments.update(tx, tournament, tournament.but(entry="roster"))
    tournaments.enter(tx, tournament, who)
    tournaments.amend(tx, tournament)
    return tokens


def conflicts(
    db: Database, tournament: Tournament | None, names: list[str], guests: Guests
) -> dict[str, str]:
    """The names that a roster cannot have, each with the reason.

    Only the host knows whether a guest who has joined is the one whom the roster means.
    """
    joined = {one.player_id for one in guests_entered(db, tournament, names)} if tournament else ()
    found = {}
    for name in names:
        player = players.by_name(db, name)
        if players.ban_reason(db, name) is not None:
            found[name] = f"{name} is banned"
        elif player and not player.registered and tournaments.holds_name(db, player):
            entered = tournament if player.id in joined else None
            if holds := _what_holds(db, player, entered, guests):
                found[name] = f"{name} is the name of a guest who {holds}"
    return found


def _what_holds(
    db: Database, guest: Player, joined: Tournament | None, guests: Guests
) -> str | None:
    if joined and guests == "keep":
        return None
    if joined and joined.status != "open":
        return f"is playing in {joined.name}: keep it, or rename it"
    if joined and guests is None:
        return f"has joined {joined.name}: say whether to keep or remove it"
    for other in tournaments.entered_by(db, guest.id):
        if not joined or other.id != joined.id:
            return f"is in the tournament {other.name}"
    return "has a live game" if guest.playing else None if joined else "is connected"


def _refuse(complaints: dict[str, str]) -> None:
    if complaints:
        more = len(complaints) - _CONFLICTS_SHOWN
        shown = [*complaints.values()][:_CONFLICTS_SHOWN] + [f"and {more} more"] * (more > 0)
        raise Refusal(ErrorCode.CONFLICT, "; ".join(shown))


def guests_entered(db: Database, tournament: Tournament, names: list[str]) -> list[Entrant]:
    wanted = {name.lower() for name in names}
    named = [one for one in tournaments.entrants(db, tournament) if one.name.lower() in wanted]
    known = players.by_ids(db, [one.player_id for one in named])
    return [one for one in named if one.player_id in known and not known[one.player_id].registered]


def _remove_guest(tx: Transaction, tournament: Tournament, entrant: Entrant) -> None:
    tournaments.erase(tx, tournament, [entrant])
    why = f"the host has given the name {entrant.name} to an entrant of {tournament.name}"
    login.dismiss(tx, players.named(tx, entrant.name), ErrorCode.KICKED, why)
    tournaments.note(tx, tournament, "withdraw", entrant.name, "a guest under a name of the roster")


@command(m.AddEntrant)
def add_entrant(tx: Transaction, caller: Caller, request: m.AddEntrant) -> m.Tokens:
    tournament, player = (
        tournaments.named(tx, request.tournament),
        players.by_name(tx, request.name),
    )
    entrant = player and tournaments.entrant(tx, tournament, player.id)
    if entrant and entrant.active:
        raise Refusal(ErrorCode.CONFLICT, f"{entrant.name} is in {tournament.name} already")
    if players.ban_reason(tx, request.name) is not None:
        raise Refusal(ErrorCode.CONFLICT, f"{request.name} is banned")
    if entrant:
        tournaments.check_may_return(tx, tournament, entrant)
    tokens, who = _accounts(tx, tournament, [request.name], reinstate=True)
    action = "reinstate" if entrant else "add" if tournament.status == "open" else "late_entry"
    tournaments.note_entry(tx, tournament, action, who[0], request.note)
    tournaments.enter(tx, tournament, who)
    tournaments.amend(tx, tournament)
    return tokens


def _accounts(
    tx: Transaction, tournament: Tournament, names: list[str], *, reinstate: bool
) -> tuple[m.Tokens, list[tuple[int, str]]]:
    """A roster does not undo a disqualification."""
    entered = {one.player_id: one for one in tournaments.entrants(tx, tournament)}
    holders: dict[str, Player | None] = {}
    for name in names:
        if name.lower() in holders:
            raise Refusal(ErrorCode.BAD_MESSAGE, f"{name} is in `names` twice")
        player = players.by_name(tx, name)
        if player and not tournaments.holds_name(tx, player):
            players.forget(tx, player.id)
            player = None
        holders[name.lower()] = player
    known = sum(player is not None and player.id in entered for player in holders.values())
    tournaments.check_room(tournament, newcomers=len(names) - known)

    who, tokens = [], []
    for name, player in zip(names, holders.values(), strict=True):
        number, token = (player.id, None) if player else players.create(tx, name, registered=True)
        tokens.append(m.IssuedToken(player.name if player else name, token))
        if reinstate or number not in entered or entered[number].active:
            who.append((number, tokens[-1].name))
    return m.Tokens(tokens=tokens), who
