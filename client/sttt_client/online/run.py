"""The bot's main loop."""

import sys

import trio

from sttt_protocol.messages import (
    GameOver,
    GameState,
    HintWanted,
    Moved,
    Ok,
    Resign,
    TournamentInfo,
    TournamentOver,
    TournamentProgress,
    YourTurn,
)
from sttt_protocol.rules import other

from ..bots.base import BotFailure, Player
from ..bots.function import FunctionPlayer
from ..bots.resolve import resolve_player
from ..bots.sources import version_of
from ..errors import ClientError
from ..sdk.address import Server
from ..sdk.entrant import JOIN, Entry
from ..sdk.plan import Plan, Score
from ..sdk.seeker import RETRY_SECONDS, Seeker
from ..sdk.session import Connected, Disconnected, Session, open_session
from ..tasks import background_tasks
from ..turn import BotFunction
from .advice import Adviser
from .matchmaking import Matchmaker
from .report import Report, Style, intention
from .seats import BotGame, Seats

_MOST_FAILURES_IN_A_ROW = 3
_POLL_SECONDS = 10  # for what a tournament is waiting for; a large one has thousands of bots
_CHALLENGE_TRIES = 5  # the opponent may have been started a moment after us
_SWITCH_SECONDS = 0.001


def share_the_interpreter() -> None:
    """Has a thinking thread hand the interpreter to the connection sooner than by default."""
    sys.setswitchinterval(_SWITCH_SECONDS)


async def run_bot(
    bot: BotFunction | str | Player,
    server: Server | str | None = None,
    plan: Plan | None = None,
    *,
    output: Style = "quiet",
    task_status: trio.TaskStatus[Session] = trio.TASK_STATUS_IGNORED,
) -> Score:
    """Does what `sttt bot` does, for a function or a BOT string. Raises ClientError.

    `output` is "quiet", "text" or "json"; a bot's failures are shown on stderr in any case.
    `nursery.start` gives the bot's session, once it is signed in.
    """
    if isinstance(bot, str):
        player = resolve_player(bot)
    elif isinstance(bot, Player):
        player = bot
    else:
        player = FunctionPlayer.of(bot)
    if not isinstance(server, Server):
        server = Server.parse(server)
    plan = plan or Plan()
    report = Report(player, output)
    if not plan.tournament and (
        warning := player.rules_warning(
            plan.rules or "standard",
            "its games will have" if plan.rules else "without --rules it may get",
        )
    ):
        report.warn(f"{warning}: give --rules {player.written_for_rules}")
    async with (
        open_session(server, name=plan.name, token=plan.token, register=plan.rated) as session,
        background_tasks() as tasks,
    ):
        report.note(f"{player.name} is on {server} as {_name(session)}, {intention(plan)}.")
        task_status.started(session)
        return await _Runner(player, plan, session, report, tasks).run()


def _name(session: Session) -> str:
    return session.welcome.label(session.welcome.name)


