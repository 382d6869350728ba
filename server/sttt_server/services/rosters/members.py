"""Who is in which team: the table of everybody's tokens, and moving one member."""

from itertools import dropwhile

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m
from sttt_protocol.errors import quote

from ...store.base import Database, Transaction
from .. import tournaments
from ..accounts.members import sign_out
from ..records import labels, people, players
from ..records.people import Member
from ..routes import Caller, command, query
from ..tournaments import Tournament
from .matching import rows_where_in
from .tables import Details, page_of, with_details


def token_line(
    handle: str, shown: str | None, token: str | None, members: list[Member]
) -> tuple[dict[str, object], Details]:
    """For `with_details`. `members` are one of a team, or all the rows of another entrant."""
    member = members[0] if members and members[0].in_team and members[0].person else None
    own: dict[str, object] = {
        "name": handle,
        "token": token or "",
        "display_name": shown,
        "member": member.called if member else None,
        "member_id": f"#{member.person}" if member else None,
    }
    return own, [one.columns for one in members]


@query(m.GetRoster)
def get_roster(db: Database, request: m.GetRoster) -> m.RosterTable:
    tournament = tournaments.named(db, request.tournament)
    held = {players.hash_token(token): token for token in request.tokens or []}

    def tokens_of(table: str) -> dict[int, str]:
        found = rows_where_in(db, f"SELECT id, token_hash FROM {table} WHERE token_hash IN", held)
        return {owner: held[bytes(token_hash)] for owner, token_hash in found}

    of_players, of_people = tokens_of("players"), tokens_of("people")
    teams = people.of_tournament(db, tournament.id)
    entrants = [one for one in tournaments.entrants(db, tournament) if one.active and not one.house]
    shown = labels.of(db, [one.name for one in entrants], "shown")
    lines = []
    for entrant in entrants:
        name, token = (entrant.name, shown.get(entrant.name)), of_players.get(entrant.player_id)
        listed = teams.get(entrant.player_id, [])
        members = [one for one in listed if one.in_team and one.person]
        lines += [token_line(*name, of_people.get(one.person or 0), [one]) for one in members]
        if token or not members:
            lines.append(token_line(*name, token, [one for one in listed if one not in members]))
    return m.RosterTable(*page_of(with_details(lines), request.cursor))


def change_entries(
    tx: Transaction,
    tournament: Tournament,
    entering: dict[int, str],
    leaving: list[int],
    detail: str,
    note: str | None,
    about: tuple[int | None, int | None] = (None, None),
) -> int:
    """Does it as one action that can be undone, and gives that action's id."""
    entrants, gone = tournaments.entrants(tx, tournament), set(leaving)
    if tournament.status == "open":
        # Entering puts them last. Those who were behind them follow, so a class keeps its place.
        behind = dropwhile(lambda one: not (one.active and one.player_id in entering), entrants)
        entering = entering | {
            one.player_id: one.name for one in behind if one.active and one.player_id not in gone
        }
    before = tournaments.before_changing(tx, tournament, [*entering, *leaving])
    action = tournaments.note(
        tx,
        tournament,
        "roster",
        note=note,
        player=about[0],
        other=about[1],
        detail=detail,
        before=before.but(terms={"entry": tournament.entry}),
    )
    # First, so that no newcomer gets a seed that an undo must give back.
    tournaments.enter(tx, tournament, list(entering.items()))
    for entrant in entrants:
        if entrant.player_id not in gone or entrant.status in ("withdrawn", "disqualified"):
            continue
        # One that has handed a bot in keeps its entry, and so its version if it comes back.
        if tournament.status == "open" and not (entrant.version or entrant.building):
            tournaments.erase(tx, tournament, [entrant])
        else:
            tournaments.take_out(tx, tournament, entrant, "withdrawn", action)
    return action


@command(m.MoveMember)
def move_member(tx: Transaction, caller: Caller, request: m.MoveMember) -> None:
    tournament = tournaments.named(tx, request.tournament)
    tournaments.check_room(tournament, newcomers=0)
    teams = people.of_tournament(tx, tournament.id)
    rows = ", ".join(f"{one.id:d}" for members in teams.values() for one in members)
    member = people.find(tx, request.member, f"id IN ({rows or 0})")
    if member is None:
        problem = f"no team in {tournament.name} has a member {quote(request.member)}"
        raise Refusal(ErrorCode.NOT_FOUND, problem)
    team = players.named(tx, request.team)
    mates = [one for one in teams.get(team.id, []) if one.in_team]
    if not (mates and tournaments.find_entrant(tx, tournament, team.name).active):
        raise Refusal(ErrorCode.CONFLICT, f"{team.label} is not a team in {tournament.name}")
    if team.id == member.player:
        raise Refusal(ErrorCode.CONFLICT, f"{member.called} is in {team.label} already")
    emptied = [member.player] if len(teams[member.player]) == 1 else []
    detail = "a member has moved from <x> to <o>"
    action = change_entries(
        tx, tournament, {}, emptied, detail, request.note, (member.player, team.id)
    )
    # A later stage leaves the earlier one's rows alone, and gets its own for the new team.
    people.remove(tx, [member] if member.tournament == tournament.id else [], action)
    moved = member._replace(player=team.id, entrant=mates[0].entrant)
    added = [*(one for one in mates if one.tournament != tournament.id), moved]
    people.add(
        tx,
        [one._replace(tournament=tournament.id, added_by=action, made_account=0) for one in added],
    )
    sign_out(tx, member, f"the host has moved you to {team.label}: connect again")
    tournaments.amend(tx, tournament)
