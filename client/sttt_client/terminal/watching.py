"""What `sttt watch` does."""

from contextlib import suppress

import trio

from sttt_protocol import messages as m
from sttt_protocol.errors import quote

from ..errors import ClientError, Refused
from ..sdk.address import Server
from ..sdk.session import Session, open_session
from ..tasks import background_tasks
from ..words import describe_result
from . import plain
from .display import show
from .spectator import Commentary, Spectator, WatchPage

_POLL_SECONDS = 1
_LINGER_SECONDS = 3


async def watch(server: Server, subject: str | None, full_screen: bool) -> None:
    """`subject` is a game's id or a player's name; without one, any live game will do."""
    async with open_session(server, spectator=True) as session, background_tasks() as tasks:
        spectator = Spectator(session)
        tasks.start_soon(spectator.listen)
        game = subject if subject and await _is_game(session, subject) else None
        try:
            games = [game] if game else await spectator.live_games(subject)
        except Refused as error:
            if error.code != "not_found":
                raise
            raise ClientError(f"no game or player is called {quote(subject)}") from None
        if not full_screen:
            if not games:
                raise ClientError(f"{subject} is not playing" if subject else "no game is live")
            spectator.on_change = Commentary(every_board=True)
            await spectator.follow(games[0])
            return
        if game:
            page = WatchPage(spectator)
            tasks.start_soon(spectator.follow, game)
        else:
            waiting = f"Waiting for {subject} to play." if subject else "Waiting for a game."
            page = WatchPage(spectator, waiting, may_skip=True)
            tasks.start_soon(_follow_one_after_another, spectator, subject)
        await show(page, lambda: page.closed)
        if spectator.game:
            last = spectator.game.labelled_record
            plain.say(f"{plain.heading(last)}\n{describe_result(last)}")


async def _is_game(session: Session, subject: str) -> bool:
    try:
        await session.request(m.GetGame(game=subject), m.Game)
    except Refused as error:
        if error.code != "unknown_game":
            raise
        return False
    return True


async def _follow_one_after_another(spectator: Spectator, player: str | None) -> None:
    while True:
        games = []
        with suppress(Refused):  # a guest who has left may come back
            games = await spectator.live_games(player)
        if not games:
            await trio.sleep(_POLL_SECONDS)
            continue
        shown = spectator.game.id if spectator.game else None
        await spectator.follow(
            games[(games.index(shown) + 1) % len(games) if shown in games else 0]
        )
        if spectator.game and spectator.game.record.result:
            await trio.sleep(_LINGER_SECONDS)
