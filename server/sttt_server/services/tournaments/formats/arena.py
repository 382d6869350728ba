"""Whoever is free is paired, until the time is up. Pauses and outages are given back."""

from functools import partial

from ....domain import arena
from ....domain.scoring import Pairs
from ....store.base import Database, Transaction
from .. import rows
from .continuous import Continuous

DURATION_MS = 30 * 60_000
_HEARTBEAT_MS = 200


class Arena(Continuous):
    def begin(self, now: int) -> None:
        tournament = self.tournament
        tournament.duration_ms = tournament.duration_ms or DURATION_MS
        tournament.round, tournament.running_at = 1, now
        tournament.ends_at = now + tournament.duration_ms

    def keep_time(self, tx: Transaction) -> None:
        """Notes that its time is running, so that after a crash it is known how much was lost."""
        if tx.now - self.tournament.running_at >= _HEARTBEAT_MS:
            tx.execute_last(
                self.tournament.id,
                "UPDATE tournaments SET running_at = ? "
                "WHERE id = ? AND status = 'running' AND running_at BETWEEN ? AND ?",
                *(tx.now, self.tournament.id, tx.up_since, tx.now),
            )

    def pair_free(self, db: Database) -> Pairs:
        if self.tournament.time_is_up(db.now):
            return []
        others_playing = partial(rows.has_open_pairing, db, self.tournament)
        db.read_ahead(partial(self.free_entrants, db), others_playing)
        idle = [arena.Idle(*one[:5]) for one in self.free_entrants(db)]
        if len(idle) < 2:
            return []
        pairs = arena.pair_idle(idle, others_playing=others_playing())
        return [*pairs[: self.room(db)]]
