"""What happens to hand-ins when a tournament is set up. The rest is in `services.contest`."""

from sttt_protocol import ErrorCode, Refusal

from ...store.base import Database, Transaction
from ..records import files
from .rows import Entrant, Tournament

_COPIED = "player, number, made_at, file, file_name, size, sha256, state, language, speaks, words"
_COPIED += ", handed_in_by, chosen, tools"
_NAMES_SHOWN = 20


def carry_over(tx: Transaction, source: Tournament, stage: Tournament, entrant: Entrant) -> None:
    """The two versions share one file. An ended tournament's files are never dropped for room."""
    tx.execute(
        f"INSERT INTO versions (tournament, {_COPIED}) SELECT {stage.id:d}, {_COPIED} "
        "FROM versions WHERE tournament = ? AND player = ? AND number = ?",
        *(source.id, entrant.player_id, entrant.version),
    )


def delete(tx: Transaction, tournament: Tournament) -> None:
    files.delete(tx, files.where(tx, "tournament = ?", tournament.id))
    tx.execute("DELETE FROM versions WHERE tournament = ?", tournament.id)


def check_openings(db: Database, tournament: Tournament) -> None:
    """Refuses openings while a bot would forfeit every game for them."""
    unable = db.rows(
        "SELECT name FROM versions JOIN entrants USING (tournament, player) WHERE tournament = ? "
        "AND number = version AND status = 'active' AND speaks IN ('codingame', 'uabc') "
        "ORDER BY seed LIMIT ?",
        *(tournament.id, _NAMES_SHOWN),
    )
    if unable and tournament.openings:
        raise Refusal(
            ErrorCode.CONFLICT,
            "CodinGame and uabc bots cannot take an opening, and these have handed one in: "
            + ", ".join(name for (name,) in unable),
        )
