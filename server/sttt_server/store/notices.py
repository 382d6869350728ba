"""What a committed transaction tells the nodes that it concerns."""

from msgspec import Struct

from sttt_protocol import Clock, Rules

from ..domain.display_names import on_one_screen


class GameInfo(Struct, frozen=True, array_like=True):
    """What never changes in a game, unless a player is renamed."""

    id: int
    x_id: int
    o_id: int
    x: str
    o: str
    rules: Rules
    clock: Clock
    rated: bool
    tournament: str | None
    opening_plies: int = 0
    x_label: str = ""
    o_label: str = ""
    continues: int | None = None  # the game in which a move was taken back

    @property
    def labels(self) -> dict[str, str]:
        """As in a message."""
        sides = (self.x, self.x_label), (self.o, self.o_label)
        return on_one_screen({name: label for name, label in sides if label not in ("", name)})


class Tell(Struct, tag=True, array_like=True):
    """An encoded message for a player, if it is connected."""

    player: int
    frame: bytes
    droppable: bool = False  # others can cause it at will, so it must not drown a slow reader


class Dismiss(Struct, tag=True, array_like=True):
    """Closes one connection of a player's with a fatal error."""

    player: int
    session: int
    code: str
    message: str


class Snapshot(Struct, tag=True, array_like=True):
    """A live game. Each side's clock is run by its home: the node that it last connected to."""

    info: GameInfo
    log: bytes
    homes: tuple[int, int]
    fresh: bool = False  # just started, so the players have yet to hear of it
    used_ms: int = 0  # of this turn, on the mover's previous home
    turn_ms: int = 0  # how long the mover's clock has run, for the nodes that only show it
    waits_ms: tuple[int, int] = (0, 0)  # how much longer an outage holds each side's clock


class MoveMade(Struct, tag=True, array_like=True):
    game: int
    ply: int
    move: int
    spent_ms: int


class GameEnded(Struct, tag=True, array_like=True):
    game: int
    frame: bytes


class Renamed(Struct, tag=True, array_like=True):
    """A player's handle or label has changed."""

    former: str  # its handle until now, since a hosted game in memory has no players' ids
    handle: str
    label: str


class Logged(Struct, tag=True, array_like=True):
    """A line for the server's log. A job may run twice, so it cannot write one itself."""

    event: str
    fields: dict[str, object]


Notice = Logged | Tell | Dismiss | Snapshot | MoveMade | GameEnded | Renamed
