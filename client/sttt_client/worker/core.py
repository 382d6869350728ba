"""One core of a worker: it takes a lease, does that work, reports, and takes the next.

Whatever goes wrong here, the work goes back to the server's queue and costs no team anything:
asking for more gives up the last lease, and so does silence.
"""

import os
import secrets
import tempfile
import time
import traceback
from contextlib import suppress
from pathlib import Path

import trio

from sttt_protocol import messages as m

from ..errors import ClientError, Refused
from ..sdk.login import look
from ..submissions.link import Link, open_link
from ..tasks import background_tasks
from ..text import note
from .builds import Builder
from .cache import BuildCache
from .checking import build_and_check
from .games import play, play_test_game
from .lease import CorePlan, Lease, Unable

_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.05, 0.5
_AFTER_TROUBLE_SECONDS = 5
_UNABLE_SECONDS = 600  # then it tries again


def folder_prefix(pid: int) -> str:
    """How the name of a core's temporary folder begins."""
    return f"sttt-worker-{pid}-"


async def work(plan: CorePlan) -> None:
    """Raises ClientError if the server refuses it, or the sandbox no longer holds."""
    os.sched_setaffinity(0, {plan.core})
    builder = Builder(plan.settings, plan.core)
    asking = m.TakeWork(
        token=plan.token,
        worker=secrets.token_hex(16),
        name=f"{plan.machine}, core {plan.core}",
        languages=list(builder.tools),
        sandbox=m.Sandbox(
            limits=plan.settings.limits,
            languages=list(builder.tools),
            tools=[tools.versions() for tools in builder.tools.values()],
        ),
    )
    with tempfile.TemporaryDirectory(prefix=folder_prefix(os.getpid())) as folder:
        async with open_link(plan.server) as link:
            try:
                offer = await link.ask(asking, m.Work)
                note(f"Working for {plan.server.addresses[0]} as {asking.name}.")
                await _keep_working(link, offer, BuildCache(builder, Path(folder)), asking)
            except trio.Cancelled:
                with trio.move_on_after(2, shield=True), suppress(ClientError):
                    async with look(plan.server) as connection:  # the link is cancelled too
                        await connection.request(m.StopWorking(worker=asking.worker), m.Ok)
                raise


async def _keep_working(link: Link, offer: m.Work, cache: BuildCache, asking: m.TakeWork) -> None:
    """After a build or a test game, it asks for games first, for as long as that took."""
    pause, troubled_at, games_until = _FIRST_PAUSE_SECONDS, 0.0, 0.0
    while True:
        if offer.lease:
            pause, began = _FIRST_PAUSE_SECONDS, time.monotonic()
            if await _trouble_with(offer, Lease(link, offer.lease), cache, asking):
                troubled_at = time.monotonic()
            if not offer.game:
                games_until = 2 * time.monotonic() - began
        else:
            await trio.sleep(pause)
            pause = min(pause * 1.2, _LONGEST_PAUSE_SECONDS)
        if time.monotonic() > troubled_at + _UNABLE_SECONDS:
            asking.unable, asking.unable_house, asking.problem = [], [], None
        asking.games_first = time.monotonic() < games_until
        offer = await link.ask(asking, m.Work)


async def _trouble_with(offer: m.Work, lease: Lease, cache: BuildCache, asking: m.TakeWork) -> bool:
    """Does the work. If this machine is why it cannot, the next request tells the host."""
    try:
        async with background_tasks() as tasks:
            tasks.start_soon(lease.keep)
            if offer.build:
                await build_and_check(lease, offer.build, cache)
            elif offer.game:
                await play(lease, offer.game, cache)
            elif offer.test_game:
                await play_test_game(lease, offer.test_game, cache)
        return False
    except Refused as error:
        if error.fatal:
            raise
        note(f"The server has taken that work back: {error.message}")
        return False
    except Unable as error:
        problem = str(error)
        _avoid(asking, error.bot)
    except OSError as error:
        problem = f"this machine failed: {error}"
        await lease.link.ask(m.StopWorking(worker=asking.worker), m.Ok)
        await trio.sleep(_AFTER_TROUBLE_SECONDS)
        await cache.builder.test_sandbox()
    except Exception as error:  # whatever a bot does, it must not bring down every worker in turn
        problem = f"the worker failed: {error!r}"
        note(traceback.format_exc())
        for bot in (offer.game.x, offer.game.o) if offer.game else ():
            _avoid(asking, bot)
    note(problem)
    asking.problem = "".join(c if c.isprintable() else " " for c in problem)[:200]
    return True


def _avoid(asking: m.TakeWork, bot: m.Contestant) -> None:
    if bot.bot:
        asking.unable = [*asking.unable[-255:], bot.bot.file]
    else:
        asking.unable_house = [*asking.unable_house[-63:], bot.house or ""]
