"""Reading a tournament's longer lists from the server, a page at a time."""

from sttt_protocol.messages import (
    GetPairings,
    GetTournamentLog,
    Pairing,
    Pairings,
    TournamentLog,
    TournamentLogEntry,
)

from ..connection import Connection


async def all_pairings(
    connection: Connection, tournament: str, round_number: int | None = None
) -> list[Pairing]:
    pairings: list[Pairing] = []
    cursor: int | None = 0
    while cursor is not None:
        request = GetPairings(tournament, round_number, cursor)
        page = await connection.request(request, Pairings)
        pairings, cursor = pairings + page.pairings, page.next
    return pairings


async def whole_log(connection: Connection, tournament: str) -> list[TournamentLogEntry]:
    entries: list[TournamentLogEntry] = []
    cursor: int | None = 0
    while cursor is not None:
        page = await connection.request(GetTournamentLog(tournament, cursor), TournamentLog)
        entries, cursor = entries + page.entries, page.next
    return entries
