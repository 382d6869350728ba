"""A tournament's terms: creating, editing and deleting it, and its yardsticks."""

import zlib
from itertools import count

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m
from sttt_protocol.clock import DEFAULT_CLOCK, Clock
from sttt_protocol.formats import FORMATS, OWN_SETTINGS
from sttt_protocol.levels import ENGINE_LEVELS, parse_level

from ...domain.tournament import advance, formats, openings
from ...domain.tournament.actions import Change
from ...domain.tournament.formats import arena
from ...domain.tournament.model import Entrant, Tournament, yardstick_name
from ...store.base import Database, Transaction
from ..records import audit, files, games, players
from ..routes import Caller, command, query
from . import entries, finals, news, record, repository, runner, stages

HOSTED_CLOCK = Clock(base_ms=10_000, increment_ms=100, first_move_ms=2000)
Terms = m.CreateTournament | m.EditTournament

# The terms that are stored as they come: the request's field, and the tournament's.
_TERMS = {
    **{name: name for name in ("format", "title", "rules", "entry", "rated", "hosted")},
    **{name: name for name in ("games_per_pairing", "no_show_ms", "round_break_ms", "rounds")},
    **{name: name for name in ("starts_at", "ends_at", "duration_ms", "third_place")},
    "published": "published",
    "groups": "group_count",
    "deadline": "deadline_at",
    "allow_engine": "allow_engine",
}
_UNSET = Tournament(0, "", "swiss", "")
# Those that the games already played do not depend on.
_AFTER_THE_START = {
    "published",
    *("title", "clock", "round_break_ms", "no_show_ms", "entry", "deadline"),
    *("rounds", "duration_ms", "ends_at", "third_place", "allow_engine"),
}


def _bad(message: str) -> Refusal:
    return Refusal(ErrorCode.BAD_MESSAGE, message)


def _conflict(message: str) -> Refusal:
    return Refusal(ErrorCode.CONFLICT, message)


@command(m.CreateTournament)
def create(tx: Transaction, caller: Caller, request: m.CreateTournament) -> m.Stage | None:
    name = request.tournament
    _check_settings(request, request.format)
    if (request.top or request.size) and not request.seed_from:
        raise _bad("`top` and `size` need `seed_from`")
    if request.seed_from and request.entry not in (None, "roster"):
        raise _bad(f"with `seed_from`, entry cannot be {request.entry}")
    if request.seed_from and request.replaces:
        raise _bad("give `seed_from` or `replaces`, not both")
    sources = stages.finished(tx, request.seed_from or [])
    replaced = finals.to_replay(tx, request.replaces) if request.replaces else None
    clock = games.write_clock(HOSTED_CLOCK if request.hosted else DEFAULT_CLOCK)
    tournament = Tournament(0, name, request.format, clock, default_games=1)
    if sources:  # a stage is played as the first of them was, unless the host says otherwise
        inherited = "rules", "clock", "rated", "hosted", "allow_engine"
        same = {term: getattr(sources[0], term) for term in inherited}
        tournament = tournament.but(**same, entry="roster")
        if tournament.hosted:
            tournament = tournament.but(deadline_at=finals.deadline_after(tx, sources[0]))
    elif replaced:
        if request.format != replaced.format or request.hosted is False:
            raise _bad(f"a replay of {replaced.name} is a hosted {replaced.format} too")
        tournament = finals.replay_terms(replaced, tournament, [*_TERMS.values()]).but(rated=0)
    if earlier := [replaced] if replaced else sources:  # it is as public as they are
        codes = {one.code for one in earlier if one.published == 0}
        # Sharing one of several would show that class to the finalists of the others.
        shared = min(codes) if len(codes) == 1 else ""
        tournament = tournament.but(published=int(not codes), code=shared)
    tournament = tournament.but(stage_top=request.top, stage_size=request.size)
    usual = repository.openings(tx, replaced) if replaced else None
    tournament, chosen = _with_terms(tx, tournament, request, [], usual)
    if other := repository.find(tx, name):
        _free_name(tx, other)
    tournament = repository.create(tx, tournament)
    repository.store_openings(tx, tournament, chosen)
    record.note(tx, tournament, "create", detail=request.format)
    if sources:
        going_on = stages.field(tx, tournament, sources)
        entries.check_room(tournament, newcomers=len(going_on.qualifiers))
        repository.link(tx, tournament, sources)
        stages.fill(tx, tournament, going_on)
        detail = f"{len(going_on.qualifiers)} from {', '.join(one.name for one in sources)}"
        record.note(tx, tournament, "seed", detail=detail)
    elif replaced:
        finals.enter_again(tx, repository.numbered(tx, replaced.id), tournament)
    levels = finals.yardsticks(tx, tournament) if request.yardsticks is None else request.yardsticks
    for level in dict.fromkeys(levels):
        _enter_yardstick(tx, repository.named(tx, name), level)
    return stages.in_words(going_on) if sources else None


