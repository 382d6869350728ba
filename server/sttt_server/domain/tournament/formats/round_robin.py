"""Everybody meets everybody, by the Berger tables."""

from collections import Counter
from collections.abc import Collection

from ..model import Facts
from ..scoring import PLAYED, Pairs
from ..standings import Line, standings
from .base import Format, NextRound


class RoundRobin(Format):
    def table(self, facts: Facts) -> list[Line]:
        """As in FIDE's rules, one who is out with under half of its games played is left out of
        the others' scores. Otherwise the order of the rounds would decide who profits."""
        meetings, played = facts.meetings, Counter[int | None]()
        for meeting in meetings:
            games = sum(mark in PLAYED for mark in meeting.marks)
            played.update({meeting.first: games, meeting.second: games})
        paired = {
            seed for seed in facts.entrants if seed <= self.tournament.seated or seed in played
        }
        half = (len(paired) - 1) * self.tournament.games_per_pairing / 2
        out = {seed for seed in paired if not facts.entrants[seed].active and played[seed] < half}
        return standings(facts.entrants, meetings, disqualified=facts.disqualified, left_out=out)

    def next_round(self, facts: Facts) -> NextRound:
        tournament, number = self.tournament, self.tournament.round + 1
        opponents = [one.seeds for one in facts.pairings if one.second]
        paired = {seed for pair in opponents for seed in pair}
        seeds = sorted(
            seed
            for seed, entrant in facts.entrants.items()
            if seed <= tournament.seated or entrant.active or seed in paired
        )
        seated = sum(seed <= tournament.seated for seed in seeds)
        numbers = {seed: number for number, seed in enumerate(seeds, 1)}
        met = {(numbers[min(pair)], numbers[max(pair)]) for pair in opponents}
        pairs: Pairs = [*pair_round(seated, len(seeds), number, met)]
        if number <= table_rounds(seated):
            busy = {player for pair in pairs for player in pair}
            pairs += [(player, None) for player in range(1, seated + 1) if player not in busy]
        times = Counter(player for pair in met for player in pair)
        to_meet = [len(seeds) - 1 - times[player] for player in numbers.values()]
        return NextRound(
            [(seeds[one - 1], other and seeds[other - 1]) for one, other in pairs],
            max(table_rounds(seated), tournament.round + max(to_meet)),
            sum(to_meet) // 2 * tournament.games_per_pairing,
        )


def table_rounds(players: int) -> int:
    return players if players % 2 else players - 1


def berger_round(players: int, round_number: int) -> list[tuple[int, int]]:
    """One round as (first mover, second mover). In an odd field, `players + 1` is the bye."""
    circle = table_rounds(players)
    pivot = circle + 1
    centre = (round_number - 1) * (pivot // 2) % circle
    top = (centre + 1, pivot) if round_number % 2 else (pivot, centre + 1)
    return [top] + [
        ((centre + step) % circle + 1, (centre - step) % circle + 1)
        for step in range(1, pivot // 2)
    ]


def pair_round(
    seated: int, players: int, round_number: int, met: Collection[tuple[int, int]]
) -> list[tuple[int, int]]:
    """A round for the `seated` players who were there at the start, and any who came later.

    Latecomers meet each other and whoever sits out, and the rest in rounds after the table's last.
    `met` holds (lower number, higher number). No pairs are left when all have met.
    """
    pairs = []
    if round_number <= table_rounds(seated):
        pairs = [pair for pair in berger_round(seated, round_number) if max(pair) <= seated]
    busy = {player for pair in pairs for player in pair}
    for late in range(players, seated, -1):
        for other in range(1, late):
            if late not in busy and other not in busy and (other, late) not in met:
                pairs.append((other, late) if (other + late) % 2 else (late, other))
                busy |= {late, other}
    return pairs
