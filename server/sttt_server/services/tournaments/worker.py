"""Works out a large tournament's next round outside any transaction, so that no game waits.

Every node may try at once. The first to finish changes the tournament's revision, and so the
others' work is dropped.
"""

import sys
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NoReturn, Protocol, TypeVar

import msgspec
import trio

from ...domain import swiss
from ...domain.standings import Line
from ...store.base import Transaction
from . import ledger, rounds, rows
from .ledger import Ledger, Plan

T = TypeVar("T")
_POLL_SECONDS = 0.25


class RunJob(Protocol):
    def __call__(self, job: Callable[[Transaction], T], /) -> Awaitable[T]: ...


async def work(run_job: RunJob) -> NoReturn:
    while True:
        for results in await run_job(find_due):
            await _turn_over(run_job, results)
        await trio.sleep(_POLL_SECONDS)


def find_due(tx: Transaction) -> list[Ledger]:
    return [
        ledger.begin(tx, tournament)
        for tournament in rows.tournaments(tx, "ended = 0 AND status = 'running'")
        if not tx.draining and rounds.is_due(tx, tournament) and not rounds.is_small(tx, tournament)
    ]


async def _turn_over(run_job: RunJob, results: Ledger) -> None:
    while True:
        meetings, results.read_to = await run_job(partial(ledger.read_page, ledger=results))
        if not meetings:
            break
        results.meetings += meetings
    in_thread = partial(trio.to_thread.run_sync, abandon_on_cancel=True)
    lines = await in_thread(ledger.table, results)
    field = await in_thread(ledger.swiss_field, results, lines)
    plan = await in_thread(ledger.plan, results, await _pair_swiss(field) if field else [])
    await run_job(partial(install, results=results, lines=lines, plan=plan))


async def _pair_swiss(field: list[swiss.Contender]) -> swiss.Pairs:
    done = await trio.run_process(
        [sys.executable, "-P", "-m", swiss.__name__],
        stdin=msgspec.json.encode(field),
        capture_stdout=True,
        start_new_session=True,  # a Ctrl-C is the server's to handle
    )
    return msgspec.json.decode(done.stdout, type=swiss.Pairs)


def install(tx: Transaction, results: Ledger, lines: list[Line], plan: Plan) -> None:
    seen = results.tournament
    for tournament in rows.tournaments(tx, "id = ? AND revision = ?", seen.id, seen.revision):
        rounds.turn_over(tx, tournament, lines, plan)
