"""A tournament's terms and progress, and what one entrant is waiting for."""

from collections.abc import Sequence

from sttt_protocol import Refusal
from sttt_protocol import messages as m
from sttt_protocol.formats import FORMATS

from ...domain.tournament import advance, formats
from ...domain.tournament.formats import arena
from ...domain.tournament.model import Entrant, Facts, Pairing, Tournament
from ...store.base import Database
from ..records import games, players
from ..records.visibility import Sight
from ..routes import listing, query
from . import entries, repository

_LISTED = 500
Wait = tuple[str | None, int | None]  # for what, and for how long at most


@listing(m.GetTournaments)
def get_tournaments(db: Database, sight: Sight, request: m.GetTournaments) -> m.Tournaments:
    found = repository.newest(db, sight.events(), _LISTED)
    return m.Tournaments(describe_all(db, found), [*FORMATS.values()])


def describe(db: Database, tournament: Tournament) -> m.TournamentInfo:
    return describe_all(db, [tournament])[0]


def describe_all(db: Database, found: Sequence[Tournament]) -> list[m.TournamentInfo]:
    ids = [tournament.id for tournament in found]
    links, corrections = repository.links(db, ids), repository.corrections(db, ids)
    return [
        _info(_as_if_started(db, one), db.now, links[one.id], len(corrections[one.id]))
        for one in found
    ]


def _as_if_started(db: Database, tournament: Tournament) -> Tournament:
    if tournament.status == "open" and tournament.hosted:
        return advance.with_its_field(tournament, repository.entrants(db, tournament))
    return tournament


def size_of(db: Database, tournament: Tournament) -> tuple[int, int] | None:
    """If an event with rounds started now: how many games would count for a team, and how many
    there would be in all. None if it has too few teams."""
    entrants = advance.seeding(tournament, repository.entrants(db, tournament), {})
    if advance.cannot_start(tournament, entrants, db.now):
        return None
    started = advance.start(tournament, entrants, db.now)

    def games_among(some: list[Entrant]) -> int:
        facts = Facts(started, {one.seed: one for one in some})
        return formats.of(started).schedule(facts).games_ahead or 0

    own = games_among([one for one in entrants if not one.house])
    return round(2 * own / started.seated), games_among(entrants)


def _info(one: Tournament, now: int, links: repository.Links, corrections: int) -> m.TournamentInfo:
    waiting_for, left_ms = _wait(one, now)
    return m.TournamentInfo(
        name=one.name,
        title=one.title,
        format=one.format,
        traits=one.traits,
        rules=one.rules,
        clock=games.read_clock(one.clock),
        status=one.status,
        round=one.round,
        rounds=one.planned_rounds or one.rounds,
        entrants=one.entered,
        games_done=one.games_done,
        games_total=one.games_done if one.status == "finished" else one.games_total,
        starts_at=None if one.ended else one.starts_at,
        ends_at=one.ends_at,
        revision=one.revision,
        games_per_pairing=one.games_per_pairing,
        entry=one.entry,
        code=one.code if one.published == 0 else None,
        rated=bool(one.rated),
        waiting_for=waiting_for,
        left_ms=left_ms,
        round_name=_round_name(one),
        decider=formats.of(one).decider(),
        duration_ms=one.duration_ms or (arena.DURATION_MS if one.format == "arena" else None),
        round_break_ms=one.round_break_ms,
        no_show_ms=one.no_show_ms,
        groups=one.group_count or None,
        third_place=bool(one.third_place),
        openings=one.openings,
        hosted=bool(one.hosted),
        deadline=one.deadline_at,
        allow_engine=bool(one.allow_engine),
        corrections=corrections,
        seeded_from=links.sources,
        next_stages=links.next_stages,
        default_games=bool(one.default_games),
        replaces=links.replaces,
        replaced_by=links.replaced_by,
    )


def _wait(tournament: Tournament, now: int) -> Wait:
    """What the whole tournament awaits, and the time until then or until its end."""
    starts_at, left_ms = tournament.starts_at, tournament.time_left_ms(now)
    if tournament.ended:
        return None, None
    if tournament.status == "open":
        if starts_at is None:
            return "host", None
        return ("start_time", starts_at - now) if now < starts_at else ("entrants", None)
    if starts_at:
        return "break", max(0, starts_at - now)
    return ("last_games", 0) if tournament.time_is_up(now) else (None, left_ms)


def _round_name(tournament: Tournament) -> str | None:
    if tournament.ended or not tournament.round:
        return None
    for matches in formats.of(tournament).layout()[tournament.round - 1 : tournament.round]:
        return " and ".join(dict.fromkeys([matches[0].name, matches[-1].name]))
    return None


@query(m.GetEntryStatus)
def get_entry_status(db: Database, request: m.GetEntryStatus) -> m.EntryStatus:
    tournament, player = repository.named(db, request.tournament), players.find(db, request.name)
    entrant = repository.entrant(db, tournament, player.id) if player else None
    status = m.EntryStatus(describe(db, tournament), entrant.public_status if entrant else "none")
    try:
        name, registered = (player.label, player.registered) if player else (request.name, 0)
        entries.check_may_join(tournament, name, bool(registered), entrant)
    except Refusal as refusal:
        status.join_refusal = refusal.message
    if not entrant or not entrant.active or tournament.ended:
        return status
    in_rounds = not tournament.traits.continuous
    latest = repository.latest_pairing(db, tournament, entrant.seed) if in_rounds else None
    if entries.is_eliminated(tournament, entrant, latest):
        status.status = "eliminated"
        return status

    status.withdrawal_is_final = tournament.traits.bracket and tournament.status != "open"
    pairing = next(iter(repository.pairings(db, [entrant.pairing])), None)
    others = repository.sides(db, tournament, [pairing] if pairing else [])
    opponent = next((one for seed, one in others.items() if seed != entrant.seed), None)
    if pairing and opponent:
        status.opponent = opponent.name
        status.forfeits = len(pairing.slots) - len(pairing.marks)
        if pairing.live:
            return status
    if tournament.status == "paused":
        wait: Wait = "pause", status.info.left_ms if tournament.running_at else None
    elif pairing:
        wait = _pairing_wait(tournament, entrant, opponent, pairing, db.now)
    elif status.info.waiting_for:
        wait = status.info.waiting_for, status.info.left_ms
    elif not in_rounds:
        wait = ("pairing", status.info.left_ms) if entrant.present else ("you", None)
    else:
        bye = latest and latest.round == tournament.round and not latest.second
        wait = "bye" if bye else "round", None
    status.waiting_for, status.left_ms = wait
    return status


def _pairing_wait(
    tournament: Tournament, entrant: Entrant, opponent: Entrant | None, pairing: Pairing, now: int
) -> Wait:
    if entrant.present and (not opponent or opponent.present):
        return "bye" if not opponent else "worker" if tournament.hosted else "busy", None
    forfeit_at = pairing.forfeit_at(tournament)
    return "opponent" if entrant.present else "you", forfeit_at and max(0, forfeit_at - now)
