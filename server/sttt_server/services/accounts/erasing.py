"""Erasing a player: its account, its files, every name that it has had, and the notes about it.

Its games and results stay, under an alias, so that its opponents' records add up. A team's member
can be erased too, and the team then keeps its files.

Each erasure is noted by an id, so that `repeat` can carry it out in a backup.
"""

import re
from collections.abc import Callable, Iterable

import msgspec

from sttt_protocol import ErrorCode
from sttt_protocol.messages.base import is_name

from ...domain.display_names import key
from ...store.base import Database, Transaction
from .. import contest, tournaments
from ..games import ending
from ..records import audit, labels, people, players
from ..records.people import Member
from ..records.players import Player
from . import login, members
from .renaming import refuse_house_bot, set_handle

# What goes with an erased player.
_OWN_ROWS = ["seats", "ratings", "rating_changes"]
# The host's own words, which may mention anybody: a table, its key and a column.
_NOTES = [
    ("audit", "id", "note"),
    ("bans", "name", "reason"),
    ("notices", "tournament", "text"),
]
# Where a team's rows say which of its members did something.
_DONE_BY = [
    ("tournament_log", "done_by"),
    ("versions", "handed_in_by"),
    ("drafts", "saved_by"),
    ("test_games", "asked_by"),
]
_A_MEMBER = "member"
# The rows of `members` that describe somebody's own account, which has never been a team's.
_ALONE = "in_team = 0 AND player NOT IN (SELECT player FROM members WHERE in_team = 1)"
# In a sentence, a shorter name, such as "4" or "B", is more likely to mean something else.
_FEWEST_LETTERS = 3


def erase_named(tx: Transaction, typed: str) -> str:
    """Erases the player of this name and the guests who had it before, or else a team's member.

    Somebody who has entered alone and also in a team goes from both. Gives the alias.
    """
    holder, name = players.find(tx, typed), key(typed)
    if holder:
        refuse_house_bot(holder)
    accounts = [*_expired_guests(tx, name), *([holder.id] if holder else [])]
    own = [row for one in accounts for row in people.members(tx, f"player = ? AND {_ALONE}", one)]
    if not holder and (member := people.find(tx, typed, among="1 = 1")):  # or a former member
        own.append(member)
    if not accounts and not own and players.ban_reason(tx, name) is None:
        raise players.nobody_named(typed)
    alias = _A_MEMBER if own else f"{players.ERASED}0"
    for person in {row.person for row in own if row.person}:
        alone = people.members(tx, f"person = ? AND {_ALONE}", person)
        accounts = [*(row.player for row in alone), *accounts]
        _erase_person(tx, person)
    for account in accounts:
        alias = _erase_player(tx, account)
    tx.execute("DELETE FROM bans WHERE name = ?", name)
    tx.purge_after_commit()
    return alias


def repeat(tx: Transaction, kind: str, number: int) -> None:
    """Carries out a row of `erasures`. It does no harm where that is unknown, or erased already."""
    {"player": _erase_player, "person": _erase_person, "row": _erase_old_row}[kind](tx, number)


def _note_erasure(tx: Transaction, kind: str, number: int) -> None:
    tx.execute("INSERT INTO erasures VALUES (?, ?) ON CONFLICT DO NOTHING", kind, number)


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


def _erase_player(tx: Transaction, player_id: int) -> str:
    """Gives the alias."""
    player = players.by_id(tx, player_id)
    handle = player.name if player else _last_handle(tx, player_id)
    alias = f"{players.ERASED}{player_id}"
    # An earlier release let the host give such a name to somebody else.
    while (other := players.by_name(tx, alias)) and other.id != player_id:
        alias += "_"
    _note_erasure(tx, "player", player_id)
    if handle in (None, alias):
        return alias
    assert handle
    names = {handle, *labels.erase(tx, player_id)}
    if player:
        names |= set(players.former_names(tx, player_id))
        _delete_account(tx, player)
    listed = people.members(tx, "player = ?", player_id)  # these outlive a guest's row
    tx.execute("DELETE FROM members WHERE player = ?", player_id)
    set_handle(tx, player_id, handle, alias)
    labels.announce(tx, handle, alias)
    for name in names:
        labels.relabel_look_alikes(tx, name)
    names = {name for name in names if not labels.look_alikes(tx, name, 1)}
    tx.execute_many("DELETE FROM bans WHERE name = ?", [(key(n),) for n in names if is_name(n)])
    tx.execute("UPDATE audit SET subject = ?, note = '' WHERE player = ?", alias, player_id)
    tournaments.remove_notes_about(tx, player_id)
    _forget_who_acted(tx, player_id, "LIKE", f"{_A_MEMBER} %")
    mentions = _mentions(tx, names | _names_in(listed))
    _remove_mentions(tx, mentions)
    _remove_opponents_logs(tx, alias, mentions)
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
    tx.execute(
        "UPDATE players SET token_hash = ?, address = '', former_names = '', seen_at = 0, "
        "left_at = 0 WHERE id = ?",
        *(players.hash_token(players.new_token()), player.id),
    )


