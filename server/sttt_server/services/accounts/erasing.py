"""Erasing a player: its account, its files, every name that it has had, and the notes about it.

Its games and results stay, under an alias, so that its opponents' records add up.
"""

import re
from collections.abc import Callable

from sttt_protocol import ErrorCode
from sttt_protocol.messages.base import is_name

from ...domain.display_names import key
from ...store.base import Database, Transaction
from .. import contest, tournaments
from ..games import ending
from ..records import audit, labels, players
from ..records.players import Player
from . import login
from .renaming import refuse_house_bot, set_handle

# What goes with an erased player.
_OWN_ROWS = ["seats", "ratings", "rating_changes", "members"]
# The host's own words, which may mention anybody: a table, its key and a column.
_NOTES = [
    ("audit", "id", "note"),
    ("bans", "name", "reason"),
]
# In a sentence, a shorter name, such as "4" or "B", is more likely to mean something else.
_FEWEST_LETTERS = 3


def erase_named(tx: Transaction, typed: str) -> str:
    """Erases the player of this name, and the guests who had it before. Gives the alias."""
    holder, name = players.find(tx, typed), key(typed)
    if holder:
        refuse_house_bot(holder)
    guests = _expired_guests(tx, name)
    if not holder and not guests and players.ban_reason(tx, name) is None:
        raise players.nobody_named(typed)
    aliases = [erase_player(tx, one) for one in [*guests, *([holder.id] if holder else [])]]
    tx.execute("DELETE FROM bans WHERE name = ?", name)
    tx.purge_after_commit()
    return aliases[-1] if aliases else f"{players.ERASED}0"


def _expired_guests(db: Database, name: str) -> list[int]:
    """All who have played or been entered under a name, and whose rows are gone."""
    found = db.rows(
        "SELECT id FROM (SELECT x_id AS id FROM games WHERE lower(x) = ? "
        "UNION SELECT o_id FROM games WHERE lower(o) = ? "
        "UNION SELECT player FROM entrants WHERE lower(name) = ? "
        "UNION SELECT player FROM display_names WHERE key = ?) AS bearers "
        "WHERE id > 0 AND NOT EXISTS (SELECT 1 FROM players WHERE players.id = bearers.id) "
        "ORDER BY id",
        *(name,) * 4,
    )
    return [player for (player,) in found]


def erase_player(tx: Transaction, player_id: int) -> str:
    """Gives the alias. It does no harm to an unknown player, or to one that is erased already."""
    player = players.by_id(tx, player_id)
    handle = player.name if player else _last_handle(tx, player_id)
    alias = f"{players.ERASED}{player_id}"
    # An earlier release let the host give such a name to somebody else.
    while (other := players.by_name(tx, alias)) and other.id != player_id:
        alias += "_"
    if not tx.row("SELECT 1 FROM erasures WHERE player = ?", player_id):
        tx.execute("INSERT INTO erasures (player) VALUES (?)", player_id)
    if handle in (None, alias):
        return alias
    assert handle
    names = {handle, *labels.erase(tx, player_id)}
    if player:
        names |= set(players.former_names(tx, player_id))
        _delete_account(tx, player)
    set_handle(tx, player_id, handle, alias)
    labels.announce(tx, handle, alias)
    for name in names:
        labels.relabel_look_alikes(tx, name)
    # A name that somebody else has now is theirs, wherever it is written.
    names = {name for name in names if not labels.look_alikes(tx, name, 1)}
    tx.execute_many("DELETE FROM bans WHERE name = ?", [(key(n),) for n in names if is_name(n)])
    _remove_notes(tx, player_id, alias, _mentions(names))
    audit.about(tx, "erase", player_id)
    return alias


def _last_handle(db: Database, guest: int) -> str | None:
    """Of a guest whose row is gone."""
    for sql in (
        "SELECT name FROM display_names WHERE player = ?",
        "SELECT name FROM entrants WHERE player = ? LIMIT 1",
        "SELECT x FROM games WHERE x_id = ? LIMIT 1",
        "SELECT o FROM games WHERE o_id = ? LIMIT 1",
    ):
        if handle := db.value(sql, guest):
            return str(handle)
    return None


def _delete_account(tx: Transaction, player: Player) -> None:
    """An empty row stays, with a token that nobody knows."""
    login.dismiss(tx, player, ErrorCode.KICKED, "the host has erased this player")
    tournaments.player_erased(tx, player._replace(session=None))
    ending.forfeit_all(tx, player.id)
    contest.erase(tx, player.id)
    for table in _OWN_ROWS:
        tx.execute(f"DELETE FROM {table} WHERE player = ?", player.id)
    tx.execute("DELETE FROM sign_in_requests")  # one may have its name, and the rest can ask again
    tx.execute(
        "UPDATE players SET token_hash = ?, address = '', former_names = '', seen_at = 0, "
        "left_at = 0 WHERE id = ?",
        *(players.hash_token(players.new_token()), player.id),
    )


def _mentions(names: set[str]) -> Callable[[str], bool]:
    """A test for any of these as a whole word: `ann` is in `Sorry, Ann.` but not in `ann.b`."""
    words = [
        re.escape(key(name))
        for name in names
        if sum(map(str.isalpha, name)) >= _FEWEST_LETTERS or not name.isascii()
    ]
    pattern = re.compile(rf"(?<![\w-])(?<!\w\.)({'|'.join(words)})(?![\w-]|\.\w)", re.ASCII)
    return lambda text: bool(words and pattern.search(key(text)))


def _remove_notes(
    tx: Transaction, player: int, alias: str, mentions: Callable[[str], bool]
) -> None:
    """A note goes whole, since its other words may tell who was meant."""
    tx.execute("UPDATE audit SET subject = ?, note = '' WHERE player = ?", alias, player)
    tournaments.remove_notes(tx, player, mentions)
    for table, row, column in _NOTES:
        found = tx.rows(f"SELECT {row}, {column} FROM {table} WHERE {column} != ''")
        tx.execute_many(
            f"UPDATE {table} SET {column} = '' WHERE {row} = ?",
            [(number,) for number, text in found if mentions(text)],
        )
    # A bot is told its opponent's name, and may have printed it.
    own_games = (
        "SELECT id FROM games WHERE lower(x) = ? UNION SELECT id FROM games WHERE lower(o) = ?"
    )
    for game, opponent, *texts in tx.rows(
        f"SELECT game, player, stderr, forfeit FROM bot_reports WHERE game IN ({own_games})",
        *(alias, alias),
    ):
        if any(mentions(text) for text in texts if text):
            tx.execute(
                "UPDATE bot_reports SET stderr = NULL, forfeit = NULL "
                "WHERE game = ? AND player = ?",
                *(game, opponent),
            )