@query(m.PreviewStage)
def preview_stage(db: Database, request: m.PreviewStage) -> m.Stage:
    stage = _UNSET.but(format=request.format, stage_top=request.top, stage_size=request.size)
    return stages.in_words(stages.field(db, stage, stages.finished(db, request.seed_from)))


def _free_name(tx: Transaction, holder: Tournament) -> None:
    """A cancelled tournament's record and games are kept under another name."""
    if holder.status != "cancelled":
        raise _conflict(f"there is a tournament named {holder.name} already")
    if holder.unchecked:  # its entrants wait for news under the old name
        raise _conflict(f"the table of {holder.name} is being worked out: try again in a moment")
    names = (f"{holder.name[:18]}-cancelled-{number}" for number in count(1))
    name = next(new for new in names if not repository.find(tx, new))
    repository.update(tx, holder, holder.but(name=name))
    record.note(tx, holder, "rename", detail=f"it was named {holder.name}")


@command(m.EditTournament)
def edit(tx: Transaction, caller: Caller, request: m.EditTournament) -> None:
    given = [name for name in request.__struct_fields__ if getattr(request, name) is not None]
    changed = [name for name in given if name not in ("id", "tournament", "clear")]
    changed += request.clear or []
    tournament = repository.named(tx, request.tournament)
    format, entrants = request.format or tournament.format, repository.entrants(tx, tournament)
    _check_settings(request, format)
    if not changed:
        raise _bad("give a term to change")
    if len(set(changed)) < len(changed):
        raise _bad("a term cannot be both given and cleared")
    if tournament.status == "cancelled":
        raise _conflict(f"{tournament.name} is cancelled: undo that first")
    if tournament.status != "open" and (fixed := set(changed) - _AFTER_THE_START):
        raise _conflict(f"{tournament.name} has started, so `{min(fixed)}` can no longer change")
    has_bots = any(one.version or one.building or one.house for one in entrants)
    if request.hosted not in (None, bool(tournament.hosted)) and has_bots:
        raise _bad("`hosted` cannot change once there are hand-ins or yardsticks")
    if tournament.entered > FORMATS[format].max_entrants:
        raise _bad(f"a {format} takes at most {FORMATS[format].max_entrants} entrants")
    if not _takes_yardsticks(tournament.but(format=format)) and any(one.house for one in entrants):
        raise _bad(f"a {format} has yardsticks only if it is hosted: withdraw them first")

    lapsed = [name for name in OWN_SETTINGS if name not in FORMATS[format].settings]
    lapsed = lapsed if format != tournament.format else []
    if format == "league" and (request.duration_ms or request.ends_at):
        lapsed += ["duration_ms", "ends_at"]  # each takes the other's place
    becomes_hosted = request.hosted and not (tournament.hosted or tournament.openings)
    usual = None if becomes_hosted else repository.openings(tx, tournament)
    edited, chosen = _with_terms(tx, tournament, request, [*lapsed, *(request.clear or [])], usual)
    if tournament.status == "open":
        repository.store_openings(tx, edited, chosen)
    else:
        edited = _in_mid_course(tournament, edited, changed, tx.now)
    reordered = []
    if request.seeds:
        seeds = _seeds_with_first(tx, tournament, entrants, request.seeds)
        reordered = [(one, one.but(seed=seeds[one.player_id])) for one in entrants]
        edited = edited.but(seeds_fixed=1)
    record.note(tx, tournament, "edit", detail=", ".join(changed))
    runner.store(tx, tournament, Change(edited, reordered))
    if format != tournament.format:
        stages.follow(tx, edited)


def _seeds_with_first(
    db: Database, tournament: Tournament, entrants: list[Entrant], names: list[str]
) -> dict[int, int]:
    """By player. Those who are not named follow in the order that they had."""
    first = [entries.find(db, tournament, name) for name in names]
    rest = advance.seeding(tournament, entrants, repository.ratings(db, tournament))
    order = dict.fromkeys(one.player_id for one in [*first, *rest])
    return {player: seed for seed, player in enumerate(order, 1)}


def _in_mid_course(old: Tournament, new: Tournament, changed: list[str], now: int) -> Tournament:
    """Refuses what has had its effect, and moves the times that follow from the new terms."""
    if "rounds" in changed and (new.rounds or 0) < old.round:
        raise _conflict(f"round {old.round} of {old.name} has begun, so it cannot have fewer")
    last_round = len(formats.of(old).layout())
    if old.third_place and not new.third_place and old.round == last_round:
        raise _conflict("the match for third place has been paired")
    if new.starts_at:
        new = new.but(starts_at=new.starts_at + new.round_break_ms - old.round_break_ms)
    if "duration_ms" in changed and old.running_at and old.ends_at:
        longer_ms = (new.duration_ms or arena.DURATION_MS) - (old.duration_ms or arena.DURATION_MS)
        new = new.but(ends_at=old.ends_at + longer_ms)
    elif "duration_ms" in changed:
        new = new.but(ends_at=(new.duration_ms and old.started_at + new.duration_ms) or None)
    if new.ends_at != old.ends_at:
        if new.ends_at and new.ends_at <= (new.running_at or now):
            raise _conflict(f"that end has passed: to end {old.name} now, stop it")
        new = new.but(overtime=1)
    return new


