"""Tournaments: taking part, looking on, and running one."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ..clock import Clock
from ..rules import Result, Rules
from .base import Event, Name, Request

Format = Literal["round-robin", "swiss", "knockout", "arena"]
Status = Literal["open", "running", "paused", "finished", "cancelled"]


class Join(Request):
    tournament: Name
    max_games: Annotated[int, Meta(ge=1, le=256)] | None = None


class Withdraw(Request):
    tournament: Name


class TournamentProgress(Event):
    """To an entrant, as each round ends: where it stands."""

    tournament: str
    round: int
    rank: int
    points: float
    entrants: int


class TournamentOver(Event):
    tournament: str
    rank: int
    points: float
    cancelled: bool = False


class TournamentInfo(Struct, kw_only=True):
    """`revision` grows whenever anything about the tournament changes."""

    name: str
    title: str
    format: Format
    rules: Rules
    clock: Clock
    status: Status
    round: int
    rounds: int | None
    entrants: int
    games_done: int
    games_total: int | None
    starts_at: int | None
    ends_at: int | None
    revision: int


class GetTournaments(Request):
    pass


class Tournaments(Event):
    tournaments: list[TournamentInfo]


class GetStandings(Request):
    tournament: Name


class Standing(Struct, kw_only=True):
    rank: int
    name: str
    points: float
    wins: int
    draws: int
    losses: int
    forfeit_wins: int
    forfeit_losses: int
    byes: int
    head_to_head: float | None
    buchholz: float
    sonneborn_berger: float
    decided_by: str | None
    status: str
    online: bool


class Standings(Event):
    info: TournamentInfo
    standings: list[Standing]


class GetPairings(Request):
    """Pages of at most 1,000, in order of round and board."""

    tournament: Name
    round: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None
    cursor: Annotated[int, Meta(ge=0, le=2**53)] | None = None


class PairingGame(Struct, kw_only=True):
    """`game` is nil until it starts and in a forfeit; `result` is nil until it ends."""

    x: str
    o: str
    game: str | None
    result: Result | None
    reason: str | None


class Pairing(Struct, kw_only=True):
    """`second` is nil for a bye. `winner` is who goes on, in a knockout."""

    round: int
    board: int
    first: str
    second: str | None
    first_points: float
    second_points: float
    finished: bool
    winner: str | None
    games: list[PairingGame]


class Pairings(Event):
    pairings: list[Pairing]
    next: int | None = None
