"""The time that players are charged by. It stands still while the server cannot serve them.

While a game is live the loop turns at least every TICK_MS. A longer gap between two readings is
therefore a stall of the server's, and counts as MAX_STEP_MS at most.
"""

TICK_MS = 20
MAX_STEP_MS = 2 * TICK_MS


class SteadyClock:
    def __init__(self, real_ms: int) -> None:
        self.now = 0  # for games
        self.arrival = 0  # when the moves now being read count as having come
        self.real_ms = real_ms  # for everything else: monotonic, and never paused

    def advance(self, real_ms: int, *, paused: bool) -> None:
        if not paused:
            self.now += min(real_ms - self.real_ms, MAX_STEP_MS)
        self.real_ms, self.arrival = real_ms, self.now

    def backdate(self, arrival: int) -> None:
        """Until the next reading: the server was too busy to look since then, so nobody pays."""
        self.arrival = arrival
