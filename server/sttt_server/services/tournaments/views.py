"""What anybody may read of a tournament's results, and the record that the host may."""

from collections.abc import Mapping
from functools import partial
from itertools import accumulate

from msgspec.structs import replace

from sttt_protocol import messages as m

from ...domain.tournament import actions, advance, brackets, formats, precision
from ...domain.tournament.formats.elimination import BY_FORFEIT, BYE_FORFEITED, NOBODY
from ...domain.tournament.model import Entrant, Facts, Pairing, Tournament
from ...domain.tournament.scoring import Mark, points, result_of
from ...domain.tournament.standings import Line
from ...store.base import Database
from ..records import players
from ..routes import query
from . import cache, info, record, repository, stages
from .cache import RecentTables

_PAGE = 1000
_GAMES_ON_A_PAGE = 6000  # so that a page fits in one frame
_CHARTED = 10
_BOARDS = 2**31  # a cursor is a round times this, plus a board

recent_tables = RecentTables()


@query(m.GetStandings)
def get_standings(db: Database, request: m.GetStandings) -> m.Standings:
    tournament = repository.named(db, request.tournament)
    table = recent_tables.table(tournament, db.now, partial(standings, db, tournament))
    present, fresh = repository.present_names(db, tournament), info.describe(db, tournament)
    lines = [replace(line, online=line.name in present) for line in table.standings]
    shown = replace(table.info, waiting_for=fresh.waiting_for, left_ms=fresh.left_ms)
    return m.Standings(shown, lines, db.now)


def standings(db: Database, tournament: Tournament) -> m.Standings:
    """Before the start, it lists the seeds and groups that a start would give."""
    format, facts = formats.of(tournament), repository.facts(db, tournament)
    if not tournament.started_at:
        ratings = repository.ratings(db, tournament)
        seeded = advance.seeding(tournament, facts.entrants.values(), ratings)
        facts = Facts(tournament, {one.seed: one for one in seeded})
    corrections = repository.corrections(db, [tournament.id])[tournament.id]
    corrected, lines = {player for both in corrections for player in both}, []
    table = format.table(facts)
    ranges = precision.ranges(facts, table)
    places = precision.places(facts, table, ranges, format.group_of)
    for line in table:
        entrant = facts.entrants[line.player]
        lines.append(row := _standing(tournament, line, entrant))
        row.group = None if entrant.house else format.group_of(line.player)
        row.corrected = entrant.player_id in corrected
        row.low, row.high = ranges.get(line.player, (None, None))
        row.best_place, row.worst_place = places.get(line.player, (None, None))
    return m.Standings(info.describe(db, tournament), lines, db.now)


def _standing(tournament: Tournament, line: Line, entrant: Entrant) -> m.Standing:
    row = m.Standing(
        rank=line.rank,
        name=entrant.name,
        seed=entrant.seed,
        points=line.points,
        wins=line.marks[Mark.WIN],
        draws=line.marks[Mark.DRAW],
        losses=line.marks[Mark.LOSS],
        forfeit_wins=line.marks[Mark.FORFEIT_WIN],
        forfeit_losses=line.marks[Mark.FORFEIT_LOSS] + line.marks[Mark.BOTH_ABSENT],
        byes=line.byes,
        head_to_head=line.head_to_head,
        buchholz=line.buchholz(),
        sonneborn_berger=line.sonneborn_berger,
        decided_by=line.decided_by,
        status="eliminated" if entrant.active and line.eliminated else entrant.public_status,
        online=bool(entrant.present),
        left=entrant.status == "left",
        left_out=line.left_out,
        unranked=not tournament.started_at or (tournament.traits.fitted and not line.rating),
        version=entrant.version or None,
        yardstick=bool(entrant.house),
    )
    if tournament.traits.fitted:
        row.games, row.provisional = line.marks.total(), True
    if line.rating:
        version, row.rating, row.error, row.provisional = line.rating
        row.rated_version = None if version == entrant.version else version
    return row


@query(m.GetPairings)
def get_pairings(db: Database, request: m.GetPairings) -> m.Pairings:
    tournament = repository.named(db, request.tournament)
    key = request.round, request.cursor or 0, request.latest
    page = recent_tables.page(tournament, db.now, key, partial(_page, db, tournament, request))
    return m.Pairings(page.pairings, next=page.next)


