"""A tournament's facts, as frozen values. Entrants are known by their seeds.

Flags are 0 or 1, as the database gives them. Times are milliseconds since 1970.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from sttt_protocol import Result, Rules
from sttt_protocol.formats import FORMATS, Format, Traits
from sttt_protocol.messages.tournaments import Entry, Status

from .scoring import Mark, Meeting, mark_of

# One who has `left` may join again; one whom the host has `withdrawn` needs the host.
EntrantStatus = Literal["active", "left", "withdrawn", "disqualified"]
# A pairing is `playing` while it has a live game, `queued` while a worker could start one, and
# otherwise `waiting`. One that the host has reopened is `pending` until both entrants are free.
PairingState = Literal["pending", "waiting", "queued", "playing", "finished", "aside"]
YARDSTICK_GAMES = 40  # so that a bot which wins three games of four is ahead beyond doubt
Board = tuple[int, int, int, int | None]  # a round, a board, the first seed and the second
T = TypeVar("T")


def x_and_o(both: Sequence[T], index: int) -> tuple[T, T]:
    """Who has which side in a game of a pairing. The first entrant is X in the first game."""
    return both[index % 2], both[1 - index % 2]


def yardstick_name(house: str) -> str:
    """`house:strong@20000` is entered as `house-strong-20000`."""
    return house.replace(":", "-").replace("@", "-")


class Value(Struct, frozen=True):
    def but(self, **changes: object) -> Self:
        return replace(self, **changes)


class Tournament(Value, frozen=True):
    id: int
    name: str
    format: Format
    clock: str
    title: str = ""
    rules: Rules = "standard"
    games_per_pairing: int = 2
    default_games: int = 0  # the host has not chosen that, so it is settled at the start
    round_break_ms: int = 0
    no_show_ms: int = 60_000
    rated: int = 1
    entry: Entry = "open"
    published: int | None = None  # None until the host has chosen, or it has had a roster
    code: str = ""  # what its link carries while it is unlisted
    rounds: int | None = None  # of a Swiss, if the host has chosen
    group_count: int = 0
    third_place: int = 0
    openings: int = 0  # how many
    hosted: int = 0
    deadline_at: int | None = None
    allow_engine: int = 0  # handed-in bots may import the house's engine
    duration_ms: int = 0
    starts_at: int | None = None  # the start time, and later the end of a break
    ends_at: int | None = None
    stage_top: int | None = None  # how many go on to this stage from each table
    stage_size: int | None = None  # or from all tables together
    replaces: int | None = None  # the tournament that it plays again
    seeds_fixed: int = 0  # the host has ordered the seeds, so ratings do not
    overtime: int = 1  # a league may play past its end, to place the last versions

    # How far it has come. The runner keeps these in step with the pairings.
    status: Status = "open"
    round: int = 0
    planned_rounds: int | None = None
    entered: int = 0
    seated: int = 0  # the entrants at the start, who have the seeds from 1 to this
    games_done: int = 0
    games_total: int | None = None
    started_at: int = 0
    running_at: int = 0  # when an arena's time was last known to be running
    fitted_at: int = 0  # when a league's ratings were last stored, and after how many games
    fitted_games: int = 0
    amended: int = 0  # grows with each of the host's changes, and with each plan that is applied
    checked: int = 0  # the value of `amended` after the latest plan
    revision: int = 0
    for_people: int = 0  # a person had entered by the start

    @property
    def ended(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def unchecked(self) -> bool:
        """Whether the host has changed something whose consequences are yet to be drawn."""
        return self.amended != self.checked

    @property
    def traits(self) -> Traits:
        return FORMATS[self.format]

    def time_is_up(self, now: int) -> bool:
        left_ms = self.time_left_ms(now)
        return left_ms is not None and left_ms <= 0

    def time_left_ms(self, now: int) -> int | None:
        """None if it has no end in time. A paused arena's time stands still."""
        if self.ends_at is None:
            return None
        stands_still = self.status == "paused" and self.running_at
        return self.ends_at - (self.running_at if stands_still else now)

    def with_time_back(self, until: int) -> Self:
        """Moves an arena's end by the time for which it stood still."""
        if not (self.ends_at and self.running_at):
            return self
        lost = until - self.running_at if self.running_at < self.ends_at else 0
        return self.but(ends_at=self.ends_at + lost, running_at=until)


class Entrant(Value, frozen=True):
    player_id: int
    name: str
    seed: int
    status: EntrantStatus = "active"
    out_by: int = 0  # the action that took it out
    qualified: int = 0  # it is here by its place in an earlier stage
    max_games: int = 0  # 0 until it has sent `join`
    house: str = ""  # a yardstick's bot, as in `house:easy`
    version: int = 0  # of its bot
    building: int = 0  # its hand-ins that are being built
    departures: int = 0
    pairing: int = 0  # the open pairing that it is in

    # Running totals, by which an arena or a league pairs it without reading its history.
    points: float = 0.0
    idle_since: int = 0
    last_opponent: int | None = None
    balance: int = 0  # the pairings that it began as X, less those that it began as O
    version_games: int = 0
    fit_rating: int | None = None
    fit_error: int | None = None

    # Its line of the final table. `share` is its points for each game; None if it played none.
    place: int = 0
    share: float | None = None

    label: str = ""  # the name that people see; `name` is the handle
    live_games: int = 0  # in any tournament
    present: int = 0  # it has joined and is connected; or, where workers play, it has a bot

    @property
    def active(self) -> bool:
        return self.status == "active"

    @property
    def public_status(self) -> str:
        return "withdrawn" if self.status == "left" else self.status


