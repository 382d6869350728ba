"""Tournaments: setting one up, and running it."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta

from ..clock import Clock, Duration
from ..formats import Format
from ..rules import Rules
from .base import Cell, Event, HostRequest, Labelled, Name, Note, PrivateRequest, Serial, Typed
from .tournaments import Entry, Number, TournamentLogEntry

MAX_OPENINGS = 1000
MAX_OPENING_MOVES = 40

Rounds = Annotated[int, Meta(ge=1, le=1000)]
GameCount = Annotated[int, Meta(ge=1, le=200)]
Span = Annotated[int, Meta(ge=1, le=2**35)]
Break = Annotated[int, Meta(ge=0, le=2**32)]
Time = Annotated[int, Meta(ge=0, le=2**45)]
Groups = Annotated[int, Meta(ge=2, le=26)]
OpeningMoves = Annotated[int, Meta(ge=0, le=16)]
RoundNumber = Annotated[int, Meta(ge=0, le=1_000_000)]
Opening = Annotated[list[Cell], Meta(min_length=1, max_length=MAX_OPENING_MOVES)]
Openings = Annotated[list[Opening], Meta(min_length=1, max_length=MAX_OPENINGS)]
Earlier = Annotated[list[Name], Meta(min_length=1, max_length=32)]
FieldSize = Annotated[int, Meta(ge=1, le=4000)]
BoardNumber = Annotated[int, Meta(ge=1, le=2_000_000_000)]
Level = Annotated[str, Meta(max_length=26)]


class CreateTournament(HostRequest):
    """With `seed_from` it is answered by `stage`."""

    tournament: Name
    format: Format
    title: Note | None = None
    rules: Rules | None = None  # `standard` if absent
    clock: Clock | None = None  # 5 min + 3 s if absent
    rounds: Rounds | None = None  # Swiss; by the field if absent
    games_per_pairing: GameCount | None = None  # 2 if absent, but see the specification
    duration_ms: Span | None = None  # if absent, an arena has 30 min and a league no end
    starts_at: Time | None = None  # by hand if absent
    round_break_ms: Break | None = None  # none if absent
    no_show_ms: Duration | None = None  # 60 s if absent
    entry: Entry | None = None  # if absent, `roster` if it is hosted and otherwise `open`
    rated: bool | None = None  # if absent, true unless it is hosted
    published: bool | None = None  # if absent, until it has a roster
    ends_at: Time | None = None
    groups: Groups | None = None
    third_place: bool | None = None
    opening_moves: OpeningMoves | None = None
    openings: Openings | None = None
    hosted: bool | None = None
    deadline: Time | None = None
    allow_engine: bool | None = None
    yardsticks: Annotated[list[Level], Meta(max_length=16)] | None = None
    seed_from: Earlier | None = None
    top: FieldSize | None = None  # of each table
    size: FieldSize | None = None  # of all tables together
    replaces: Name | None = None  # a hosted tournament, which this one plays again


class PreviewStage(HostRequest):
    """Answered by the `stage` that `create_tournament` would give."""

    format: Format
    seed_from: Earlier
    top: FieldSize | None = None
    size: FieldSize | None = None


class Stage(Labelled):
    """Who went on, best seed first, and what the host should know about that."""

    entrants: list[str]
    remarks: list[str]

    def players(self) -> Iterable[str | None]:
        return self.entrants


Clearable = Literal[
    "rounds",
    "duration_ms",
    "starts_at",
    "ends_at",
    "groups",
    "openings",
    "deadline",
    "games_per_pairing",
]


class EditTournament(HostRequest):
    """Changes the terms that are given, and takes away those named in `clear`."""

    tournament: Name
    format: Format | None = None
    title: Note | None = None
    rules: Rules | None = None
    clock: Clock | None = None
    rounds: Rounds | None = None
    games_per_pairing: GameCount | None = None
    duration_ms: Span | None = None
    starts_at: Time | None = None
    round_break_ms: Break | None = None
    no_show_ms: Duration | None = None
    entry: Entry | None = None
    rated: bool | None = None
    published: bool | None = None
    ends_at: Time | None = None
    groups: Groups | None = None
    third_place: bool | None = None
    opening_moves: OpeningMoves | None = None
    openings: Openings | None = None
    hosted: bool | None = None
    deadline: Time | None = None
    allow_engine: bool | None = None
    seeds: Annotated[list[Typed], Meta(min_length=1, max_length=4000)] | None = None
    clear: Annotated[list[Clearable], Meta(max_length=8)] | None = None


class DeleteTournament(PrivateRequest):
    tournament: Name


class StopTournament(HostRequest):
    """An arena's or a league's time is up now."""

    tournament: Name


class AddYardstick(HostRequest):
    tournament: Name
    level: Level


class StartTournament(HostRequest):
    tournament: Name


class PauseTournament(HostRequest):
    """Live games go on; no new one starts, and nobody forfeits."""

    tournament: Name


class ResumeTournament(HostRequest):
    tournament: Name


class CancelTournament(HostRequest):
    tournament: Name
    note: Note | None = None


class AddEntrant(HostRequest):
    """Enters one player, late or again. Makes the account if need be; answered by `tokens`."""

    tournament: Name
    name: Typed
    note: Note | None = None


class WithdrawEntrant(HostRequest):
    tournament: Name
    name: Typed
    note: Note | None = None


class DisqualifyEntrant(HostRequest):
    tournament: Name
    name: Typed
    note: Note | None = None


class CorrectResult(HostRequest):
    """Scores a pairing's finished game anew; `number` counts from 1 within the pairing. The
    stored game and the ratings stay as they were played."""

    tournament: Name
    round: RoundNumber
    board: BoardNumber
    number: Number
    result: Literal["x", "o", "draw"]
    note: Note | None = None


class PreviewCorrection(HostRequest):
    tournament: Name
    round: RoundNumber
    board: BoardNumber
    number: Number
    result: Literal["x", "o", "draw"]


class UndoAction(HostRequest):
    """`action` is a `number` in the record. With none, it is the host's or a helper's latest."""

    tournament: Name
    action: Serial | None = None


class EditReason(HostRequest):
    """Changes the `note` that was given with an action in the record, or with none removes it."""

    tournament: Name
    action: Serial
    note: Note | None = None


class PreviewUndo(HostRequest):
    tournament: Name
    action: Serial | None = None


class Consequences(Event):
    """What a correction or an undo is, and what would follow from it, in sentences."""

    summary: str
    effects: list[str]
    action: int | None = None


class GetTournamentLog(HostRequest):
    """Pages of at most 1,000, oldest first."""

    tournament: Name
    cursor: Serial | None = None


class TournamentLog(Event):
    entries: list[TournamentLogEntry]
    next: int | None = None
    advice: list[str] | None = None  # on stages that began with the wrong entrants
