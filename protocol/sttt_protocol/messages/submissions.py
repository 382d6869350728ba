"""Handing bots in to a hosted tournament.

These requests carry their own token, so a team can send them on a nameless connection that
replaces nobody's.
"""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from ..record import GameRecord
from ..rules import Result, Side
from .base import Event, GameId, HostRequest, Labelled, Name, Request, Serial, Token, Typed

Speaks = Literal["python", "codingame", "riddles", "uabc", "tcp"]
WITHOUT_OPENINGS = ("codingame", "uabc")  # these can only follow a game from its first move
FileName = Annotated[
    str, Meta(min_length=1, max_length=100, pattern="^[^\\x00-\\x1f\\x7f-\\x9f/\\\\]*(?![^a]|a)")
]
VersionNumber = Annotated[int, Meta(ge=1, le=1_000_000)]

UPLOAD_PART_BYTES = 60_000


class TeamRequest(Request, kw_only=True):
    """`token` is an account's. The host or a helper gives their own, and names the `team`."""

    tournament: Name
    token: Token
    team: Typed | None = None


class BeginUpload(TeamRequest):
    """`file_name` is that of one source file, or of a zip. `speaks` is worked out if absent.
    One that is only `to_try` in a test game may come after the deadline too."""

    file_name: FileName
    size: Annotated[int, Meta(ge=1, le=2**53)]
    speaks: Speaks | None = None
    to_try: bool = False


class UploadBegun(Event):
    upload: int


class UploadPart(TeamRequest):
    """Parts come in order, and all but the last have 60,000 bytes. A repeat is harmless."""

    upload: Serial
    start: Serial
    data: Annotated[bytes, Meta(min_length=1, max_length=UPLOAD_PART_BYTES)]


class HandIn(TeamRequest):
    """Makes a whole upload the team's next version, and enters the team if need be. Answered by
    `versions`, with that one alone. A repeat is harmless."""

    upload: Serial


class GetVersions(TeamRequest):
    """All, oldest first; or one, with its `words`."""

    version: VersionNumber | None = None


class Version(Struct, kw_only=True):
    """`state` is `waiting`, `building`, `passed` or `failed`. `words` are the compiler's or the
    checker's. `kept` is false once its file has made room for newer ones."""

    number: int
    made_at: int
    file_name: str
    size: int
    sha256: str
    state: str
    language: str | None
    speaks: str | None
    kept: bool
    by: str = ""  # who handed it in, unless that was done with the team's own token
    tools: str | None = None
    words: str | None = None


class Versions(Labelled):
    """`current` is the one that plays. `workers` is how many could build a new one."""

    team: str
    current: int | None
    frozen: bool
    workers: int
    versions: list[Version]
    next: int | None = None  # it came too late to play here, and goes on to a stage or a replay
    closes_at: int | None = None  # the team's deadline
    extended: bool = False
    status: str | None = None  # in the tournament, once it has entered
    refusal: str | None = None  # why it cannot take part
    notice: str | None = None

    def players(self) -> Iterable[str | None]:
        return [self.team]


class UseVersion(TeamRequest):
    """Goes back, or forward, to a version that passed."""

    version: VersionNumber


class GetFile(TeamRequest):
    """A version's bytes from `start`, which is 0 or where the last part ended."""

    version: VersionNumber
    start: Serial = 0


class FilePart(Event):
    data: bytes
    size: int


class GetBotReports(TeamRequest):
    """Pages of at most 200, newest first; or one game's, with its moves and all that it wrote."""

    game: GameId | None = None
    cursor: Serial | None = None
    version: VersionNumber | None = None
    opponent: Typed | None = None
    outcome: Literal["won", "drawn", "lost", "forfeited"] | None = None


class BotReport(Struct, kw_only=True):
    """`fault` is `timeout`, `illegal_move`, `crash` or `limit` if this bot forfeited. `output`
    is what it wrote in each of its turns."""

    game: str
    version: int
    side: Side
    opponent: str
    result: Result
    reason: str
    moves: int
    charged_ms: int
    slowest_ms: int
    cpu_ms: int
    memory_kb: int
    fault: str | None
    forfeit: str | None = None
    stderr: str | None = None
    output: list[str] | None = None
    record: GameRecord | None = None


class BotReports(Labelled):
    reports: list[BotReport]
    next: int | None = None

    def players(self) -> Iterable[str | None]:
        return (one.opponent for one in self.reports)


class GetSources(HostRequest):
    """Each entrant's current version, in pages of at most 500. `get_file` has its bytes."""

    tournament: Name
    cursor: Serial | None = None


class Source(Struct):
    """`version` is nil for an entrant that has none."""

    team: str
    version: Version | None
    latest: Version | None = None  # with the first line of its `words`, if it failed
    extension: int | None = None
    next: int | None = None  # as in `Versions`


class Sources(Labelled):
    sources: list[Source]
    next: int | None = None
    notice: str | None = None

    def players(self) -> Iterable[str | None]:
        return (one.team for one in self.sources)
