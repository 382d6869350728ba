"""Players' rows, their tokens, and sending them messages."""

import hashlib
import re
import secrets
from collections.abc import Collection
from typing import Literal, NamedTuple

from sttt_protocol import ErrorCode, Refusal, codec
from sttt_protocol.errors import quote
from sttt_protocol.messages import Event
from sttt_protocol.messages.base import is_name

from ...domain.display_names import is_reserved, key
from ...store import locks
from ...store.base import Database, Transaction
from ...store.notices import Tell
from ..routes import Caller
from . import labels

Switch = Literal["registration", "guests"]
ERASED = "erased-"  # and the player's id


class Player(NamedTuple):
    id: int
    name: str
    registered: int
    human: int
    node: int
    session: int | None
    clock_from: int
    playing: int
    balance: int
    last_opponent: int
    house: int
    left_at: int
    label: str  # the name that people see

    @property
    def online(self) -> bool:
        return self.session is not None


_LABEL = labels.column("players.id", "players.name")
COLUMNS = ", ".join(_LABEL if name == "label" else f"players.{name}" for name in Player._fields)
_SELECT = f"SELECT {COLUMNS} FROM players WHERE"


def where(db: Database, condition: str, *parameters: object) -> list[Player]:
    rows = db.rows(f"{_SELECT} {condition}", *parameters)
    return list(map(Player._make, rows))


def by_id(db: Database, player: int) -> Player | None:
    """None for a guest that has expired or lost its name."""
    return next(iter(where(db, "id = ?", player)), None)


def by_ids(db: Database, ids: Collection[int]) -> dict[int, Player]:
    """Those that exist."""
    found = where(db, f"id IN ({', '.join('?' * len(ids))})", *ids) if ids else []
    return {player.id: player for player in found}


def by_name(db: Database, name: str) -> Player | None:
    return next(iter(where(db, "lower(name) = ?", name.lower())), None)


def house_bot_online(db: Database, name: str) -> Player | None:
    found = by_name(db, name)
    return found if found and found.house and found.online else None


def pair(db: Database, first: int, second: int) -> tuple[Player, Player]:
    """Two players that are known to exist."""
    # With OR, SQLite would build a temporary table, which costs more than the reading.
    one, other = where(db, f"id = ? UNION ALL {_SELECT} id = ?", first, second)
    return (one, other) if one.id == first else (other, one)


def find(db: Database, typed: str, tournament: int = 0) -> Player | None:
    """The player with this handle, or else this display name or label, or else this former handle.

    Refuses a name that several players have, and lists them, unless just one is in `tournament`.
    """
    wanted = key(typed)
    if is_name(wanted) and (player := by_name(db, wanted)):
        return player
    bearers = "id IN (SELECT player FROM display_names WHERE key = ?)"
    found = where(db, f"{bearers} LIMIT 10", wanted)
    if len(found) > 1 and tournament:
        entered = "EXISTS (SELECT 1 FROM entrants WHERE tournament = ? AND player = players.id)"
        found = where(db, f"{bearers} AND {entered} LIMIT 10", wanted, tournament) or found
    if len(found) > 1:
        choices = ", ".join(sorted(one.label for one in found))
        message = f"more than one player has that name, so give the handle in brackets: {choices}"
        raise Refusal(ErrorCode.CONFLICT, message)
    if not found and (labelled := re.fullmatch(r"(.+) \(([\w.-]+)\)", wanted)):
        found = where(db, f"{bearers} AND lower(name) = ?", *labelled.groups())
    if not found and is_name(wanted):
        spaced = "' ' || former_names || ' '"
        renamed = f"former_names != '' AND replace({spaced}, ?, '') != {spaced} ORDER BY id DESC"
        found = where(db, renamed, f" {wanted} ")
    return next(iter(found), None)


def named(db: Database, typed: str) -> Player:
    """As `find`, for a player who must exist."""
    if player := find(db, typed):
        return player
    raise nobody_named(typed)


def nobody_named(typed: str) -> Refusal:
    name = typed if typed.isprintable() and len(typed) <= 100 else quote(typed)
    return Refusal(ErrorCode.NOT_FOUND, f"there is no player named {name}")


def calling(db: Database, caller: Caller) -> Player:
    """The sender of a request, unless a newer connection has taken its place."""
    player = by_id(db, caller.player)
    if player is None or player.session != caller.session:
        raise Refusal(ErrorCode.REPLACED, "a newer connection has taken over this name")
    return player


