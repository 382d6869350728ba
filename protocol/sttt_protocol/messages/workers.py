"""Workers, which build handed-in bots and play their games, and the host's view of them.

`take_work` carries a worker token or the admin token. All that follows carries the lease, and is
refused with `not_found` once that has ended.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ..clock import Clock
from ..rules import Rules, Side
from .base import Cell, Event, HostRequest, Name, Note, Ply, PrivateRequest, Request, Serial, Token
from .submissions import Speaks

LEASE_MS = 15_000
MOST_WORDS = 12_000
MOST_FINGERPRINTS = 50

LanguageName = Annotated[str, Meta(pattern="^[a-z0-9_+#-]{1,32}(?![^a]|a)")]
WorkerKey = Annotated[str, Meta(pattern="^[0-9a-f]{32}(?![^a]|a)")]
Words = Annotated[str, Meta(max_length=MOST_WORDS)]
Spent = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Megabytes = Annotated[int, Meta(ge=1, le=1_000_000)]
Memory = Annotated[int, Meta(ge=32, le=1_000_000)]
Seconds = Annotated[int, Meta(ge=1, le=3600)]
Origin = Literal["house", "starter"]
Fault = Literal["timeout", "illegal_move", "crash", "limit", "resign"]


class SandboxLimits(Struct, frozen=True, kw_only=True):
    """What a worker allows a bot and its build. The defaults here are the worker's."""

    memory_mb: Memory = 512
    processes: Annotated[int, Meta(ge=4, le=4096)] = 64  # threads count too
    disk_mb: Megabytes = 64
    output_mb: Megabytes = 16
    start_seconds: Seconds = 10
    unpacked_mb: Megabytes = 100
    build_seconds: Seconds = 60
    build_memory_mb: Memory = 1024
    build_disk_mb: Megabytes = 256


class Sandbox(Struct, frozen=True, kw_only=True):
    """`tools` has a line for each of `languages`, such as `gcc 12.2.0`."""

    limits: SandboxLimits
    languages: Annotated[list[LanguageName], Meta(max_length=128)]
    tools: Annotated[list[Note], Meta(max_length=128)]


class TakeWork(Request):
    """A worker holds one lease at a time, so this gives up any that `worker`, a random key, has.
    `unable` lists files that it cannot build, `unable_house` house bots that it cannot run, and
    `problem` tells the host why. One that describes its `sandbox` is given test games too."""

    token: Token
    worker: WorkerKey
    name: Note
    languages: Annotated[list[LanguageName], Meta(max_length=128)]
    unable: Annotated[list[Serial], Meta(max_length=256)] = []  # noqa: RUF012
    unable_house: Annotated[list[Note], Meta(max_length=64)] = []  # noqa: RUF012
    problem: Note | None = None
    games_first: bool = False
    sandbox: Sandbox | None = None


class StopWorking(Request):
    """Gives up its lease at once, and leaves the list of workers."""

    worker: WorkerKey


class HandedIn(Struct, kw_only=True):
    file: int
    file_name: str
    sha256: str
    speaks: Speaks | None


class Contestant(Struct, kw_only=True):
    """Either a handed-in `bot`, or a `house` bot such as `house:easy`."""

    name: str
    bot: HandedIn | None = None
    house: str | None = None


class BuildOrder(Struct, kw_only=True):
    bot: HandedIn
    rules: Rules
    clock: Clock
    allow_engine: bool


class GameOrder(Struct, kw_only=True):
    x: Contestant
    o: Contestant
    rules: Rules
    clock: Clock
    opening: list[int]
    lag_ms: int
    allow_engine: bool


class Work(Event):
    """A lease with one `build`, one `game` or one `test_game`; or nothing."""

    lease: str | None = None
    build: BuildOrder | None = None
    game: GameOrder | None = None
    test_game: GameOrder | None = None


class RenewLease(Request):
    lease: Token


class GetLeasedFile(Request):
    """Answered by `file_part`."""

    lease: Token
    file: Serial
    start: Serial = 0


class Fingerprint(Struct):
    """One source file. Files that differ only in their spacing have the same `digest`."""

    name: Annotated[str, Meta(max_length=100)]
    digest: Annotated[str, Meta(max_length=64)]
    origin: Origin | None = None  # if it equals one of the house's or a starter's


class ReportBuild(Request):
    """`unable` means that this worker lacks the tools for `language`. It ends the lease."""

    lease: Token
    outcome: Literal["passed", "failed", "unable"]
    words: Words
    language: LanguageName | None = None
    speaks: Speaks | None = None
    tools: Note | None = None
    fingerprints: Annotated[list[Fingerprint], Meta(max_length=MOST_FINGERPRINTS)] = []  # noqa: RUF012


class BotUsage(Struct, kw_only=True):
    """`output` is what it wrote in each of its turns."""

    cpu_ms: Annotated[int, Meta(ge=0, le=2**40)]
    memory_kb: Annotated[int, Meta(ge=0, le=2**40)]
    stderr: Words
    output: Annotated[list[Words], Meta(max_length=41)] = []


class Forfeit(Struct, kw_only=True):
    """`waited_ms` is the time charged for the move that never came."""

    side: Side
    fault: Fault
    words: Words
    waited_ms: Spent


class GameEnding(Struct, kw_only=True):
    """Without a `forfeit`, the moves must have decided the game."""

    x: BotUsage
    o: BotUsage
    forfeit: Forfeit | None = None


class ReportMoves(Request):
    """The moves from `ply` on, each with the time charged; those already stored are skipped. The
    first report starts the game, and one with an `ending` ends it and the lease."""

    lease: Token
    ply: Ply
    moves: Annotated[list[Cell], Meta(max_length=81)]
    spent_ms: Annotated[list[Spent], Meta(max_length=81)]
    ending: GameEnding | None = None


class ReportTestGame(Request):
    """Ends the lease with the moves after the opening and their `ending`, or else with the
    `problem` that kept it from being played. `lacks` is a language that this worker has no tools
    for."""

    lease: Token
    moves: Annotated[list[Cell], Meta(max_length=81)] = []  # noqa: RUF012
    spent_ms: Annotated[list[Spent], Meta(max_length=81)] = []  # noqa: RUF012
    ending: GameEnding | None = None
    problem: Words = ""
    lacks: LanguageName | None = None


class GetWorkers(HostRequest):
    pass


class Worker(Struct, kw_only=True):
    """One core. `doing` is nil while it is idle."""

    name: str
    languages: list[str]
    doing: str | None
    games: int
    seen_at: int
    problem: str | None


class Queue(Struct, kw_only=True):
    """A hosted tournament's work. `ends_at` is an estimate, and nil while there can be none.
    `lacking` names languages that its bots need and no worker has."""

    tournament: str
    builds: int
    games_waiting: int
    games_playing: int
    games_left: int | None
    ends_at: int | None
    lacking: list[str]
    forecast: str | None = None  # before the start: its size, its precision and its length


class Workers(Event):
    workers: list[Worker]
    queues: list[Queue]
    tokens: list[str]


class CreateWorkerToken(PrivateRequest):
    """Answered by `tokens`. An earlier token of that name stops working."""

    name: Name


class RevokeWorkerToken(HostRequest):
    """Its workers' leases end at once."""

    name: Name
