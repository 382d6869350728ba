"""The program in which a server's house bots play. Each has a connection of its own.

Each line of JSON on stdin starts a bot, and a line on stdout says why one has ended, while the
others play on. The program ends when stdin closes.
"""

import sys

import msgspec

from sttt_protocol.levels import NUMBERED_LEVELS

from ..bots.queued import DeadlineQueue, Queued
from ..bots.resolve import resolve_player
from ..errors import ClientError
from ..sdk.plan import Plan
from ..system import read_stdin
from ..tasks import background_tasks, run
from .run import run_bot, share_the_interpreter


class Order(msgspec.Struct):
    level: str
    server: str
    token: str
    seats: int
    rated: bool


async def _serve() -> None:
    unread, queue = b"", DeadlineQueue()
    async with background_tasks() as tasks:
        while data := await read_stdin(4096):
            *lines, unread = (unread + data).split(b"\n")
            for line in lines:
                tasks.start_soon(_play, msgspec.json.decode(line, type=Order), queue)


async def _play(order: Order, queue: DeadlineQueue) -> None:
    bot = resolve_player(f"house:{order.level}")
    if order.level in NUMBERED_LEVELS:
        bot = Queued(bot, queue)
    plan = Plan(token=order.token, parallel=order.seats, accept=True, rated=order.rated)
    reason = "it stopped"
    try:
        await run_bot(bot, order.server, plan)
    except ClientError as error:
        reason = str(error)
    sys.stdout.buffer.write(msgspec.json.encode([order.level, reason]) + b"\n")
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    share_the_interpreter()
    run(_serve)
