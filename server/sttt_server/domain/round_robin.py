"""Everybody meets everybody, by the Berger tables. Players are numbered from 1."""

from collections.abc import Collection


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
