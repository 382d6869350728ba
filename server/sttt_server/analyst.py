"""`serve --house`: feeds the queue of reviews to the analyst, so that no engine runs in here.

The analyst is a process that reads a game as a line of JSON, and answers with a `review` on
each line: first some that tell its progress, and then one with `moves`.
"""

import subprocess
import sys
import tempfile
from functools import partial
from typing import BinaryIO

import msgspec
import structlog
import trio

from sttt_protocol import GameRecord
from sttt_protocol.messages import Review

from .node import Node
from .services.games import reviews

LOOK_SECONDS = 0.5
LONGEST_REVIEW_SECONDS = 600  # it has a few seconds' work, but gets only the time that is spare
RETRY_SECONDS = 5
LAST_WORDS_BYTES = 2000
log = structlog.get_logger()


async def run_analyst(node: Node) -> None:
    while True:
        try:
            # A pipe would fill and stall it. In the log, it would complain if it outlived us.
            with tempfile.TemporaryFile() as errors:
                await _work(node, errors)
        except Exception as error:  # whatever befalls the analyst, the server goes on
            log.warning("analyst_down", reason=repr(error), retry_seconds=RETRY_SECONDS)
        await trio.sleep(RETRY_SECONDS)


async def _work(node: Node, errors: BinaryIO) -> None:
    """The process starts with the first request, and ends when its stdin closes."""
    game = await _next_game(node)
    process = await trio.lowlevel.open_process(
        [sys.executable, "-P", "-m", "sttt_client.engine.analyst"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=errors,
    )
    assert process.stdio
    try:
        log.info("analyst_started", pid=process.pid)
        while True:
            with trio.fail_after(LONGEST_REVIEW_SECONDS):
                await _review(node, process.stdio, errors, game)
            game = await _next_game(node)
    except Exception:
        await node.run_job(partial(reviews.give_up, game=int(game.game or 0)))
        raise
    finally:
        process.kill()
        with trio.CancelScope(shield=True):
            await process.wait()
            await process.stdio.aclose()


async def _next_game(node: Node) -> GameRecord:
    while not (game := await node.run_job(reviews.next_in_queue)):
        await trio.sleep(LOOK_SECONDS)
    return game


async def _review(node: Node, analyst: trio.abc.Stream, errors: BinaryIO, game: GameRecord) -> None:
    await analyst.send_all(msgspec.json.encode(game) + b"\n")
    unread = b""
    async for part in analyst:
        *lines, unread = (unread + part).split(b"\n")
        if lines:
            review = msgspec.json.decode(lines[-1], type=Review)
            await node.run_job(partial(reviews.store, review=review))
            if review.moves:
                return
    errors.seek(0)
    raise EOFError("the analyst has ended", errors.read()[-LAST_WORDS_BYTES:])
