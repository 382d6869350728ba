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
    return Groups(format) if tournament.group_count else format
