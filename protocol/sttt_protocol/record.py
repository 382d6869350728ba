"""A whole game: as data, and as text that reads back."""

import difflib
import itertools
import json
import re
from typing import Any, get_args

import msgspec

from .clock import Clock, format_clock, parse_clock
from .errors import IllegalMove, NotationError, quote
from .notation import format_move, parse_move, parse_position
from .retrace import retrace
from .rules import RULE_SETS, Position, Result, Rules


class GameRecord(msgspec.Struct, kw_only=True):
    """`spent_ms[i]` is the time charged for `moves[i]`; it is empty if times are unknown."""

    game: str = ""
    x: str = "x"
    o: str = "o"
    rules: Rules = "standard"
    clock: Clock | None = None
    moves: list[int] = []
    spent_ms: list[int] = []
    result: Result | None = None
    reason: str | None = None
    rated: bool = False
    tournament: str | None = None
    started_at: int | None = None
    ended_at: int | None = None
    opening_plies: int | None = None  # so many of the first moves were set, not played
    crashed: bool = False  # the loser's bot failed, and its client resigned for it
    fatal_wait_ms: int | None = None  # the turn that lost on time
    fatal_connected: bool | None = None  # whether the loser was connected when it ended
    last_wait_ms: int | None = None  # of the turn in which it ended, if no move or clock ended it
    unrated: str | None = None  # why a game that was sought as rated does not count
    corrected: Result | None = None  # the host has made it count as this in its tournament
    correction: str | None = None  # and why
    x_version: int | None = None  # of the handed-in bots that played it
    o_version: int | None = None


_TAGS = [name for name in GameRecord.__struct_fields__ if name not in ("moves", "spent_ms")]
_CHOICES = {"rules": RULE_SETS, "result": get_args(Result), "corrected": get_args(Result)}
_TAG_LINE = re.compile(r'\[\s*(\w+)\s+["\u201c](.*)["\u201d]\s*\]')
_MOVE = re.compile(r"([a-z]\d)(?:\{(\d{1,10})\})?")
_LONGEST_TEXT = 100_000
_MOVES_ON_A_LINE = 8


def format_game(record: GameRecord) -> str:
    """`[tag "value"]` lines, then the moves, each with its milliseconds in braces if known."""
    lines = []
    for tag in _TAGS:
        value = getattr(record, tag)
        if value not in (None, "") and (value is not False or tag == "fatal_connected"):
            text = format_clock(value) if tag == "clock" else str(value)
            lines.append(f"[{tag} {json.dumps(text.lower() if type(value) is bool else text)}]")
    words = [format_move(move) for move in record.moves]
    if record.spent_ms:
        words = [f"{word}{{{ms}}}" for word, ms in zip(words, record.spent_ms, strict=True)]
    for start in range(0, len(words), _MOVES_ON_A_LINE):
        lines.append(" ".join(words[start : start + _MOVES_ON_A_LINE]))
    return "\n".join(lines) + "\n"


def parse_game(text: str) -> GameRecord:
    """Reads one game and checks it against the rules. Bare moves, `e5 e4 e2`, will do.

    So will a position, which is read as an opening that reaches it.
    """
    if len(text) > _LONGEST_TEXT:
        raise NotationError(f"this is too long to be one game: over {_LONGEST_TEXT} characters")
    tags: dict[str, str] = {}
    words: list[tuple[int, str]] = []
    for number, line in enumerate(text.lstrip("\ufeff").rstrip("\x1a").splitlines(), 1):
        if line.lstrip().startswith("["):
            tag, value = _read_tag(number, line.strip())
            if tag in tags or words:
                raise NotationError(f"line {number}: a second game starts here; give only one")
            tags[tag] = value
        else:
            words += [(number, word) for word in _words(line)]
    if not tags and not words:
        raise NotationError("there is no game here: neither tags nor moves")
    record = _from_tags(tags)
    if words and "/" in words[0][1]:
        words = _moves_to_position(record, words, has_rules="rules" in tags)
    outcome = _read_moves(record, words).outcome
    if outcome and record.result != "void":
        if record.result not in (None, outcome.result):
            raise NotationError(
                f"the result is {record.result}, but the moves give {outcome.result}"
            )
        record.result, record.reason = outcome.result, record.reason or outcome.reason
    return record


