"""Waiting for an opponent: what is awaited, what a friend must type, and a bot if nobody comes."""

import shlex
import time
from collections.abc import Callable

from sttt_protocol import messages as m

from ..errors import ClientError, Refused
from ..sdk.address import Server
from ..sdk.plan import Plan
from ..sdk.session import Session
from ..words import describe_terms

_OFFER_AFTER_SECONDS = 10
_SERVERS_BOT_SECONDS = 2  # a server with house bots answers at once


class BotOffer:
    """After a while, a person who seeks any casual game is offered a house bot.

    Whoever asks for a bot gets the server's, or else the one that `start_bot` starts here.
    """

    def __init__(self, start_bot: Callable[[Plan], Plan]) -> None:
        self.start_bot = start_bot
        self.declined = False
        self._since = time.monotonic()

    def restart(self) -> None:
        self.declined, self._since = False, time.monotonic()

    def stands(self, plan: Plan) -> bool:
        return (
            plan.opponent is None and not self.declined and self._after(plan, _OFFER_AFTER_SECONDS)
        )

    def needs_own_bot(self, plan: Plan) -> bool:
        return plan.opponent == "bot" and self._after(plan, _SERVERS_BOT_SECONDS)

    def _after(self, plan: Plan, seconds: float) -> bool:
        is_casual = plan.seeks and not (plan.room or plan.rated)
        return is_casual and time.monotonic() - self._since >= seconds


def describe_search(plan: Plan, name: str) -> str:
    if plan.tournament:
        return f"Waiting for your next game in {plan.tournament}."
    if plan.challenge:
        return f"Waiting for {plan.challenge} to accept."
    if plan.room:
        return f"Waiting for a friend in room {plan.room}."
    if plan.accept:
        return f"Waiting for a challenge to {name}."
    return f"Looking for an opponent for {name}."


def invitation(plan: Plan, name: str, server: Server | None) -> str:
    """The command for a friend, if one is awaited. `server` is None for the default one."""
    if plan.room:
        words = ["--room", plan.room, *["--rated", "--name", "YOUR-NAME"] * plan.rated]
    elif plan.accept:
        words = ["--challenge", name]
    else:
        return ""
    if server:
        return f"A friend runs\n{shlex.join(['sttt', 'play', *words, '--server', str(server)])}"
    return f"On this server, a friend runs\n{shlex.join(['sttt', 'play', *words])}"


async def check_room(session: Session, plan: Plan, server: Server) -> None:
    """Raises ClientError, with what to type, if the game that waits there is of the other kind."""
    if not plan.room:
        return
    try:
        room = await session.request(m.GetRoom(plan.room), m.Room)
    except Refused:  # nobody waits there, or the server does not tell
        return
    if room.by and room.rated != plan.rated and room.by != session.welcome.name:
        terms = describe_terms(room.rules or "any rules", room.clock, room.rated)
        remedy = "leave out --rated"
        if room.rated:
            remedy = "add --rated, and --name NAME for your account, which is made if it is new"
        raise ClientError(
            f"{room.label(room.by)} invites you to a game on {server} ({terms}): to play, {remedy}"
        )
