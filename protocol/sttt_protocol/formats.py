"""What both ends know of each tournament format. How it pairs and ranks is the server's alone."""

from typing import Literal

from msgspec import Struct

Format = Literal["round-robin", "swiss", "knockout", "double-elimination", "arena", "league"]

MAX_ENTRANTS = 4000  # so many lines of standings fit in one frame


class Traits(Struct, frozen=True):
    name: str
    title: str
    settings: list[str]  # those of `OWN_SETTINGS` that it takes
    late_entry: Literal["anybody", "host", "nobody"] = "anybody"  # who may enter one after a start
    max_entrants: int = MAX_ENTRANTS
    bye_scores: bool = False
    bracket: bool = False  # each pairing has a winner, and the table goes by the round reached
    all_meet: bool = False  # so a crosstable has a column for each opponent
    continuous: bool = False  # it has no rounds, and pairs whoever is free
    fitted: bool = False  # the table goes by a rating fit, and not by points


_BREAK = "round_break_ms"
_ALL = [
    Traits("round-robin", "Round robin", [_BREAK, "groups"], "host", all_meet=True),
    Traits("swiss", "Swiss", ["rounds", _BREAK, "groups"], bye_scores=True),
    Traits("knockout", "Knockout", [_BREAK, "third_place"], "nobody", bracket=True),
    Traits("double-elimination", "Double elimination", [_BREAK], "nobody", bracket=True),
    Traits("arena", "Arena", ["duration_ms"], all_meet=True, continuous=True),
    Traits(
        "league",
        "League",
        ["duration_ms", "ends_at", _BREAK],
        max_entrants=500,
        all_meet=True,
        continuous=True,
        fitted=True,
    ),
]
FORMATS = {traits.name: traits for traits in _ALL}

# The fields of `create_tournament` that only some formats take.
OWN_SETTINGS = sorted({name for traits in _ALL for name in traits.settings})