def _erase_person(tx: Transaction, person: int) -> None:
    """Their rows in every roster, and their token. It leaves their accounts alone."""
    _note_erasure(tx, "person", person)
    rows = people.members(tx, "person = ?", person)
    in_teams = [row for row in rows if row.in_team]
    for row in in_teams:
        members.sign_out(tx, row, "the host has erased you")
        _forget_who_acted(tx, row.player, "=", row.in_the_record)
    tx.execute("DELETE FROM members WHERE person = ?", person)
    tx.execute("DELETE FROM people WHERE id = ?", person)
    for team in {row.player for row in in_teams}:
        _remove_from_teammates_rows(tx, team, rows)
        audit.about(tx, "erase_member", team)
    _remove_mentions(tx, _mentions(tx, _names_in(rows)))


def _names_in(rows: Iterable[Member]) -> set[str]:
    return {text for row in rows for text in (row.name, row.address) if text}


def _remove_from_teammates_rows(tx: Transaction, team: int, rows: list[Member]) -> None:
    """A form has one line for a whole team, and each member's row keeps all of that line."""

    def marks(row: Member) -> set[str]:
        # A short number may as well be a year or a group.
        return {row.name_key, row.address, row.number * (len(row.number) > 4)} - {""}

    theirs = {mark for row in rows for mark in marks(row)}
    for row in people.members(tx, "player = ?", team):
        unwanted = theirs - marks(row)
        kept = {
            title: "" if {key(cell), key(cell).lstrip("0")} & unwanted else cell
            for title, cell in row.columns.items()
        }
        if kept != row.columns and row.person:
            details = msgspec.json.encode(kept).decode()
            tx.execute("UPDATE members SET details = ? WHERE id = ?", details, row.id)
        elif kept != row.columns:
            _erase_old_row(tx, row.id)


def _erase_old_row(tx: Transaction, row: int) -> None:
    """One from format 2. It names no person, so only its id can find it in a backup."""
    _note_erasure(tx, "row", row)
    tx.execute("DELETE FROM members WHERE id = ? AND person IS NULL", row)


def _forget_who_acted(tx: Transaction, team: int, comparison: str, who: str) -> None:
    for table, column in _DONE_BY:
        sql = f"UPDATE {table} SET {column} = ? WHERE player = ? AND {column} {comparison} ?"
        tx.execute(sql, _A_MEMBER, team, who)


def _mentions(db: Database, names: set[str]) -> Callable[[str], bool]:
    """A test for any of these as a whole word: `ann` is in `Sorry, Ann.` but not in `ann.b`.

    A name that somebody else has now is theirs, wherever it is written.
    """
    words = [
        re.escape(key(name))
        for name in names
        if (sum(map(str.isalpha, name)) >= _FEWEST_LETTERS or not name.isascii())
        and not labels.look_alikes(db, name, 1)
        and not people.members(db, "name_key = ? AND in_team = 1", key(name))
    ]
    pattern = re.compile(rf"(?<![\w-])(?<!\w\.)({'|'.join(words)})(?![\w-]|\.\w)", re.ASCII)
    return lambda text: bool(words and pattern.search(key(text)))


def _remove_mentions(tx: Transaction, mentions: Callable[[str], bool]) -> None:
    """A note goes whole, since its other words may tell who was meant."""
    tx.execute("DELETE FROM sign_in_requests")  # one may have the name, and the rest can ask again
    tournaments.remove_mentions(tx, mentions)
    for table, row, column in _NOTES:
        found = tx.rows(f"SELECT {row}, {column} FROM {table} WHERE {column} != ''")
        tx.execute_many(
            f"UPDATE {table} SET {column} = '' WHERE {row} = ?",
            [(number,) for number, text in found if mentions(text)],
        )


def _remove_opponents_logs(tx: Transaction, alias: str, mentions: Callable[[str], bool]) -> None:
    """A bot is told its opponent's name, and may have printed it."""
    own_games = (
        "SELECT id FROM games WHERE lower(x) = ? UNION SELECT id FROM games WHERE lower(o) = ?"
    )
    for game, opponent, output, *texts in tx.rows(
        "SELECT game, player, output, stderr, forfeit FROM bot_reports "
        f"WHERE game IN ({own_games})",
        *(alias, alias),
    ):
        texts += msgspec.msgpack.decode(output) if output else []
        if any(mentions(text) for text in texts if text):
            tx.execute(
                "UPDATE bot_reports SET stderr = NULL, forfeit = NULL, output = NULL "
                "WHERE game = ? AND player = ?",
                *(game, opponent),
            )