def set_looking(tx: Transaction, caller: Caller, looking: bool) -> None:
    tx.lock_only(locks.player(caller.player))
    tx.execute("UPDATE players SET looking = ? WHERE id = ? AND session = ?", int(looking), *caller)


def is_open(db: Database, switch: Switch) -> bool:
    return bool(db.value("SELECT value FROM switches WHERE name = ?", switch) != 0)


def check_admitted(db: Database, player: Player) -> None:
    """Whether it may begin anything: a seek, a challenge or a tournament."""
    if not player.registered and not is_open(db, "guests"):
        raise Refusal(ErrorCode.FORBIDDEN, "the host has shut guests out: play with an account")


def check_name(name: str) -> None:
    """Every name that a player is given passes through here, whoever chose it."""
    if is_reserved(name):
        raise Refusal(ErrorCode.CONFLICT, f"the name {name} is reserved: choose another")


def tell(tx: Transaction, player: Player, message: Event, *, droppable: bool = False) -> None:
    """Sends a message after the commit. It is dropped if the player is not connected."""
    if player.online:
        tx.post(player.node, Tell(player.id, codec.encode(labels.attach(tx, message)), droppable))


def new_token() -> str:
    # Hex, so that no token starts with a sign that a shell or a spreadsheet would act on.
    return "t" + secrets.token_hex(20)


def hash_token(token: str) -> bytes:
    """Tokens are random and long, so a plain fast hash is enough."""
    return hashlib.sha256(token.encode()).digest()


def token_hash(db: Database, token: str) -> bytes:
    """The hash to look a player or a member up by. A device's token stands for its owner's."""
    hashed = hash_token(token)
    return db.value("SELECT stands_for FROM device_tokens WHERE token_hash = ?", hashed) or hashed


def by_token(db: Database, token: str) -> Player | None:
    owners = "coalesce((SELECT stands_for FROM device_tokens WHERE token_hash = ?), ?)"
    return next(iter(where(db, f"token_hash = {owners}", *[hash_token(token)] * 2)), None)


def create(
    tx: Transaction,
    name: str,
    *,
    registered: bool,
    human: bool = False,
    chosen: bool = True,
    house: bool = False,
    token: str | None = None,
) -> tuple[int, str]:
    """A new player under a name that is free (see `forget`). Gives its id and token.

    Only a `house` bot may have a reserved name.
    """
    if not house:
        check_name(name)
    token = token or new_token()
    player = tx.insert(
        "INSERT INTO players (name, token_hash, registered, human, named, seen_at) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        *(name, hash_token(token), registered, human, chosen, tx.now),
    )
    if chosen:
        labels.relabel_look_alikes(tx, name, but=player)
    return player, token


def forget(tx: Transaction, player: int) -> None:
    """Deletes a guest that is not holding its name. Its games stay, and so does the display name
    that they and its tournaments show."""
    shown = tx.value("SELECT shown FROM display_names WHERE player = ?", player)
    tx.execute(
        "DELETE FROM display_names WHERE player = ? "
        "AND NOT EXISTS (SELECT 1 FROM entrants WHERE entrants.player = display_names.player) "
        "AND NOT EXISTS (SELECT 1 FROM games WHERE lower(x) = lower(name) AND x_id = player) "
        "AND NOT EXISTS (SELECT 1 FROM games WHERE lower(o) = lower(name) AND o_id = player)",
        player,
    )
    tx.execute(
        "DELETE FROM earlier_names WHERE player = ? "
        "AND NOT EXISTS (SELECT 1 FROM display_names WHERE player = ?)",
        *(player, player),
    )
    tx.execute("DELETE FROM seats WHERE player = ?", player)
    gone = tx.execute("DELETE FROM players WHERE id = ? RETURNING name, named", player)
    for name in [shown] if shown else [handle for handle, chosen in gone if chosen]:
        labels.relabel_look_alikes(tx, name)


def former_names(db: Database, player: int) -> list[str]:
    names: str = db.value("SELECT former_names FROM players WHERE id = ?", player)
    return names.split()


def ban_reason(db: Database, name: str) -> str | None:
    """None unless the name is banned."""
    reason: str | None = db.value("SELECT reason FROM bans WHERE name = ?", name.lower())
    return reason
