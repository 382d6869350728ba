"""A tournament's course: the start, one round after another, the end, and any way back.

Nothing counts down, and nothing here knows why it was called. A game's end, a correction, a tick
and a restart all come to the same question: by the facts, what should be different?
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ..glicko import Glicko
from . import formats, play
from .model import Board, Entrant, Facts, Pairing, Tournament
from .standings import Line

# In a hosted round robin. It gives a score to within 7 % of the games, and 14 games to within 23 %.
GAMES_FOR_A_TEAM = 200


class Plan(NamedTuple):
    """The tournament as it should be, and the effects that bring its pairings there."""

    tournament: Tournament
    table: list[Line]
    pair: Sequence[Board] = ()
    set_aside: Sequence[Pairing] = ()
    restore: Sequence[Pairing] = ()
    round_ended: bool = False


def seeding(
    tournament: Tournament, entrants: Collection[Entrant], ratings: Mapping[int, float]
) -> list[Entrant]:
    """The entrants with the seeds that a start would give them. `ratings` are by player."""
    as_listed = tournament.entry == "roster" or tournament.seeds_fixed

    def order(entrant: Entrant) -> tuple[bool, bool, float, int]:
        rating = 0 if as_listed else ratings.get(entrant.player_id, Glicko().rating)
        return not _competes(tournament, entrant), not entrant.active, -rating, entrant.seed

    return [one.but(seed=seed) for seed, one in enumerate(sorted(entrants, key=order), 1)]


def _competes(tournament: Tournament, entrant: Entrant) -> bool:
    """Only a league pairs its yardsticks with the rest."""
    return entrant.active and (tournament.traits.fitted or not entrant.house)


def with_its_field(tournament: Tournament, entrants: Collection[Entrant]) -> Tournament:
    """With what a start would settle by the number of entrants."""
    seated, games = sum(_competes(tournament, one) for one in entrants), 2
    if tournament.hosted and tournament.format == "round-robin":
        opponents = max(1, -(-seated // (tournament.group_count or 1)) - 1)
        games *= max(1, round(GAMES_FOR_A_TEAM / 2 / opponents))
    chosen = games if tournament.default_games else tournament.games_per_pairing
    return tournament.but(seated=seated, games_per_pairing=chosen)


def cannot_start(tournament: Tournament, entrants: Collection[Entrant], now: int) -> str | None:
    if with_its_field(tournament, entrants).seated < 2 * (tournament.group_count or 1):
        each = " in each group" if tournament.group_count else ""
        return f"{tournament.name} needs at least two entrants{each} to start"
    if tournament.time_is_up(now):
        return f"the end of {tournament.name} has passed: edit it"
    return None


def start(tournament: Tournament, entrants: Collection[Entrant], now: int) -> Tournament:
    started = with_its_field(tournament, entrants).but(
        status="running", starts_at=None, started_at=now
    )
    return formats.of(started).begin(now)


def is_due(tournament: Tournament, mid_round: bool, now: int) -> bool:
    """Whether `advance` may have something to do. It reads the whole history, and this nothing."""
    if tournament.unchecked or tournament.status != "running":
        return tournament.unchecked
    if tournament.traits.continuous:
        over = tournament.time_is_up(now) and not mid_round
        return over or formats.of(tournament).wants_rating(now)
    return not mid_round and now >= (tournament.starts_at or 0)


def advance(facts: Facts, now: int) -> Plan:
    tournament = facts.tournament
    format = formats.of(tournament)
    plan = Plan(tournament, format.table(facts))
    if tournament.status in ("open", "cancelled"):
        return plan

    schedule = format.schedule(facts)
    wrong = {pairing.id for pairing in schedule.wrong}
    kept = [pairing for pairing in facts.pairings if pairing.counts and pairing.id not in wrong]
    kept += [play.restore(tournament, pairing) for pairing in schedule.right_again]
    plan = plan._replace(set_aside=schedule.wrong, restore=schedule.right_again)
    due = [*(pairing.place for pairing in kept if pairing.is_open), *schedule.missing]
    is_over = not due and not format.goes_on(facts.entrants.values(), now)
    if is_over and schedule.after_the_end:
        schedule = schedule._replace(missing=schedule.after_the_end)
    elif is_over:
        if tournament.status != "paused":
            rounds = None if tournament.traits.continuous else schedule.round
            tournament = tournament.but(
                status="finished",
                round=schedule.round,
                planned_rounds=rounds,
                starts_at=None,
                overtime=0,
            )
        return plan._replace(tournament=tournament)

    games = sum(len(pairing.slots) for pairing in kept if pairing.second)
    total = None if schedule.games_ahead is None else games + schedule.games_ahead
    tournament = tournament.but(planned_rounds=schedule.rounds, games_total=total)
    is_new = schedule.round > tournament.round and all(one.round < schedule.round for one in kept)
    if tournament.status == "finished":
        tournament = reopened(tournament, _needed(facts, due, schedule.still_in), now)
    elif is_new and tournament.status == "paused":
        return plan._replace(tournament=tournament)
    elif is_new and tournament.round:
        if tournament.starts_at is None:
            plan = plan._replace(round_ended=True)
            tournament = tournament.but(starts_at=now + tournament.round_break_ms)
        if now < (tournament.starts_at or 0):
            return plan._replace(tournament=tournament)
    tournament = tournament.but(round=schedule.round, starts_at=None)
    return plan._replace(tournament=tournament, pair=schedule.missing)


def _needed(facts: Facts, due: Sequence[Board], still_in: Sequence[int]) -> list[Entrant]:
    """Those who have games to play, now or in a later round. A forfeit needs nobody."""
    needed = [facts.entrants[seed] for seed in still_in]
    for _, _, *seeds in due:
        sides = [facts.entrants[seed] for seed in seeds if seed]
        if all(side.active for side in sides):
            needed += sides
    return needed


def reopened(tournament: Tournament, needed: Collection[Entrant], now: int) -> Tournament:
    """Those who were told that it is over may have gone, and must not forfeit for that. So it
    comes back paused, unless all who are needed are there."""
    if tournament.hosted or all(one.present for one in needed if one.active):
        return tournament.but(status="running").with_time_back(now)
    return tournament.but(status="paused")
