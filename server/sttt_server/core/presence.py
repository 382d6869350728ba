"""Which players are connected to this node, and how to reach them.

A player has one connection at most: a newer one takes over. Writing to a player who is away does
nothing, since it is shown its games when it returns. A result counts as heard only when the same
connection shows a sign of life afterwards; until then the store keeps it for the next login.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from sttt_protocol import ErrorCode, Refusal

from ..services.records import games
from ..services.routes import Caller
from ..store.notices import Dismiss, Tell
from .commits import Commits
from .link import Link, When


class Client(NamedTuple):
    link: Link
    caller: Caller
    admin: bool
    registered: bool
    refuse: Callable[[Refusal], None]
    came_in_drain_at: int | None
    human: bool


class Presence:
    def __init__(self, commits: Commits) -> None:
        self._commits = commits
        self.clients: dict[int, Client] = {}
        self.unconfirmed: dict[int, list[int]] = {}  # for a player, the games of those results

    def arrive(self, client: Client) -> None:
        self.clients[client.caller.player] = client

    def note_registered(self, player: int) -> None:
        self.clients[player] = self.clients[player]._replace(registered=True)

    def replace(self, player: int) -> None:
        if older := self.clients.get(player):
            older.refuse(Refusal(ErrorCode.REPLACED, "a newer connection has taken over this name"))

    def leave(self, player: int) -> None:
        del self.clients[player]
        self.unconfirmed.pop(player, None)

    def is_person(self, player: int) -> bool:
        return player in self.clients and self.clients[player].human

    def people(self) -> set[int]:
        return {player for player, client in self.clients.items() if client.human}

    def send(self, player: int, frame: bytes, when: When = "now") -> None:
        if client := self.clients.get(player):
            client.link.write(frame, when)

    def send_result(self, player: int, game: int, frame: bytes) -> None:
        if player in self.clients:
            self.send(player, frame)
            self.unconfirmed.setdefault(player, []).append(game)

    def confirm_results(self, player: int) -> None:
        if heard := self.unconfirmed.pop(player, None):
            self._commits.submit(partial(games.confirm_told, player=player, games=heard))

    def tell(self, notice: Tell) -> None:
        client = self.clients.get(notice.player)
        if client and not (notice.droppable and client.link.peer.backed_up):
            client.link.write(notice.frame)

    def dismiss(self, notice: Dismiss) -> None:
        client = self.clients.get(notice.player)
        if client and client.caller.session == notice.session:
            client.refuse(Refusal(notice.code, notice.message, fatal=True))
