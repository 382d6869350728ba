"""Calls a handler for each ready socket."""

from collections.abc import Callable
from functools import partial

from ..system import READ, WRITE, Poll, wait_until_ready


class Selector:
    def __init__(self) -> None:
        self._poll = Poll()
        self.wait, self.close = partial(wait_until_ready, self._poll), self._poll.close
        self._handlers: dict[int, Callable[[], object]] = {}

    def add(self, fd: int, handler: Callable[[], object]) -> None:
        self._poll.register(fd, READ)
        self._handlers[fd] = handler

    def change(self, fd: int, *, read: bool, write: bool) -> None:
        self._poll.modify(fd, READ * read | WRITE * write)

    def remove(self, fd: int) -> None:
        self._poll.unregister(fd)
        del self._handlers[fd]

    def block(self, seconds: float) -> bool:
        """Waits without trio until a socket is ready. False if none was in time."""
        return bool(self._poll.poll(seconds, 1))

    def dispatch(self) -> None:
        handlers = self._handlers
        for fd, _ in self._poll.poll(0, len(handlers)):
            if handler := handlers.get(fd):  # an earlier one may have closed it
                handler()
