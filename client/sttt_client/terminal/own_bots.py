"""Bots that `sttt play` runs itself, in its own process, to play the person.

A bot's name and room follow from the person's token: they are the same when the person comes back
to a game, and nobody else can guess them.
"""

import hashlib
import re
from contextlib import suppress
from dataclasses import replace

import trio

from ..bots.base import Player
from ..bots.paced import Paced
from ..bots.resolve import resolve_player
from ..errors import ClientError
from ..online.run import run_bot
from ..sdk.address import Server
from ..sdk.plan import Plan
from ..sdk.session import Session

OWN = "own-"
_MOVE_SECONDS = 0.5


class OwnBots:
    """`house` has the levels of the house bots, by name. With `paced`, a person can follow them."""

    def __init__(
        self, server: Server, session: Session, tasks: trio.Nursery, *, paced: bool
    ) -> None:
        self.house: dict[str, str] = {}
        self._server, self._session, self._tasks, self._paced = server, session, tasks, paced
        self._running: set[str] = set()
        self._sessions: dict[str, Session] = {}

    def start(self, bot: Player, wanted: Plan | None = None) -> Plan:
        """Returns the plan that meets it: by a seek on the `wanted` terms, or else by challenge."""
        me, secret = self._session.welcome.name, self._secret
        name = re.sub(r"[^A-Za-z0-9_.]+", "-", bot.name).strip("-")[:26] or "bot"
        if self._server.keeps_tokens and name.startswith("house-"):
            name = f"{OWN}{name}"[:26]  # a shared server keeps such names for its own bots
        if self._server.keeps_tokens or name.lower() == me.lower():
            name += f"-{secret[:4]}"
        room = secret[-32:] if wanted else None
        rules = (wanted.rules if wanted else None) or bot.written_for_rules
        if name not in self._running:
            self._running.add(name)
            if bot.name.startswith("house:"):
                self.house[name] = bot.name.removeprefix("house:")
            terms = bot.written_for_rules and rules  # only a contest's bot cares
            plan = Plan(name=name, room=room, rules=terms, accept=True, challenger=me)
            player = Paced(bot, _MOVE_SECONDS) if self._paced else bot
            self._tasks.start_soon(self._run, name, player, plan)
        if not wanted:
            return Plan(challenge=name)
        return replace(wanted, rules=rules, side=wanted.side or "x", room=room, opponent=None)

    def bring_back(self, opponent: str) -> str | None:
        """Starts the bot of a game that was left, if it is one. Returns advice if it cannot."""
        name = opponent.removesuffix(f"-{self._secret[:4]}")
        if name == opponent or opponent in self._running:
            return None
        name = name.removeprefix(OWN)
        if name.startswith("house-"):
            with suppress(ClientError):
                self.start(resolve_player(name.replace("-", ":", 1).replace("-", "@")))
                return None
        return f"To bring {name} back, run the `sttt play --against` that began this game."

    def token_of(self, name: str) -> str | None:
        """None unless it is one of these bots."""
        return self._sessions[name].welcome.token if name in self._sessions else None

    async def _run(self, name: str, bot: Player, plan: Plan) -> None:
        self._sessions[name] = await self._tasks.start(run_bot, bot, self._server, plan)

    @property
    def _secret(self) -> str:
        return hashlib.sha256(self._session.welcome.token.encode()).hexdigest()
