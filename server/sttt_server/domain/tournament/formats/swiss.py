"""A set number of rounds, each paired as a perfect matching of the least cost.

Each of these gives way only to those above it, so there is always a round to play:

1. The bye goes to one of those who have had the fewest.
2. As few rematches as possible.
3. The bye goes to the lowest score.
4. Opponents are close in points.
5. With an odd number of games in a pairing, each gets the side that it is owed.
6. The top half of a score group meets the bottom half, in order of seed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice

from .. import standings
from ..model import Facts
from ..scoring import Pairs
from ..standings import Line
from .base import Format, NextRound

# All edges take thirty times as long at 1,000 players, and the far ones are hardly ever used.
_NEIGHBOURS = 24
# The matching holds the interpreter's lock, so it is given this many players at a time.
_WINDOW = 128
_TIER = 1 << 26


class Swiss(Format):
    def table(self, facts: Facts) -> list[Line]:
        tournament = self.tournament
        so_far = standings.Swiss(tournament.round - facts.mid_round, tournament.games_per_pairing)
        return standings.standings(
            facts.entrants, facts.meetings, swiss=so_far, disqualified=facts.disqualified
        )

    def next_round(self, facts: Facts) -> NextRound:
        tournament = self.tournament
        largest_group = -(-tournament.seated // (tournament.group_count or 1))
        rounds = tournament.rounds or default_rounds(largest_group)
        lines = [line for line in self.table(facts) if facts.entrants[line.player].active]
        if tournament.round >= rounds or len(lines) < 2:
            return NextRound([], rounds, 0)
        by_seed = {
            line.player: Contender(line.player, line.points, byes=line.byes) for line in lines
        }
        for _, first, second, marks, *_ in facts.meetings:
            for seed, other, side in (first, second, 1), (second, first, -1):
                if other and seed in by_seed:
                    by_seed[seed].opponents.append(other)
                    by_seed[seed].balance += side * (len(marks) % 2)
        games = (rounds - tournament.round) * (len(lines) // 2) * tournament.games_per_pairing
        return NextRound(pair_round(list(by_seed.values())), rounds, games)


@dataclass
class Contender:
    """`player` is its seed. `balance` is its games as X less its games as O."""

    player: int
    points: float = 0.0
    opponents: list[int] = field(default_factory=list)
    byes: int = 0
    balance: int = 0


def default_rounds(players: int) -> int:
    """Two more than it takes to find a winner, but no more than a round robin has."""
    return min((players - 1).bit_length() + 2, players if players % 2 else players - 1)


def pair_round(contenders: Sequence[Contender]) -> Pairs:
    """(first mover, second mover), top board first. A bye is last, and has no second."""
    if len(contenders) % 2 == 0:
        return _pair_all(contenders)[1]
    fewest, tried = min(one.byes for one in contenders), []
    due = [one for one in contenders if one.byes == fewest]
    for resting in sorted(due, key=lambda one: (one.points, -one.player))[:_NEIGHBOURS]:
        rematches, pairs = _pair_all([one for one in contenders if one is not resting])
        tried.append((rematches, [*pairs, (resting.player, None)]))
        if not rematches:
            break
    return min(tried, key=lambda attempt: attempt[0])[1]


def _pair_all(contenders: Sequence[Contender]) -> tuple[int, Pairs]:
    """An even number of them. Also says how many rematches it took."""
    line, rematches, pairs = _line_up(contenders), 0, Pairs()
    while line:
        window = line[:_WINDOW]
        matching = _match(window, strict=True)
        if 2 * len(matching) < len(window):
            matching = _match(window, strict=False)
        if len(line) > _WINDOW:  # the lower half may find better opponents in the next window
            matching = matching[: len(matching) // 2]
        for high, low in matching:
            one, other = (line[low], line[high]) if len(pairs) % 2 else (line[high], line[low])
            first, second = (one, other) if one.balance <= other.balance else (other, one)
            pairs.append((first.player, second.player))
            rematches += first.opponents.count(second.player)
        taken = {place for pair in matching for place in pair}
        line = [one for place, one in enumerate(line) if place not in taken]
    return rematches, pairs


def _line_up(contenders: Sequence[Contender]) -> list[Contender]:
    """By points, with each score group's halves shuffled together: ideal opponents are adjacent."""
    line: list[Contender] = []
    ranked = sorted(contenders, key=lambda one: (-one.points, one.player))
    for _, members in groupby(ranked, key=lambda one: one.points):
        group = list(members)
        if len(line) % 2:  # its best meets the one left over from above
            line.append(group.pop(0))
        half = len(group) // 2
        for pair in zip(group[:half], group[half:], strict=False):
            line += pair
        line += group[2 * half :]
    return line


def _match(line: list[Contender], *, strict: bool) -> list[tuple[int, int]]:
    """Pairs of places in the line, the lower first."""
    import rustworkx  # here, so that a server without a Swiss never loads it and numpy

    edges = list(_games(line, strict))
    ceiling = 1 + max((cost for _, _, cost in edges), default=0)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(len(line)))
    graph.add_edges_from([(high, low, ceiling - cost) for high, low, cost in edges])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in matching)


def _games(line: list[Contender], strict: bool) -> Iterator[tuple[int, int, int]]:
    """Strictly, only near neighbours who have not met; otherwise everybody."""
    for high, one in enumerate(line):
        met = set(one.opponents) if strict else set()
        below = (low for low in range(high + 1, len(line)) if line[low].player not in met)
        for low in islice(below, _NEIGHBOURS if strict else None):
            other = line[low]
            cost = _cost(
                rematches=one.opponents.count(other.player),
                gap=one.points - other.points,
                side_clash=one.balance * other.balance > 0,
                distance=low - high,
            )
            yield high, low, cost


def _cost(rematches: int, gap: float, side_clash: bool, distance: int) -> int:
    """Each term outweighs the sum of the later ones over a whole round."""
    return ((rematches * _TIER**2 + round(2 * gap) ** 2) * 4096 + side_clash) * _TIER + distance
