"""Tournaments. These hooks are all that the rest of the server calls.

Also: register routes with `routes.command` and `routes.query`, and append the function that
scores a finished game to `games.tournament_listeners`.
"""

from collections.abc import Awaitable, Callable
from typing import Any, Protocol, TypeVar

from ...store.base import Transaction
from ..players import Player

T = TypeVar("T")

# A SELECT of the ids of the players whose names a tournament holds.
HELD_PLAYERS = "SELECT 0 WHERE 1 = 0"


class RunJob(Protocol):
    def __call__(self, job: Callable[[Transaction], T], /) -> Awaitable[T]: ...


def player_arrived(tx: Transaction, player: Player) -> None:
    """A returning player said hello. What is posted here follows its games' messages."""


def player_banned(tx: Transaction, player: Player) -> None:
    """Called before the player's remaining live games are forfeited."""


def tick(tx: Transaction) -> None:
    """Every node calls this four times a second. Keep it cheap, and write only when needed."""


async def work(run_job: RunJob) -> Any:
    """A trio task on every node for slow work outside transactions. It is cancelled at the end.

    `await run_job(job)` gives a job's result once it has committed, or raises what it raised.
    """
