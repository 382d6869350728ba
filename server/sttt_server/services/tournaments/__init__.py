"""Tournaments. The names here are all that the rest of the server uses.

The rules are in `domain.tournament`, `runner` applies them, and `repository` holds the SQL. Nothing
but a cache is kept in memory, so a restart or another node carries on from the rows.
"""

from ...domain.tournament.advance import GAMES_FOR_A_TEAM
from ...domain.tournament.model import Entrant, Pairing, Tournament
from ...store.base import Database, Transaction
from ..records.players import Player
from . import controls, corrections, entries, info, setup, views
from .corrections import undo
from .entries import (
    before_changing,
    check_may_join,
    check_may_return,
    check_room,
    enter,
    enter_itself,
    erase,
    note_entry,
    set_version,
    take_out,
)
from .entries import find as find_entrant
from .info import describe, size_of
from .news import tell_missed
from .record import note
from .repository import (
    HELD_PLAYERS,
    Abilities,
    any_live,
    earlier,
    entered_by,
    entrant,
    entrants,
    forget_versions,
    has_played,
    hosted,
    named,
    next_stages,
    numbered,
    open_pairings,
    pairings,
    remove_mentions,
    remove_notes_about,
    set_building,
    sides_of,
    update,
)
from .repository import rename as player_renamed
from .runner import amend, game_begun, game_ended, opening_for, reads_to_score, tick
from .views import get_corrections, get_log, get_pairings, get_standings
from .work import game_for

ROUTES = controls, corrections, entries, info, setup, views


def holds_name(db: Database, player: Player) -> bool:
    """False for a guest whose name anybody may take."""
    return bool(player.registered or player.online or player.playing or entered_by(db, player.id))


def player_banned(tx: Transaction, player: Player) -> None:
    """Called before the player's remaining live games are forfeited."""
    for tournament in entered_by(tx, player.id):
        if (one := entrant(tx, tournament, player.id)) and one.status != "disqualified":
            entries.remove(tx, tournament, one, "disqualified", "banned")


def player_erased(tx: Transaction, player: Player) -> None:
    """As `player_banned`, but its results so far stand."""
    for tournament in entered_by(tx, player.id):
        if (one := entrant(tx, tournament, player.id)) and one.active:
            entries.remove(tx, tournament, one, "withdrawn", None)
    forget_versions(tx, player.id)
