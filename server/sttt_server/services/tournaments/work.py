"""The games of hosted tournaments that a worker could play now."""

from collections.abc import Callable, Collection

from ...domain.tournament.model import Pairing, Tournament
from ...store import locks
from ...store.base import Transaction
from . import repository, runner
from .repository import Abilities


def game_for(
    tx: Transaction,
    worker: Abilities,
    leased: Collection[tuple[int, int]],
    is_frozen: Callable[[Tournament], bool],
) -> tuple[Tournament, Pairing, int] | None:
    """The oldest game that is not `leased`, by pairing and index. If there is none, an arena or a
    league is paired on: the one that has gone longest without."""
    running = [one for one in repository.hosted(tx) if one.status == "running"]

    def oldest(among: list[Tournament]) -> tuple[Tournament, Pairing, int] | None:
        choices = (
            (one, pairing, index)
            for one in among
            for pairing in repository.playable(tx, one, worker, is_frozen(one), len(leased) + 1)
            for index in pairing.unstarted
            if (pairing.id, index) not in leased
        )
        return min(choices, key=lambda choice: (choice[1].id, choice[2]), default=None)

    def last_paired(tournament: Tournament) -> int:
        latest = repository.latest_pairing(tx, tournament)
        return latest.id if latest else 0

    if game := oldest(running):
        return game
    for tournament in sorted((one for one in running if one.traits.continuous), key=last_paired):
        tx.lock(locks.tournament(tournament.name))
        if runner.pair_free(tx, tournament, worker):
            return oldest([tournament])
    return None
