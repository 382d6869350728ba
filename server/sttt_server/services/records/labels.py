"""The names that people see.

A player has a *handle*, in ASCII, which messages and commands use. It may also have a *display
name*, in any script. Its *label* is the display name, followed by the handle only if another
player's name could be taken for it: "Ben Smith (Ben-Smith-2)". A player with no display name is
labelled with its handle.

Sentences and logs have that label. A message drops the handle again unless it names both players.
Labels are stored, and only this file writes them.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeVar

from sttt_protocol.messages import Labelled

from ...domain.display_names import key, look, on_one_screen
from ...store.base import Database, Transaction
from ...store.notices import Renamed

T = TypeVar("T")
EARLIER_NAMES = 50  # that are kept for one player
# `look` of a handle. The index `players_by_look` has the same expression.
HANDLE_LOOK = (
    "replace(lower(replace(replace(replace(name, 'I', 'l'), '1', 'l'), '0', 'o')), 'rn', 'm')"
)


class _Row(NamedTuple):
    player: int
    handle: str
    shown: str
    label: str


def column(player: str, handle: str) -> str:
    """SQL for the label of the player whose id and handle are in these columns."""
    own = f"SELECT label FROM display_names WHERE display_names.player = {player}"
    return f"coalesce(({own}), {handle})"


def of(
    db: Database, handles: Iterable[str], field: Literal["label", "shown"] = "label"
) -> dict[str, str]:
    """The labels, or the bare display names, of those that have one.

    A handle that nobody holds now keeps the name of its last holder, for old tables.
    """
    wanted = {handle.lower(): handle for handle in handles}
    if not wanted:
        return {}
    found = db.rows(
        f"SELECT lower(own.name), {field} FROM display_names AS own "
        "LEFT JOIN players ON lower(players.name) = lower(own.name) "
        f"WHERE lower(own.name) IN ({', '.join('?' * len(wanted))}) "
        "AND coalesce(players.id, player) = player ORDER BY player",
        *wanted,
    )
    return {wanted[handle]: text for handle, text in found}


def attach(db: Database, message: T) -> T:
    """Fills in the labels of a message that names players, and returns it."""
    if isinstance(message, Labelled):
        message.labels = on_one_screen(of(db, filter(None, message.players())))
    return message


def look_alikes(db: Database, name: str, limit: int) -> set[int]:
    """The players whom people would take to have this name: up to `limit` of each kind."""
    displayed = "SELECT id FROM display_names JOIN players ON id = player WHERE"
    plain = (
        "SELECT id FROM players WHERE NOT EXISTS (SELECT 1 FROM display_names WHERE player = id) "
        "AND"
    )
    searches = (
        *(f"{displayed} key = ?", f"{displayed} look = ?"),
        *(
            "SELECT id FROM players WHERE lower(name) = ?",
            f"{plain} named = 1 AND {HANDLE_LOOK} = ?",
        ),
    )
    sql = " UNION ALL ".join(f"SELECT id FROM ({one} LIMIT {limit}) AS found" for one in searches)
    return {player for (player,) in db.rows(sql, *(key(name), look(name)) * 2)}


def store(tx: Transaction, player: int, handle: str, shown: str, *, from_host: bool) -> None:
    """Sets a display name, or takes it away if it is the handle. It does not `announce` it."""
    before = tx.execute("DELETE FROM display_names WHERE player = ? RETURNING shown", player)
    for (old,) in before:
        _remember(tx, player, old)
    if shown != handle:
        tx.execute(
            "INSERT INTO display_names (player, name, shown, label, key, look, from_host) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(player, handle, shown, _label(tx, player, handle, shown), key(shown), look(shown)),
            from_host,
        )
    for name in {shown, handle, *(old for (old,) in before)}:
        relabel_look_alikes(tx, name, but=player)


def _remember(tx: Transaction, player: int, name: str) -> None:
    tx.execute("DELETE FROM earlier_names WHERE player = ? AND name = ?", player, name)
    tx.execute("INSERT INTO earlier_names (player, name) VALUES (?, ?)", player, name)
    tx.execute(
        "DELETE FROM earlier_names WHERE player = ? AND id NOT IN "
        "(SELECT id FROM earlier_names WHERE player = ? ORDER BY id DESC LIMIT ?)",
        *(player, player, EARLIER_NAMES),
    )


def erase(tx: Transaction, player: int) -> set[str]:
    """Deletes a player's display names, present and earlier, and gives them."""
    found = tx.execute("DELETE FROM display_names WHERE player = ? RETURNING shown", player)
    found += tx.execute("DELETE FROM earlier_names WHERE player = ? RETURNING name", player)
    return {name for (name,) in found}


def _label(db: Database, player: int, handle: str, shown: str) -> str:
    return f"{shown} ({handle})" if look_alikes(db, shown, 2) - {player} else shown


def relabel_look_alikes(tx: Transaction, name: str, but: int = 0) -> None:
    """Call this when a player has taken the name or given it up.

    Among three or more namesakes no other label changes, so it need not find them all.
    """
    for player in look_alikes(tx, name, 3) - {but}:
        found = tx.row(
            "SELECT player, name, shown, label FROM display_names WHERE player = ?", player
        )
        if found:
            _relabel(tx, _Row(*found))


def _relabel(tx: Transaction, row: _Row) -> None:
    label = _label(tx, row.player, row.handle, row.shown)
    if label != row.label:
        tx.execute("UPDATE display_names SET label = ? WHERE player = ?", label, row.player)
        announce(tx, row.handle, row.handle)


def announce(tx: Transaction, former_handle: str, handle: str) -> None:
    """Has every open screen show a player's present name."""
    notice = Renamed(former_handle, handle, of(tx, [handle]).get(handle, handle))
    for (node,) in tx.rows("SELECT id FROM nodes"):
        tx.post(node, notice)


def fill_in_looks(tx: Transaction) -> None:
    """Completes the migration of display names that were stored in format 2."""
    tx.lock_only()
    found = tx.rows("SELECT player, name, shown, label FROM display_names WHERE look = ''")
    if rows := list(map(_Row._make, found)):
        tx.lock_all()
        looks = [(look(row.shown), row.player) for row in rows]
        tx.execute_many("UPDATE display_names SET look = ? WHERE player = ?", looks)
        for row in rows:
            _relabel(tx, row)