class Slot(Value, frozen=True, array_like=True, omit_defaults=True):
    """One of a pairing's games. `mark` is from the first entrant's side."""

    mark: Mark | None = None
    game: int | None = None
    reason: str | None = None
    was: Result | None = None  # before the host corrected it, and why the host did
    note: str | None = None
    causes: tuple[int, ...] = ()  # of a forfeit: the actions that took its losers out
    digest: int = 0  # of a hosted game's moves, to tell whether it repeats another

    @property
    def live(self) -> bool:
        return self.mark is None and self.game is not None

    @property
    def unstarted(self) -> bool:
        return self.mark is None and self.game is None


class Pairing(Value, frozen=True):
    """Two entrants' games against each other, with the sides alternating. A bye has no second.

    A team's pairing with a yardstick is in round 0, unless the tournament is a league.
    """

    id: int
    round: int
    board: int
    first: int
    second: int | None
    clock: str
    slots: tuple[Slot, ...]
    spare: tuple[Slot, ...] = ()  # deciding games that a correction has made needless
    state: PairingState = "waiting"
    winner: int | None = None  # in a bracket, by `slots`; 0 if nobody goes on
    versions: tuple[int, int] = (0, 0)  # of the two bots; they stay once a game has started
    away_at: tuple[int | None, int | None] = (None, None)  # since when it has waited for each

    @property
    def place(self) -> Board:
        return self.round, self.board, self.first, self.second

    @property
    def seeds(self) -> tuple[int, ...]:
        return (self.first, self.second) if self.second else (self.first,)

    @property
    def counts(self) -> bool:
        return self.state != "aside"

    @property
    def is_open(self) -> bool:
        return self.state not in ("finished", "aside")

    @property
    def seated(self) -> bool:
        """Whether it keeps its entrants from any other pairing."""
        return self.is_open and self.state != "pending"

    @property
    def marks(self) -> tuple[Mark, ...]:
        """A game that the end of the time left `unplayed` counts as no game at all."""
        return tuple([one.mark for one in self.slots if one.mark and one.reason != "unplayed"])

    @property
    def games_done(self) -> int:
        return len(self.marks) if self.second and self.counts else 0

    @property
    def unstarted(self) -> list[int]:
        return [index for index, slot in enumerate(self.slots) if slot.unstarted]

    @property
    def live(self) -> bool:
        return any(slot.live for slot in self.slots)

    @property
    def corrected(self) -> bool:
        return any(slot.reason == "corrected" for slot in self.slots)

    @property
    def meeting(self) -> Meeting:
        return Meeting(self.round, self.first, self.second, self.marks)

    def tally(self, times: int) -> Meeting:
        """For a league's fit, to which a game that was never played says nothing."""
        played = [one.mark for one in self.slots if one.mark and (one.game or one.was)]
        marks = tuple(sorted(played, key=lambda mark: mark.value))
        return Meeting(1, self.first, self.second, marks, times, self.versions)

    def with_slot(self, index: int, slot: Slot) -> Self:
        known = [*self.slots, *self.spare]
        known += [Slot()] * (index + 1 - len(known))
        known[index] = slot
        count = len(self.slots)
        return self.but(slots=tuple(known[:count]), spare=tuple(known[count:]))

    def with_result(
        self, game: int, result: Result, reason: str, cause: int = 0, digest: int = 0
    ) -> Self:
        """A void game is played again."""
        index = [slot.game for slot in self.slots].index(game)
        if result == "void":
            return self.with_slot(index, Slot())
        mark = mark_of(result, index, forfeit=reason == "forfeit")
        return self.with_slot(
            index, Slot(mark, game, reason, causes=(cause,) if cause else (), digest=digest)
        )

    def without_live_games(self) -> Self:
        return self.but(slots=tuple(Slot() if slot.live else slot for slot in self.slots))

    def forfeit_at(self, tournament: Tournament) -> int | None:
        """When the wait for an absentee runs out, if one is running."""
        if self.state != "waiting" or tournament.status != "running" or not any(self.away_at):
            return None
        return max(filter(None, self.away_at)) + tournament.no_show_ms


class Facts(NamedTuple):
    """A league plays too many pairings to read, so it has its open ones, and `tallies`: how often
    each two versions met with each score."""

    tournament: Tournament
    entrants: Mapping[int, Entrant]  # by seed
    pairings: Sequence[Pairing] = ()
    tallies: Sequence[Meeting] = ()

    @property
    def meetings(self) -> list[Meeting]:
        return [pairing.meeting for pairing in self.pairings if pairing.counts]

    @property
    def mid_round(self) -> bool:
        return any(pairing.is_open for pairing in self.pairings)

    @property
    def disqualified(self) -> set[int]:
        return {seed for seed, one in self.entrants.items() if one.status == "disqualified"}
