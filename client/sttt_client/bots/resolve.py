"""From the BOT on a command line to a `Player`."""

import os
from difflib import get_close_matches
from pathlib import Path

from sttt_protocol.errors import quote
from sttt_protocol.levels import NAMED_LEVELS, NUMBERED_LEVELS, parse_level

from ..errors import ClientError, ExtraMissing
from ..turn import BotFunction
from .base import BotFailure, Player
from .dialects import DIALECTS
from .function import FunctionPlayer
from .function_process import FunctionProcessPlayer
from .launcher import Launcher
from .python_file import load_bot
from .stdio import StdioPlayer
from .wire import WirePlayer

_FORMS = (
    "house:LEVEL, a Python file, codingame:COMMAND, riddles:COMMAND or uabc:COMMAND; "
    "`match` and `check` also take tcp:COMMAND"
)


def resolve_player(bot: str, launcher: Launcher | None = None, *, tcp: bool = False) -> Player:
    """Starts nothing. Raises ClientError.

    With a launcher every bot is a process, started by it. Without one, Python files and house
    bots think in threads, and a `tcp:` bot is refused unless the game is local, as `tcp` says.
    """
    kind, command = split_kind(bot)
    if kind == "tcp" and not (tcp or launcher):
        raise ClientError("a tcp: bot connects by itself: run its command with STTT_SERVER set")
    if kind == "tcp" or kind in DIALECTS:
        launcher = launcher or Launcher()
        words = launcher.command(command)
        if kind == "tcp":
            return WirePlayer(words, launcher)
        return StdioPlayer(DIALECTS[kind], words, launcher)
    player = function_player(bot)
    return FunctionProcessPlayer(player.name, bot, launcher) if launcher else player


def split_kind(bot: str) -> tuple[str, str]:
    """`uabc:./bot` is `uabc` and `./bot`. A file has no kind."""
    kind, colon, rest = bot.partition(":")
    return (kind.lower(), rest) if colon else ("", bot)


def function_player(bot: str) -> FunctionPlayer:
    """A house bot or a Python file."""
    kind, level = split_kind(bot)
    if kind == "house":
        return _house_player(level.strip().lower())
    if not bot.lower().endswith(".py"):
        raise ClientError(f"{quote(bot, 80)} is not a bot{_guess(bot)}: give {_FORMS}")
    if not os.path.isfile(bot):  # noqa: PTH113 (Path.is_file raises on some bad names)
        raise ClientError(f"there is no file {quote(bot, 200)}")
    path = Path(bot).resolve()
    player = FunctionPlayer(path.stem, lambda seed: load_bot(path))
    player.arguments = [str(path)]
    return player


def _guess(bot: str) -> str:
    houses = [f"house:{level}" for level in NAMED_LEVELS]
    word = bot[:40].lower().removeprefix("house").lstrip("-_ ")
    if os.path.isfile(f"{bot}.py"):  # noqa: PTH113
        return f" (did you mean {bot}.py?)"
    if word in NUMBERED_LEVELS:
        return f" (did you mean house:{word}?)"
    close = get_close_matches(f"house:{word}", houses, 1, cutoff=0.85)
    return f" (did you mean {close[0]}?)" if close else ""


def _house_player(level: str) -> FunctionPlayer:
    from .. import engine

    try:
        parse_level(level)
    except ValueError as error:
        raise ClientError(str(error)) from None

    def make(seed: int | None) -> BotFunction:
        try:
            return engine.house_bot(level, seed)
        except ExtraMissing as error:
            raise BotFailure(str(error)) from None

    return FunctionPlayer(f"house:{level}", make)
