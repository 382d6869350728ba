"""Renaming a player, and erasing one, which is a renaming that leaves no trace of the old name.

Games and entrants keep their players' names, since a guest's row is deleted in time, and the host's
notes may mention anybody. Every such column is listed here. All else refers to a player by its id.
"""

import re
from functools import partial

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m
from sttt_protocol.rules import SIDES

from ...store.base import Database, Transaction
from .. import contest, tournaments
from ..games import ending
from ..records import audit, players
from ..records.players import Player
from ..routes import Caller, command
from . import display_names, login

# Text that may mention a player: a table, its key and a column. Renaming changes the public text.
_PUBLIC_TEXT = [
    ("tournament_log", "id", "subject"),
    ("tournament_log", "id", "note"),
    ("games", "id", "correction"),
]
_PRIVATE_TEXT = [
    ("audit", "id", "subject"),
    ("audit", "id", "note"),
    ("bans", "name", "reason"),
    ("tournament_log", "id", "done_by"),
    ("helpers", "token_hash", "name"),
    ("bot_reports", "tournament, game, player", "stderr"),
    ("bot_reports", "tournament, game, player", "forfeit"),
]
# What goes with an erased player.
_OWN_ROWS = ["seats", "ratings", "rating_changes", "members"]


def _refuse_house_bot(player: Player) -> None:
    if player.house:
        raise Refusal(ErrorCode.FORBIDDEN, f"{player.name} is a house bot, and keeps its name")


@command(m.RenamePlayer)
def rename(tx: Transaction, caller: Caller, request: m.RenamePlayer) -> None:
    player, new = players.named(tx, request.name), request.to
    _refuse_house_bot(player)
    if new.lower() != player.name.lower():
        _claim(tx, new)
        tx.execute(
            "INSERT INTO bans SELECT ?, reason FROM bans WHERE name = ?",
            *(new.lower(), player.name.lower()),
        )
    former = " ".join({*players.former_names(tx, player.id), player.name.lower()})
    # After this code every client connects again, and so learns its name without losing a game.
    why = f"the host has renamed you to {new}: connect again"
    login.dismiss(tx, player, ErrorCode.SHUTTING_DOWN, why, by_server=True)
    tx.execute("UPDATE players SET named = 1, former_names = ? WHERE id = ?", former, player.id)
    _set_name(tx, player.id, player.name, new)
    _replace_mentions(tx, _PUBLIC_TEXT, player.name, new)
    audit.record(tx, "rename", new, f"was {player.name}")


def _claim(tx: Transaction, name: str) -> None:
    players.check_name(name)
    if players.ban_reason(tx, name) is not None:
        raise Refusal(ErrorCode.CONFLICT, f"the name {name} is banned")
    try:
        login.free_name(tx, name)
    except Refusal:
        raise Refusal(ErrorCode.CONFLICT, f"the name {name} is taken") from None


def _set_name(tx: Transaction, player: int, old: str, new: str) -> None:
    tx.execute("UPDATE players SET name = ? WHERE id = ?", new, player)
    for side in SIDES:
        tx.execute(
            f"UPDATE games SET {side} = ? WHERE lower({side}) = ? AND {side}_id = ?",
            *(new, old.lower(), player),
        )
    tx.execute("UPDATE display_names SET name = ? WHERE player = ?", new, player)
    tx.execute("UPDATE entrants SET name = ? WHERE player = ?", new, player)
    tx.execute(
        "UPDATE tournaments SET revision = revision + 1, amended = amended + 1 "
        "WHERE id IN (SELECT tournament FROM entrants WHERE player = ?)",
        player,
    )


def _replace_mentions(
    tx: Transaction, columns: list[tuple[str, str, str]], old: str, new: str
) -> None:
    """Only as a whole word: `ann` is not in `anna` or `ann.b`, but is in `Sorry, Ann.`"""
    mention = re.compile(rf"(?<![\w-])(?<!\w\.){re.escape(old)}(?![\w-]|\.\w)", re.I)
    tournaments.rewrite_notes(tx, partial(mention.sub, new))
    for table, key, column in columns:
        found = tx.rows(
            f"SELECT {column}, {key} FROM {table} "
            f"WHERE replace(lower({column}), lower(?), '') != lower({column})",
            old,
        )
        tx.execute_many(
            f"UPDATE {table} SET {column} = ? WHERE {key.replace(',', ' = ? AND')} = ?",
            [(mention.sub(new, text), *row) for text, *row in found],
        )


@command(m.ErasePlayer)
def erase(tx: Transaction, caller: Caller, request: m.ErasePlayer) -> m.Erased:
    name = request.name.lower()
    holder, bearers = players.by_name(tx, name), _bearers(tx, name)
    if name.startswith(players.ERASED) and holder and name == f"{players.ERASED}{holder.id}":
        return m.Erased(alias=holder.name)
    if not (holder or bearers or players.ban_reason(tx, name) is not None):
        raise Refusal(ErrorCode.NOT_FOUND, f"there is no player named {request.name}")
    if holder:
        _refuse_house_bot(holder)
    names = {name, *display_names.erase(tx, name)}
    if holder:
        former = players.former_names(tx, holder.id)
        names |= {one for one in former if not players.by_name(tx, one)}
        _delete_account(tx, holder)
        bearers.add(holder.id)
    for player in bearers:
        _set_name(tx, player, name, f"{players.ERASED}{player}")
    alias = f"{players.ERASED}{holder.id if holder else max(bearers, default=0)}"
    for each in names:
        tx.execute("DELETE FROM bans WHERE name = ?", each)
        _replace_mentions(tx, _PUBLIC_TEXT + _PRIVATE_TEXT, each, alias)
    tx.execute("UPDATE audit SET note = '' WHERE subject = ?", alias)
    audit.record(tx, "erase", alias)
    tx.purge_after_commit()
    return m.Erased(alias=alias)


def _bearers(db: Database, name: str) -> set[int]:
    """All who have played or been entered under a name: guests may have held it in turn."""
    found = db.rows(
        "SELECT x_id FROM games WHERE lower(x) = ? UNION SELECT o_id FROM games WHERE lower(o) = ? "
        "UNION SELECT player FROM entrants WHERE lower(name) = ?",
        *(name,) * 3,
    )
    return {player for (player,) in found}


def _delete_account(tx: Transaction, player: Player) -> None:
    """An empty row stays, with a token that nobody knows, so that opponents' records add up."""
    login.dismiss(tx, player, ErrorCode.KICKED, "the host has erased this player")
    tournaments.player_erased(tx, player._replace(session=None))
    ending.forfeit_all(tx, player.id)
    contest.erase(tx, player.id)
    tx.execute("UPDATE entrants SET version_label = '' WHERE player = ?", player.id)
    for table in _OWN_ROWS:
        tx.execute(f"DELETE FROM {table} WHERE player = ?", player.id)
    tx.execute(
        "UPDATE players SET token_hash = ?, address = '', former_names = '', seen_at = 0, "
        "left_at = 0 WHERE id = ?",
        *(players.hash_token(players.new_token()), player.id),
    )
