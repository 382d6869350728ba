"""Who may see which event, player and game. No other file decides that.

- An event with a roster is *unlisted* until the host publishes it. It then has a code, which its
  later stages share. It is seen by its helpers, by those who give that code, and by the entrants of
  any event that has it.
- An account that the host made for an event is seen by those who see one of its events.
- An event's game is seen with its event. Any other rated game is public.
- An unrated game in a room is seen by those who give the room's code, and any other by those who
  see both its players.

A player sees itself and its own games, and the host sees everything.

`check` guards every request that names an event, a game or a player. A list puts `Sight.events`,
`players` or `games` into its SQL.
"""

import hashlib
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...store.base import Database, Transaction
from . import games, players, rights
from .rights import Rights


class Viewer(NamedTuple):
    """What a connection has shown of itself, in `hello` and `unlock`."""

    players: tuple[int, ...] = ()
    codes: tuple[str, ...] = ()
    rights: Rights | None = None


class Condition(NamedTuple):
    sql: str
    parameters: tuple[object, ...] = ()


_ALWAYS = Condition("1 = 1")


def room_key(code: str) -> str:
    """A room's code is a secret of its players', and may hold any character."""
    folded = unicodedata.normalize("NFKC", code).casefold()
    return hashlib.sha256(folded.encode()).hexdigest()[:32]


def _among(column: str, values: Sequence[object]) -> Condition:
    places = ", ".join("?" * len(values))
    return Condition(f"{column} IN ({places})" if values else "1 = 0", tuple(values))


def _join(template: str, *parts: Condition) -> Condition:
    """Each `{}` of the template takes the next part."""
    sql = template.format(*(part.sql for part in parts))
    return Condition(f"({sql})", tuple(value for part in parts for value in part.parameters))


class Sight(NamedTuple):
    """What one viewer sees at one moment."""

    viewer: Viewer = Viewer()
    helps: tuple[int, ...] = ()
    everything: bool = False

    def events(self) -> Condition:
        """For a row of `tournaments`."""
        if self.everything:
            return _ALWAYS
        return _join(
            "coalesce(tournaments.published, 1) = 1 OR {} OR {} OR tournaments.code IN "
            "(SELECT event.code FROM entrants AS own "
            "JOIN tournaments AS event ON event.id = own.tournament WHERE {})",
            _among("tournaments.id", self.helps),
            _among("tournaments.code", [code.lower() for code in self.viewer.codes]),
            _among("own.player", self.viewer.players),
        )

    def players(self, column: str = "players.id") -> Condition:
        """For the player whose id is in this column."""
        if self.everything:
            return _ALWAYS
        return _join(
            f"NOT EXISTS (SELECT 1 FROM unlisted_players AS it WHERE it.player = {column}) OR {{}} "
            "OR EXISTS (SELECT 1 FROM entrants JOIN tournaments "
            f"ON tournaments.id = entrants.tournament WHERE entrants.player = {column} AND {{}})",
            _among(column, self.viewer.players),
            self.events(),
        )

    def games(self) -> Condition:
        """For a row of `games`."""
        if self.everything:
            return _ALWAYS
        return _join(
            "{} OR {} OR CASE WHEN games.tournament IS NOT NULL "
            "THEN lower(games.tournament) IN (SELECT lower(name) FROM tournaments WHERE {}) "
            "WHEN games.rated = 1 THEN TRUE WHEN games.room IS NOT NULL THEN {} ELSE {} AND {} END",
            _among("games.x_id", self.viewer.players),
            _among("games.o_id", self.viewer.players),
            self.events(),
            _among("games.room", [room_key(code) for code in self.viewer.codes if code]),
            self.players("games.x_id"),
            self.players("games.o_id"),
        )


EVERYTHING = Sight(everything=True)


def sight_of(db: Database, viewer: Viewer) -> Sight:
    with suppress(Refusal):  # its rights have ended since
        if held := viewer.rights and rights.current(db, viewer.rights):
            return Sight(viewer, (held.helper.event,)) if held.helper else EVERYTHING
    return Sight(viewer)


def unlist_player(tx: Transaction, player: int) -> None:
    """For an account that the host has just made: its bearer never chose to be seen."""
    tx.execute("INSERT INTO unlisted_players VALUES (?)", player)


def check(db: Database, viewer: Viewer, request: m.Request) -> None:
    """Refuses a request that names what the viewer may not see. It is a job's first step."""
    if isinstance(request, m.TeamRequest):  # its own token decides
        return
    event = getattr(request, "tournament", None)
    key = request.game if isinstance(request, m.Watch | m.GetGame | m.GetReview) else None
    name = request.to if isinstance(request, m.Challenge) else None
    name = request.name if isinstance(request, m.GetPlayer | m.GetEntryStatus) else name
    if not (event or key or name):
        return
    if isinstance(db, Transaction):
        db.lock_only()  # each of these jobs goes on to name its own locks
    sight = sight_of(db, viewer)

    def is_hidden(row: str, value: object, seen: Condition) -> bool:
        return bool(db.row(f"SELECT 1 FROM {row} AND NOT {seen.sql}", value, *seen.parameters))

    if event and is_hidden("tournaments WHERE lower(name) = ?", event.lower(), sight.events()):
        raise Refusal(
            ErrorCode.FORBIDDEN,
            f"{event} is unlisted: it is for those on its roster, and those who have its link. "
            "Ask the host for your token, or the link",
        )
    if key and is_hidden("games WHERE id = ?", games.number(key) or 0, sight.games()):
        message = f"game {key} is private: it is for its players, and those who have its link"
        raise Refusal(ErrorCode.FORBIDDEN, message, game=key)
    player = players.find(db, name) if name else None
    if name and player and is_hidden("players WHERE id = ?", player.id, sight.players()):
        raise players.nobody_named(name)
