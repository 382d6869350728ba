"""The host enters players in a tournament, and accounts are made for those who have none."""

from typing import NamedTuple

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m
from sttt_protocol.messages.base import is_name
from sttt_protocol.messages.rosters import Guests

from ...store.base import Database, Transaction
from .. import tournaments
from ..records import identity, labels, players, rights, visibility
from ..records.players import Player
from ..routes import Caller, command
from ..tournaments import Entrant, Tournament
from . import display_names, login


class Account(NamedTuple):
    player: int
    handle: str
    token: str | None  # if it has just been made


def conflicts(
    db: Database, tournament: Tournament | None, names: list[str], guests: Guests | None
) -> dict[str, str]:
    """The names that a roster cannot have, each with the reason.

    Only the host knows whether a guest who has joined is the one whom the roster means.
    """
    joined = {one.player_id for one in _guests_entered(db, tournament, names)} if tournament else ()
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
    db: Database, guest: Player, joined: Tournament | None, guests: Guests | None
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


def _guests_entered(db: Database, tournament: Tournament, names: list[str]) -> list[Entrant]:
    wanted = {name.lower() for name in names}
    named = [one for one in tournaments.entrants(db, tournament) if one.name.lower() in wanted]
    known = players.by_ids(db, [one.player_id for one in named])
    return [one for one in named if one.player_id in known and not known[one.player_id].registered]


def remove_guests(tx: Transaction, tournament: Tournament, names: list[str]) -> None:
    """Those who have joined under these names."""
    for guest in _guests_entered(tx, tournament, names):
        tournaments.erase(tx, tournament, [guest])
        why = f"the host has given the name {guest.name} to an entrant of {tournament.name}"
        login.dismiss(tx, players.named(tx, guest.name), ErrorCode.KICKED, why)
        tournaments.note(
            tx, tournament, "withdraw", guest.name, "a guest under a name of the roster"
        )


@command(m.AddEntrant)
def add_entrant(tx: Transaction, caller: Caller, request: m.AddEntrant) -> m.Tokens:
    tournament = tournaments.named(tx, request.tournament)
    shown = display_names.read(request.name)
    if player := players.find(tx, shown):
        handle = player.name
    else:
        players.check_name(shown)
        handle = shown if is_name(shown) else display_names.free_handle(tx, shown)
    entrant = player and tournaments.entrant(tx, tournament, player.id)
    if entrant and entrant.active:
        raise Refusal(ErrorCode.CONFLICT, f"{entrant.label} is in {tournament.name} already")
    if players.ban_reason(tx, handle) is not None:
        raise Refusal(ErrorCode.CONFLICT, f"{shown} is banned")
    if entrant:
        tournaments.check_may_return(tx, tournament, entrant)
    [account] = accounts_for(tx, tournament, [handle])
    if account.token and tournament.hosted and tx.paired:
        raise rights.opens_sources()
    if account.token and not is_name(shown):
        labels.store(tx, account.player, handle, shown, from_host=True)
    action = "reinstate" if entrant else "add" if tournament.status == "open" else "late_entry"
    who = account.player, account.handle
    tournaments.note_entry(tx, tournament, action, who, request.note)
    tournaments.enter(tx, tournament, [who])
    tournaments.amend(tx, tournament)
    return m.Tokens(tokens=[m.IssuedToken(account.handle, account.token)])


def accounts_for(tx: Transaction, tournament: Tournament, handles: list[str]) -> list[Account]:
    """Makes those that are missing, unless the tournament has no room for them."""
    entered = {one.player_id for one in tournaments.entrants(tx, tournament)}
    holders = [players.by_name(tx, handle) for handle in handles]
    known = sum(player is not None and player.id in entered for player in holders)
    tournaments.check_room(tournament, newcomers=len(handles) - known)
    accounts = []
    for handle, player in zip(handles, holders, strict=True):
        if player and tournaments.holds_name(tx, player):
            accounts.append(Account(player.id, player.name, None))
            continue
        if player:
            players.forget(tx, player.id)
        number, token = players.create(tx, handle, registered=True, token=identity.new_token(tx))
        visibility.unlist_player(tx, number)
        accounts.append(Account(number, handle, token))
    return accounts
