"""Reading a tournament's longer lists from the server, a page at a time."""

from sttt_protocol import messages as m

from ..sdk.address import Server
from ..sdk.connection import Connection
from ..sdk.login import as_host, look
from ..sdk.pages import all_pages


async def all_pairings(
    connection: Connection,
    tournament: str,
    round_number: int | None = None,
    latest: int | None = None,
) -> list[m.Pairing]:
    request = m.GetPairings(tournament, round_number, latest=latest)
    pages = await all_pages(connection, request, m.Pairings)
    return [one for page in pages for one in page.pairings]


async def whole_log(server: Server, tournament: str) -> list[m.TournamentLogEntry]:
    async with as_host(server) as connection:
        pages = await all_pages(connection, m.GetTournamentLog(tournament), m.TournamentLog)
    return [entry for page in pages for entry in page.entries]


async def corrections(server: Server, tournament: str) -> list[m.TournamentLogEntry]:
    async with look(server) as connection:
        pages = await all_pages(connection, m.GetCorrections(tournament), m.Corrections)
    return [entry for page in pages for entry in page.entries]


async def bracket(server: Server, tournament: str) -> tuple[list[m.BracketMatch], m.Standings]:
    async with look(server) as connection:
        pages = await all_pages(connection, m.GetBracket(tournament), m.Bracket)
        table = await connection.request(m.GetStandings(tournament), m.Standings)
    return [match for page in pages for match in page.matches], table


async def results(
    server: Server, tournament: str, round_number: int | None = None, latest: int | None = None
) -> tuple[m.Standings, list[m.Pairing]]:
    async with look(server) as connection:
        pairings = await all_pairings(connection, tournament, round_number, latest)
        # Second, so that the table is the newer of the two.
        return await connection.request(m.GetStandings(tournament), m.Standings), pairings
