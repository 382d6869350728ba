"""A game with all that is known of it, which is more than its record on the wire."""

from typing import Self

import msgspec

from sttt_protocol import Clock, GameRecord
from sttt_protocol.messages import Incident


class SavedGame(GameRecord, kw_only=True):
    """`output[i]` is what the bot printed while it chose `moves[i]`; one more is for a turn
    that it forfeited. `clocks` are X's and O's where they differ, and `clock` is then None.
    `incidents` are a server's record of drops and returns, and `display_names` are those of its
    players who have one."""

    output: list[str] = []  # noqa: RUF012
    clocks: tuple[Clock, Clock] | msgspec.UnsetType = msgspec.UNSET
    incidents: list[Incident] = []  # noqa: RUF012
    display_names: dict[str, str] | msgspec.UnsetType = msgspec.UNSET

    def labelled(self) -> Self:
        """A copy to show, with the names that people see in place of the handles."""
        labels = self.display_names or {}
        x, o = (labels.get(handle, handle) for handle in (self.x, self.o))
        return msgspec.structs.replace(self, x=x, o=o)

    def output_at(self, ply: int) -> list[str]:
        """The lines printed for the move that was made after so many."""
        return self.output[ply].splitlines() if 0 <= ply < len(self.output) else []
