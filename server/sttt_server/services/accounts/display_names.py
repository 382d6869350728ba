"""Choosing names. `records/labels.py` says how they are stored and shown.

A player may choose a name that could not be taken for anybody else's. The host may give any name,
since two pupils can have the same one, and its bearer cannot change it.
"""

from contextlib import suppress
from itertools import islice

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...domain.display_names import BadName, ascii_names, key, look, tidy
from ...store import locks
from ...store.base import Database, Transaction
from .. import tournaments
from ..records import audit, labels, players
from ..records.players import Player
from ..records.visibility import Sight
from ..routes import Caller, command, listing, query

_SUGGESTIONS = 20


@listing(m.GetDisplayNames)
def get_display_names(db: Database, sight: Sight, request: m.GetDisplayNames) -> m.DisplayNames:
    seen, places = sight.players(), ", ".join(["lower(?)"] * len(request.names) or ["NULL"])
    hidden = f"lower(name) IN ({places}) AND NOT {seen.sql}"
    left_out = {
        one.name.lower() for one in players.where(db, hidden, *request.names, *seen.parameters)
    }
    found = labels.of(db, [name for name in request.names if name.lower() not in left_out], "shown")
    return m.DisplayNames([m.Named(*pair) for pair in found.items()])


def read(typed: str) -> str:
    try:
        return tidy(typed)
    except BadName as error:
        raise Refusal(ErrorCode.BAD_MESSAGE, str(error)) from None


def chosen_in(hello: m.Hello) -> str | None:
    return read(hello.display_name) if hello.display_name else hello.name


def _check_free(db: Database, name: str, own: int = 0) -> list[Player]:
    """Refuses a name that is in use, or looks like one. Gives the guests who have let it lapse."""
    players.check_name(name)
    found = [players.by_id(db, other) for other in labels.look_alikes(db, name, 5) - {own}]
    others = [other for other in found if other]
    for other in others:
        if tournaments.holds_name(db, other):
            same = key(name) == other.name.lower() or key(other.label).startswith(key(name))
            problem = "is taken" if same else "looks like another player's"
            raise Refusal(
                ErrorCode.CONFLICT,
                f"the name {name} {problem}: choose another, or sign in if it is yours",
            )
    return others


def claim(tx: Transaction, name: str, own: int = 0) -> None:
    """Makes way for a name that a player has chosen, or refuses it."""
    tx.lock(locks.name(key(name)), locks.name(look(name)))
    if lapsed := _check_free(tx, name, own):
        tx.lock(*(locks.player(guest.id) for guest in lapsed))
        for guest in _check_free(tx, name, own):
            players.forget(tx, guest.id)


def free_handle(db: Database, shown: str, own: int = 0) -> str:
    """The first handle for this display name that nobody else holds."""
    for handle in islice(ascii_names(shown), _SUGGESTIONS):
        holder = players.by_name(db, handle)
        if holder and holder.id == own:
            return handle
        with suppress(Refusal):
            _check_free(db, handle, own)
            if not (holder and tournaments.holds_name(db, holder)):
                return handle
    raise Refusal(ErrorCode.CONFLICT, f"too many are called something like {shown}: add a word")


@query(m.SuggestName)
def suggest_name(db: Database, request: m.SuggestName) -> m.DisplayNames:
    shown = read(request.display_name)
    _check_free(db, shown)
    return m.DisplayNames([m.Named(free_handle(db, shown), shown)])


def _change(tx: Transaction, player: Player, shown: str, *, from_host: bool) -> None:
    labels.store(tx, player.id, player.name, shown, from_host=from_host)
    labels.announce(tx, player.name, player.name)


@command(m.SetDisplayName)
def set_display_name(tx: Transaction, caller: Caller, request: m.SetDisplayName) -> None:
    tx.lock_only(locks.player(caller.player))
    player = players.calling(tx, caller)
    given = tx.value("SELECT from_host FROM display_names WHERE player = ?", player.id)
    if given or players.former_names(tx, player.id):
        raise Refusal(ErrorCode.FORBIDDEN, "the host gave you your name: ask for a change")
    shown = read(request.display_name) if request.display_name else player.name
    claim(tx, shown, player.id)
    _change(tx, player, shown, from_host=False)


@command(m.GiveDisplayName)
def give_display_name(tx: Transaction, caller: Caller, request: m.GiveDisplayName) -> None:
    player = players.named(tx, request.name)
    shown = read(request.display_name) if request.display_name else player.name
    if shown != player.name:
        players.check_name(shown)
    _change(tx, player, shown, from_host=True)
    audit.about(tx, "display_name", player.id)
