"""The time that players are charged by. It stands still while the server cannot serve them."""

TICK_MS = 20
MAX_STEP_MS = 2 * TICK_MS


class SteadyClock:
    """While games are live it is read every tick, so a longer gap is a stall of the server's."""

    def __init__(self, real_ms: int) -> None:
        self.now = 0
        self.real_ms = real_ms

    def advance(self, real_ms: int, *, paused: bool = False) -> int:
        if not paused:
            self.now += min(real_ms - self.real_ms, MAX_STEP_MS)
        self.real_ms = real_ms
        return self.now