def _moves_to_position(
    record: GameRecord, words: list[tuple[int, str]], *, has_rules: bool
) -> list[tuple[int, str]]:
    """Puts set moves in the place of the position that the words begin with."""
    line = words[0][0]
    try:
        position = parse_position(" ".join(word for _, word in words[:4]))
        moves = retrace(position)
    except NotationError as error:
        raise NotationError(f"line {line}: {error}") from None
    record.rules, record.opening_plies = record.rules if has_rules else position.rules, len(moves)
    return [(line, format_move(move)) for move in moves] + words[4:]


def _words(line: str) -> list[str]:
    """A line's moves, without move numbers, separators or a `#` comment."""
    spaced = " ".join(line.partition("#")[0].lower().split())
    tight = re.sub(r" ?\{ ?", "{", spaced).replace(" }", "}")
    words = (re.sub(r"^\d+\.+", "", word) for word in re.findall(r"[^ ,;]+", tight))
    return [word for word in words if word]


def _read_tag(number: int, line: str) -> tuple[str, str]:
    found = _TAG_LINE.fullmatch(line)
    try:
        value = json.loads(f'"{found[2]}"').encode().decode() if found else None
    except ValueError:  # a bad escape, or half of a surrogate pair
        value = None
    if not found or value is None:
        raise NotationError(f'line {number}: {quote(line)} is not a tag, such as [rules "classic"]')
    tag = found[1].lower()
    # Unknown tags are skipped, for later versions' sake; a slip must not change the game.
    if tag not in _TAGS and (close := difflib.get_close_matches(tag[:40], _TAGS, 1, cutoff=0.85)):
        raise NotationError(f"line {number}: unknown tag {quote(tag)}; did you mean `{close[0]}`?")
    return tag, value


def _from_tags(tags: dict[str, str]) -> GameRecord:
    fields: dict[str, Any] = {tag: value for tag, value in tags.items() if tag in _TAGS and value}
    for tag in fields.keys() & {"rules", "result", "reason", "rated", "corrected"}:
        fields[tag] = fields[tag].strip().lower() or None
    for tag, choices in _CHOICES.items():
        if tag in fields and fields[tag] not in choices:
            raise NotationError(
                f"unknown {tag} {quote(tags[tag])}: choose from {', '.join(choices)}"
            )
    if "clock" in fields:
        fields["clock"] = parse_clock(fields["clock"])
    try:
        return msgspec.convert(fields, GameRecord, strict=False)
    except msgspec.ValidationError as error:
        raise NotationError(f"bad tag: {error}") from None


def _read_moves(record: GameRecord, words: list[tuple[int, str]]) -> Position:
    position = Position(record.rules)
    for (number, word), (_, following) in itertools.pairwise([*words, (0, "")]):
        numbers = str(position.ply + 1), str(position.ply // 2 + 1)  # of the move, or of its pair
        if word in numbers and following[:1].isalpha():
            continue
        found = _MOVE.fullmatch(word)
        try:
            move = parse_move(found[1] if found else word)
            position = position.play(move)
        except IllegalMove:
            why = position.why_illegal(move)
            raise NotationError(f"line {number}: {format_move(move)} is illegal: {why}") from None
        except NotationError as error:
            raise NotationError(f"line {number}: {error}") from None
        record.moves.append(move)
        if found and found[2]:
            record.spent_ms.append(int(found[2]))
    if len(record.spent_ms) not in (0, len(record.moves)):
        raise NotationError("some moves have a time and some have none")
    return position
