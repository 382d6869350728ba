"""Applies the rules. It is the only code that moves a tournament on, and it has one route:

1. Something records a fact, such as a result, and `_advance` brings that one pairing up to date.
2. After the commit, `step` pairs whoever is free, and asks whether more may be due.
3. If so, `review` reads the whole history and makes a plan. That can be slow, so it runs on a
   reader thread, and games go on.
4. `apply` carries the plan out, unless the host or another node has changed something meanwhile.

A crash may lose any of steps 2 to 4, so `tick` takes step 2 wherever it could matter.
"""

import zlib
from collections.abc import Callable, Collection, Sequence
from functools import partial

from sttt_protocol import Outcome

from ...domain.tournament import advance, formats, openings, play
from ...domain.tournament.actions import Before, Change
from ...domain.tournament.advance import Plan
from ...domain.tournament.formats import league
from ...domain.tournament.model import Board, Entrant, Pairing, Slot, Tournament, x_and_o
from ...store import locks
from ...store.base import Database, Transaction
from ...store.notices import GameInfo
from ..records import games, players, rerating
from . import news, record, repository, stages
from .repository import Abilities

STARTS_AT_ONCE = 100  # pairings in one job, so that no move waits long
CHOICE_FOR_A_WORKER = 12  # of free entrants, from which its next pairing is made
TICK_MS = 250
_HEARTBEAT_MS = 200
_SET_ASIDE = Outcome("void", "set_aside")

# Step 1: one pairing


def reads_to_score(db: Database, game: GameInfo) -> list[Callable[[], object]]:
    """For `read_ahead`: the first of those that score a game."""
    if not (name := game.tournament):
        return []
    return [partial(repository.find, db, name), partial(repository.pairing_of, db, name, game.x_id)]


def game_ended(tx: Transaction, game: games.Game, cause: int = 0) -> None:
    """Scores it. A void game is played again."""
    assert game.tournament and game.result and game.reason
    tournament = repository.named(tx, game.tournament)
    [pairing] = repository.pairing_of(tx, game.tournament, game.x_id)
    if game.result == "void":
        detail = f"game {game.id}"
        record.note(tx, tournament, "void_game", player=game.x_id, other=game.o_id, detail=detail)
    digest = zlib.crc32(games.moves_in(game.log or b"")) if tournament.hosted else 0
    scored = pairing.with_result(game.id, game.result, game.reason, cause, digest)
    _advance(tx, tournament, [(pairing, scored)], [game.x_id, game.o_id])


def game_begun(
    tx: Transaction,
    tournament: Tournament,
    pairing: Pairing,
    index: int,
    game: int,
    versions: tuple[int, int],
    sides: Sequence[Entrant],
) -> None:
    """A worker has begun one of a queued pairing's games."""
    begun = pairing.with_slot(index, Slot(game=game)).but(versions=versions)
    _advance(tx, tournament, [(pairing, begun)], [side.player_id for side in sides])


def forfeit_live_games(tx: Transaction, tournament: Tournament, entrant: Entrant) -> None:
    """Of one who has just been taken out."""
    for pairing in repository.pairings(tx, [entrant.pairing]):
        for game in [games.by_id(tx, one.game) for one in pairing.slots if one.live and one.game]:
            if outcome := games.forfeit(tx, game, entrant.player_id):
                game_ended(tx, games.store_result(tx, game, outcome), entrant.out_by)
        advance_pairings(tx, tournament, [pairing])


def advance_pairings(tx: Transaction, tournament: Tournament, found: Sequence[Pairing]) -> None:
    """Locks their players, reads them again, and does whatever they are ready for."""
    if found:
        ids = [side.player_id for side in repository.sides(tx, tournament, found).values()]
        tx.lock(*map(locks.player, ids))
        again = partial(repository.pairings, tx, [pairing.id for pairing in found])
        tx.read_ahead(again, *_reads_to_advance(tx, tournament, ids))
        _advance(tx, tournament, [(pairing, pairing) for pairing in again()], ids)


def _reads_to_advance(
    db: Database, tournament: Tournament, ids: Collection[int]
) -> list[Callable[[], object]]:
    return [
        partial(repository.entrants_among, db, tournament, ids),
        partial(players.by_ids, db, ids),
    ]


