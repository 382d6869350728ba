"""What can go wrong for a client. Each message is fit to show to a user as it is."""

from collections.abc import Iterator
from contextlib import contextmanager

from .text import printable


class ClientError(Exception):
    """The base of every error that the SDK raises on purpose."""


class WrongUse(ClientError):
    """The options or arguments do not fit together."""


class Unreachable(ClientError):
    """No server answered at any of the addresses."""


class ConnectionLost(ClientError):
    """The server closed the connection, or went silent."""


class Refused(ClientError):
    """The server said `error`. If `fatal`, the connection is closed."""

    def __init__(self, code: str, message: str, fatal: bool = False) -> None:
        super().__init__(code, message, fatal)
        self.code = code
        self.message = printable(message, keep="\n")
        self.fatal = fatal

    def __str__(self) -> str:
        return f"{self.message} ({printable(self.code)})"


class ExtraMissing(ClientError, ImportError):
    """An optional extra is not installed. The message says how to get it."""


@contextmanager
def needing(extra: str, feature: str) -> Iterator[None]:
    """Goes around the imports that only work with an extra."""
    try:
        yield
    except ImportError as error:
        raise ExtraMissing(
            f"{feature} needs the {extra} extra ({error}). "
            f'In the project\'s checkout, run: pip install ".[{extra}]"'
        ) from error


def is_passing(code: str) -> bool:
    """Whether a request that was refused with this code may work a little later."""
    return code in ("limit_exceeded", "shutting_down", "internal_error")
