"""Openings: the moves already played when both games of a pair begin."""

import codecs
import re
from pathlib import Path
from random import Random

from sttt_protocol import NotationError, Position, Rules, parse_game
from sttt_protocol.errors import quote

from ..errors import ClientError

MAX_RANDOM_MOVES = 16  # no game can end this early
_MAX_FILE_BYTES = 4 * 1024 * 1024


def random_opening(length: int, rules: Rules, seed: str) -> list[int]:
    random, position = Random(seed), Position(rules)
    moves = []
    for _ in range(length):
        moves.append(random.choice(position.legal))
        position = position.play_unchecked(moves[-1])
    return moves


def read_openings(path: Path, rules: Rules) -> list[list[int]]:
    """One opening a line, as in `e5 e4`, with `#` for comments. Raises ClientError."""
    openings = []
    for number, line in enumerate(_read_text(path).splitlines(), 1):
        # A spreadsheet puts quotes and separators around the moves.
        text = re.sub(r'[",;\s\x1a\ufeff\u200b]+', " ", line.partition("#")[0]).strip()
        if not text:
            continue
        try:
            game = parse_game(f'[rules "{rules}"]\n{text}')
            if game.result or not game.moves:
                raise NotationError("an opening needs a move, and must not end the game")
        except NotationError as error:
            cause = re.sub(r"^line \d+: ", "", str(error))
            raise ClientError(
                f"{path}, line {number}: {cause}. Each line is an opening, as in `e5 e4`, "
                "or a comment that starts with #"
            ) from None
        openings.append(game.moves)
    if not openings:
        raise ClientError(f"{path} has no openings: write one a line, as in `e5 e4`")
    return openings


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ClientError(f"cannot read {quote(str(path), 200)}: {error.strerror}") from None
    if len(data) > _MAX_FILE_BYTES:
        raise ClientError(f"{path} is too large: the limit is {_MAX_FILE_BYTES} bytes")
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_utf16 else "utf-8", errors="replace")
