"""Who goes on from earlier tables to a stage, and with which seed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple

from . import brackets, formats
from .model import Entrant, Tournament

_SPREAD = 128  # only so many of the best seeds are moved to keep group-mates apart
_EFFORT = 600  # the search begins afresh until it has weighed about this many trades


class Qualifier(NamedTuple):
    source: Tournament
    entrant: Entrant
    table: tuple[int, str | None]  # the source's id, and its group
    place: int  # among those of its table who may go on, from 0

    @property
    def merit(self) -> tuple[float, ...]:
        """The least is the best: by place, and then by record."""
        return self.place, -(self.entrant.share or 0), -self.entrant.points


class Field(NamedTuple):
    """Best seed first. Each remark is a sentence, with a place for each of its entrants."""

    qualifiers: list[Qualifier]
    remarks: list[tuple[str, list[Entrant]]]


def qualify(
    stage: Tournament,
    sources: Sequence[tuple[Tournament, Sequence[Entrant]]],
    barred: Mapping[int, str],
) -> Field:
    """`barred` says, by player, why one cannot go on."""
    field, chosen = Field([], []), dict[int, Qualifier]()
    tables: dict[tuple[int, str | None], list[Qualifier]] = defaultdict(list)
    passed_over = []
    for source, entrants in sources:
        group_of = formats.of(source).group_of
        for entrant in sorted(entrants, key=lambda one: (one.place, one.seed)):
            key = source.id, group_of(entrant.seed)
            candidate = Qualifier(source, entrant, key, len(tables[key]))
            why = barred.get(entrant.player_id)
            if not entrant.active and entrant.share is None:
                why = why or "it withdrew, and never played"
            if entrant.house or entrant.status == "disqualified":
                continue
            if why:
                passed_over.append((candidate, why))
            else:
                tables[key].append(candidate)

    candidates = sorted((one for table in tables.values() for one in table), key=lambda c: c.merit)
    for one in candidates:
        if one.place < (stage.stage_top or len(candidates)):
            chosen.setdefault(one.entrant.player_id, one)
    going = list(chosen.values())[: stage.stage_size]
    left = [one for one in candidates if one.entrant.player_id not in chosen]
    left += list(chosen.values())[len(going) :]

    for one, why in passed_over:
        if going and one.place <= going[-1].place:
            field.remarks.append((f"{{}} is skipped: {why}", [one.entrant]))
    last_of = {one.table: one for one in going}
    for one in left:
        mate = last_of.get(one.table)
        if mate and (mate.place + 1, mate.entrant.place) == (one.place, one.entrant.place):
            level = "{} was level with {}, who is the better seed"
            field.remarks.append((level, [one.entrant, mate.entrant]))
        elif going and one.merit == going[-1].merit:
            level = "{} has the same record as {}, whose table comes first"
            field.remarks.append((level, [one.entrant, going[-1].entrant]))
    for one in going:
        if not one.entrant.active:
            remark = f"{{}} goes on, though it withdrew from {one.source.name}"
            field.remarks.append((remark, [one.entrant]))
    field.qualifiers.extend(_spread(going) if stage.traits.bracket and going[1:] else going)
    return field


def _spread(going: list[Qualifier]) -> list[Qualifier]:
    """Lets those of equal place trade seeds for as long as that makes the bracket better.

    From the gravest fault to the least: group-mates who meet in the first round; a bye that is
    not by record; group-mates who meet sooner than they must; a seed that is not by record.
    """
    order = [seed for pair in brackets.first_round(len(going)) for seed in pair]
    line = {seed - 1: number for number, seed in enumerate(order) if seed}
    byes, depth = len(order) - len(going), len(order).bit_length()
    seeds = list(range(len(going)))  # of each qualifier, from 0
    tables: dict[object, list[int]] = defaultdict(list)
    for index, one in enumerate(going[:_SPREAD]):
        tables[one.table].append(index)

    def faults(*moved: int) -> list[int]:
        found = [0] * (depth + 2)
        for index in moved:
            for mate in tables[going[index].table]:
                if meet_in := (line[seeds[index]] ^ line[seeds[mate]]).bit_length():
                    found[meet_in if meet_in > 1 else 0] += 1
            found[1] += index * (seeds[index] < byes)
            found[-1] += (seeds[index] - index) ** 2 * (len(going) - index)
        return found

    def trade(one: int, other: int) -> None:
        seeds[one], seeds[other] = seeds[other], seeds[one]

    movable = range(min(len(going), _SPREAD))
    trades = [(a, b) for a, b in combinations(movable, 2) if going[a].place == going[b].place]
    chance, tried = Random(0), []
    for _ in range(1 + _EFFORT // (len(trades) + 10)):
        improved = True
        while improved:
            improved = False
            for pair in reversed(trades):
                before = faults(*pair)
                trade(*pair)
                if faults(*pair) < before:
                    improved = True
                else:
                    trade(*pair)
        tried.append((faults(*movable), seeds[:]))
        for pair in chance.sample(trades, len(trades) // 2):  # no single trade helps any more
            trade(*pair)
    return [going[index] for index in sorted(range(len(going)), key=min(tried)[1].__getitem__)]
