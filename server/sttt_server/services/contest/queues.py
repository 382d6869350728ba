"""The host's view of the workers, of what waits for them, and of when it will be done."""

from sttt_protocol import messages as m

from ...store.base import Database
from .. import tournaments
from ..records import games
from ..routes import query
from ..tournaments import Tournament
from . import leases, workers
from .versions import PENDING
from .workers import Worker

_MOVES_A_SIDE = 28
_RECENT_REPORTS = 200


@query(m.GetWorkers)
def get_workers(db: Database, request: m.GetWorkers) -> m.Workers:
    everybody = workers.where(db, "1 = 1 ORDER BY name, id")
    shown = [
        m.Worker(
            name=worker.name,
            languages=worker.languages.split(),
            doing=_doing(db, worker),
            games=worker.games,
            seen_at=worker.seen_at,
            problem=worker.problem,
        )
        for worker in everybody
    ]
    hosted = tournaments.hosted(db)
    tokens = [name for (name,) in db.rows("SELECT name FROM worker_tokens ORDER BY name")]
    return m.Workers(shown, [_queue(db, each, everybody) for each in hosted], tokens)


def _doing(db: Database, worker: Worker) -> str | None:
    if found := leases.pairing_of(db, worker):
        tournament, _, (first, second) = found
        return f"playing {first.label} - {second.label} in {tournament.name}"
    if worker.test_game:
        return "playing a test game"
    for team, number in db.rows(
        "SELECT name, number FROM versions JOIN players ON players.id = player "
        "WHERE versions.id = ?",
        worker.build or 0,
    ):
        return f"building version {number} of {team}"
    return None


def _queue(db: Database, tournament: Tournament, everybody: list[Worker]) -> m.Queue:
    own = [worker for worker in everybody if worker.pairing and worker.tournament == tournament.id]
    queued = [one for one in tournaments.open_pairings(db, tournament) if one.state == "queued"]
    unstarted = {(pairing.id, index) for pairing in queued for index in pairing.unstarted}
    needed = db.rows(
        "SELECT DISTINCT language FROM versions JOIN entrants USING (tournament, player) "
        f"WHERE tournament = ? AND language IS NOT NULL AND (number = version OR {PENDING})",
        tournament.id,
    )
    total = tournament.games_total
    left = None if total is None or tournament.traits.continuous else total - tournament.games_done
    sql = f"SELECT count(*) FROM versions WHERE tournament = ? AND {PENDING}"
    return m.Queue(
        tournament=tournament.name,
        builds=db.value(sql, tournament.id),
        games_waiting=len(unstarted - {(worker.pairing, worker.slot) for worker in own}),
        games_playing=len(own),
        games_left=left,
        ends_at=tournament.ends_at or _estimate(db, tournament, left, len(everybody)),
        lacking=sorted({language for (language,) in needed} - workers.languages(db)),
    )


def _estimate(db: Database, tournament: Tournament, left: int | None, cores: int) -> int | None:
    """By its latest games; before the first, as if every bot used all its time."""
    if left is None or not cores or tournament.status != "running":
        return None
    recent = db.rows(
        "SELECT took_ms FROM bot_reports WHERE tournament = ? ORDER BY game DESC LIMIT ?",
        *(tournament.id, _RECENT_REPORTS),
    )
    clock = games.read_clock(tournament.clock)
    whole_ms = 2 * (clock.opening_ms + _MOVES_A_SIDE * (clock.move_ms or clock.increment_ms or 0))
    game_ms = sum(ms for (ms,) in recent) // len(recent) if recent else whole_ms
    at_once = min(cores, max(1, tournament.entered // 2) * tournament.games_per_pairing)
    breaks_ms = ((tournament.rounds or 0) - tournament.round) * tournament.round_break_ms
    ends_at: int = db.now + -(-left // at_once) * game_ms + max(0, breaks_ms)
    return ends_at
