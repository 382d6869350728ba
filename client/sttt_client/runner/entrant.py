"""Taking part in a tournament."""

import trio

from sttt_protocol.messages import Error, GetStandings, Join, Ok, Standings, TournamentOver

from ..errors import Refused, is_passing
from ..session import Connected, Disconnected, Session, SessionEvent

_JOIN = "join"


class Entrant:
    """Joins once, and sets `over` at the end, even if that came while the bot was away."""

    def __init__(self, tournament: str, max_games: int, session: Session) -> None:
        self.over: TournamentOver | None = None
        self._tournament = tournament
        self._max_games = max_games
        self._session = session
        self._online = self._asked = self._joined = False
        self._join_after = 0.0

    def join(self) -> None:
        if self._online and not self._asked and trio.current_time() >= self._join_after:
            self._asked = True
            self._session.send(
                Join(tournament=self._tournament, max_games=self._max_games, id=_JOIN)
            )

    def hear(self, event: SessionEvent) -> bool:
        """Whether this event says that the bot has joined. Raises Refused if it cannot."""
        match event:
            case Connected():
                self._online = True
                self._asked = self._joined = self._joined and event.resumed
                if self._joined:
                    self._session.send(GetStandings(tournament=self._tournament))
            case Disconnected():
                self._online = False
            case Ok() if event.re == _JOIN:
                self._joined = True
                return True
            case Error() if event.re == _JOIN:
                if not is_passing(event.code):
                    raise Refused(event.code, event.message)
                self._asked, self._join_after = False, trio.current_time() + 1
            case TournamentOver() if event.tournament.lower() == self._tournament.lower():
                self.over = event
            case Standings(info=info) if info.status in ("finished", "cancelled"):
                for row in event.standings:
                    if row.name == self._session.welcome.name:
                        cancelled = info.status == "cancelled"
                        self.over = TournamentOver(info.name, row.rank, row.points, cancelled)
        return False
