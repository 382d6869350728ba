"""Taking part in a tournament."""

from collections.abc import Callable
from dataclasses import dataclass

import trio

from sttt_protocol.messages import (
    EntryStatus,
    Error,
    GetEntryStatus,
    GetTournaments,
    Join,
    Ok,
    Request,
    TournamentInfo,
    TournamentOver,
    Tournaments,
    Withdraw,
)

from ..errors import ClientError, Refused, is_passing
from .session import Connected, Session, SessionEvent

JOIN = "join"
_HAS_IT_ENDED = "has-it-ended"
_PLACE = "place"
_STATUS = "status"


@dataclass(frozen=True, kw_only=True)
class Entry:
    """`check` is shown the terms before joining and whenever they are read again, and may raise
    ClientError. A league rates each new `version` afresh."""

    max_games: int = 1
    version: str | None = None
    check: Callable[[TournamentInfo], None] | None = None
    poll_seconds: float = 2


class Entrant:
    """Joins once, and sets `over` at the end, even if that came while the player was away.

    A `tournament_over` can be lost with a connection, and another `join` brings it again. That is
    sent only after the end, because any earlier it could undo a withdrawal.

    `status` says what is awaited, as of `status_at` on trio's clock.
    """

    def __init__(self, tournament: str, entry: Entry, session: Session) -> None:
        self.over: TournamentOver | None = None
        self.status: EntryStatus | None = None
        self.status_at = 0.0
        self._tournament = tournament
        self._entry = entry
        self._session = session
        self._asked = self._joined = False
        self._checked = entry.check is None
        self._ask_after = self._poll_after = 0.0

    def ask(self) -> None:
        """Sends what this connection still needs to, if anything."""
        now, session = trio.current_time(), self._session
        if now >= self._poll_after:
            self._poll_after = now + self._entry.poll_seconds
            session.send(GetEntryStatus(self._tournament, session.welcome.name, id=_STATUS))
        if not self._asked and now >= self._ask_after and self._checked:
            self._asked = True
            session.send(GetTournaments(id=_HAS_IT_ENDED) if self._joined else self._join(JOIN))

    def hear(self, event: SessionEvent) -> None:
        """Raises ClientError if the player cannot take part."""
        match event:
            case Connected():
                self._asked, self._poll_after = False, 0
                self._joined = self._joined and event.resumed
            case Ok() if event.re == JOIN:
                self._joined, self._poll_after = True, 0
            case EntryStatus() if event.re == _STATUS:
                self._check(event)
                self.status, self.status_at = event if self._joined else None, trio.current_time()
            case Error() if event.re == _STATUS:
                self._checked = self._checked or not is_passing(event.code)  # `join` will say why
            case Error() if event.re in (JOIN, _HAS_IT_ENDED, _PLACE):
                if not is_passing(event.code):
                    raise Refused(event.code, event.message)
                self._asked, self._ask_after = False, trio.current_time() + 1
            case TournamentOver() if self.ends_with(event):
                self.over = event
            case Tournaments() if event.re == _HAS_IT_ENDED and not self._goes_on(event):
                self._session.send(self._join(_PLACE))

    def game_began(self) -> None:
        self.status, self._poll_after = None, max(self._poll_after, trio.current_time() + 1)

    def ends_with(self, news: TournamentOver) -> bool:
        return not self.over and self._is_mine(news.tournament)

    def _check(self, status: EntryStatus) -> None:
        if self._entry.check and status.info.status in ("open", "running", "paused"):
            try:
                self._entry.check(status.info)
            except ClientError:
                if self._joined and status.info.status == "open":  # the host changed the terms
                    self._session.send(Withdraw(self._tournament))
                raise
        self._checked = True

    def _join(self, request_id: str) -> Request:
        return Join(self._tournament, self._entry.max_games, self._entry.version, id=request_id)

    def _is_mine(self, name: str) -> bool:
        return name.lower() == self._tournament.lower()

    def _goes_on(self, listed: Tournaments) -> bool:
        return any(
            self._is_mine(info.name) and info.status not in ("finished", "cancelled")
            for info in listed.tournaments
        )
