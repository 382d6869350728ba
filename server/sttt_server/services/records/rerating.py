"""Works all ratings out again after games were voided, as if those had never been played.

A rating depends on every earlier game of every opponent, so the rated games are replayed from the
first. That goes in short steps, so that live games are not held up, and its progress is stored, so
that it survives a restart. The players' ratings change together, in the last step.
"""

from ...domain import glicko
from ...domain.glicko import Glicko
from ...store.base import Database, Transaction
from . import ratings
from .games import Game
from .ratings import X_SCORE

GAMES_PER_STEP = 100
_COLUMNS = "rating, deviation, volatility, played_at"


def begin(tx: Transaction) -> None:
    tx.execute("DELETE FROM rerating")
    tx.execute("DELETE FROM rerated")
    tx.execute("INSERT INTO rerating VALUES (0, 0)")


def annul(tx: Transaction, game: Game) -> None:
    """Makes a finished game void, as if it had never been played."""
    assert game.result
    ratings.take_back(tx, game.info, game.result, head_to_head=True)
    sql = "UPDATE games SET result = 'void', reason = 'set_aside', corrected = NULL WHERE id = ?"
    tx.execute(sql, game.id)
    if game.rated:
        begin(tx)


def keep_up(tx: Transaction) -> None:
    """Goes on where the host's client has left off."""
    tx.lock_only()
    if tx.row("SELECT 1 FROM rerating"):
        tx.lock_all()
        step(tx)


def step(tx: Transaction) -> bool:
    """Replays the next games. True if there may be more."""
    if not (done_until := tx.row("SELECT ended_at, game FROM rerating")):
        return False
    games = tx.rows(
        "SELECT ended_at, id, x_id, o_id, rules, result FROM games "
        "WHERE rated = 1 AND result != 'void' AND (ended_at, id) > (?, ?) "
        "ORDER BY ended_at, id LIMIT ?",
        *(*done_until, GAMES_PER_STEP),
    )
    for ended_at, game, x, o, rules, result in games:
        before = {player: _rating_at(tx, player, rules, ended_at) for player in (x, o)}
        for player, rival, score in (x, o, X_SCORE[result]), (o, x, 1 - X_SCORE[result]):
            after = glicko.after_game(before[player], before[rival], score)
            tx.execute(
                "INSERT INTO rerated VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (player, rules) "
                f"DO UPDATE SET ({_COLUMNS}) = (?, ?, ?, ?)",
                *(player, rules, *after, ended_at, *after, ended_at),
            )
            tx.execute(
                "UPDATE rating_changes SET old_rating = ?, rating = ?, deviation = ? "
                "WHERE player = ? AND game = ?",
                *(before[player].rating, after.rating, after.deviation, player, game),
            )
    if len(games) == GAMES_PER_STEP:
        tx.execute("UPDATE rerating SET ended_at = ?, game = ?", *games[-1][:2])
        return True
    same = "FROM rerated WHERE player = ratings.player AND rules = ratings.rules"
    tx.execute(
        f"UPDATE ratings SET ({_COLUMNS}) = (SELECT {_COLUMNS} {same}) "
        f"WHERE EXISTS (SELECT 1 {same})"
    )
    tx.execute("DELETE FROM rerating")
    tx.execute("DELETE FROM rerated")
    return False


def _rating_at(db: Database, player: int, rules: str, time: int) -> Glicko:
    row = db.row(f"SELECT {_COLUMNS} FROM rerated WHERE player = ? AND rules = ?", player, rules)
    return glicko.after_idling(Glicko(*row[:3]), time - row[3]) if row else Glicko()
