"""Names in any script: how one is tidied, told from another, and spelled in ASCII."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import count

from anyascii import anyascii

from sttt_protocol.errors import quote
from sttt_protocol.levels import LEVELS
from sttt_protocol.messages.base import is_name

MAX_LENGTH = 64
_MAX_MARKS = 4  # on one letter: a taller pile would cover the row above
_NAME_LENGTH = 32
# Persian, the scripts of India and emoji need these two, so they stay, but tell no names apart.
_JOINERS = "\u200c\u200d"
# With the variation selectors, which only choose a glyph.
_UNSEEN = re.compile(f"[\0{_JOINERS}\u180b-\u180d\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# Letters and symbols by their category, and blank on the screen.
_BLANKS = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\U0001d159"
_ASCII_SHAPES = str.maketrans("I10", "llo")
_RESERVED = re.compile(
    r"[ _.-]*(adm[il]n|adm[il]n[il]strator|host|moderator|server|sttt|system)[ _.-]*"
    rf"|(house|erased)-.*|house[ _.:]({'|'.join(LEVELS).translate(_ASCII_SHAPES)})"
)


class BadName(ValueError):
    """The message is for whoever typed the name."""


def tidy(text: str) -> str:
    """Without what is invisible or changes the direction of writing. Raises BadName."""
    if len(text) > 4 * MAX_LENGTH:
        raise BadName(f"{quote(text)} is longer than {MAX_LENGTH} characters")
    shown = "".join(char for char in text if char.isspace() or _is_kept(char))
    name = unicodedata.normalize("NFC", " ".join(shown.split())).strip(_JOINERS + " ")
    if not key(name):
        raise BadName("the name is missing")
    if len(name) > MAX_LENGTH:
        raise BadName(f"{quote(name)} is longer than {MAX_LENGTH} characters")
    if "M" * (_MAX_MARKS + 1) in "".join(unicodedata.category(char)[0] for char in name):
        raise BadName(f"{quote(name)} has more than {_MAX_MARKS} accents on one letter")
    return name


def _is_kept(char: str) -> bool:
    category = unicodedata.category(char)
    if category == "Cn":  # perhaps an emoji that is newer than this Python
        return "\U0001f000" <= char <= "\U0001faff"
    return char in _JOINERS or not (category[0] == "C" or char in _BLANKS)


def key(name: str) -> str:
    """The same for tidy names that differ only in case, width or what cannot be seen."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    seen = _UNSEEN.sub("", letters)
    return " ".join(unicodedata.normalize("NFKC", seen).split())


def look(name: str) -> str:
    """The same for tidy names that are written with different letters of the same shape.

    For a name in ASCII, `HANDLE_LOOK` in `services/records/labels.py` must give the same.
    """
    letters = unicodedata.normalize("NFKD", name)
    shapes = "".join(char if char.isascii() else _latin_shape(char) for char in letters)
    return key(shapes.translate(_ASCII_SHAPES)).replace("rn", "m")


@lru_cache(4096)
def _latin_shape(char: str) -> str:
    from confusable_homoglyphs.confusables import confusables_data  # large, and often not needed

    alike: list[str] = [one["c"] for one in confusables_data.get(char, ())]
    return next((text for text in alike if text.isascii()), char)


def on_one_screen(labels: Mapping[str, str]) -> dict[str, str]:
    """These labels, by handle, without the handles that are not needed to tell them apart.

    So two classes can each have a "Team 1". A name that reads as a handle keeps its own, since a
    command would take it for the other player.
    """
    bare = {handle: label.removesuffix(f" ({handle})") for handle, label in labels.items()}
    marked = {
        handle: (key(name), look(name)) for handle, name in bare.items() if name != labels[handle]
    }
    keys, looks = (Counter(each[index] for each in marked.values()) for index in (0, 1))
    needed = {
        handle
        for handle, (own_key, own_look) in marked.items()
        if keys[own_key] > 1 or looks[own_look] > 1 or is_name(own_look)
    }
    return {handle: (labels if handle in needed else bare)[handle] for handle in labels}


def is_reserved(name: str) -> bool:
    """Whether a player of this name could pass for the server, a house bot or an erased player."""
    return any(map(_RESERVED.fullmatch, (key(name), look(name))))


def ascii_names(name: str) -> Iterator[str]:
    """Unreserved handles, best first: `Los Niños` gives `Los-Ninos`, `Los-Ninos-2` and so on."""
    words = re.findall("[A-Za-z0-9]+", anyascii(name).replace("'", ""))
    stem = name if is_name(name) else "-".join(words) or "entrant"
    if is_reserved(f"{stem}-2"):  # no number would help "House Stark"
        stem = f"The-{stem}"
    for suffix in (f"-{number}" if number > 1 else "" for number in count(1)):
        if not is_reserved(handle := stem[: _NAME_LENGTH - len(suffix)] + suffix):
            yield handle
