"""The stored times that measure a wait, as opposed to those that are dates.

Every stored time is on the database's wall clock, `tx.now`. When that clock jumps, the store
moves the times listed here by as much, so that no wait grows or shrinks. A date stays as it is:
when a game ended, or a start that the host set for 18:00. So does the end of a key or a short code:
a laptop that wakes looks like a jump, and must not bring last night's keys back.
"""

import time

import structlog

JUMP_MS = 2000  # a smaller step is left alone

# A table, a column, and which of its rows are waiting.
WAITS = [
    ("players", "clock_from", "playing > 0 AND clock_from > 0"),
    ("players", "seen_at", "registered = 0 AND session IS NULL"),
    ("seeks", "made_at", "1 = 1"),
    ("seeks", "due_at", "due_at > 0"),
    ("players", "left_at", "playing > 0 AND left_at > 0"),
    ("players", "absence_due_at", "absence_due_at IS NOT NULL"),
    ("rated_pairs", "since", "1 = 1"),
    ("challenges", "expires_at", "1 = 1"),
    ("tournaments", "starts_at", "ended = 0 AND status != 'open'"),
    ("tournaments", "started_at", "ended = 0 AND status != 'open'"),
    ("tournaments", "ends_at", "ended = 0 AND running_at > 0"),
    ("tournaments", "running_at", "ended = 0 AND running_at > 0"),
    ("entrants", "idle_since", "tournament IN (SELECT id FROM tournaments WHERE ended = 0)"),
    ("entrants", "told_at", "told_at > 0"),
    ("pairings", "first_away_at", "state = 'waiting'"),
    ("pairings", "second_away_at", "state = 'waiting'"),
    ("workers", "seen_at", "1 = 1"),
    ("workers", "leased_at", "lease IS NOT NULL"),
    ("files", "touched_at", "version IS NULL"),
    ("test_turns", "repaid_at", "repaid_at > 0"),
]


def monotonic_ms() -> int:
    return time.monotonic_ns() // 1_000_000


def shift(jump_ms: int) -> list[str]:
    """The statements that make up for a jump."""
    structlog.get_logger().warning("clock_jumped", seconds=round(jump_ms / 1000))
    return [
        f"UPDATE {table} SET {column} = {column} + {jump_ms} WHERE {condition}"
        for table, column, condition in WAITS
    ]


class JumpDetector:
    """Compares a wall clock with a monotonic one."""

    def __init__(self) -> None:
        self._offset: tuple[int, int] | None = None  # the least and the most that it can be

    def measure(self, wall: int, before: int, after: int) -> int:
        """The jump since the last reading that had none, or 0. `wall` was read at some moment
        between two readings of the monotonic clock. After making up for a jump, begin anew."""
        least, most = wall - after, wall - before
        if self._offset:
            forward, back = least - self._offset[1], most - self._offset[0]
            if forward > JUMP_MS or back < -JUMP_MS:
                return forward if forward > 0 else back
        self._offset = least, most
        return 0
