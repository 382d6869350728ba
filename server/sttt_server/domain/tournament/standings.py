"""The table: a pure function of the finished games."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from .scoring import PLAYED, Mark, Meeting, points


class Opposition(NamedTuple):
    """What one round adds to a Buchholz score. `missed` if the player itself stayed away."""

    score: float
    missed: bool


class Rating(NamedTuple):
    """A version's rating in a league."""

    version: int
    value: int
    error: int
    provisional: bool


@dataclass
class Line:
    """One player's line of the table."""

    player: int
    rank: int = 1
    points: float = 0.0
    marks: Counter[Mark] = field(default_factory=Counter)
    byes: int = 0
    eliminated: bool = False
    left_out: bool = False
    rating: Rating | None = None
    head_to_head: float | None = None
    opposition: list[Opposition] = field(default_factory=list)
    sonneborn_berger: float = 0.0
    decided_by: str | None = None
    meetings: list[Meeting] = field(default_factory=list)  # each with this player first

    @property
    def share(self) -> float | None:
        """Its points for each game, by which tables of different sizes compare."""
        if not any(self.marks[mark] for mark in PLAYED):
            return None
        return points(self.marks.elements()) / self.marks.total()

    def buchholz(self, cut_lowest: int = 0, cut_highest: int = 0) -> float:
        """The opponents' scores. A cut takes the rounds that the player missed first."""
        kept = sorted(self.opposition, key=lambda one: (not one.missed, one.score))[cut_lowest:]
        return sum(sorted(one.score for one in kept)[: len(kept) - cut_highest], 0.0)


class Swiss(NamedTuple):
    """A Swiss so far. Its unplayed rounds count as in FIDE's rules C.07, article 16 (2026)."""

    rounds: int
    games_per_pairing: int


def standings(
    players: Iterable[int],
    meetings: Iterable[Meeting],
    *,
    swiss: Swiss | None = None,
    reached: Mapping[int, tuple[int, ...]] | None = None,
    disqualified: Collection[int] = (),
    left_out: Collection[int] = (),
) -> list[Line]:
    """Best first. Players whom no tie-break parts share a rank, and stand in order of number.

    In a bracket, how far each has `reached` counts before points. Games against those who are
    `left_out` count for nobody else.
    """
    lines = {player: Line(player, left_out=player in left_out) for player in sorted(players)}
    for meeting in meetings:
        add_meeting(lines, meeting, left_out)
    scores = {player: _score_to_opponents(line, swiss) for player, line in lines.items()}
    for line in lines.values():
        _weigh_opposition(line, scores, swiss)

    def merit(line: Line) -> tuple[float, ...]:
        how_far = reached.get(line.player, (-1,)) if reached else ()
        return line.player not in disqualified, not line.left_out, *how_far, line.points

    table: list[Line] = []
    for level in _split(lines.values(), merit):
        _compare_head_to_head(level)
        for equals in _break_ties(level, _TIE_BREAKS):
            for line in equals:
                line.rank = len(table) + 1
            table += equals
    return table


def add_meeting(
    lines: Mapping[int, Line], meeting: Meeting, left_out: Collection[int] = ()
) -> None:
    if meeting.second not in left_out:
        _enter(lines[meeting.first], meeting)
    if meeting.second is not None and meeting.first not in left_out:
        _enter(lines[meeting.second], meeting.turned())


def _enter(line: Line, meeting: Meeting) -> None:
    line.meetings.append(meeting)
    line.points += points(meeting.marks)
    if meeting.second is None:
        line.byes += 1
    else:
        for mark in meeting.marks:
            line.marks[mark] += 1


def _unpaired_rounds(line: Line, swiss: Swiss) -> set[int]:
    return set(range(1, swiss.rounds + 1)) - {meeting.round for meeting in line.meetings}


def _score_to_opponents(line: Line, swiss: Swiss | None) -> float:
    """In a Swiss, the rounds after a player left count as drawn: its opponents are not to blame."""
    if swiss is None:
        return line.points
    last = max((meeting.round for meeting in line.meetings if meeting.took_part), default=0)
    trailing = sum(number > last for number in _unpaired_rounds(line, swiss))
    return line.points + trailing * swiss.games_per_pairing / 2


def _weigh_opposition(line: Line, scores: dict[int, float], swiss: Swiss | None) -> None:
    """A Swiss round without play is one against a stand-in with the player's own score, capped."""
    all_drawn = swiss.rounds * swiss.games_per_pairing / 2 if swiss else 0.0
    for meeting in line.meetings:
        if not meeting.marks:
            continue
        score = all_drawn if meeting.second is None else scores[meeting.second]
        if swiss and not any(mark in PLAYED for mark in meeting.marks):
            score = min(score, line.points)
        line.opposition.append(Opposition(score, missed=not meeting.took_part))
        line.sonneborn_berger += score * points(meeting.marks)
    if swiss:
        stand_in = Opposition(min(all_drawn, line.points), missed=True)
        line.opposition += [stand_in] * len(_unpaired_rounds(line, swiss))


def _compare_head_to_head(level: list[Line]) -> None:
    """Only where all of them have met one another, equally often."""
    players = {line.player for line in level}
    among = [[m for m in line.meetings if m.second in players and m.marks] for line in level]
    times = Counter((meeting.first, meeting.second) for own in among for meeting in own)
    if len(times) == len(level) * (len(level) - 1) and len(set(times.values())) == 1:
        for line, own in zip(level, among, strict=True):
            line.head_to_head = sum(points(meeting.marks) for meeting in own)


_TieBreak = tuple[str, Callable[[Line], float]]
_TIE_BREAKS: list[_TieBreak] = [
    ("head_to_head", lambda line: line.head_to_head or 0.0),
    ("buchholz", Line.buchholz),
    ("sonneborn_berger", lambda line: line.sonneborn_berger),
    ("wins", lambda line: line.marks[Mark.WIN]),
]


def _break_ties(level: list[Line], tie_breaks: Sequence[_TieBreak]) -> list[list[Line]]:
    if len(level) == 1 or not tie_breaks:
        return [level]
    name, value = tie_breaks[0]
    groups = _split(level, lambda line: (value(line),))
    for group in groups:
        if len(group) == 1:
            group[0].decided_by = name
    return [equals for group in groups for equals in _break_ties(group, tie_breaks[1:])]


def _split(lines: Iterable[Line], key: Callable[[Line], tuple[float, ...]]) -> list[list[Line]]:
    """Groups of equals, the highest first."""
    return [list(group) for _, group in groupby(sorted(lines, key=key, reverse=True), key)]
