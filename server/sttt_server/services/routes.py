"""How a function says which request it serves. `requests` collects them.

A *command* runs as a job and may write. A *query* runs on a reader thread. Either refuses by
raising Refusal. What it returns is the reply (None for `ok`), and is sent before any message
that it posted. The session has already checked that a HostRequest comes from the host.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from sttt_protocol.messages import Event, Request

from ..store.base import Database, Transaction


class Caller(NamedTuple):
    """Who sent a request."""

    player: int
    session: int


R = TypeVar("R", bound=Request)
T = TypeVar("T")


@dataclass(frozen=True)
class Command:
    request: type[Request]
    serve: Callable[..., Event | None]
    prepare: Callable[[Any], object] | None = None


@dataclass(frozen=True)
class Query:
    request: type[Request]
    serve: Callable[..., Event]
    lists: bool = False


Route = TypeVar("Route", Command, Query)


def command(kind: type[R]) -> Callable[[Callable[[Transaction, Caller, R], Event | None]], Command]:
    return partial(Command, kind)


def prepared_command(
    kind: type[R], prepare: Callable[[R], T]
) -> Callable[[Callable[[Transaction, Caller, R, T], Event | None]], Command]:
    """A host's command whose slow first step runs on a reader thread, and holds up no move."""
    return partial(Command, kind, prepare=prepare)


def query(kind: type[R]) -> Callable[[Callable[[Database, R], Event]], Query]:
    return partial(Query, kind)


def listing(kind: type[R]) -> Callable[[Callable[[Database, Any, R], Event]], Query]:
    """A query that also takes the asker's `visibility.Sight`, and leaves out what is hidden."""
    return partial(Query, kind, lists=True)


def collect(kind: type[Route], modules: Iterable[ModuleType]) -> dict[type[Request], Route]:
    values = (value for module in modules for value in vars(module).values())
    return {route.request: route for route in values if isinstance(route, kind)}
