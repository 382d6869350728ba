"""What one player may hold, and what all may hold together.

An offer, which is a seek or a challenge, counts as a game, so that no pairing can take a player
past its limit. The second half of what the whole server may hold is kept for those who hold little,
so that a few who hoard cannot shut the rest out.
"""

from collections.abc import Callable

from sttt_protocol import ErrorCode, Refusal

from ...domain import seeking
from ...store.base import Database, Row, Transaction
from ..records import players, totals
from ..records.players import Player

LITTLE = 4


def _refusal(message: str) -> Refusal:
    return Refusal(ErrorCode.LIMIT_EXCEEDED, message)


def _check_share(own: int, total: int, limit: int, what: str) -> None:
    if total >= limit:
        raise _refusal(f"there may be {limit} {what}: try again later")
    if 2 * total >= limit and own >= LITTLE:
        raise _refusal(f"there are so many {what} that a player may have only {LITTLE} for now")


def _counts(db: Database, player: int) -> list[Row]:
    return db.rows(
        "SELECT (SELECT count(*) FROM seeks WHERE player = ?) "
        "+ (SELECT count(*) FROM challenges WHERE challenger = ?), "
        f"{totals.sql('offers')}, {totals.sql('games')}",
        *(player, player),
    )


def reads(db: Database, player: int) -> list[Callable[[], object]]:
    """For `read_ahead`: those of `players.calling` and `check_can_play`."""
    return [
        lambda: players.by_id(db, player),
        lambda: players.is_open(db, "guests"),
        lambda: _counts(db, player),
    ]


def check_can_play(tx: Transaction, player: Player, *, rated: bool) -> None:
    if rated and not player.registered:
        raise Refusal(
            ErrorCode.FORBIDDEN, f"{player.label} is a guest, and rated games need `register` first"
        )
    if tx.draining:
        raise _refusal("the server is about to stop and starts no games")
    players.check_admitted(tx, player)
    [(offers, all_offers, all_games)] = _counts(tx, player.id)
    limits, games = tx.limits, offers + player.playing
    if offers >= limits.seeks:
        raise _refusal(f"a player may have {limits.seeks} seeks and challenges open at once")
    if games >= limits.games:
        raise _refusal(f"a player may have {limits.games} games at once, open seeks included")
    _check_share(offers, all_offers, limits.seeks_in_all, "open seeks on this server")
    _check_share(games, all_games, limits.games_in_all, "live games on this server")


def room_for_games(tx: Transaction) -> int:
    live: int = tx.value(f"SELECT {totals.sql('games')}")
    return max(0, tx.limits.games_in_all - live)


def check_can_challenge(
    tx: Transaction, challenger: Player, target: Player, clock: str, *, rated: bool
) -> None:
    senders = [
        one for (one,) in tx.rows("SELECT challenger FROM challenges WHERE target = ?", target.id)
    ]
    own = senders.count(challenger.id)
    _check_share(own, len(senders), 2 * tx.limits.seeks, f"challenges to {target.label}")
    if target.house and rated and not seeking.house_plays_rated(target.name):
        raise Refusal(ErrorCode.TERMS_DIFFER, f"{target.label} plays only unrated games")
    pace = seeking.pace(clock)
    if target.house and (pace == "long" or (pace == "untimed" and rated)):
        raise Refusal(
            ErrorCode.TERMS_DIFFER,
            f"{target.label} plays only clocks that give a side at most 6 hours for 30 moves, "
            "or an unrated game with no clock",
        )
    check_house_share(tx, challenger, target)


def check_house_share(db: Database, player: Player, opponent: Player) -> None:
    if opponent.house and opponent.id in at_house_share(db, player.id):
        share = seeking.house_share(opponent.name)
        raise _refusal(f"{opponent.label} gives one opponent {share} of its games at once")


def at_house_share(db: Database, player: int) -> set[int]:
    """Those whom this player may not meet again for now, since one of the two is a house bot."""
    found = db.rows(
        "SELECT x_id + o_id - player, name, count(*) FROM seats JOIN games ON games.id = game "
        "JOIN players ON players.id IN (x_id, o_id) "
        "WHERE player = ? AND result IS NULL AND house = 1 GROUP BY 1, 2",
        player,
    )
    return {other for other, house, count in found if count >= seeking.house_share(house)}
