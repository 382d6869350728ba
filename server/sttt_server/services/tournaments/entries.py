"""Who takes part: joining, late entry, versions, and leaving."""

from collections.abc import Collection, Sequence

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...domain.tournament import formats
from ...domain.tournament.actions import Before, Entry
from ...domain.tournament.model import Entrant, EntrantStatus, Pairing, Tournament
from ...store import locks
from ...store.base import Database, Transaction
from ..records import players
from ..records.players import Player
from ..routes import Caller, command
from . import finals, news, record, repository, runner

DEPARTURES_NOTED = 10  # so that leaving and joining in a loop cannot fill the record
MAX_VERSIONS = 1000  # by `join`; each is one more unknown in the fit


@command(m.Join)
def join(tx: Transaction, caller: Caller, request: m.Join) -> None:
    def read() -> tuple[Player, Tournament, Entrant | None]:
        name = request.tournament
        tx.read_ahead(lambda: players.calling(tx, caller), lambda: repository.named(tx, name))
        player, tournament = players.calling(tx, caller), repository.named(tx, name)
        return player, tournament, repository.entrant(tx, tournament, player.id)

    tx.lock_only(locks.player(caller.player))
    player, tournament, entrant = read()
    if not (entrant and entrant.active):  # those who come back all at once must not queue for it
        tx.lock(locks.tournament(request.tournament))
        player, tournament, entrant = read()
    if entrant and tournament.ended:
        news.tell_over(tx, tournament, [entrant])
        return
    if tournament.hosted and not entrant:
        raise _forbidden(f"{tournament.name} is hosted: enter it with `sttt submit`")
    enter_itself(tx, tournament, player, entrant)
    repository.report_present(tx, tournament, player.id, request.max_games or 1)
    version = entrant.version if entrant else 0
    rates_versions = tournament.traits.fitted and not tournament.hosted
    takes_one = rates_versions and version < MAX_VERSIONS and not tournament.time_is_up(tx.now)
    if (
        takes_one
        and request.version
        and repository.relabel(tx, tournament, player.id, request.version)
    ):
        set_version(tx, tournament, player.id, version + 1)


def enter_itself(
    tx: Transaction, tournament: Tournament, player: Player, entrant: Entrant | None
) -> None:
    """Enters a player at its own wish, unless it is in already."""
    check_may_join(tournament, player.label, bool(player.registered), entrant)
    if entrant is None or not entrant.active:
        players.check_admitted(tx, player)
        if tournament.status != "open" and (not entrant or entrant.departures <= DEPARTURES_NOTED):
            action = "rejoin" if entrant else "late_entry"
            note_entry(tx, tournament, action, (player.id, player.name))
        enter(tx, tournament, [(player.id, player.name)])


def _forbidden(message: str) -> Refusal:
    return Refusal(ErrorCode.FORBIDDEN, message)


def check_may_join(
    tournament: Tournament, player: str, registered: bool, entrant: Entrant | None
) -> None:
    name = tournament.name
    check_room(tournament, newcomers=entrant is None)
    if entrant:
        if entrant.status in ("withdrawn", "disqualified"):
            raise _forbidden(f"the host has {entrant.status} {player} from {name}")
        if _has_no_seat(tournament, entrant):
            raise _forbidden(f"the bracket of {name} was drawn without {player}")
    elif tournament.entry == "roster":
        raise _forbidden(f"{player} is not on the roster of {name}: ask the host to add you")
    elif tournament.entry == "accounts" and not registered:
        raise _forbidden(f"{name} is not open to guests: register first")
    elif tournament.traits.late_entry == "host" and tournament.status != "open":
        raise _forbidden(f"{name} has started: only the host can enter you now")


def _has_no_seat(tournament: Tournament, entrant: Entrant) -> bool:
    return tournament.traits.bracket and 0 < tournament.seated < entrant.seed


def is_eliminated(tournament: Tournament, entrant: Entrant, latest: Pairing | None) -> bool:
    if not latest or latest.winner in (None, entrant.seed):
        return False
    match = formats.of(tournament).layout()[latest.round - 1][latest.board - 1]
    return not (latest.winner and match.loser_stays)


def check_may_return(db: Database, tournament: Tournament, entrant: Entrant) -> None:
    """Refuses to let back one who would never be paired."""
    name, why = entrant.label, None
    if entrant.name.startswith(players.ERASED):
        why = f"{name} has been erased, with its token and its bots"
    elif _has_no_seat(tournament, entrant):
        why = f"the bracket was drawn without {name}: undo the start, add it, and start again"
    elif is_eliminated(
        tournament, entrant, repository.latest_pairing(db, tournament, entrant.seed)
    ):
        why = f"{name} is out of the bracket. If that was by a withdrawal, undo the withdrawal"
    if why:
        raise Refusal(ErrorCode.CONFLICT, why)


def check_room(tournament: Tournament, newcomers: int) -> None:
    if tournament.ended:
        raise _forbidden(f"{tournament.name} is {tournament.status}")
    if newcomers and tournament.traits.late_entry == "nobody" and tournament.status != "open":
        raise _forbidden(f"the bracket of {tournament.name} is drawn, so nobody more can enter")
    if tournament.entered + newcomers > (most := tournament.traits.max_entrants):
        raise _forbidden(f"a {tournament.format} takes at most {most} entrants")


