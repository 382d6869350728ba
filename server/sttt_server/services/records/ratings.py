"""Ratings and head-to-head records."""

from sttt_protocol import Result, Rules
from sttt_protocol.clock import DAY_MS
from sttt_protocol.messages import Rating, RatingChange

from ...domain import glicko
from ...domain.glicko import Glicko
from ...store.base import Database, Row, Transaction
from ...store.notices import GameInfo

X_SCORE = {"x": 1.0, "o": 0.0, "draw": 0.5}


def stored(db: Database, player: int, rules: str) -> Row | None:
    return db.row(
        "SELECT rating, deviation, volatility, played_at FROM ratings "
        "WHERE player = ? AND rules = ?",
        *(player, rules),
    )


def current(db: Database, player: int, rules: str) -> Glicko:
    row = stored(db, player, rules)
    return glicko.after_idling(Glicko(*row[:3]), db.now - row[3]) if row else Glicko()


def meetings(db: Database, one: int, other: int) -> int:
    sql = "SELECT games FROM rated_pairs WHERE low = ? AND high = ?"
    return db.value(sql, *sorted((one, other))) or 0


def count_meeting(tx: Transaction, one: int, other: int) -> bool:
    """Whether these two may have another rated game today. Else one could feed the other points."""
    before = meetings(tx, one, other)
    tx.execute(
        "INSERT INTO rated_pairs VALUES (?, ?, ?, 1) "
        "ON CONFLICT (low, high) DO UPDATE SET games = rated_pairs.games + 1",
        *(min(one, other), max(one, other), tx.now),
    )
    return before < tx.limits.rated_games_per_pair


def forget_meetings(tx: Transaction) -> None:
    if tx.row("SELECT 1 FROM rated_pairs WHERE since <= ? LIMIT 1", tx.now - DAY_MS):
        tx.lock_all()
        tx.execute("DELETE FROM rated_pairs WHERE since <= ?", tx.now - DAY_MS)


def count_result(tx: Transaction, game: GameInfo, result: Result) -> list[RatingChange]:
    """Counts a game between two accounts. If it is rated, gives the changes of X and of O."""
    seats, changes = _seats(game, result), []
    tx.execute(
        "INSERT INTO rivalries VALUES (?, ?, ?, ?, ?), (?, ?, ?, ?, ?) "
        f"ON CONFLICT (player, opponent) DO UPDATE SET {_add_tally('rivalries')}",
        *(value for player, rival, score in seats for value in (player, rival, *_tally(score))),
    )
    if game.rated:
        before = {player: current(tx, player, game.rules) for player, _, _ in seats}
        for player, rival, score in seats:
            after = glicko.after_game(before[player], before[rival], score)
            _store(tx, player, game.rules, after, score)
            tx.execute(
                "INSERT INTO rating_changes VALUES (?, ?, ?, ?, ?, ?)",
                *(player, game.id, before[player].rating, *after[:2], game.rules),
            )
            changes.append(_rounded((before[player].rating, *after[:2])))
    return changes


def _rounded(change: Row) -> RatingChange:
    return RatingChange(*(round(float(value), 2) for value in change))


def _seats(game: GameInfo, result: Result) -> list[tuple[int, int, float]]:
    """Each player, its opponent and its score."""
    x_score = X_SCORE[result]
    return [(game.x_id, game.o_id, x_score), (game.o_id, game.x_id, 1 - x_score)]


def take_back(tx: Transaction, game: GameInfo, result: Result, *, head_to_head: bool) -> None:
    """Undoes `count_result`, but for the ratings themselves: see `rerating`."""
    less = "wins = wins - ?, draws = draws - ?, losses = losses - ?"
    for player, rival, score in _seats(game, result):
        if head_to_head:
            both = "player = ? AND opponent = ?"
            tx.execute(f"UPDATE rivalries SET {less} WHERE {both}", *_tally(score), player, rival)
            tx.execute(
                f"DELETE FROM rivalries WHERE {both} AND wins + draws + losses = 0", player, rival
            )
        own, key = "player = ? AND rules = ?", (player, game.rules)
        if tx.execute(
            "DELETE FROM rating_changes WHERE player = ? AND game = ? RETURNING 1", player, game.id
        ):
            tx.execute(f"UPDATE ratings SET {less} WHERE {own}", *_tally(score), *key)
            tx.execute(f"DELETE FROM ratings WHERE {own} AND wins + draws + losses = 0", *key)


def _store(tx: Transaction, player: int, rules: Rules, rating: Glicko, score: float) -> None:
    tx.execute(
        "INSERT INTO ratings "
        "VALUES (?, ?, (SELECT human FROM players WHERE id = ?), ?, ?, ?, ?, ?, ?, ?) "
        "ON CONFLICT (player, rules) DO UPDATE SET rating = excluded.rating, "
        "deviation = excluded.deviation, volatility = excluded.volatility, "
        f"played_at = excluded.played_at, {_add_tally('ratings')}",
        *(player, rules, player, *rating, tx.now, *_tally(score)),
    )


def _tally(score: float) -> tuple[bool, bool, bool]:
    return score == 1, score == 0.5, score == 0


def _add_tally(table: str) -> str:
    counts = ("wins", "draws", "losses")
    return ", ".join(f"{count} = {table}.{count} + excluded.{count}" for count in counts)


def change(db: Database, player: int, game: int) -> RatingChange | None:
    row = db.row(
        "SELECT old_rating, rating, deviation FROM rating_changes WHERE player = ? AND game = ?",
        *(player, game),
    )
    return _rounded(row) if row else None


def listed(db: Database, condition: str, *parameters: object) -> list[Rating]:
    found = []
    for name, rules, rating, deviation, volatility, played_at, *tally in db.rows(
        "SELECT name, rules, rating, deviation, volatility, played_at, wins, draws, losses "
        f"FROM ratings JOIN players ON players.id = player WHERE {condition}",
        *parameters,
    ):
        now = glicko.after_idling(Glicko(rating, deviation, volatility), db.now - played_at)
        provisional = now.deviation > glicko.PROVISIONAL_DEVIATION
        found.append(
            Rating(name, rules, round(rating, 2), round(now.deviation, 2), provisional, *tally)
        )
    return found
