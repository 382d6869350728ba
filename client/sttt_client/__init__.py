"""The SDK for Super Tic Tac Toe. The names in `__all__` are public; the modules are not.

The rules, notation and messages are in `sttt_protocol`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .address import Server
    from .connection import Connection, connect
    from .errors import ClientError, ConnectionLost, Refused, Unreachable
    from .players.base import BotFailure, Turn

__all__ = [
    "BotFailure",
    "ClientError",
    "Connection",
    "ConnectionLost",
    "Refused",
    "Server",
    "Turn",
    "Unreachable",
    "connect",
]

# Imported on first use, because `sttt --help` passes through here and must stay quick.
_MODULES = {
    "BotFailure": "players.base",
    "ClientError": "errors",
    "Connection": "connection",
    "ConnectionLost": "errors",
    "Refused": "errors",
    "Server": "address",
    "Turn": "players.base",
    "Unreachable": "errors",
    "connect": "connection",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_MODULES[name]}", __name__), name)
