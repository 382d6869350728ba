"""The one way to ask for games, for bots and people: by seek, by challenge or in a tournament."""

import trio

from sttt_protocol.messages import Challenge, Challenged, ChallengeOver, Error, GameState, Seek

from ..errors import ClientError, Refused, is_passing
from .entrant import Entrant, Entry
from .plan import Plan
from .session import SEEK, Disconnected, Session, SessionEvent

RETRY_SECONDS = 1
_CHALLENGE = "challenge"
_TRIES_LATER = 60  # it may be reconnecting


class Seeker:
    """Give it every event, and call `ask` at least every `RETRY_SECONDS` while a game is wanted.

    `problem` is set once it is clear that no more games will come. `tries` is for a first
    challenge to a player who is not there.
    """

    def __init__(
        self, plan: Plan, session: Session, entry: Entry | None = None, tries: int = 1
    ) -> None:
        self.plan = plan
        self.problem: ClientError | None = None
        self.challenging = False
        self.entrant = (
            Entrant(plan.tournament, entry or Entry(), session) if plan.tournament else None
        )
        self._session = session
        self._own_challenge: int | None = None
        self._target = (plan.challenge or "").lower()  # its handle, once the server has said it
        self._challenge_after = 0.0
        self._tries_left = tries

    def ask(self) -> None:
        """Asks for one more game, unless that has been done."""
        plan, session = self.plan, self._session
        rated = plan.rated or None
        if not session.ready:
            return
        if self.entrant:
            self.entrant.ask()
        elif plan.seeks and not session.seeking:
            session.seek(Seek(plan.rules, plan.clock, plan.side, plan.opponent, rated, plan.room))
        elif plan.challenge and not self.challenging:
            self.challenging = trio.current_time() >= self._challenge_after
            if self.challenging:
                terms = plan.rules, plan.clock, plan.side, rated
                opening = list(plan.opening) or None
                session.send(Challenge(plan.challenge, *terms, opening=opening, id=_CHALLENGE))

    def hear(self, event: SessionEvent, playing: int = 0) -> None:
        """Raises ClientError if the tournament cannot be joined."""
        if self.entrant:
            self.entrant.hear(event)
            if isinstance(event, GameState):
                self.entrant.game_began()
        match event:
            case Disconnected():
                self.challenging = False
            case GameState() if self._target in (event.x.lower(), event.o.lower()):
                self.challenging, self._tries_left = False, _TRIES_LATER
            case Challenged() if event.re == _CHALLENGE:
                self._own_challenge, self._target = event.challenge, event.to.lower()
            case ChallengeOver() if event.challenge == self._own_challenge:
                if event.reason == "accepted":
                    return
                if playing:  # it may just have no seat to spare
                    self._tries_left += 1
                elif event.reason != "left":
                    self._tries_left = 0
                self._challenge_failed(f"the challenge ended as {event.reason}")
            case Error() if event.re == SEEK:
                self.problem = Refused(event.code, event.message)
            case Error() if event.re == _CHALLENGE:
                self._tries_left += is_passing(event.code)
                self._challenge_failed(event.message)

    def _challenge_failed(self, why: str) -> None:
        self.challenging = False
        self._challenge_after = trio.current_time() + RETRY_SECONDS
        self._tries_left -= 1
        if self._tries_left <= 0:
            self.problem = ClientError(f"cannot play {self.plan.challenge}: {why}")
