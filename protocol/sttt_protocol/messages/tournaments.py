"""Tournaments: taking part, and looking on."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from ..clock import Clock
from ..formats import Traits
from ..rules import Result, Rules
from .base import Event, Labelled, Name, Request, Serial, Typed

Status = Literal["open", "running", "paused", "finished", "cancelled"]
Entry = Literal["open", "accounts", "roster"]
Number = Annotated[int, Meta(ge=1, le=1_000_000)]


class Join(Request):
    tournament: Name
    max_games: Annotated[int, Meta(ge=1, le=256)] | None = None
    version: Annotated[str, Meta(max_length=64)] | None = None  # a league rates each one afresh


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
    removed: bool = False
    unranked: bool = False  # nothing was played, so `rank` means nothing


class TournamentInfo(Struct, kw_only=True):
    """`revision` grows whenever anything about the tournament changes, but for who is online.

    `starts_at` is the start time, or the end of the break, that it is waiting for.
    """

    name: str
    title: str
    format: str
    traits: Traits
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
    games_per_pairing: int = 2
    entry: Entry = "open"
    code: str | None = None  # while it is unlisted, for its link
    rated: bool = True
    waiting_for: str | None = None  # `host`, `start_time`, `entrants`, `break` or `last_games`
    left_ms: int | None = None  # until `starts_at`, or else of an arena's or a league's time
    round_name: str | None = None
    decider: str | None = None  # how a level pairing is decided, in words
    duration_ms: int | None = None
    round_break_ms: int = 0
    no_show_ms: int = 60_000
    groups: int | None = None
    third_place: bool = False
    openings: int = 0
    hosted: bool = False
    deadline: int | None = None
    allow_engine: bool = False
    corrections: int = 0
    seeded_from: list[str] = []
    next_stages: list[str] = []
    default_games: bool = False  # `games_per_pairing` follows the field, until the start
    replaces: str | None = None
    replaced_by: str | None = None


class GetTournaments(Request):
    pass


class Tournaments(Event):
    tournaments: list[TournamentInfo]
    formats: list[Traits]


class GetStandings(Request):
    tournament: Name


class Standing(Struct, kw_only=True, omit_defaults=True):
    """`status` is `active`, `eliminated`, `withdrawn` or `disqualified`. `decided_by` names what
    orders this entrant among those with the same points; nil if there are none, or all is equal."""

    rank: int
    name: str
    seed: int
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
    left: bool = False  # it withdrew by its own choice, and may join again
    left_out: bool = False  # of the others' scores
    unranked: bool = False
    corrected: bool = False  # the host has corrected one of its games
    group: str | None = None
    rating: int | None = None  # in a league, like all that follows
    error: int | None = None
    games: int | None = None
    provisional: bool = False
    version: int | None = None
    rated_version: int | None = None  # the earlier one on whose rating it stands for now
    yardstick: bool = False
    low: float | None = None  # where hosted, the 95 % range of its points, or of its rating
    high: float | None = None
    best_place: int | None = None  # the places that the ranges leave open
    worst_place: int | None = None


class Standings(Labelled):
    info: TournamentInfo
    standings: list[Standing]
    now: int | None = None

    def players(self) -> Iterable[str | None]:
        return (row.name for row in self.standings)


class GetPairings(Request):
    """Pages of at most 1,000, in order of round and board."""

    tournament: Name
    round: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None
    cursor: Serial | None = None
    latest: Annotated[int, Meta(ge=1, le=1000)] | None = None  # only the last so many


class PairingGame(Struct, kw_only=True, omit_defaults=True):
    """`game` is nil until it starts and in a forfeit; `result` is nil until it ends."""

    x: str
    o: str
    game: str | None
    result: Result | None
    reason: str | None
    was: Result | None = None  # before the host corrected it
    note: str | None = None  # and why


class Pairing(Struct, kw_only=True, omit_defaults=True):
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
    remark: str | None = None  # how the winner went on, if the score does not tell
    round_name: str | None = None
    group: str | None = None
    versions: list[int] = []  # of `first` and `second`
    disqualified: list[str] = []
    absent: list[str] = []  # those that it waits for, and until when
    forfeit_at: int | None = None


class Pairings(Labelled):
    pairings: list[Pairing]
    next: int | None = None

    def players(self) -> Iterable[str | None]:
        return (name for one in self.pairings for name in (one.first, one.second))


class GetBracket(Request):
    tournament: Name
    cursor: Serial | None = None


class Place(Struct):
    round: int
    board: int


class BracketSide(Struct, kw_only=True, omit_defaults=True):
    """No `name` and no `bye`: not known yet. Neither `winner_of` nor `loser_of`: seeded here."""

    name: str | None = None
    bye: bool = False
    winner_of: Place | None = None
    loser_of: Place | None = None
    points: float | None = None
    disqualified: bool = False


class BracketMatch(Struct, kw_only=True, omit_defaults=True):
    """`section` is `winners`, `losers`, `final` or `third`. The upper side comes first."""

    round: int
    board: int
    section: str
    round_name: str
    sides: list[BracketSide]
    winner: str | None = None
    remark: str | None = None
    forfeit: bool = False  # it was decided by an absence or a withdrawal
    corrected: bool = False


class Bracket(Labelled):
    """Every match, played or not, in order of round and board. Empty before the start."""

    matches: list[BracketMatch]
    next: int | None = None

    def players(self) -> Iterable[str | None]:
        return (side.name for match in self.matches for side in match.sides)


class GetCorrections(Request):
    tournament: Name
    cursor: Serial | None = None


class TournamentLogEntry(Struct, omit_defaults=True):
    done_at: int
    action: str
    subject: str
    note: str
    by: str = ""  # `host`, or `helper` and a name; empty if it just happened
    number: int = 0
    undone: bool = False
    can_undo: bool = False
    reason: str = ""  # the part of `note` that is in the host's own words


class Corrections(Event):
    """The entries of the host's record that changed a result. Pages of 1,000, oldest first."""

    entries: list[TournamentLogEntry]
    next: int | None = None


class GetLeagueHistory(Request):
    """For these entrants, or else for the ten best."""

    tournament: Name
    names: Annotated[list[Typed], Meta(max_length=20)] | None = None


class LeaguePoint(Struct):
    at: int
    version: int
    rating: int
    error: int


class LeagueLine(Struct):
    name: str
    points: list[LeaguePoint]


class LeagueHistory(Labelled):
    lines: list[LeagueLine]

    def players(self) -> Iterable[str | None]:
        return (line.name for line in self.lines)


class GetEntryStatus(Request):
    tournament: Name
    name: Typed


class EntryStatus(Labelled):
    """Where one player stands with a tournament. `waiting_for` is absent if it awaits nothing."""

    info: TournamentInfo
    status: str  # as in `Standing`, or `none`
    waiting_for: str | None = None
    left_ms: int | None = None  # for how long at most, if that is known
    opponent: str | None = None
    forfeits: int = 0  # the games that withdrawing now would lose
    join_refusal: str | None = None  # why `join` would be turned down
    withdrawal_is_final: bool = False  # it would be out of a bracket

    def players(self) -> Iterable[str | None]:
        return [self.opponent]
