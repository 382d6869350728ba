"""The bell and the window's title, for a person who has looked away while waiting."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from ..sdk.game_view import GameView
from ..text import printable

_WAIT_SECONDS = 3  # so soon after a key or a click, the person is still looking
_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;0t", "\x1b[23;0t"


class Alerts:
    def __init__(self, terminal: TextIO | None, *, plain: bool) -> None:
        self._terminal, self._plain = terminal, plain
        self._title = ""
        self._input_at = time.monotonic()

    def saw_input(self) -> None:
        self._input_at = time.monotonic()

    def update(self, game: GameView | None, question: str | None) -> None:
        call = f"Your move against {game.opponent_label}" if game and game.my_turn else question
        title = f"{printable(call)} - sttt" if call else "sttt"
        if title == self._title:
            return
        self._title = title
        if call and time.monotonic() - self._input_at >= _WAIT_SECONDS:
            self.write("\a")
        self.write(f"\x1b]2;{title}\x1b\\")

    def write(self, text: str) -> None:
        if self._terminal and not (self._plain and "\x1b" in text):
            with suppress(OSError):  # it may be gone
                print(text, end="", file=self._terminal, flush=True)


@contextmanager
def open_alerts(*, on_terminal: bool, plain: bool) -> Iterator[Alerts]:
    """Gives the old title back at the end, or clears ours where a terminal keeps none.

    Plain output has no escape codes, so it only rings.
    """
    alerts = Alerts(sys.stdout if on_terminal else None, plain=plain)
    alerts.write(_SAVE_TITLE)
    try:
        yield alerts
    finally:
        alerts.write(f"\x1b]2;\x1b\\{_RESTORE_TITLE}")
