"""What the formats with a bracket share. Each of them only lays its matches out."""

from collections.abc import Iterable, Sequence

from .. import brackets
from ..brackets import BYE, Drawn, Place
from ..model import Facts, Pairing, Slot
from ..scoring import Mark, Meeting, points
from ..standings import Line, add_meeting, standings
from .base import Format, Schedule, Verdict

EXTRA_PAIRS = 2
BY_FORFEIT, NOBODY = "by forfeit", "both forfeited, so nobody goes on"
BYE_FORFEITED = "the bye was forfeited, so nobody goes on"


class Elimination(Format):
    # If neither comes, both are called once more, so that nobody is out by one lost pairing.
    second_call = False

    def draw(self, pairings: Iterable[Pairing]) -> dict[Place, Drawn]:
        return brackets.draw(self.layout(), {one.place: one.winner for one in pairings})

    def schedule(self, facts: Facts) -> Schedule:
        layout, drawn = self.layout(), self.draw(facts.pairings)
        existing = {pairing.place: pairing for pairing in facts.pairings}
        boards = {place: brackets.board_of(place, one.sides) for place, one in drawn.items()}
        needed = dict.fromkeys(filter(None, boards.values()))
        to_play = [one for one in needed if one not in existing or existing[one].winner is None]
        number = to_play[0][0] if to_play else max(board[0] for board in needed)
        matches_ahead = sum(
            BYE not in drawn[place].sides and boards[place] not in existing
            for place, match in brackets.matches(layout)
            if boards[place] or not match.replay
        )
        undecided = [match for match in drawn.values() if match.winner is None]
        return Schedule(
            number,
            [board for board in to_play if board[0] == number and board not in existing],
            max(number, sum(not matches[0].replay for matches in layout)),
            matches_ahead * self.tournament.games_per_pairing,
            wrong=[one for one in facts.pairings if one.counts and one.place not in needed],
            right_again=[one for one in facts.pairings if not one.counts and one.place in needed],
            still_in=[seed for one in undecided for seed in one.sides if seed],
        )

    def table(self, facts: Facts) -> list[Line]:
        """By how far each has come. Of those who went out together, one who stayed away is the
        lower. A match for third place is counted last, so that it moves nobody's tie-breaks."""
        layout, drawn = self.layout(), self.draw(facts.pairings)
        needed = {brackets.board_of(place, one.sides) for place, one in drawn.items()}
        meetings, for_third_place = list[Meeting](), list[Meeting]()
        came_last: dict[int, bool] = {}
        came_ever = set()
        for pairing in sorted(facts.pairings, key=lambda one: one.round):
            if pairing.place in needed:
                meeting, match = pairing.meeting, layout[pairing.round - 1][pairing.board - 1]
                (for_third_place if match.section == "third" else meetings).append(meeting)
                both = (meeting, meeting.turned()) if pairing.second else (meeting,)
                for own in both if meeting.marks else ():
                    came_last[own.first] = own.took_part
                    if own.took_part:
                        came_ever.add(own.first)
        progress = brackets.progress(layout, drawn)
        reached: dict[int, tuple[int, ...]] = {}
        for seed, (can_win, number, won_third_place, _) in progress.items():
            if can_win:
                reached[seed] = True, number
            else:
                came = came_last.get(seed, True)
                reached[seed] = False, seed in came_ever, number, won_third_place, came
        lines = standings(
            facts.entrants, meetings, reached=reached, disqualified=facts.disqualified
        )
        by_seed = {line.player: line for line in lines}
        for meeting in for_third_place:
            add_meeting(by_seed, meeting)
        for seed, how_far in progress.items():
            by_seed[seed].eliminated = not how_far.has_a_match
        # First place goes to the winner or, if it is disqualified, to one who has not withdrawn.
        # Release 2 stored no `out_by`, so its tables keep their places.
        contenders = {seed for seed, how_far in progress.items() if how_far.can_win}
        for seed in by_seed.keys() - contenders if progress else ():
            if not contenders or facts.entrants[seed].out_by:
                by_seed[seed].rank = max(2, by_seed[seed].rank)
        return lines

    def decider(self) -> str:
        if self.tournament.for_people:
            return "A level pairing gets one deciding game. If that is drawn, O goes on."
        return "A level pairing gets two more games, twice at most. Then the better seed goes on."

    def verdict(self, pairing: Pairing) -> Verdict:
        if pairing.second is None:
            return Verdict(1, BYE, BYE_FORFEITED) if pairing.slots else Verdict(0, pairing.first)
        known, usual = (*pairing.slots, *pairing.spare), self.tournament.games_per_pairing
        count = 2 * usual if self._is_called_again(pairing) else usual
        step, deciders = (1, 1) if self.tournament.for_people else (2, EXTRA_PAIRS)
        lengths = range(count, count + step * deciders + 1, step)
        for length in lengths:
            if len(known) < length or not all(slot.mark for slot in known[:length]):
                return Verdict(length)
            if decided := _decide(pairing, known[:length], extended=length > count):
                return Verdict(length, *decided)
            if known[length - 1].mark is Mark.BOTH_ABSENT:
                break
        if self.tournament.for_people and known[length - 1].mark is Mark.DRAW:
            return Verdict(length, pairing.seeds[length % 2], "as O in a drawn deciding game")
        return Verdict(length, pairing.first, "as the better seed")

    def _is_called_again(self, pairing: Pairing) -> bool:
        first_call = pairing.slots[: self.tournament.games_per_pairing]
        return (
            self.second_call
            and all((one.mark, one.reason) == (Mark.BOTH_ABSENT, "no_show") for one in first_call)
            and self.layout()[pairing.round - 1][pairing.board - 1].loser_stays
        )


def _decide(
    pairing: Pairing, slots: Sequence[Slot], extended: bool
) -> tuple[int, str | None] | None:
    """Who goes on, and how; None if they are level. One who has left yields, even if it leads."""
    marks = [slot.mark for slot in slots if slot.mark]
    yielded = [slot.mark for slot in slots if slot.reason == "forfeit"]
    if Mark.BOTH_ABSENT in yielded or set(marks) == {Mark.BOTH_ABSENT}:
        return BYE, NOBODY
    if yielded:
        return pairing.seeds[yielded[-1] is Mark.FORFEIT_LOSS], BY_FORFEIT
    if lead := points(marks) - points(mark.for_opponent for mark in marks):
        forfeited = (Mark.FORFEIT_WIN if lead > 0 else Mark.FORFEIT_LOSS) in marks
        remark = BY_FORFEIT if forfeited else "in the decider" if extended else None
        return pairing.seeds[lead < 0], remark
    return None