class _Runner:
    def __init__(
        self, player: Player, plan: Plan, session: Session, report: Report, tasks: trio.Nursery
    ) -> None:
        self._player = player
        self._plan = plan
        self._session = session
        self._report = report
        self._tasks = tasks
        self._score = Score()
        self._adviser = Adviser(session, tasks)
        self._games: dict[str, BotGame] = {}
        self._begun = 0
        self._failures_in_a_row = 0
        self._resigned: set[str] = set()
        self._done = trio.Event()
        count = min(plan.parallel, plan.games or plan.parallel)
        self._seats = Seats(player, session, tasks, count, self._advance, self._failed)
        version = version_of(player) if plan.tournament else None
        entry = Entry(
            max_games=count, version=version, check=self._check_terms, poll_seconds=_POLL_SECONDS
        )
        self._seeker = Seeker(plan, session, entry, _CHALLENGE_TRIES)
        self._matchmaker = Matchmaker(self._seeker, session, player.takes_openings)

    async def run(self) -> Score:
        self._tasks.start_soon(self._listen)
        try:
            while not self._done.is_set():
                with trio.move_on_after(RETRY_SECONDS):
                    await self._done.wait()
                self._advance()
        finally:
            if not self._plan.name and not self._plan.token:
                # Nobody can resume a nameless guest's games, so spare its opponents the wait.
                for game in self._games:
                    self._session.send(Resign(game=game))
            if self._begun:
                self._report.total(self._score)
        if problem := self._seeker.problem:
            raise problem
        return self._score

    async def _listen(self) -> None:
        away, entrant = False, self._seeker.entrant
        async for event in self._session:
            match event:
                case GameState(side="x" | "o" as side) if event.game not in self._games:
                    self._begin(BotGame(event, side))
                case GameState() | Moved() | YourTurn():
                    if game := self._games.get(event.game):
                        game.tell(event)
                    continue
                case HintWanted():
                    self._adviser.ask(event)
                case GameOver():
                    self._end(event)
                case TournamentProgress():
                    self._report.standing(event)
                case TournamentOver() if entrant and entrant.ends_with(event):
                    self._report.standing(event)
                case Ok() if event.re == JOIN:
                    self._report.note(f"Joined {self._plan.tournament}; waiting for games.")
                case Disconnected():
                    away = True
                    self._report.note(f"Reconnecting: {event.reason}")
                case Connected() if away:
                    self._report.note(f"Connected again, as {_name(self._session)}.")
            self._seeker.hear(event, playing=len(self._games))
            self._matchmaker.hear(event)
            if entrant and entrant.status is event and not self._games:
                self._report.waiting(entrant.status)
            self._advance()

    def _check_terms(self, info: TournamentInfo) -> None:
        player = self._player
        if info.openings and not player.takes_openings:
            raise ClientError(
                f"{player.name} cannot play in {info.name}, whose games start from openings: "
                "CodinGame and uabc bots follow a game from its first move. Ask the host to leave "
                "the openings out, or enter a riddles:, Python or tcp: bot"
            )
        if warning := player.rules_warning(info.rules, f"{info.name} has"):
            self._report.warn(warning)

    def _begin(self, game: BotGame) -> None:
        self._games[game.view.id] = game
        self._begun += 1
        self._matchmaker.game_began(game.view.opponent)
        self._seats.take(game, len(self._games))
        self._report.began(game)

    def _end(self, end: GameOver) -> None:
        game = self._games.pop(end.game, None)
        if game is None:
            self._report.note(f"Game {end.game} ended while away: {end.result} ({end.reason})")
            return
        game.tell(end)
        self._score.wins += end.result == game.side
        self._score.losses += end.result == other(game.side)
        self._score.draws += end.result == "draw"
        self._score.void += end.result == "void"
        self._report.ended(game, end)
        self._failures_in_a_row = self._failures_in_a_row + 1 if end.game in self._resigned else 0
        self._resigned.discard(end.game)
        endless = self._plan.games is None and not self._plan.tournament
        if endless and self._failures_in_a_row == _MOST_FAILURES_IN_A_ROW:
            self._seeker.problem = ClientError(
                f"stopped, because the bot failed in {_MOST_FAILURES_IN_A_ROW} games in a row"
            )

    def _failed(self, game: BotGame, failure: BotFailure, resigned: bool) -> None:
        self._report.failed(game, failure)
        if resigned:
            self._score.failures += 1
            self._resigned.add(game.view.id)

    def _advance(self) -> None:
        """Asks for more games if there is room for them, and stops when all is done."""
        plan, entrant = self._plan, self._seeker.entrant
        wanted = plan.parallel if plan.games is None else plan.games - self._begun
        if self._seeker.problem or (entrant and entrant.over):
            wanted = 0
        room = min(wanted, plan.parallel - len(self._games))
        self._matchmaker.find_games(room, self._seats.ready)
        if wanted <= 0:
            self._seats.close()
            if self._seats.closed:
                self._done.set()
