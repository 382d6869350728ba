"""Keeps the host's machine from falling asleep while an event runs."""

import threading
from contextlib import suppress

import structlog
import trio

from sttt_protocol import Refusal

from .node import Node
from .services import tournaments
from .store.base import Transaction

LOOK_SECONDS = 10
log = structlog.get_logger()


async def keep_awake(node: Node) -> None:
    """Runs until it is cancelled."""
    while True:
        await _wait_until(node, live=True)
        over = threading.Event()
        # wakepy may block on the desktop, and must let go on the thread on which it took hold.
        threading.Thread(target=_hold_until, args=[over], name="awake", daemon=True).start()
        try:
            await _wait_until(node, live=False)
        finally:
            over.set()


async def _wait_until(node: Node, *, live: bool) -> None:
    while True:
        await trio.sleep(LOOK_SECONDS)
        with suppress(Refusal):  # the node was evicted, and has started afresh
            if await node.run_job(_any_live) == live:
                return


def _any_live(tx: Transaction) -> bool:
    tx.lock_only()
    return tournaments.any_live(tx)


def _hold_until(over: threading.Event) -> None:
    from wakepy import keep  # most servers never need it

    # A machine with no desktop offers no way, and does not fall asleep either.
    with keep.running(on_fail="pass") as mode:
        log.info("staying_awake", possible=bool(mode.active))
        over.wait()
