"""The host's changes to a tournament, and finding the game that a correction is about."""

from collections.abc import Sequence
from typing import Literal

from sttt_protocol import messages as m

from ..errors import ClientError
from ..sdk.address import Server
from ..sdk.login import as_host
from .fetch import all_pairings

Result = Literal["x", "o", "draw"]


async def change(server: Server, tournament: str, request: m.HostRequest) -> m.TournamentInfo:
    """The next request on the same connection sees all that a change has caused."""
    async with as_host(server) as connection:
        await connection.request(request, m.Ok)
        return (await connection.request(m.GetStandings(tournament), m.Standings)).info


async def ruling(
    server: Server,
    tournament: str,
    game: str | None,
    at: tuple[int, int, int] | None,
    winner: str | None,
) -> tuple[int, int, int, Result]:
    """The round, board and number of a game that is named by those or by its id, and the result
    that `winner` stands for. No winner means a draw."""
    async with as_host(server) as connection:
        pairings = await all_pairings(connection, tournament, at[0] if at else None)
        table = await connection.request(m.GetStandings(tournament), m.Standings)
    place, found = _find_game(pairings, game, at)
    return *place, _result(found, winner, table)


def _find_game(
    pairings: Sequence[m.Pairing], game: str | None, at: tuple[int, int, int] | None
) -> tuple[tuple[int, int, int], m.PairingGame]:
    for pairing in pairings:
        for number, found in enumerate(pairing.games, 1):
            place = pairing.round, pairing.board, number
            if place == at or (game and found.game == game.removeprefix("#")):
                return place, found
    raise ClientError("this tournament has no such game: see `sttt tournament pairings`")


def _result(game: m.PairingGame, winner: str | None, table: m.Standings) -> Result:
    if winner is None:
        return "draw"
    sides: list[tuple[Result, str]] = [("x", game.x), ("o", game.o)]
    for name_of in str, table.label, lambda name: table.label(name).removesuffix(f" ({name})"):
        named = [side for side, name in sides if name_of(name).casefold() == winner.casefold()]
        if len(named) == 1:
            return named[0]
    x, o = table.label(game.x), table.label(game.o)
    raise ClientError(f"that game was between {x} and {o}: give one of them, not {winner}")
