"""Pairs without end, and ranks each entrant's current version by one fit to all the games.

Every version that ever played stays in the fit, since its games say something of its opponents.
The fit reads only how often each two versions met with each score, so its cost does not grow with
the weeks. It is stored every few seconds, for the pairing and for the chart.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from random import Random

from ..model import Entrant, Facts, Tournament
from ..scoring import Mark, Pairs, points
from ..standings import Line, Rating
from .arena import Arena, Idle, pair_idle

MEAN_RATING = 1500
# A version's place is known after the fewest games if its error is small, and else after the most.
FEWEST_GAMES, MOST_GAMES, SMALL_ERROR = 20, 100, 100
SETTLED_GAMES = 200  # its rating is then good to about 50 points, and it asks for no more games
PATIENCE_MS = 600_000  # after the end, a last version is given up once no game has ended for this
CHART_POINTS = 200
_FIT_MS = 2000
_VARIETY = 200  # rating points of chance in the choice of an opponent


def is_provisional(games: int, error: int | None) -> bool:
    return games < (FEWEST_GAMES if error is not None and error <= SMALL_ERROR else MOST_GAMES)


def _is_new(entrant: Entrant) -> bool:
    return not entrant.house and is_provisional(entrant.version_games, entrant.fit_error)


def chart_step(tournament: Tournament, at: int) -> int:
    """The chart keeps one point for each step of time, which doubles whenever it is full."""
    age = max(0, at - tournament.started_at)
    return _FIT_MS << (age // (_FIT_MS * CHART_POINTS)).bit_length()


class League(Arena):
    def begin(self, now: int) -> Tournament:
        duration_ms, ends_at = self.tournament.duration_ms, self.tournament.ends_at
        return self.tournament.but(round=1, ends_at=now + duration_ms if duration_ms else ends_at)

    def goes_on(self, entrants: Collection[Entrant], now: int) -> bool:
        """Past the end, a league that was played in earnest still places its last versions."""
        tournament = self.tournament
        if not tournament.time_is_up(now):
            return True
        patient = now < max(tournament.ends_at or 0, tournament.fitted_at) + PATIENCE_MS
        in_earnest = 2 * tournament.games_done >= FEWEST_GAMES * tournament.entered
        unplaced = (
            one.building or (in_earnest and one.version and one.present and _is_new(one))
            for one in entrants
            if one.active
        )
        return bool(tournament.overtime) and patient and any(unplaced)

    def pair_free(self, free: Sequence[Entrant], others_playing: bool, now: int) -> Pairs:
        """A new version goes first, and for it an opponent's rest is cut short. Settled ones play
        each other only if the host has set a break, and so asked for play without end."""
        tournament = self.tournament
        chance = Random(f"{tournament.id} {tournament.games_done} {len(free)}")
        rest_ms = tournament.round_break_ms

        def urgency(one: Entrant) -> int:
            if tournament.time_is_up(now):
                return not one.building and self.goes_on([one], now)
            unsettled = not (rest_ms or one.house) and one.version_games < SETTLED_GAMES
            return unsettled + _is_new(one)

        idle = {
            one.seed: Idle(
                one.seed,
                chance.gauss(one.fit_rating or MEAN_RATING, _VARIETY),
                now - one.idle_since,
                one.last_opponent,
                one.balance,
                urgency(one),
            )
            for one in free
        }

        def is_due(one: Idle, other: Idle) -> bool:
            rested = 0 < rest_ms <= min(one.waited_ms, other.waited_ms)
            return bool(one.urgency or other.urgency) or (rested and not tournament.time_is_up(now))

        pairs = pair_idle(list(idle.values()), others_playing=others_playing)
        return [(one, other) for one, other in pairs if is_due(idle[one], idle[other])]

    def wants_rating(self, now: int) -> bool:
        tournament = self.tournament
        wait = _FIT_MS + 100 * tournament.entered + min(tournament.games_done // 10, 60_000)
        changed = tournament.games_done != tournament.fitted_games
        return changed and not 0 <= now - tournament.fitted_at < wait

    def table(self, facts: Facts) -> list[Line]:
        """A yardstick has the rank of the entrant below it, and takes none away."""
        from sttt_protocol.rating_fit import Batch, fit  # a server with no league needs no numpy

        marks: dict[int, dict[int, Counter[Mark]]] = defaultdict(lambda: defaultdict(Counter))
        batches = []
        for meeting in facts.tallies:
            first, second = zip((meeting.first, meeting.second or 0), meeting.versions, strict=True)
            batches.append(
                Batch(first, second, len(meeting.marks), points(meeting.marks), meeting.times)
            )
            for mark in meeting.marks:
                marks[first[0]][first[1]][mark] += meeting.times
                marks[second[0]][second[1]][mark.for_opponent] += meeting.times
        rated = {seed: _rated_version(one, marks[seed]) for seed, one in facts.entrants.items()}
        estimates, lines = fit(batches, set(rated.items())), []
        for seed, entrant in facts.entrants.items():
            own = marks[seed][entrant.version]
            lines.append(line := Line(seed, points=points(own.elements()), marks=own))
            if estimate := estimates.get((seed, rated[seed])):
                value, error = round(MEAN_RATING + estimate.rating), round(estimate.error)
                line.rating = Rating(rated[seed], value, error, is_provisional(own.total(), error))
        out = facts.disqualified

        def merit(line: Line) -> tuple[bool, bool, int]:
            return (
                line.player not in out,
                bool(line.rating),
                line.rating.value if line.rating else 0,
            )

        lines.sort(key=merit, reverse=True)
        ranks: dict[object, int] = {}
        above = 0
        for line in lines:
            line.rank = ranks.setdefault(merit(line), above + 1)
            above += not facts.entrants[line.player].house
        return lines


def _rated_version(entrant: Entrant, marks: dict[int, Counter[Mark]]) -> int:
    """Until the current version has played enough, an entrant stands on its latest that has."""

    def merit(version: int) -> tuple[int, bool, int]:
        return min(marks[version].total(), FEWEST_GAMES), version == entrant.version, version

    return max([entrant.version, *marks], key=merit)
