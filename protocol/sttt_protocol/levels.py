"""The house bots' levels: a client plays them, and a server takes them as yardsticks."""

import re

from .errors import quote

NAMED_LEVELS = ("random", "easy", "medium", "strong", "master")
NUMBERED_LEVELS = tuple(str(number) for number in range(1, 11))
# All of them, weakest first, as measured in docs/performance.md. The page has a copy.
LEVELS = (
    *("random", "1", "2", "easy", "3", "4", "5", "6"),
    *("medium", "7", "8", "9", "strong", "10", "master"),
)
ENGINE_LEVELS = ("strong", "master", *NUMBERED_LEVELS[5:])  # these need the `engine` extra
MOST_NODES = 100_000_000


def level_after(level: str) -> str | None:
    """What to play after beating a level: the next numbered one, and after those the strongest."""
    above = LEVELS[LEVELS.index(level) + 1 :] if level in LEVELS else ()
    return next((one for one in above if one in (*NUMBERED_LEVELS, LEVELS[-1])), None)


def parse_level(text: str) -> tuple[str, int | None]:
    """`strong`, or `strong@20000` for that many nodes a move. Raises ValueError."""
    level, at, nodes = text.partition("@")
    if level not in LEVELS:
        raise ValueError(
            f"unknown house level {quote(level)}: "
            f"choose from {', '.join(NAMED_LEVELS)}, or 1 to {NUMBERED_LEVELS[-1]}"
        )
    if not at:
        return level, None
    if level in NUMBERED_LEVELS:
        raise ValueError(f"house:{level} has a fixed strength, so it takes no number of nodes")
    if level in ("random", "easy"):
        raise ValueError(f"house:{level} does not search, so it takes no number of nodes")
    if not re.fullmatch("[0-9]{1,9}", nodes) or not 1 <= int(nodes) <= MOST_NODES:
        raise ValueError(
            f"{quote(nodes)} is not a number of nodes: give 1 to {MOST_NODES}, "
            f"as in house:{level}@5000"
        )
    return level, int(nodes)
