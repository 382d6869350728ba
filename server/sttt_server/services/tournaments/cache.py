"""Tournaments' latest tables, so that a crowd of onlookers costs about what one does."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

from sttt_protocol.messages import Standings

from ...domain.tournament.model import Tournament

T = TypeVar("T")
_TABLES = 16
_PAGES_WITH_A_TABLE = 5


def keep_ms(tournament: Tournament) -> int:
    """About twenty times as long as its table takes to work out, so that onlookers cost a
    twentieth of a core at most. For a club's or a class's event that comes to nothing."""
    return 200 * (tournament.games_done // 1000 + tournament.entered // 100)


class _Kept(NamedTuple):
    table: Standings
    amended: int
    good_during: range  # not a deadline alone, which a clock that jumps back would put off
    pages: dict[Hashable, Any]

    def will_do(self, tournament: Tournament, now: int) -> bool:
        """Only results may show late: never a new round, or anything that the host has done."""
        may_lag = self.amended == tournament.amended and now in self.good_during
        return may_lag or self.table.info.revision == tournament.revision


class RecentTables:
    """Shared by the reader threads. What it gives must not be changed."""

    def __init__(self) -> None:
        self._kept: dict[int, _Kept] = {}
        self._lock = threading.Lock()

    def table(self, tournament: Tournament, now: int, make: Callable[[], Standings]) -> Standings:
        span_ms, kept = keep_ms(tournament), self._kept.get(tournament.id)
        if span_ms and kept and kept.will_do(tournament, now):
            return kept.table
        kept = _Kept(make(), tournament.amended, range(now - span_ms, now + span_ms), {})
        with self._lock:
            self._kept.pop(tournament.id, None)
            if span_ms:
                self._kept[tournament.id] = kept
            if len(self._kept) > _TABLES:
                del self._kept[next(iter(self._kept))]
        return kept.table

    def page(self, tournament: Tournament, now: int, key: Hashable, make: Callable[[], T]) -> T:
        """Never older than the table, whose revision tells onlookers when to ask again."""
        kept = self._kept.get(tournament.id)
        if not (keep_ms(tournament) and kept and kept.will_do(tournament, now)):
            return make()
        page: T = kept.pages.get(key) or make()
        has_room = len(kept.pages) < _PAGES_WITH_A_TABLE or key == "bracket"
        if has_room and tournament.revision >= kept.table.info.revision:
            kept.pages[key] = page
        return page
