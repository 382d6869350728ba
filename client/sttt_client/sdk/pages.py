"""Long replies, which come a page at a time."""

from typing import TypeVar

import trio
from msgspec.structs import replace

from sttt_protocol import messages as m

from ..errors import Refused
from .connection import Connection, Reply

_Lists = m.GetPairings | m.GetBracket | m.GetCorrections | m.GetTournamentLog
_Paged = _Lists | m.GetRoster | m.GetSources
Page = TypeVar(
    "Page", m.Pairings, m.Bracket, m.Corrections, m.TournamentLog, m.RosterTable, m.Sources
)


async def all_pages(connection: Connection, request: _Paged, reply: type[Page]) -> list[Page]:
    pages = [await connection.request(request, reply)]
    while pages[-1].next is not None:
        pages.append(await connection.request(replace(request, cursor=pages[-1].next), reply))
    return pages


async def patiently(connection: Connection, request: m.Request, reply: type[Reply]) -> Reply:
    """Asks again if the server says that we ask too fast."""
    for failures in range(8):
        try:
            return await connection.request(request, reply)
        except Refused as error:
            if error.code != "limit_exceeded" or error.fatal:
                raise
        await trio.sleep(0.05 * 2**failures)
    return await connection.request(request, reply)
