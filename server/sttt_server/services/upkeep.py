"""What nobody asks for: the passing of time, and players whose node has died."""

from typing import NamedTuple

from sttt_protocol.clock import DAY_MS

from ..store.base import Transaction
from ..store.notices import Snapshot
from .accounts import login, signing_in
from .records import games, players, ratings
from .routes import Caller


class Adoption(NamedTuple):
    players: set[int]
    games: list[Snapshot]


def adopt_orphans(tx: Transaction) -> Adoption:
    """Makes this node the home of a dead node's players. A restart is the simplest such case."""
    tx.lock_only()  # `dead_nodes` locks all if it finds any
    adoption = Adoption(set(), [])
    for node in tx.dead_nodes():
        tx.execute("DELETE FROM nodes WHERE id = ?", node)
        for player in players.where(tx, "session IS NOT NULL AND node = ?", node):
            login.log_out(tx, Caller(player.id, player.session or 0), by_server=True)
        adopted = tx.execute(
            "UPDATE players SET node = ?, clock_from = ? WHERE node = ? AND id IN "
            "(SELECT x_id FROM games WHERE result IS NULL "
            "UNION SELECT o_id FROM games WHERE result IS NULL) RETURNING id",
            *(tx.node, tx.now + tx.limits.return_ms, node),
        )
        adoption.players.update(player for (player,) in adopted)
    if adoption.players:
        for game in games.where(tx, "result IS NULL"):
            if game.x_id in adoption.players or game.o_id in adoption.players:
                snapshot, log = games.follow(tx, game)
                games.announce_homes(tx, snapshot, log)
                adoption.games.append(snapshot)
    return adoption


def withdraw_node_offers(tx: Transaction) -> None:
    for player in players.where(tx, "session IS NOT NULL AND node = ?", tx.node):
        login.withdraw_offers(tx, player.id)


def forget_the_old(tx: Transaction) -> None:
    """Guests that have lapsed, addresses past their time, and who played whom a day ago."""
    tx.lock_only()
    login.sweep_guests(tx)
    signing_in.forget_the_old(tx)
    ratings.forget_meetings(tx)
    old = "SELECT id FROM players WHERE address != '' AND session IS NULL AND seen_at < ? LIMIT ?"
    cutoff = tx.now - tx.limits.address_days * DAY_MS
    if tx.row(old, cutoff, 1):
        tx.lock_all()
        tx.execute(f"UPDATE players SET address = '' WHERE id IN ({old})", cutoff, 2000)
