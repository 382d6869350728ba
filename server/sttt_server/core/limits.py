"""How often a client may do what. Legal moves are never counted: a game paces itself.

Each check spends one from an allowance, and gives the refusal if none was left. Clients on the
server's own machine are exempt, unless the host says otherwise.
"""

from collections import Counter

from sttt_protocol import ErrorCode, Refusal

from ..settings import Settings
from .clock import SteadyClock

BURST_SECONDS = 3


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


class RateLimits:
    def __init__(self, settings: Settings, clock: SteadyClock) -> None:
        self._settings, self._clock = settings, clock
        self._limits = limits = settings.limits
        self.refusals: Counter[str] = Counter()  # of every kind, for the metrics
        burst = limits.requests_per_second * BURST_SECONDS
        self._allowances = {
            "requests": Allowance(burst, BURST_SECONDS * 1000),
            "excess": Allowance(burst, BURST_SECONDS * 1000),
            "failed_logins": Allowance(limits.failed_logins_per_minute, 60_000),
            "codes": Allowance(limits.failed_logins_per_minute, 60_000),
            "logins": Allowance(limits.logins_per_minute, 60_000),
            "accounts": Allowance(limits.accounts_per_hour, 3_600_000),
            "guests": Allowance(limits.connections_per_address, 15_000),
        }

    def _take(self, what: str, address: str, key: object = None) -> bool:
        counted = self._settings.limited_as(address)
        return not counted or self._allowances[what].take(key or counted, self._clock.real_ms)

    def request(self, address: str, serial: int) -> Refusal | None:
        """A connection that goes on after being told to slow down is closed."""
        if self._take("requests", address, serial):
            return None
        message = f"slow down: the limit is {self._limits.requests_per_second} requests a second"
        fatal = not self._take("excess", address, serial)
        return Refusal(ErrorCode.LIMIT_EXCEEDED, message, fatal=fatal)

    def new_guest(self, address: str) -> Refusal | None:
        most = self._limits.connections_per_address
        return self._check("guests", address, f"one address may make {most} guests in 15 seconds")

    def login(self, address: str, token: str) -> Refusal | None:
        """Each login costs as much as the player has games, from wherever it comes."""
        if self._take("logins", address, hash(token)):
            return None
        message = f"one token may log in {self._limits.logins_per_minute} times a minute"
        return Refusal(ErrorCode.LIMIT_EXCEEDED, message, fatal=True)

    def new_account(self, address: str) -> Refusal | None:
        message = f"one address may register {self._limits.accounts_per_hour} accounts an hour"
        return self._check("accounts", address, message, fatal=False)

    def failed_login(self, address: str) -> Refusal | None:
        message = "too many wrong tokens came from this address: wait a minute"
        return self._check("failed_logins", address, message)

    def short_code(self, address: str) -> Refusal | None:
        """A code is short enough to guess, so past the limit even a right one is not looked at."""
        message = "too many codes came from this address: wait a minute"
        return self._check("codes", address, message, fatal=False)

    def _check(self, what: str, address: str, message: str, fatal: bool = True) -> Refusal | None:
        allowed = self._take(what, address)
        return None if allowed else Refusal(ErrorCode.LIMIT_EXCEEDED, message, fatal=fatal)

    def count_refusal(self, code: str) -> None:
        self.refusals[code] += 1

    def forget_idle(self) -> None:
        for allowance in self._allowances.values():
            allowance.forget_idle(self._clock.real_ms)
