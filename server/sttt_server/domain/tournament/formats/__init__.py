"""The formats, a module each. A new one also needs its row in `sttt_protocol.formats`."""

from ..model import Tournament
from .arena import Arena
from .base import Format
from .double_elimination import DoubleElimination
from .groups import Groups
from .knockout import Knockout
from .league import League
from .round_robin import RoundRobin
from .swiss import Swiss
from .yardsticks import WithYardsticks

_BY_NAME: dict[str, type[Format]] = {
    "round-robin": RoundRobin,
    "swiss": Swiss,
    "knockout": Knockout,
    "double-elimination": DoubleElimination,
    "arena": Arena,
    "league": League,
}


def of(tournament: Tournament) -> Format:
    format = _BY_NAME[tournament.format](tournament)
    if tournament.group_count:
        format = Groups(format)
    return WithYardsticks(format) if tournament.hosted and not tournament.traits.fitted else format
