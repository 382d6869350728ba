"""What can go wrong, and whether the connection survives it."""

from enum import StrEnum


class ErrorCode(StrEnum):
    """The `code` of an `error` message."""

    FRAME_TOO_LARGE = "frame_too_large"
    BAD_FRAME = "bad_frame"
    HELLO_REQUIRED = "hello_required"
    UNSUPPORTED_VERSION = "unsupported_version"
    BAD_TOKEN = "bad_token"
    NAME_TAKEN = "name_taken"
    REPLACED = "replaced"
    SHUTTING_DOWN = "shutting_down"
    KICKED = "kicked"
    BANNED = "banned"

    UNKNOWN_TYPE = "unknown_type"
    BAD_MESSAGE = "bad_message"
    UNKNOWN_GAME = "unknown_game"
    FORBIDDEN = "forbidden"
    GAME_FINISHED = "game_finished"
    STALE_MOVE = "stale_move"
    NOT_YOUR_TURN = "not_your_turn"
    ILLEGAL_MOVE = "illegal_move"
    TERMS_DIFFER = "terms_differ"
    NOT_FOUND = "not_found"
    CONFLICT = "conflict"

    LIMIT_EXCEEDED = "limit_exceeded"
    INTERNAL_ERROR = "internal_error"


FATAL_CODES = frozenset(
    {
        ErrorCode.FRAME_TOO_LARGE,
        ErrorCode.BAD_FRAME,
        ErrorCode.HELLO_REQUIRED,
        ErrorCode.UNSUPPORTED_VERSION,
        ErrorCode.BAD_TOKEN,
        ErrorCode.NAME_TAKEN,
        ErrorCode.REPLACED,
        ErrorCode.SHUTTING_DOWN,
        ErrorCode.KICKED,
        ErrorCode.BANNED,
    }
)


class Refusal(Exception):
    """A request was refused and changed nothing. `message` says what to mend."""

    def __init__(
        self, code: str, message: str, *, fatal: bool = False, game: str | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.fatal = fatal or code in FATAL_CODES
        self.game = game


class IllegalMove(ValueError):
    """A move that the rules forbid in this position."""


class NotationError(ValueError):
    """Text that is not a move, position, clock or game."""


def quote(value: object, limit: int = 40) -> str:
    """Somebody else's value, short and free of control characters, for use in a message."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a map"
    text = repr(value)
    return text if len(text) <= limit else text[:limit] + "..."