def _check_settings(request: Terms, format: str) -> None:
    for field in OWN_SETTINGS:
        if getattr(request, field, None) and field not in FORMATS[format].settings:
            raise _bad(f"the format {format} has no `{field}`")
    for one, other in ("duration_ms", "ends_at"), ("opening_moves", "openings"):
        if getattr(request, one) and getattr(request, other):
            raise _bad(f"give `{one}` or `{other}`, not both")


def _with_terms(
    db: Database,
    tournament: Tournament,
    request: Terms,
    clear: list[str],
    usual: list[list[int]] | None,
) -> tuple[Tournament, list[list[int]]]:
    """Gives it as it would be, and its openings: the `usual` ones, unless the request has others.

    With none of either, a hosted one gets the built-in ones, or else two bots that use no chance
    would play the same two games again and again.
    """
    terms = {_TERMS[name]: getattr(_UNSET, _TERMS[name]) for name in clear if name in _TERMS}
    terms |= {own: v for name, own in _TERMS.items() if (v := getattr(request, name)) is not None}
    if "games_per_pairing" in terms:
        terms["default_games"] = int(request.games_per_pairing is None)
    if request.clock:
        terms["clock"] = games.write_clock(request.clock)
    if request.hosted and not tournament.hosted:
        # Strangers must not run code on the workers, nor hours of practice move the ladder.
        terms = {"entry": "roster", "rated": 0} | terms
    if request.hosted is False and request.deadline is None:
        terms["deadline_at"] = None
    new = tournament.but(**terms)
    if new.deadline_at and not new.hosted:
        raise _bad("only a hosted tournament has a `deadline`")
    if request.allow_engine and not new.hosted:
        raise _bad("only a hosted tournament has `allow_engine`")
    if new.status == "open" and new.time_is_up(max(db.now, new.starts_at or 0)):
        raise _bad("`ends_at` must be after the start")

    moves = 0 if "openings" in clear else request.opening_moves
    if moves is None and usual is None and new.hosted and not new.games_per_pairing % 2:
        moves = openings.USUAL_MOVES
    chosen = request.openings or (usual if moves is None else None) or []
    if moves and not request.openings:
        chosen = openings.built_in(moves, new.rules, new.name)
    if chosen and new.games_per_pairing % 2:
        raise _bad("each opening is played from both sides, so `games_per_pairing` must be even")
    for number, opening in enumerate(chosen, 1):
        try:
            games.check_opening(opening, new.rules)
        except Refusal as refusal:
            raise _bad(f"opening {number}: {refusal.message}") from None
    return new.but(title=new.title or new.name, openings=len(chosen)), chosen


@command(m.DeleteTournament)
def delete(tx: Transaction, caller: Caller, request: m.DeleteTournament) -> None:
    tournament = repository.named(tx, request.tournament)
    if tournament.started_at or repository.has_games(tx, tournament):
        advice = "" if tournament.ended else ": cancel it instead"
        raise _conflict(f"{tournament.name} has had games, so it is kept{advice}")
    if not tournament.ended:
        cancelled = tournament.but(status="cancelled")
        news.tell_removed(tx, cancelled, repository.entrants(tx, tournament))
    files.delete(tx, files.where(tx, "tournament = ?", tournament.id))
    repository.delete(tx, tournament)
    audit.record(tx, "delete_tournament", tournament.name)


@command(m.AddYardstick)
def add_yardstick(tx: Transaction, caller: Caller, request: m.AddYardstick) -> None:
    _enter_yardstick(tx, repository.named(tx, request.tournament), request.level)


def _takes_yardsticks(tournament: Tournament) -> bool:
    return bool(tournament.hosted) or tournament.traits.fitted


def _enter_yardstick(tx: Transaction, tournament: Tournament, level: str) -> None:
    """A worker plays it where there are workers, and otherwise the server's own house bot does."""
    if not _takes_yardsticks(tournament):
        raise _bad(f"a {tournament.format} has `yardsticks` only if it is hosted")
    try:
        parse_level(level)
    except ValueError as error:
        raise _bad(str(error)) from None
    house = f"house:{level}"
    name = yardstick_name(house)
    number = -1 - zlib.crc32(name.encode())  # no player has this id
    if not tournament.hosted:
        bot = players.by_name(tx, name)
        if not bot or not bot.house:
            extra = " and the engine extra" * (level in ENGINE_LEVELS)
            why = f"start the server with --house{extra}, or make the league hosted"
            raise Refusal(ErrorCode.NOT_FOUND, f"this server has no {name}: {why}")
        number = bot.id
    entrant = repository.entrant_named(tx, tournament, name)
    if entrant and (entrant.active or entrant.player_id != number):
        raise _conflict(f"{name} is in {tournament.name} already")
    entries.check_room(tournament, newcomers=entrant is None and tournament.traits.fitted)
    entries.note_entry(tx, tournament, "yardstick", (number, name))
    entries.enter(tx, tournament, [(number, name)], house=house, max_games=1)
