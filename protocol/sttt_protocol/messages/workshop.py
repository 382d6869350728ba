"""What a team needs to write a bot in a browser: drafts, test games, and its progress."""

from typing import Annotated

from msgspec import Meta, Struct

from ..rules import Side
from .base import Cell, Event, GameId, Name, Note, Serial
from .submissions import UPLOAD_PART_BYTES, BotReport, FileName, TeamRequest, VersionNumber
from .workers import Sandbox


class SaveDraft(TeamRequest):
    """`draft` is a key that the client makes up. `revision` is the one that was edited, and 0 for
    a new draft. If somebody else has saved since, it gets `conflict`: save under a new key.
    Answered by `drafts`, with that one alone. A repeat is harmless."""

    draft: Name
    revision: Serial
    file_name: FileName
    data: Annotated[bytes, Meta(max_length=UPLOAD_PART_BYTES)]


class GetDrafts(TeamRequest):
    """All, the latest saved first; or one, with its `data`."""

    draft: Name | None = None


class Draft(Struct, kw_only=True):
    """`by` is the member who saved it last, and `own` says whether that is the asker."""

    draft: str
    revision: int
    file_name: str
    saved_at: int
    by: str
    own: bool
    data: bytes | None = None


class Drafts(Event):
    drafts: list[Draft]


class TryBot(TeamRequest):
    """Asks for a test game of a whole `upload` or of a `version`. `against` is a house bot such as
    `house:easy`, or a version's number. Answered by `test_games`, with that one alone. A repeat is
    harmless."""

    against: Note
    upload: Serial | None = None
    version: VersionNumber | None = None
    side: Side | None = None
    opening: Annotated[list[Cell], Meta(max_length=80)] = []  # noqa: RUF012


class GetTestGames(TeamRequest):
    """Those that are kept, newest first; or one, with all of its report."""

    game: GameId | None = None


class TestGame(Struct, kw_only=True):
    """`state` is `waiting`, `playing`, `finished`, or `failed` if a `problem` prevented it."""

    game: str
    asked_at: int
    by: str
    file_name: str
    version: int | None
    against: str
    state: str
    problem: str | None
    report: BotReport | None


class TestGames(Event):
    """`waiting_teams` is how many other teams wait for a test game."""

    games: list[TestGame]
    workers: int
    waiting_teams: int


class ReviewBotGame(TeamRequest):
    """As `get_review`, for one of the team's games or test games."""

    game: GameId


class GetSandboxes(TeamRequest):
    pass


class Sandboxes(Event):
    """What the workers offer. Those that are alike are listed once."""

    sandboxes: list[Sandbox]


class GetYardsticks(TeamRequest):
    pass


class Yardstick(Struct, kw_only=True):
    """The figures are those of the version that plays. `beaten_by` is the latest version that has
    beaten it beyond doubt."""

    house: str
    wins: int
    draws: int
    losses: int
    beaten_by: int | None


class Yardsticks(Event):
    """The weakest first."""

    yardsticks: list[Yardstick]
