"""What a format decides: which pairings should exist, and the table. All else is the same for
every tournament. The defaults here suit a format in rounds, which adds only `next_round`."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..brackets import Layout
from ..model import Board, Entrant, Facts, Pairing, Tournament
from ..scoring import Pairs
from ..standings import Line, standings


class NextRound(NamedTuple):
    pairs: Pairs  # none if the last round has been paired
    rounds: int
    games_ahead: int  # in this round and all later ones


class Schedule(NamedTuple):
    """The round that should be under way, and how the pairings differ from those it needs."""

    round: int
    missing: Sequence[Board] = ()
    rounds: int | None = None
    games_ahead: int | None = None  # of all the pairings that do not exist yet
    wrong: Sequence[Pairing] = ()  # to be set aside
    right_again: Sequence[Pairing] = ()  # set aside, and to count again
    still_in: Sequence[int] = ()  # the seeds that stand in a bracket's undecided matches
    after_the_end: Sequence[Board] = ()  # to be paired once all else is over


class Verdict(NamedTuple):
    """What a pairing's results so far come to."""

    games: int  # how many it needs, with any deciding games
    winner: int | None = None
    remark: str | None = None  # how it was decided, if the score does not tell


class Format:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament

    def begin(self, now: int) -> Tournament:
        return self.tournament

    def table(self, facts: Facts) -> list[Line]:
        return standings(facts.entrants, facts.meetings, disqualified=facts.disqualified)

    def next_round(self, facts: Facts) -> NextRound:
        raise NotImplementedError

    def schedule(self, facts: Facts) -> Schedule:
        """A round that has begun keeps its pairings, whatever is corrected later."""
        pairs, rounds, games_ahead = self.next_round(facts)
        number = self.tournament.round
        if facts.mid_round or not pairs:
            return Schedule(number, [], rounds, games_ahead)
        missing = [(number + 1, board, *pair) for board, pair in enumerate(pairs, 1)]
        return Schedule(number + 1, missing, rounds, games_ahead)

    def verdict(self, pairing: Pairing) -> Verdict:
        return Verdict(len(pairing.slots))

    def pair_free(self, free: Sequence[Entrant], others_playing: bool, now: int) -> Pairs:
        """Where there are no rounds: who of these should meet now."""
        return []

    def goes_on(self, entrants: Collection[Entrant], now: int) -> bool:
        """Whether more is to come for these entrants, though nothing is scheduled."""
        return False

    def drops_unplayed(self, sides: Sequence[Entrant], now: int) -> bool:
        """Whether the games of their pairing that have not started never will."""
        return False

    def wants_rating(self, now: int) -> bool:
        """Whether it is time to work out and store the table, in the middle of play."""
        return False

    def layout(self) -> Layout:
        """Its bracket, if it has one and has started."""
        return []

    def name_of(self, number: int, board: int) -> str | None:
        """What a board of that round is called, if it has a name."""
        if not number:
            return "Yardsticks"
        return layout[number - 1][board - 1].name if (layout := self.layout()) else None

    def decider(self) -> str | None:
        """How a level pairing is decided, in words."""
        return None

    def group_of(self, seed: int) -> str | None:
        return None
