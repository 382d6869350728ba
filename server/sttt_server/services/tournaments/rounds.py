"""A tournament's course: the start, one round after another, and the end.

Nothing counts down. Whether a step is due is read from the rows, so asking twice does no harm.
"""

import operator
from collections.abc import Callable
from functools import partial

from sttt_protocol import Outcome

from ...domain.glicko import Glicko
from ...domain.standings import Line
from ...store import locks
from ...store.base import Database, Transaction
from ..records import games
from . import formats, news, pairings, rows
from .formats import Plan, Results
from .rows import Pairing, Tournament

# Up to here, the next step is worked out in the transaction that ends a game.
SMALL_FIELD = 64
SMALL_GAMES = 4000


def tick(tx: Transaction, tournament: Tournament) -> None:
    """For one that runs, or whose start time has come. It locks only if something is due."""
    if tournament.status == "open":
        if has_enough(tx, tournament):
            tx.lock_all()
            for still_open in rows.tournaments(tx, "id = ? AND status = 'open'", tournament.id):
                start(tx, still_open)
        return
    format = formats.of(tournament)
    looks: list[Callable[[], object]] = [
        lambda: rows.is_played_elsewhere(tx, tournament),
        lambda: pairings.ready(tx, tournament),
        lambda: is_small(tournament) and format.is_due(tx),
        lambda: format.pair_free(tx),
    ]
    elsewhere, ready, due, free = tx.each(operator.call, looks)
    if elsewhere:
        return
    if ready or due or _stood_still(tx, tournament):
        tx.lock_all()
        [tournament] = rows.tournaments(tx, "id = ?", tournament.id)
        catch_up(tx, tournament)
    elif free:
        tx.later(_move_on_alone, tournament.name, True)
    formats.of(tournament).keep_time(tx)


def _stood_still(tx: Transaction, tournament: Tournament) -> bool:
    return 0 < tournament.running_at < tx.up_since


def catch_up(tx: Transaction, tournament: Tournament) -> None:
    if tournament.status == "running" and (ready := pairings.ready(tx, tournament)):
        pairings.advance(tx, tournament, ready)
    move_on(tx, tournament, any_size=True)


def has_enough(db: Database, tournament: Tournament) -> bool:
    found = db.rows(
        "SELECT 1 FROM entrants WHERE tournament = ? AND status = 'active' LIMIT ?",
        *(tournament.id, tournament.fewest_entrants),
    )
    return len(found) == tournament.fewest_entrants


def start(tx: Transaction, tournament: Tournament) -> None:
    """Seeds the field and begins."""
    field = tx.rows(
        "SELECT entrants.player, status = 'active', rating FROM entrants LEFT JOIN ratings "
        "ON ratings.player = entrants.player AND rules = ? WHERE tournament = ? ORDER BY seed",
        *(tournament.rules, tournament.id),
    )
    if tournament.entry != "roster":
        field.sort(key=lambda one: -(one[2] or Glicko().rating))
    field.sort(key=lambda one: not one[1])
    tx.execute_many(
        "UPDATE entrants SET seed = ?, idle_since = ? WHERE tournament = ? AND player = ?",
        [(seed, tx.now, tournament.id, one[0]) for seed, one in enumerate(field, 1)],
    )
    tournament.status, tournament.seated = "running", sum(one[1] for one in field)
    tournament.starts_at, tournament.started_at = None, tx.now
    formats.of(tournament).begin(tx.now)
    tournament.save(tx)
    tournament.note(tx, "start", note=f"{tournament.seated} entrants")
    move_on(tx, tournament)


def game_ended(tx: Transaction, game: games.Game) -> None:
    tournament = rows.named(tx, game.tournament or "")
    pairing_is_over = pairings.score(tx, tournament, game)
    if not tx.overlaps:
        move_on(tx, tournament)
    elif pairing_is_over:
        tx.later(_move_on_alone, tournament.name, tournament.traits.continuous)


def _move_on_alone(tx: Transaction, name: str, pairs_free: bool) -> None:
    """Once for all the games that ended in a batch. It follows their commit, so of two nodes that
    end a round's last games at once, one sees both."""
    tx.lock_only()
    find = partial(rows.tournaments, tx, "lower(name) = ?", name.lower())
    if not pairs_free or tx.try_lock(locks.tournament(name), find):
        for tournament in find():
            move_on(tx, tournament, any_size=True)


def end_live_games(tx: Transaction, pairing: Pairing, loser: int | None) -> None:
    """Forfeits them, or with no loser voids them. Rows read before this are stale after it."""
    for slot in pairing.slots:
        if slot.live and slot.game:
            game = games.by_id(tx, slot.game)
            outcome = Outcome("void", "host") if loser is None else games.forfeit(tx, game, loser)
            if outcome:
                game_ended(tx, games.store_result(tx, game, outcome))


def move_on(tx: Transaction, tournament: Tournament, *, any_size: bool = False) -> None:
    """Takes the next step if one is due. In a large field, only ticks look for who is free."""
    if tournament.status != "running" or tx.draining:
        return
    if _stood_still(tx, tournament):
        tx.lock_all()
        tournament.give_back_time(tx.up_since)
        tournament.save(tx)
    format = formats.of(tournament)
    if (any_size or tournament.entered <= SMALL_FIELD) and (pairs := format.pair_free(tx)):
        pairings.open_all(tx, tournament, pairs)
    if is_small(tournament) and format.is_due(tx):
        tx.lock_all()
        next_step(tx, tournament, *work_out(format.read(tx)))


def is_small(tournament: Tournament) -> bool:
    return tournament.games_done <= SMALL_GAMES and tournament.entered <= SMALL_FIELD


def work_out(results: Results) -> tuple[list[Line], Plan]:
    """The table and the next round."""
    format = formats.of(results.tournament)
    lines = format.table(results)
    return lines, Plan([]) if results.tournament.ended else format.plan(results, lines)


def next_step(tx: Transaction, tournament: Tournament, lines: list[Line], plan: Plan) -> None:
    """Ends the tournament, or begins a break, or begins the next round."""
    formats.of(tournament).keep_table(tx, lines)
    if plan.goes_on:
        tournament.save(tx)
        return
    if not plan.pairs:
        tournament.status, tournament.games_total = "finished", tournament.games_done
        tournament.rounds = tournament.rounds and tournament.round
        tournament.note(tx, "finish")
        tournament.starts_at = None
        news.store_places(tx, tournament, lines)
        news.tell_all_over(tx, tournament)
        return
    if tournament.round and tournament.starts_at is None:
        news.tell_progress(tx, tournament, lines)
        if tournament.round_break_ms:
            tournament.starts_at = tx.now + tournament.round_break_ms
            tournament.save(tx)
            return
    tournament.round, tournament.boards, tournament.starts_at = tournament.round + 1, 0, None
    tournament.rounds, tournament.games_total = plan.rounds, tournament.games_done + plan.games_left
    pairings.open_all(tx, tournament, plan.pairs)


def place_again(tx: Transaction, tournament: Tournament) -> None:
    """For one that the host has cancelled, or changed after its end. `background` does a large
    one, since its table may take seconds."""
    if is_small(tournament) or not tournament.games_done:
        format = formats.of(tournament)
        news.store_places(tx, tournament, format.table(format.read(tx)))
    else:
        tournament.places_due = 1
        tournament.save(tx)
