"""One person at a server: what they are waiting for, their game, and what they may do.

Events come in and requests go out. The full screen and the line mode both show this.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import trio

from sttt_protocol import messages as m
from sttt_protocol.rules import other

from ..sdk.address import Server
from ..sdk.game_view import GameView
from ..sdk.plan import Plan
from ..sdk.seeker import Seeker
from ..sdk.session import Connected, Disconnected, Session, SessionEvent
from ..sdk.waiting import describe_wait
from ..tables import format_points
from ..words import describe_result, describe_terms, why_not
from .absence import Absence
from .meeting import BotOffer, describe_search, invitation

Action = type[m.Resign | m.Abort | m.OfferDraw | m.DeclineDraw | m.TakeBack | m.Claim]

_FINDING = "finding"
_ACTING = "acting"
_TIDYING = "tidying"
_UNANSWERED = {
    "declined": "{} declined.",
    "expired": "{} did not answer.",
    "left": "{} has left.",
}


def _final_standing(news: m.TournamentOver) -> str:
    if news.removed:
        return f"The host has taken you off the list of {news.tournament}."
    if news.unranked:
        return f"{news.tournament} ended before any game was played."
    ended = "was cancelled" if news.cancelled else "is over"
    return (
        f"{news.tournament} {ended}: you are number {news.rank}, "
        f"with a score of {format_points(news.points)}."
    )


class Controller:
    """`tell` is given each piece of news that the board does not show.

    With `against_bot`, the person's own bot waits in the plan's room.
    """

    def __init__(self, plan: Plan, session: Session, *, against_bot: bool = False) -> None:
        self.seeker = Seeker(plan, session)
        self.against_bot = against_bot
        self._first_plan = plan
        self.tell: Callable[[str], None] = lambda news: None
        self.began: Callable[[GameView], None] = lambda game: None
        self.ended: Callable[[GameView], None] = lambda game: None
        self.named_server: Server | None = None
        self.bot_offer: BotOffer | None = None
        self.absence = Absence()
        self._session = session
        self.online = False
        self.dropped = False  # offline, but not for the first moments
        self.game: GameView | None = None
        self.finding = True  # whether a game is wanted
        self.busy = False  # a request is on its way
        self.asked: m.Challenged | None = None  # this person's own challenge
        self.standing = ""
        self._send = session.send
        self._challenges: dict[int, m.Challenged] = {}
        self._queued: dict[str, GameView] = {}  # further live games, to play after this one

    @property
    def plan(self) -> Plan:
        return self.seeker.plan

    @property
    def name(self) -> str:
        return self._session.welcome.name

    @property
    def tournament_over(self) -> bool:
        return bool(self.seeker.entrant and self.seeker.entrant.over)

    @property
    def waiting_for(self) -> str:
        if self.against_bot:
            return "Waiting for the bot."
        if (entrant := self.seeker.entrant) and entrant.status:
            since = trio.current_time() - entrant.status_at
            if text := describe_wait(entrant.status, since):
                return text
        return describe_search(self.plan, self.name)

    @property
    def invitation(self) -> str:
        return "" if self.against_bot else invitation(self.plan, self.name, self.named_server)

    @property
    def may_claim(self) -> bool:
        return self.online and self.game is not None and self.absence.may_claim(self.game)

    @property
    def playing(self) -> bool:
        return self.game is not None and self.game.record.result is None

    @property
    def may_move(self) -> bool:
        return self.online and not self.busy and self.game is not None and self.game.my_turn

    @property
    def may_abort(self) -> bool:
        game = self.game
        return game is not None and game.beginning and not game.record.tournament

    @property
    def question(self) -> str | None:
        """What `answer` would answer."""
        if self.game and self.playing:
            offered = self.game.draw_offer not in (None, self.game.side)
            return f"{self.game.opponent_label} offers a draw." if offered else None
        if not self._challenges:
            return "Nobody has come. Play a house bot?" if self._offers_a_bot else None
        challenge = next(iter(self._challenges.values()))
        if challenge.rematch_of:
            return f"{challenge.label(challenge.by)} wants a rematch."
        terms = describe_terms(challenge.rules, challenge.clock, challenge.rated)
        return f"{challenge.label(challenge.by)} challenges you: {terms}."

    def handle(self, event: SessionEvent) -> None:
        """Raises ClientError if the server will not give the first game."""
        reply_to = event.re if isinstance(event, m.Event) else None
        if reply_to == _ACTING or (reply_to == _FINDING and not self.playing):
            self.busy = False
        self.seeker.hear(event)
        self.absence.hear(event)
        match event:
            case Connected():
                self.online, self.dropped = True, False
                if self.finding:
                    self._ask()
            case Disconnected():
                self.online, self.dropped, self.busy, self.asked = False, True, False, None
                self._challenges.clear()
                if self.game:  # if the server is down, so are its clocks
                    self.game.stop_clocks()
            case m.Presence(connected=True) if self.game and self.game.id == event.game:
                self.tell(f"{self.game.opponent_label} is back.")
            case m.NamesChanged() if self.game:
                self.game.ask_for_details(self._send)
            case m.GameState() if event.side:
                self._begin(GameView.from_state(event))
            case m.Challenged() if event.by == self.name:
                self.asked = event
            case m.Challenged():
                self._challenges[event.challenge] = event
            case m.ChallengeOver():
                self._challenge_over(event)
            case m.TournamentProgress():
                self.standing = (
                    f"After round {event.round} you are number {event.rank} of {event.entrants}, "
                    f"with a score of {format_points(event.points)}."
                )
                self.tell(self.standing)
            case m.TournamentOver() if self.seeker.entrant and self.seeker.entrant.over is event:
                self.standing = _final_standing(event)
            case m.Error():
                self._refused(event)
            case _:
                self._game_news(event)
        self._give_up_if_hopeless()

    def find_game(self, tries: int = 1, **changes: Any) -> None:
        """Looks for another game, with these changes to the plan that it began with."""
        self.finding = True
        if self._session.seeking:
            self._send(m.CancelSeeks(id=_TIDYING))
        if self.bot_offer:
            self.bot_offer.restart()
        self.seeker = Seeker(replace(self._first_plan, **changes), self._session, tries=tries)
        self._ask()

    def change_bot(self, name: str, tries: int) -> None:
        """Challenges another bot on the terms of the last game. A rematch is then against it."""
        assert self.game
        record = self.game.record
        terms: dict[str, Any] = {"rules": record.rules, "clock": record.clock, "rated": False}
        terms |= {"challenge": name, "room": None, "side": self.game.side}
        if self.against_bot:
            self._first_plan = replace(self._first_plan, **terms)
        self.find_game(tries, **terms)

    def tick(self) -> None:
        """To be called every second or so."""
        if not (self.finding and self.online) or self.playing:
            return
        self.seeker.ask()
        if self.bot_offer and self.bot_offer.needs_own_bot(self.plan):
            self._first_plan, self.against_bot = self.bot_offer.start_bot(self.plan), True
            self.find_game()

    @property
    def _offers_a_bot(self) -> bool:
        offer = self.bot_offer
        return self.online and self.finding and offer is not None and offer.stands(self.plan)

    def _ask(self) -> None:
        """The pong comes after the refusal, or after a game that could begin at once."""
        self.seeker.ask()
        self.busy = True
        self._send(m.Ping(id=_FINDING))

    def move(self, move: int) -> None:
        if not self.game or not self.game.live or self.busy:
            return
        if not self.online:
            self.tell("Not connected: the move was not sent.")
        elif not self.game.my_turn:
            self.tell("It is not your turn.")
        elif why := why_not(self.game.position, move):
            self.tell(why)
        else:
            self.busy = True
            self._send(m.Move(game=self.game.id, ply=self.game.position.ply, move=move))

    def act(self, request: Action, **fields: Any) -> None:
        if not self.online:
            self.tell("Not connected: that was not sent.")
        elif self.game and self.playing:
            self.busy = True
            # `ok` can come before `game_over`, so what ends the game waits for that alone.
            ends = request in (m.Resign, m.Abort, m.TakeBack, m.Claim) or (
                request is m.OfferDraw and self.question
            )
            self._send(request(game=self.game.id, id=None if ends else _ACTING, **fields))

    def rematch(self) -> None:
        if not self.game or self.playing or self.asked or self.finding:
            return
        if self.against_bot:
            self.find_game(side=other(self.game.side or "x"))
        else:
            self._send(m.Rematch(game=self.game.id))

    def answer(self, yes: bool) -> None:
        if not self.question:
            return
        if self.game and self.playing:
            self.act(m.OfferDraw if yes else m.DeclineDraw)
        elif self.bot_offer and not self._challenges:
            self.bot_offer.declined = True
            if yes:
                self.find_game(opponent="bot")
        else:
            number = self._challenges.pop(next(iter(self._challenges))).challenge
            self.busy = yes
            self._send((m.AcceptChallenge if yes else m.DeclineChallenge)(challenge=number))

    def _begin(self, game: GameView) -> None:
        game.ask_for_details(self._send)
        if self.game and self.playing and self.game.id != game.id:
            self._queued[game.id] = game
            self.tell(f"Your game against {game.opponent_label} is running too, and comes next.")
            return
        if self.game is None and game.played and not game.record.tournament:
            self.tell("You left this game unfinished: play on, or resign.")
        self.game, self.busy = game, False
        self.began(game)
        if self.finding and not self.plan.tournament:
            self.finding = False
            self._send(m.CancelSeeks(id=_TIDYING))
        if self.asked:
            self._send(m.CancelChallenge(challenge=self.asked.challenge, id=_TIDYING))
            self.asked = None

    def _game_news(self, event: m.Event) -> None:
        for game in self._queued.values():
            game.apply(event)
        if not self.game or not self.game.apply(event):
            if isinstance(event, m.GameOver):
                self._ended_elsewhere(event)
            return
        match event:
            case m.Moved() if self.game.position.side != self.game.side:
                self.busy = False
            case m.DrawOffered() if event.side == self.game.side:
                self.busy = False
                self.tell("You have offered a draw.")
            case m.DrawDeclined():
                self.tell("The draw was declined.")
            case m.GameOver():
                self.busy = False
                self.ended(self.game)
                if self._queued:
                    self.tell(describe_result(self.game.labelled_record, self.game.side))
                    self.game = self._queued.pop(next(iter(self._queued)))
                    self.began(self.game)

    def _ended_elsewhere(self, over: m.GameOver) -> None:
        self._queued.pop(over.game, None)
        if self.game is None:
            self.tell(f"Game {over.game} ended while you were away: sttt games show {over.game}")

    def _challenge_over(self, event: m.ChallengeOver) -> None:
        self._challenges.pop(event.challenge, None)
        if not self.asked or self.asked.challenge != event.challenge:
            return
        if event.reason != "accepted":
            self.tell(
                _UNANSWERED.get(event.reason, "{} cannot play.").format(
                    self.asked.label(self.asked.to)
                )
            )
            self.finding = self.finding and not self.plan.challenge
        self.asked = None

    def _refused(self, error: m.Error) -> None:
        if error.re in (None, _ACTING):
            self.busy = False
            self.tell(f"Refused: {error.message}.")

    def _give_up_if_hopeless(self) -> None:
        if self.finding and (problem := self.seeker.problem):
            if self.game is None:
                raise problem
            self.finding = False
            self.tell(f"Refused: {problem}.")
