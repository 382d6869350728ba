"""What `sttt play` does: finds a server, starts a bot if need be, and shows the game."""

import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, replace

import msgspec
import trio

from ..bots.base import Player
from ..bots.resolve import resolve_player
from ..errors import ClientError, Unreachable
from ..game_files import keep_game
from ..local.server import local_server
from ..sdk.address import Server
from ..sdk.game_view import GameView
from ..sdk.login import look
from ..sdk.plan import Plan
from ..sdk.seeker import RETRY_SECONDS
from ..sdk.session import Session, open_session
from ..tasks import background_tasks
from ..words import describe_result
from . import plain
from .alerts import open_alerts
from .controller import Controller
from .display import has_terminal, show
from .meeting import BotOffer, check_room
from .naming import open_session_unnamed
from .own_bots import OwnBots
from .play_lines import PlayLines
from .play_page import PlayPage
from .practice import Practice

_DEFAULT_OPPONENT = "house:easy"


@dataclass(frozen=True, kw_only=True)
class PlayOptions:
    """The command line of `sttt play`. `server_named` is false for the default address."""

    server: Server
    server_named: bool
    plan: Plan
    bot: Player | None
    full_screen: bool


async def play(options: PlayOptions) -> None:
    async with (
        _find_server(options) as options,
        _sign_in(options) as session,
        background_tasks() as tasks,
    ):
        bots = OwnBots(options.server, session, tasks, paced=options.full_screen)
        await check_room(session, options.plan, options.server)
        control = _controller(options, session, bots)
        kept: list[bool] = []
        control.ended = lambda game: kept.append(_keep(game))
        practice = Practice(control, session, options.server, tasks, bots)

        async def relay(after_each: Callable[[], None]) -> None:
            while True:
                with trio.move_on_after(RETRY_SECONDS):
                    practice.hear(event := await session.receive())
                    control.handle(event)
                control.tick()
                alerts.update(control.game, control.question)
                after_each()

        try:
            with open_alerts(on_terminal=has_terminal(), plain=not options.full_screen) as alerts:
                if options.full_screen:
                    resumable = options.server.keeps_tokens
                    page = PlayPage(control, practice, alerts, resumable=resumable)
                    tasks.start_soon(relay, lambda: None)
                    await show(page, lambda: page.closed or control.tournament_over)
                else:
                    lines = PlayLines(control, practice, alerts)
                    tasks.start_soon(relay, lines.refresh)
                    await lines.run()
        finally:
            if control.game and control.playing:
                control.ended(control.game)
            _print_summary(control, options, kept=any(kept))


def _controller(options: PlayOptions, session: Session, bots: OwnBots) -> Controller:
    plan = bots.start(options.bot, options.plan) if options.bot else options.plan
    control = Controller(plan, session, against_bot=options.bot is not None)

    def bring_back_its_bot(game: GameView) -> None:
        if advice := bots.bring_back(game.opponent):
            control.tell(advice)

    control.began = bring_back_its_bot
    control.named_server = options.server if options.server_named else None
    control.bot_offer = BotOffer(lambda plan: bots.start(resolve_player(_DEFAULT_OPPONENT), plan))
    return control


def _keep(game: GameView) -> bool:
    """As the game that `last` names. A private server's games exist nowhere else."""
    if not game.i_have_moved or game.taken_back:
        return False
    try:
        keep_game(msgspec.structs.replace(game.record, ended_at=time.time_ns() // 1_000_000))
    except ClientError as error:
        print(f"Warning: {error}", file=sys.stderr)
        return False
    return True


@asynccontextmanager
async def _find_server(options: PlayOptions) -> AsyncIterator[PlayOptions]:
    """The options as they are, or moved to a private server with a bot to play."""
    plan = options.plan
    if options.server_named or await _answers(options.server):
        yield options
        return
    if (
        plan.room
        or plan.challenge
        or plan.tournament
        or plan.rated
        or plan.accept
        or plan.opponent == "human"
    ):
        raise Unreachable(
            f"there is no server at {options.server}, and other players need one: "
            "give --server HOST:PORT, or start one with `sttt serve`"
        )
    print(f"No server at {options.server}: starting a private one for this game.", file=sys.stderr)
    async with local_server(trace=options.server.trace) as (server, _):
        bot = options.bot or resolve_player(_DEFAULT_OPPONENT)
        yield replace(options, server=server, bot=bot, plan=replace(plan, token=None))


async def _answers(server: Server) -> bool:
    try:
        async with look(server):
            return True
    except Unreachable:
        return False


def _sign_in(options: PlayOptions) -> AbstractAsyncContextManager[Session]:
    if not options.plan.name and not options.plan.token:
        return open_session_unnamed(options.server)
    return open_session(
        options.server,
        name=options.plan.name,
        token=options.plan.token,
        human=True,
        register=options.plan.rated,
    )


def _print_summary(control: Controller, options: PlayOptions, *, kept: bool) -> None:
    """What stays in the terminal afterwards."""
    game = control.game
    if game and game.record.result and options.full_screen:
        record = game.labelled_record
        plain.say(f"{plain.heading(record)}\n{describe_result(record, game.side)}")
    if kept and not options.server.keeps_tokens:
        print("The game is kept: sttt games replay last", file=sys.stderr)
    if game and control.playing and options.server.keeps_tokens:
        plain.say(f"Game {game.id} goes on, and so does its clock. The same command resumes it.")
    if control.tournament_over:
        plain.say(control.standing)
