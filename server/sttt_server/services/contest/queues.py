"""The host's view of the workers, of what waits for them, and of when it will be done."""

from sttt_protocol import messages as m

from ...store.base import Database
from .. import tournaments
from ..records import labels
from ..routes import query
from ..tournaments import Tournament
from . import forecast, leases, workers
from .versions import PENDING
from .workers import Worker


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
        f"SELECT {labels.column('players.id', 'players.name')}, number FROM versions "
        "JOIN players ON players.id = player WHERE versions.id = ?",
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
        ends_at=tournament.ends_at or forecast.ends_at(db, tournament, left, len(everybody)),
        lacking=sorted({language for (language,) in needed} - workers.languages(db)),
        forecast=forecast.in_words(db, tournament, len(everybody)),
    )
