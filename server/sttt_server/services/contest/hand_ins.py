"""A team's requests: uploading, handing in, going back, and reading its own files."""

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...store.base import Database, Transaction
from .. import tournaments
from ..records import files
from ..routes import Caller, command, query
from . import teams, term, versions, workers
from .teams import Team
from .versions import MOST_WAITING, PENDING

# For each team in each tournament.
MOST_UPLOADS = 3
MOST_VERSIONS = 1000
MOST_SWITCHES = 1000  # each is a line in the record
KEPT_FILES = 10  # room for so many of the largest size, and so for far more of a usual one


@command(m.BeginUpload)
def begin_upload(tx: Transaction, caller: Caller, request: m.BeginUpload) -> m.UploadBegun:
    team = teams.locked(tx, request)
    if request.to_try:
        teams.check_takes_part(tx, team)
    else:
        teams.check_may_change(tx, team)
        _next_number(tx, team)
    if request.size > (most := tx.limits.hand_in_bytes):
        problem = f"{request.file_name} is too large: the limit is {most / 2**20:.3g} MB"
        raise Refusal(ErrorCode.BAD_MESSAGE, problem)
    own = "tournament = ? AND player = ? AND version IS NULL ORDER BY id DESC"
    older = files.where(tx, own, *team.key)[MOST_UPLOADS - 1 :]
    upload = files.create(tx, *team.key, request.file_name, request.speaks, request.size)
    files.delete(tx, older)
    return m.UploadBegun(upload)


@command(m.UploadPart)
def upload_part(tx: Transaction, caller: Caller, request: m.UploadPart) -> None:
    file = teams.upload(tx, teams.locked(tx, request), request.upload)
    files.add_part(tx, file, request.start, request.data)


def _next_number(db: Database, team: Team) -> int:
    sql = "SELECT max(number) FROM versions WHERE tournament = ? AND player = ?"
    last: int = db.value(sql, *team.key) or 0
    if last >= MOST_VERSIONS:
        raise Refusal(ErrorCode.FORBIDDEN, f"a team may hand in {MOST_VERSIONS} versions")
    return last + 1


@command(m.HandIn)
def hand_in(tx: Transaction, caller: Caller, request: m.HandIn) -> m.Versions:
    team = teams.locked(tx, request)
    file = teams.upload(tx, team, request.upload)
    if file.version:
        return _shown(tx, team, file.version)
    teams.check_may_change(tx, team)
    files.check_whole(file)
    tx.lock_all()
    team = teams.of(tx, request)
    number, tournament = _next_number(tx, team), team.tournament
    if not tournament.ended:
        tournaments.enter_itself(
            tx, tournament, team.player, tournaments.entrant(tx, tournament, team.key[1])
        )
    tx.execute("UPDATE files SET version = ? WHERE id = ?", number, file.id)
    tx.execute(
        "INSERT INTO versions (tournament, player, number, made_at, file, file_name, size, sha256, "
        "speaks, handed_in_by, state) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'waiting')",
        *(*team.key, number, tx.now, file.id, file.name, file.size),
        *(files.sha256(tx, file.id), file.speaks, team.by),
    )
    _record(tx, team, "hand_in", number)
    versions.count_pending(tx, *team.key)
    for passed_over in versions.of_team(tx, team, "state = 'waiting'")[:-MOST_WAITING]:
        words = f"It was not built: {MOST_WAITING} newer versions were waiting behind it."
        versions.settle(tx, passed_over, passed=False, words=words)
    _make_room(tx, team)
    return _shown(tx, team, number)


def _record(tx: Transaction, team: Team, action: str, number: int) -> None:
    late = teams.is_frozen(team.tournament, tx.now)
    team.note(tx, action, f"version {number}" + ", after hand-ins had closed" * late)


def _make_room(tx: Transaction, team: Team) -> None:
    """Failed versions lose their files first, then the oldest. One that may play never does."""
    kept = versions.of_team(tx, team, "file IS NOT NULL")
    excess = sum(one.size for one in kept) - KEPT_FILES * tx.limits.hand_in_bytes
    if excess <= 0:
        return
    entrant = tournaments.find_entrant(tx, team.tournament, team.player.name)
    wanted = versions.of_team(tx, team, f"({PENDING} OR chosen = 1)")
    needed = {entrant.version, *(one.number for one in wanted)}
    for pairing in tournaments.pairings(tx, [entrant.pairing]):
        needed.add(pairing.versions[entrant.seed != pairing.first])
    for version in sorted(kept, key=lambda one: one.state != "failed"):
        if excess > 0 and version.number not in needed:
            excess -= version.size
            tx.execute("UPDATE versions SET file = NULL WHERE id = ?", version.id)
            # One that was carried over from an earlier stage stays with that stage.
            own = "id = ? AND tournament = ?"
            files.delete(tx, files.where(tx, own, version.file, team.tournament.id))


@query(m.GetVersions)
def get_versions(db: Database, request: m.GetVersions) -> m.Versions:
    return _shown(db, teams.of(db, request), request.version)


def _shown(db: Database, team: Team, number: int | None) -> m.Versions:
    if number is None:
        shown = [version.shown for version in versions.of_team(db, team)]
    else:
        version = versions.numbered(db, team, number)
        shown = [version.shown]
        shown[0].words = versions.words_of(db, version)
    tournament = team.tournament
    entrant = tournaments.entrant(db, tournament, team.player.id)
    current = entrant.version or None if entrant else None
    late = versions.of_team(db, team, "chosen = 1 AND number != ?", current or 0)
    extension = teams.extension(db, *team.key) or 0
    extended, refusal = extension > (tournament.deadline_at or 0), _refusal(db, team)
    return m.Versions(
        team=team.player.name,
        current=current,
        frozen=teams.why_closed(db, team) is not None,
        workers=workers.count(db),
        versions=shown,
        next=late[0].number if late else None,
        closes_at=extension if extended else tournament.deadline_at,
        extended=extended,
        status=entrant.status if entrant else None,
        refusal=refusal,
        notice=term.notice(db, tournament) if entrant or not refusal else None,
    )


def _refusal(db: Database, team: Team) -> str | None:
    try:
        teams.check_takes_part(db, team)
    except Refusal as refusal:
        return refusal.message
    return None


@command(m.UseVersion)
def use_version(tx: Transaction, caller: Caller, request: m.UseVersion) -> None:
    team = teams.locked(tx, request)
    teams.check_may_change(tx, team)
    version = versions.numbered(tx, team, request.version)
    if version.state != "passed":
        state = "failed" if version.state == "failed" else "has not been built yet"
        raise Refusal(ErrorCode.CONFLICT, f"version {version.number} {state}, so it cannot play")
    versions.kept_file(version)
    if version.chosen:
        return
    sql = "SELECT sum(switches) FROM versions WHERE tournament = ? AND player = ?"
    if tx.value(sql, *team.key) >= MOST_SWITCHES and not team.staff:
        raise Refusal(ErrorCode.FORBIDDEN, f"a team may switch versions {MOST_SWITCHES} times")
    tx.lock_all()
    tx.execute("UPDATE versions SET switches = switches + 1 WHERE id = ?", version.id)
    _record(tx, team, "use_version", version.number)
    versions.choose(tx, version)


@query(m.GetFile)
def get_file(db: Database, request: m.GetFile) -> m.FilePart:
    version = versions.numbered(db, teams.of(db, request), request.version)
    return files.read(db, versions.kept_file(version), version.size, request.start)
