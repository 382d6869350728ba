"""What server and client share: the rules, clocks and messages, which do no I/O, and the guide.

The names below are public. The modules' other contents may change between releases.
"""

from .clock import Clock, TimeLeft, format_clock, parse_clock
from .errors import ErrorCode, IllegalMove, NotationError, Refusal
from .notation import format_move, format_position, parse_move, parse_position
from .record import GameRecord, format_game, parse_game
from .rules import Outcome, Position, Result, Rules, Side

__all__ = [
    "Clock",
    "ErrorCode",
    "GameRecord",
    "IllegalMove",
    "NotationError",
    "Outcome",
    "Position",
    "Refusal",
    "Result",
    "Rules",
    "Side",
    "TimeLeft",
    "format_clock",
    "format_game",
    "format_move",
    "format_position",
    "parse_clock",
    "parse_game",
    "parse_move",
    "parse_position",
]
