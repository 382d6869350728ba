"""The process that reviews games for `sttt serve --house`, in lines of JSON."""

import signal
import sys

import msgspec

from sttt_protocol import GameRecord
from sttt_protocol.messages import Review

from ..system import lower_priority
from . import load_analyser
from .analysis import as_message, review_game
from .search import Engine

_MOVES_PER_REPORT = 4


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends this
    lower_priority()
    engine = load_analyser("the analyst")
    for line in sys.stdin.buffer:
        _review(engine, msgspec.json.decode(line, type=GameRecord))


def _review(engine: Engine, game: GameRecord) -> None:
    def report(analysed: int) -> None:
        if analysed % _MOVES_PER_REPORT == 0:
            _say(Review(game=game.game, analysed=analysed))

    _say(as_message(game.game, review_game(engine, game.rules, game.moves, progress=report)))


def _say(review: Review) -> None:
    print(msgspec.json.encode(review).decode(), flush=True)


if __name__ == "__main__":
    main()
