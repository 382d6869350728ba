"""One pairing's life: its games start, are scored or forfeited, and it ends.

This needs only the pairing and its two entrants, so the end of a game costs the same in any field.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from . import formats
from .model import YARDSTICK_GAMES, Board, Entrant, Pairing, Slot, Tournament
from .scoring import Mark


class Moment(NamedTuple):
    """What the rules need to know of the server."""

    now: int
    up_since: int = 0  # when its latest outage ended
    return_ms: int = 0  # the time that players get to come back after one
    most_games: int = 1  # that a player may play at once
    draining: bool = False  # it is about to stop, so no game starts and no wait runs out


class Step(NamedTuple):
    pairing: Pairing
    start: tuple[int, ...] = ()  # the slots whose games are to start now
    absent: Sequence[Entrant] = ()  # those who have just forfeited by staying away


def new_pairing(
    tournament: Tournament, board: Board, entrants: Mapping[int, Entrant], number: int = 0
) -> Pairing:
    """A bye that scores nothing is over at once, so its entrant may be playing elsewhere.

    `entrants` needs only those who have a bye, by seed.
    """
    pairing = Pairing(number, *board, tournament.clock, slots=())
    if pairing.second is None and not tournament.traits.bye_scores:
        return settle_bye(tournament, pairing, entrants[pairing.first])
    games = tournament.games_per_pairing if pairing.round else YARDSTICK_GAMES
    return pairing.but(slots=(Slot(),) * games)


def settle_bye(tournament: Tournament, bye: Pairing, entrant: Entrant) -> Pairing:
    """In a bracket, one who is out forfeits it. That is kept as a result, which an undo finds."""
    causes = (entrant.out_by,) if entrant.out_by else ()
    forfeit = Slot(Mark.BOTH_ABSENT, None, "forfeit", causes=causes)
    forfeits = tournament.traits.bracket and not entrant.active
    return conclude(tournament, bye.but(slots=(forfeit,) if forfeits else ()))


def conclude(tournament: Tournament, pairing: Pairing) -> Pairing:
    """Draws from its results how many games it needs, whether it is over, and who goes on."""
    games, winner, _ = formats.of(tournament).verdict(pairing)
    known = (*pairing.slots, *pairing.spare)
    slots = (*known, *(Slot(),) * games)[:games]
    spare = [slot if slot.mark else Slot() for slot in known[games:]]
    while spare and spare[-1].unstarted:
        spare.pop()
    state = pairing.state
    if pairing.counts and all(slot.mark for slot in slots):
        state = "finished"
    elif state == "finished":
        state = "pending"
    return pairing.but(slots=slots, spare=tuple(spare), winner=winner, state=state)


def set_aside(pairing: Pairing) -> Pairing:
    return pairing.without_live_games().but(state="aside", away_at=(None, None))


def restore(tournament: Tournament, pairing: Pairing) -> Pairing:
    return conclude(tournament, pairing.but(state="pending"))


def advance_pairing(
    tournament: Tournament, pairing: Pairing, sides: Sequence[Entrant], moment: Moment
) -> Step:
    """Does whatever a pairing is ready for. Asking twice does no harm."""
    pairing = conclude(tournament, pairing)
    if not pairing.seated:
        return Step(pairing)
    pairing = pairing.but(state="playing" if pairing.live else "waiting")
    if tournament.ended or not pairing.unstarted:
        return Step(pairing)
    if len(pairing.unstarted) == len(pairing.slots):
        pairing = pairing.but(versions=(sides[0].version, sides[-1].version))

    def award(came: Sequence[object], reason: str, causes: Sequence[int] = ()) -> Step:
        """Gives the games that have not started to whoever came, and goes on from there."""
        mark = Mark.FORFEIT_WIN if came[0] else Mark.FORFEIT_LOSS if any(came) else Mark.BOTH_ABSENT
        won = Slot(mark, None, reason, causes=tuple(filter(None, causes)))
        slots = tuple(won if slot.unstarted else slot for slot in pairing.slots)
        awarded = pairing.but(slots=slots, away_at=(None, None))
        absent = [side for side in sides if reason == "no_show" and not side.present]
        return advance_pairing(tournament, awarded, sides, moment)._replace(absent=absent)

    present = [side.present for side in sides]
    if formats.of(tournament).drops_unplayed(sides, moment.now):
        return award([False], "unplayed")
    if not all(side.active for side in sides):
        causes = [side.out_by for side in sides if not side.active]
        return award([side.active for side in sides], "forfeit", causes)
    if tournament.hosted and all(present) and pairing.second:
        return Step(pairing.but(state="queued"))
    if tournament.status != "running" or moment.draining:
        return Step(pairing)
    if all(present):
        if pairing.second is None:
            return award([True], "bye")
        room = min(min(side.max_games, moment.most_games) - side.live_games for side in sides)
        start = tuple(pairing.unstarted[: max(0, room)])
        state = "playing" if start else pairing.state
        return Step(pairing.but(state=state, away_at=(None, None)), start)
    if tournament.hosted:
        first_build = any(side.building and not side.present for side in sides)
        return Step(pairing) if first_build else award(present, "no_show")
    if pairing.live:
        return Step(pairing)
    # Each absentee gets the whole wait, so a moment's drop does not share a no-show's fate.
    since = zip([*present, True], pairing.away_at, strict=False)
    pairing = pairing.but(away_at=tuple(None if here else at or moment.now for here, at in since))
    ends = pairing.forfeit_at(tournament) or 0
    if moment.up_since > tournament.started_at:  # after an outage the wait starts afresh
        ends = max(ends, moment.up_since + max(tournament.no_show_ms, moment.return_ms))
    return award(present, "no_show") if moment.now >= ends else Step(pairing)
