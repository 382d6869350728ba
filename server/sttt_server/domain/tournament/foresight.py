"""What a change to the facts leads to before anybody has to play, for the host's previews."""

from . import play
from .actions import Change
from .advance import Plan, advance
from .model import Facts, Pairing


def foresee(before: Facts, change: Change, now: int) -> tuple[Change, Plan]:
    """The change with the forfeits that it causes, and all the plans that follow it as one.

    A round that is all forfeits and byes is over at once, so one plan may lead to another.
    """
    settled = {one.id: one for one in _with_forfeits(change.applied_to(before), now).pairings}
    changed = {old.id for old, _ in change.pairings}
    pairings = [(old, new and settled[new.id]) for old, new in change.pairings]
    pairings += [
        (old, settled[old.id])
        for old in before.pairings
        if old.id not in changed and old != settled[old.id]
    ]
    change = change._replace(pairings=pairings)
    facts = change.applied_to(before)
    whole = plan = advance(facts, now)
    while plan.pair or plan.restore:
        facts = _with_forfeits(_carried_out(plan, facts), now)
        if facts.mid_round:
            break
        plan = advance(facts, now)
        whole = plan._replace(
            pair=[*whole.pair, *plan.pair],
            set_aside=[*whole.set_aside, *plan.set_aside],
            restore=[*whole.restore, *plan.restore],
        )
    return change, whole


def _with_forfeits(facts: Facts, now: int) -> Facts:
    """An open pairing is over at once if one of its entrants is out."""

    def settled(pairing: Pairing) -> Pairing:
        sides = [facts.entrants[seed] for seed in pairing.seeds]
        if not pairing.is_open or all(side.active for side in sides):
            return pairing
        seated = pairing.without_live_games().but(state="waiting")
        paused = facts.tournament.but(status="paused")  # not ended, or it would award nothing
        return play.advance_pairing(paused, seated, sides, play.Moment(now)).pairing

    return facts._replace(pairings=[*map(settled, facts.pairings)])


def _carried_out(plan: Plan, facts: Facts) -> Facts:
    tournament, pairings = plan.tournament, {one.id: one for one in facts.pairings}
    pairings |= {one.id: play.set_aside(one) for one in plan.set_aside}
    pairings |= {one.id: play.restore(tournament, one) for one in plan.restore}
    for number, board in enumerate(plan.pair, max(pairings, default=0) + 1):
        pairings[number] = play.new_pairing(tournament, board, facts.entrants, number)
    return facts._replace(tournament=tournament, pairings=[*pairings.values()])
