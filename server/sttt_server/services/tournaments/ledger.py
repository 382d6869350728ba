"""A tournament's results as read from the store, and what follows from them.

What takes no `Database` is pure, and may run outside a transaction.
"""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ...domain import knockout, round_robin, swiss
from ...domain.scoring import Mark, Meeting
from ...domain.standings import Line, Swiss, standings
from ...domain.swiss import Contender, Pairs
from ...store.base import Database
from . import rows
from .rows import Entrant, Tournament

_PAGE = 5000


@dataclass
class Ledger:
    tournament: Tournament
    entrants: dict[int, Entrant]  # by seed
    mid_round: bool
    meetings: list[Meeting] = field(default_factory=list)
    read_to: int = 0


class Plan(NamedTuple):
    """The next round, and the whole tournament's length as it now looks. No pairs: it is over."""

    pairs: Pairs
    rounds: int = 0
    games_left: int = 0


@lru_cache(1024)
def _marks(text: str) -> tuple[Mark, ...]:
    return tuple(map(Mark, text))


def begin(db: Database, tournament: Tournament) -> Ledger:
    entrants = {one.seed: one for one in rows.entrants(db, tournament)}
    return Ledger(tournament, entrants, rows.has_open_pairing(db, tournament))


def read_page(db: Database, ledger: Ledger) -> tuple[list[Meeting], int]:
    """The meetings after `ledger.read_to`, and how far those reach. Empty at the end."""
    found = db.rows(
        "SELECT id, round, first_seed, second_seed, marks, winner FROM pairings "
        "WHERE tournament = ? AND id > ? ORDER BY id LIMIT ?",
        *(ledger.tournament.id, ledger.read_to, _PAGE),
    )
    meetings = [Meeting(row[1], row[2], row[3], _marks(row[4]), row[5]) for row in found]
    return meetings, found[-1][0] if found else 0


def read(db: Database, tournament: Tournament) -> Ledger:
    ledger = begin(db, tournament)
    while True:
        meetings, ledger.read_to = read_page(db, ledger)
        ledger.meetings += meetings
        if len(meetings) < _PAGE:
            return ledger


def table(ledger: Ledger) -> list[Line]:
    tournament = ledger.tournament
    so_far = Swiss(tournament.round - ledger.mid_round, tournament.games_per_pairing)
    return standings(
        ledger.entrants,
        ledger.meetings,
        swiss=so_far if tournament.format == "swiss" else None,
        knockout=tournament.format == "knockout",
        disqualified={s for s, one in ledger.entrants.items() if one.status == "disqualified"},
    )


def swiss_field(ledger: Ledger, lines: list[Line]) -> list[Contender]:
    """Those to pair for a Swiss's next round; nobody if there is no such round."""
    tournament = ledger.tournament
    if tournament.format != "swiss" or tournament.round >= (tournament.rounds or 0):
        return []
    contenders = {
        line.player: Contender(
            line.player,
            line.points,
            [meeting.second for meeting in line.meetings if meeting.second],
            line.byes,
        )
        for line in lines
    }
    for meeting in ledger.meetings:
        if meeting.second:
            contenders[meeting.first].balance += len(meeting.marks) % 2
            contenders[meeting.second].balance -= len(meeting.marks) % 2
    active = [one for seed, one in contenders.items() if ledger.entrants[seed].active]
    return active if len(active) > 1 else []


def plan(ledger: Ledger, swiss_pairs: Pairs) -> Plan:
    tournament = ledger.tournament
    rounds, games = tournament.rounds or 0, tournament.games_per_pairing
    match tournament.format:
        case "swiss":
            boards = sum(second is not None for _, second in swiss_pairs)
            return Plan(swiss_pairs, rounds, (rounds - tournament.round) * boards * games)
        case "knockout" if tournament.round == 0:
            pairs = knockout.first_round(tournament.seated)
            return Plan(pairs, rounds, (tournament.seated - 1) * games)
        case "knockout" if tournament.round < rounds:
            winners = [m.winner or 0 for m in ledger.meetings if m.round == tournament.round]
            return Plan(knockout.next_round(winners), rounds, (len(winners) - 1) * games)
        case "round-robin":
            return _plan_round_robin(ledger)
    return Plan([])


def think(ledger: Ledger) -> tuple[list[Line], Plan]:
    lines = table(ledger)
    contenders = swiss_field(ledger, lines)
    return lines, plan(ledger, swiss.pair_round(contenders) if contenders else [])


def _plan_round_robin(ledger: Ledger) -> Plan:
    tournament, seeds = ledger.tournament, ledger.entrants.keys()
    seated, number = tournament.seated, tournament.round + 1
    met = {(min(m.first, m.second), max(m.first, m.second)) for m in ledger.meetings if m.second}
    paired = {seed for pair in met for seed in pair}
    for seed, entrant in ledger.entrants.items():
        if seed > seated and not entrant.active and seed not in paired:  # it never took a seat
            met |= {(min(seed, other), max(seed, other)) for other in seeds if other != seed}
    pairs: Pairs = [*round_robin.pair_round(seated, len(seeds), number, met)]
    times = Counter(seed for pair in met for seed in pair)
    to_meet = [len(seeds) - 1 - times[seed] for seed in seeds]
    if number <= round_robin.table_rounds(seated):
        busy = {seed for pair in pairs for seed in pair}
        pairs += [(seed, None) for seed in range(1, seated + 1) if seed not in busy]
    rounds = max(round_robin.table_rounds(seated), tournament.round + max(to_meet))
    return Plan(pairs, rounds, sum(to_meet) // 2 * tournament.games_per_pairing)