def _advance(
    tx: Transaction,
    tournament: Tournament,
    changes: Sequence[tuple[Pairing, Pairing]],
    ids: Collection[int],
) -> None:
    """Each pairing comes as it is stored and with the new fact. `ids` are of their players."""
    tx.read_ahead(*_reads_to_advance(tx, tournament, ids))
    by_seed = {one.seed: one for one in repository.entrants_among(tx, tournament, ids)}
    by_id = {} if tournament.hosted else players.by_ids(tx, ids)

    def advance_one(change: tuple[Pairing, Pairing]) -> None:
        stored, pairing = change
        sides = [by_seed[seed] for seed in pairing.seeds]
        pairing, start, absent = play.advance_pairing(tournament, pairing, sides, _moment(tx))
        for index in start:
            x, o = x_and_o([by_id[side.player_id] for side in sides], index)
            game = games.start(
                *(tx, x, o, tournament.rules, games.read_clock(pairing.clock)),
                rated=bool(tournament.rated),
                tournament=tournament.name,
                opening=opening_for(tx, tournament, pairing, index),
            )
            pairing = pairing.with_slot(index, Slot(game=game))
        if pairing.away_at != stored.away_at:
            waits = zip(sides, stored.away_at, pairing.away_at, strict=False)
            newly_awaited = [by_id[side.player_id] for side, was, at in waits if at and not was]
            news.call(tx, tournament, newly_awaited)
        for side in absent:
            where = f"round {pairing.round}, board {pairing.board}"
            record.note(tx, tournament, "no_show", side.name, player=side.player_id, detail=where)
        if pairing != stored:
            repository.store_pairing(tx, tournament, stored, pairing)
        if not pairing.seated:
            tx.later(step, tournament.name)

    tx.each(advance_one, changes)


def opening_for(db: Database, tournament: Tournament, pairing: Pairing, index: int) -> list[int]:
    """A bot that cannot start from a position costs only its own pairings their openings."""
    number = openings.number_for(tournament, pairing, index)
    if number is None or (
        tournament.hosted and not repository.bots_take_openings(db, tournament, pairing)
    ):
        return []
    return repository.openings(db, tournament, number)[0]


def _moment(tx: Transaction) -> play.Moment:
    return play.Moment(tx.now, tx.up_since, tx.limits.return_ms, tx.limits.games, tx.draining)


# The host's changes


def amend(tx: Transaction, tournament: Tournament) -> None:
    """The host has changed the facts, so any plan under way is out of date and another is due."""
    repository.mark_amended(tx, tournament)
    tx.prepare(review, tournament.id)


def store(tx: Transaction, tournament: Tournament, change: Change) -> None:
    """Makes a change to the facts, and sets its consequences going."""
    repository.update(tx, tournament, change.tournament)
    for old, new in change.pairings:
        replace_pairing(tx, change.tournament, old, new)
    repository.store_entrants(tx, tournament, change.entrants)
    for was, entrant in change.entrants:
        if was and was.active and entrant and not entrant.active:
            forfeit_live_games(tx, change.tournament, entrant)
    seated = [new for _, new in change.pairings if new and new.seated]
    advance_pairings(tx, change.tournament, seated)
    amend(tx, tournament)


def replace_pairing(
    tx: Transaction,
    tournament: Tournament,
    old: Pairing,
    new: Pairing | None,
    outcome: Outcome = _SET_ASIDE,
) -> None:
    """A live game that loses its slot ends with `outcome`, and a forfeited one is annulled. Only
    a whole pairing that is erased takes played games with it, and those stay in history."""
    kept = {slot.game for slot in (*new.slots, *new.spare)} if new else set()
    for slot in (*old.slots, *old.spare):
        if not slot.game or slot.game in kept:
            continue
        if slot.live:
            games.store_result(tx, games.by_id(tx, slot.game), outcome)
        elif new or slot.causes:
            rerating.annul(tx, games.by_id(tx, slot.game))
    repository.store_pairing(tx, tournament, old, new)


def cannot_start(db: Database, tournament: Tournament) -> str | None:
    for source in repository.sources(db, tournament):
        if source.status != "finished" or source.unchecked:
            return f"who goes on is not settled, since {source.name} has been reopened"
    for team in [] if tournament.traits.continuous else repository.extended(db, tournament):
        return f"{team.label} has an extension, and may still hand in: wait for it, or end it"
    return advance.cannot_start(tournament, repository.entrants(db, tournament), db.now)