def before_changing(db: Database, tournament: Tournament, ids: Collection[int]) -> Before:
    """For the record of an action that is about to change these players' entries."""
    known = {one.player_id: Entry.of(one) for one in repository.entrants_among(db, tournament, ids)}
    return Before(tuple(known.get(one, Entry(one)) for one in ids), round=tournament.round)


def note_entry(
    tx: Transaction,
    tournament: Tournament,
    action: str,
    who: tuple[int, str],
    note: str | None = None,
) -> int:
    """Records an action that is about to change one player's entry."""
    before = before_changing(tx, tournament, [who[0]])
    return record.note(tx, tournament, action, who[1], note, player=who[0], before=before)


def enter(
    tx: Transaction, tournament: Tournament, who: Sequence[tuple[int, str]], **fields: object
) -> None:
    """Players by id and name. Before the start they go to the end of the list; after it, nobody's
    seed changes."""
    known = {one.player_id: one for one in repository.entrants_among(tx, tournament, dict(who))}
    seed, changes = repository.last_seed(tx, tournament), []
    earlier = repository.earlier(tx, tournament) if tournament.hosted else []
    for player, name in who:
        if old := known.get(player):
            new = old.but(status="active", out_by=0)
        else:
            new = Entrant(player, name, 0, idle_since=tx.now)
            new = finals.with_its_bot(tx, earlier, tournament, new)
        if not old or tournament.status == "open":
            new = new.but(seed=(seed := seed + 1))
        changes.append((old, new.but(**fields)))
    repository.store_entrants(tx, tournament, changes)


def set_version(tx: Transaction, tournament: Tournament, player: int, version: int) -> None:
    """From now on this version plays for the entrant, also in a pairing that has not begun."""
    tx.lock_all()
    for entrant in repository.entrants_among(tx, tournament, [player]):
        fresh = entrant.but(version=version, fit_error=None, version_games=0)
        repository.store_entrants(tx, tournament, [(entrant, fresh)])
        runner.advance_pairings(tx, tournament, repository.pairings(tx, [entrant.pairing]))


@command(m.Withdraw)
def withdraw(tx: Transaction, caller: Caller, request: m.Withdraw) -> None:
    tx.lock_only(locks.player(caller.player))
    player, tournament = players.calling(tx, caller), repository.named(tx, request.tournament)
    entrant = find(tx, tournament, player.name)
    if entrant.player_id == player.id and entrant.active and not tournament.ended:
        tx.lock_all()
        remove(tx, tournament, entrant, "left", "its own choice")


@command(m.WithdrawEntrant)
def withdraw_entrant(tx: Transaction, caller: Caller, request: m.WithdrawEntrant) -> None:
    tournament = repository.named(tx, request.tournament)
    entrant = find(tx, tournament, request.name)
    if tournament.ended:
        raise Refusal(ErrorCode.CONFLICT, f"{tournament.name} is {tournament.status}")
    if entrant.status in ("withdrawn", "disqualified"):
        raise Refusal(ErrorCode.CONFLICT, f"{entrant.label} is {entrant.status} already")
    remove(tx, tournament, entrant, "withdrawn", request.note)


@command(m.DisqualifyEntrant)
def disqualify_entrant(tx: Transaction, caller: Caller, request: m.DisqualifyEntrant) -> None:
    tournament = repository.named(tx, request.tournament)
    entrant = find(tx, tournament, request.name)
    if entrant.status == "disqualified":
        raise Refusal(ErrorCode.CONFLICT, f"{entrant.label} is disqualified already")
    remove(tx, tournament, entrant, "disqualified", request.note)


def find(db: Database, tournament: Tournament, name: str) -> Entrant:
    """By its handle, or by the name that people see."""
    entrant = repository.entrant_named(db, tournament, name)
    if not entrant and (player := players.find(db, name, tournament.id)):
        entrant = repository.entrant(db, tournament, player.id)
    if entrant:
        return entrant
    raise Refusal(ErrorCode.NOT_FOUND, f"{name} is not in {tournament.name}")


def remove(
    tx: Transaction, tournament: Tournament, entrant: Entrant, why: EntrantStatus, note: str | None
) -> None:
    """Records that, and takes it out. Before the start, one who is on no list is just erased."""
    by_host = why != "left"
    listed = tournament.entry == "roster" or (tournament.hosted and not entrant.house)
    erased = why != "disqualified" and tournament.status == "open" and (entrant.house or not listed)
    action = 0
    if by_host or (not erased and entrant.departures < DEPARTURES_NOTED):
        kind = "disqualify" if why == "disqualified" else "withdraw"
        action = note_entry(tx, tournament, kind, (entrant.player_id, entrant.name), note)
    if erased:
        erase(tx, tournament, [entrant], tell=by_host)
    else:
        take_out(tx, tournament, entrant, why, action)
    if by_host:
        runner.amend(tx, tournament)


def erase(
    tx: Transaction, tournament: Tournament, entrants: list[Entrant], tell: bool = True
) -> None:
    """Only before the start."""
    news.tell_removed(tx, tournament, entrants if tell else [])
    repository.store_entrants(tx, tournament, [(one, None) for one in entrants])


def take_out(
    tx: Transaction, tournament: Tournament, entrant: Entrant, why: EntrantStatus, action: int
) -> None:
    """Its results so far stand, and it forfeits the rest of its pairing, live games included."""
    out = entrant.but(status=why, out_by=action, departures=entrant.departures + 1)
    repository.store_entrants(tx, tournament, [(entrant, out)])
    runner.forfeit_live_games(tx, tournament, out)
