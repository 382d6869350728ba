"""Which function serves which request.

A *command* runs as a job and may write. A *query* runs on a reader thread. Either refuses by
raising Refusal. What it returns is the reply (None for `ok`), and is sent before any message
that it posted. The session has already checked that a HostRequest comes from the host.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from sttt_protocol.messages import Event, Request

from ..store.base import Database, Transaction


class Caller(NamedTuple):
    """Who sent a request."""

    player: int
    session: int


R = TypeVar("R", bound=Request)
Command = Callable[[Transaction, Caller, R], Event | None]
Query = Callable[[Database, R], Event]

COMMANDS: dict[type[Request], Command[Any]] = {}
QUERIES: dict[type[Request], Query[Any]] = {}


def command(kind: type[R]) -> Callable[[Command[R]], Command[R]]:
    return lambda function: COMMANDS.setdefault(kind, function)


def query(kind: type[R]) -> Callable[[Query[R]], Query[R]]:
    return lambda function: QUERIES.setdefault(kind, function)
