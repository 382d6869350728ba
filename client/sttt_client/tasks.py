"""Structured concurrency without exception groups."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio


@asynccontextmanager
async def background_tasks() -> AsyncIterator[trio.Nursery]:
    """A nursery whose tasks are cancelled when the block ends, and whose first error comes out
    bare, so that a plain `except` catches it."""
    try:
        async with trio.open_nursery() as nursery:
            yield nursery
            nursery.cancel_scope.cancel()
    except BaseExceptionGroup as group:
        error = first_error(group)
    else:
        return
    raise error


def first_error(error: BaseException) -> BaseException:
    """The error that matters most in a group: Ctrl-C, else the first that is no cancellation."""
    while isinstance(error, BaseExceptionGroup):
        real = error.subgroup(KeyboardInterrupt) or error.split(trio.Cancelled)[1] or error
        error = real.exceptions[0]
    return error
