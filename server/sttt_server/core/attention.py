"""Which people are looking at their screens. A tournament's game waits for one who is not.

A client says for how long it vouches for its person, and says so again before that time is up. So a
phone that falls silent soon counts as asleep. Only a change is stored, not each renewal.
"""

from functools import partial

from ..services.records import players
from ..services.routes import Caller
from .clock import SteadyClock
from .commits import Commits


class Attention:
    def __init__(self, commits: Commits, clock: SteadyClock) -> None:
        self._commits, self._clock = commits, clock
        self._looks_until: dict[Caller, int] = {}

    def report(self, caller: Caller, for_ms: int) -> None:
        was_looking = self._looks_until.pop(caller, None) is not None
        if for_ms:
            self._looks_until[caller] = self._clock.real_ms + for_ms
        if was_looking != bool(for_ms):
            self._commits.submit(partial(players.set_looking, caller=caller, looking=bool(for_ms)))

    def expire(self) -> None:
        now = self._clock.real_ms
        for caller in [caller for caller, until in self._looks_until.items() if until < now]:
            self.report(caller, 0)
