"""Limits on how often something may happen."""


class Allowance:
    """A token bucket for each key: `count` at once, refilled evenly over `period_ms`."""

    def __init__(self, count: int, period_ms: int) -> None:
        self._cost_ms = period_ms / count
        self._period_ms = period_ms
        self._full_at: dict[object, float] = {}

    def take(self, key: object, now: int) -> bool:
        full_at = max(now, self._full_at.get(key, now)) + self._cost_ms
        if room := full_at - now <= self._period_ms + self._cost_ms / 2:
            self._full_at[key] = full_at
        return room

    def forget_idle(self, now: int) -> None:
        self._full_at = {key: full_at for key, full_at in self._full_at.items() if full_at > now}