def _page(db: Database, tournament: Tournament, request: m.GetPairings) -> m.Pairings:
    size = min(request.latest or _PAGE, _GAMES_ON_A_PAGE // (2 * tournament.games_per_pairing + 4))
    after = divmod(max(request.cursor or 0, (request.round or 0) * _BOARDS), _BOARDS)
    most = -size if request.latest else size + 1
    found = repository.page_of_pairings(db, tournament, after, request.round or _BOARDS - 1, most)
    if not request.latest:  # a pairing with a yardstick has more games than the others
        games = accumulate(len(one.slots) for one in found[:size])
        size = sum(count <= _GAMES_ON_A_PAGE for count in games)
    by_seed = repository.sides(db, tournament, found[:size])
    last = found[size - 1] if len(found) > size else None
    page = [_pairing(tournament, pairing, by_seed) for pairing in found[:size]]
    return m.Pairings(page, next=last.round * _BOARDS + last.board if last else None)


def _remark(tournament: Tournament, pairing: Pairing) -> str | None:
    """Release 2 decided some pairings by other rules, and those have none."""
    verdict = formats.of(tournament).verdict(pairing)
    return verdict.remark if verdict.winner == pairing.winner else None


def _pairing(tournament: Tournament, pairing: Pairing, by_seed: Mapping[int, Entrant]) -> m.Pairing:
    sides, format = [by_seed[seed] for seed in pairing.seeds], formats.of(tournament)
    names, bye = [side.name for side in sides], pairing.second is None
    forfeit_at = pairing.forfeit_at(tournament)
    return m.Pairing(
        round=pairing.round,
        board=pairing.board,
        first=names[0],
        second=None if bye else names[1],
        first_points=points(pairing.marks),
        second_points=points(mark.for_opponent for mark in pairing.marks),
        finished=pairing.state == "finished",
        winner=by_seed[pairing.winner].name if pairing.winner else None,
        remark=_remark(tournament, pairing),
        games=[
            m.PairingGame(
                x=names[index % 2],
                o=names[1 - index % 2],
                game=str(slot.game) if slot.game else None,
                result=result_of(slot.mark, index) if slot.mark else None,
                reason=slot.reason,
                was=slot.was,
                note=slot.note,
            )
            for index, slot in enumerate([] if bye else pairing.slots)
        ],
        round_name=format.name_of(pairing.round, pairing.board),
        group=format.group_of(pairing.first),
        versions=list(pairing.versions) if any(pairing.versions) else [],
        disqualified=[side.name for side in sides if side.status == "disqualified"],
        absent=[n for n, away in zip(names, pairing.away_at, strict=False) if away and forfeit_at],
        forfeit_at=forfeit_at,
    )


@query(m.GetBracket)
def get_bracket(db: Database, request: m.GetBracket) -> m.Bracket:
    tournament, start = repository.named(db, request.tournament), request.cursor or 0
    if cache.keep_ms(tournament):  # a bracket is kept with the table
        recent_tables.table(tournament, db.now, partial(standings, db, tournament))
    matches = recent_tables.page(tournament, db.now, "bracket", partial(_bracket, db, tournament))
    end = start + _PAGE
    return m.Bracket(matches[start:end], next=end if end < len(matches) else None)


def _bracket(db: Database, tournament: Tournament) -> list[m.BracketMatch]:
    if not (layout := formats.of(tournament).layout()):
        return []
    _, by_seed, pairings, _ = repository.facts(db, tournament)
    played = {pairing.place: pairing for pairing in pairings}
    drawn, shown = brackets.draw(layout, {one.place: one.winner for one in pairings}), []
    for place, match in brackets.matches(layout):
        board, sides = brackets.board_of(place, drawn[place].sides), []
        pairing = played.get(board) if board else None
        for source, seed in zip(match.sides, drawn[place].sides, strict=True):
            sides.append(side := m.BracketSide(bye=seed == brackets.BYE))
            if isinstance(source, brackets.Source):
                setattr(side, "winner_of" if source.won else "loser_of", m.Place(*source.place))
            if seed:
                side.name = by_seed[seed].name
                side.disqualified = by_seed[seed].status == "disqualified"
            if pairing and pairing.second:
                own = seed == pairing.first
                side.points = points(mark if own else mark.for_opponent for mark in pairing.marks)
        if not match.replay or sides[0].name:
            shown.append(
                m.BracketMatch(
                    round=place[0],
                    board=place[1],
                    section=match.section,
                    round_name=match.name,
                    sides=sides,
                    winner=by_seed[pairing.winner].name if pairing and pairing.winner else None,
                    remark=(remark := _remark(tournament, pairing) if pairing else None),
                    forfeit=remark in (BY_FORFEIT, BYE_FORFEITED, NOBODY),
                    corrected=bool(pairing and pairing.corrected),
                )
            )
    return shown


@query(m.GetLeagueHistory)
def get_league_history(db: Database, request: m.GetLeagueHistory) -> m.LeagueHistory:
    tournament = repository.named(db, request.tournament)
    found = [players.find(db, name, tournament.id) or name for name in request.names or []]
    wanted = {(one if isinstance(one, str) else one.name).lower() for one in found}
    entrants = repository.entrants(db, tournament)
    entrants.sort(key=lambda one: (one.status == "disqualified", -(one.fit_rating or 0)))
    chosen = [one for one in entrants if (one.name.lower() in wanted if wanted else one.fit_rating)]
    lines = {one.seed: m.LeagueLine(one.name, []) for one in chosen[: len(wanted) or _CHARTED]}
    for seed, *point in repository.chart(db, tournament, lines):
        lines[seed].points.append(m.LeaguePoint(*point))
    return m.LeagueHistory(list(lines.values()))


def _page_of_record(
    db: Database, tournament: Tournament, cursor: int | None, *, corrections: bool
) -> tuple[list[m.TournamentLogEntry], int | None]:
    found = repository.page_of_record(
        db, tournament, cursor or 0, _PAGE + 1, corrections=corrections
    )
    after = found[_PAGE - 1].id if len(found) > _PAGE else None
    return record.in_words(db, tournament, found[:_PAGE]), after


@query(m.GetCorrections)
def get_corrections(db: Database, request: m.GetCorrections) -> m.Corrections:
    """Anybody may know that a helper made one, but not which helper."""
    tournament = repository.named(db, request.tournament)
    entries, after = _page_of_record(db, tournament, request.cursor, corrections=True)
    return m.Corrections([replace(one, by=one.by.partition(" ")[0]) for one in entries], after)


@query(m.GetTournamentLog)
def get_log(db: Database, request: m.GetTournamentLog) -> m.TournamentLog:
    tournament = repository.named(db, request.tournament)
    entries, after = _page_of_record(db, tournament, request.cursor, corrections=False)
    obstacles = actions.obstacles(tournament, repository.undoable(db, tournament))
    for entry in entries:
        entry.can_undo = obstacles.get(entry.number, "never") is None
    linked = [tournament, *repository.next_stages(db, tournament)]
    advice = [stages.differences(db, stage) for stage in linked if stage.status != "open"]
    return m.TournamentLog(entries, after, [*filter(None, advice)] or None)