def start(tx: Transaction, tournament: Tournament) -> None:
    repository.use_chosen_versions(tx, tournament)
    entrants = repository.entrants(tx, tournament)
    seeded = advance.seeding(tournament, entrants, repository.ratings(tx, tournament))
    old = {one.player_id: one for one in entrants}
    changes = [(old[one.player_id], one.but(idle_since=tx.now)) for one in seeded]
    started = advance.start(tournament, entrants, tx.now)
    record.note(tx, tournament, "start", detail=f"{started.seated} entrants", before=Before())
    store(tx, tournament, Change(started, changes))


# Step 2


def tick(tx: Transaction) -> None:
    """Every node calls this four times a second. It locks nothing."""
    tx.lock_only()
    span = news.delivered_span(tx)
    tx.read_ahead(lambda: repository.any_told(tx, span), lambda: repository.with_work_due(tx))
    if repository.any_told(tx, span):
        repository.confirm_told(tx, span)
    for tournament in [] if tx.draining else repository.with_work_due(tx):
        tx.later(step, tournament.name, *_ready(tx, tournament))
        if tournament.running_at and tx.now - tournament.running_at >= _HEARTBEAT_MS:
            repository.keep_time(tx, tournament)


def _ready(tx: Transaction, tournament: Tournament) -> list[int]:
    """Nothing wakes a pairing that waits. Of very many, each tick looks at another share."""
    states = ["waiting", "queued"] if tournament.time_is_up(tx.now) else ["waiting"]
    found = repository.in_state(tx, tournament, states, STARTS_AT_ONCE, tx.now // TICK_MS)
    by_seed = repository.sides(tx, tournament, found)

    def is_ready(pairing: Pairing) -> bool:
        sides = [by_seed[seed] for seed in pairing.seeds]
        return play.advance_pairing(tournament, pairing, sides, _moment(tx)) != play.Step(pairing)

    return [pairing.id for pairing in found if is_ready(pairing)]


def step(tx: Transaction, name: str, *ready: int) -> None:
    """It follows the commit of a result, so of two nodes that end a round's last games at once,
    one sees both."""
    tx.lock_only()
    has_lock = tx.try_lock(locks.tournament(name), partial(repository.find, tx, name))
    if tx.draining or not (tournament := repository.find(tx, name)):
        return
    if tournament.status == "open" and tournament.starts_at and tx.now >= tournament.starts_at:
        if has_lock and not cannot_start(tx, tournament):
            start(tx, tournament)
    elif tournament.status == "running" and 0 < tournament.running_at < tx.up_since:
        repository.update(tx, tournament, tournament.with_time_back(tx.up_since))
        return
    mid_round, has_paired = partial(repository.is_mid_round, tx, tournament), False
    if has_lock and tournament.status == "running":
        pending = partial(repository.in_state, tx, tournament, ["pending"], STARTS_AT_ONCE)
        tx.read_ahead(mid_round, pending, *_reads_to_pair(tx, tournament, None))
        advance_pairings(tx, tournament, repository.pairings(tx, ready) if ready else [])
        _seat(tx, tournament, [] if tournament.unchecked else pending())
        has_paired = not tournament.hosted and pair_free(tx, tournament, None)
    if advance.is_due(tournament, has_paired or mid_round(), tx.now):
        tx.prepare(review, tournament.id)


def _seat(tx: Transaction, tournament: Tournament, pending: Sequence[Pairing]) -> None:
    """A pairing that the host has reopened goes on as soon as both its entrants are free."""
    by_seed, seated = repository.sides(tx, tournament, pending), []
    busy = {seed for seed, entrant in by_seed.items() if entrant.pairing}
    for pairing in pending:
        if busy.isdisjoint(pairing.seeds):
            busy.update(pairing.seeds)
            seated.append(pairing.but(state="waiting"))
            repository.store_pairing(tx, tournament, pairing, seated[-1])
    advance_pairings(tx, tournament, seated)


def _reads_to_pair(
    db: Database, tournament: Tournament, worker: Abilities | None
) -> list[Callable[[], object]]:
    if not tournament.traits.continuous or (tournament.hosted and not worker):
        return []
    return [
        partial(_free, db, tournament, worker),
        partial(repository.latest_pairing, db, tournament),
    ]


def _free(db: Database, tournament: Tournament, worker: Abilities | None) -> list[Entrant]:
    most = CHOICE_FOR_A_WORKER if worker else 4 * STARTS_AT_ONCE
    return repository.free_entrants(db, tournament, most, worker)


def pair_free(tx: Transaction, tournament: Tournament, worker: Abilities | None) -> bool:
    """In an arena or a league. A hosted one is paired when a worker asks, one pairing at a time and
    among the bots that it can run, so that nobody waits for a language that no worker has."""
    if not tournament.traits.continuous or len(free := _free(tx, tournament, worker)) < 2:
        return False
    others_playing = repository.is_mid_round(tx, tournament)
    pairs = formats.of(tournament).pair_free(free, others_playing, tx.now)
    if pairs := pairs[: 1 if worker else STARTS_AT_ONCE]:
        latest = repository.latest_pairing(tx, tournament)
        numbered = enumerate(pairs, latest.board + 1 if latest else 1)
        _pair(tx, tournament, [(1, board, *pair) for board, pair in numbered])
    return bool(pairs)


def _pair(tx: Transaction, tournament: Tournament, boards: Sequence[Board]) -> None:
    """It starts the first of them, and ticks start the rest."""
    unopposed = repository.by_seeds(tx, tournament, [one for *_, one, other in boards if not other])
    new = [play.new_pairing(tournament, board, unopposed) for board in boards]
    advance_pairings(tx, tournament, repository.add_pairings(tx, tournament, new)[:STARTS_AT_ONCE])


# Steps 3 and 4


def review(db: Database, number: int) -> Callable[[Transaction], None] | None:
    """Makes a plan if one is due, and gives the job that applies it."""
    seen = repository.by_id(db, number)
    if not seen or not advance.is_due(seen, repository.is_mid_round(db, seen), db.now):
        return None
    format = formats.of(seen)
    may_end = seen.traits.continuous and not (seen.unchecked or format.wants_rating(db.now))
    if may_end and format.goes_on(repository.entrants(db, seen), db.now):
        return None
    return partial(apply, seen=seen, plan=advance.advance(repository.facts(db, seen), db.now))


def apply(tx: Transaction, seen: Tournament, plan: Plan) -> None:
    """An entrant's own coming and going does not spoil a plan, or one could hold up a round for
    ever: who has left forfeits, and who has come plays from the next round."""
    current = repository.by_id(tx, seen.id)
    if tx.draining or not current or current.amended != seen.amended:
        return
    ends = plan.tournament.ended and not seen.ended
    if (ends or plan.pair) and seen.traits.continuous and current.revision != seen.revision:
        return  # an arena's last pairing was made just before its time was up
    tournament = plan.tournament.but(amended=seen.amended + 1, checked=seen.amended + 1)
    if tournament.traits.fitted and tournament.started_at:
        step_ms, before_ms = (league.chart_step(seen, at) for at in (tx.now, seen.fitted_at))
        repository.store_ratings(tx, tournament, plan.table, step_ms, thin=step_ms > before_ms)
        tournament = tournament.but(fitted_at=tx.now, fitted_games=seen.games_done)
    repository.update(tx, seen, tournament)

    for pairing in repository.pairings(tx, [one.id for one in plan.set_aside]):
        replace_pairing(tx, tournament, pairing, play.set_aside(pairing))
    for pairing in plan.restore:
        replace_pairing(tx, tournament, pairing, play.restore(tournament, pairing))
    if plan.round_ended:
        news.tell_progress(tx, seen, plan.table)
    if plan.pair:
        _pair(tx, tournament, plan.pair)

    if tournament.status != seen.status:
        record.note(tx, tournament, "finish" if ends else "reopen")
    if ends:
        news.owe_everybody(tx, tournament)
    if tournament.ended:
        repository.store_places(tx, tournament, plan.table)
        tournament = repository.named(tx, tournament.name)
        news.tell_over(tx, tournament, repository.untold(tx, tournament))
        for stage in repository.next_stages(tx, tournament):
            stages.follow(tx, stage)
    tx.later(step, tournament.name)
