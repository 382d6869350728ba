"""Telling entrants where they stand.

An entrant's `told_at` is set while `tournament_over` may not have reached it: 0 if it has not
been sent, and else when it was. A crash just after the commit would lose it, so it counts as
delivered only once the server has run on for a moment.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from sttt_protocol import messages as m

from ...domain.tournament import formats
from ...domain.tournament.model import Entrant, Tournament
from ...domain.tournament.standings import Line
from ...store.base import Transaction
from ..records import players
from ..records.players import Player
from . import repository

_DELIVERY_MS = 1000


def _tell(tx: Transaction, messages: Mapping[int, m.Event]) -> list[int]:
    """Each goes to the player of that id. Gives those who were connected."""
    online = [player for player in players.by_ids(tx, messages).values() if player.online]
    for player in online:
        players.tell(tx, player, messages[player.id])
    return [player.id for player in online]


def tell_progress(tx: Transaction, tournament: Tournament, table: Sequence[Line]) -> None:
    group_of, lines = formats.of(tournament).group_of, {line.player: line for line in table}
    sizes = Counter(map(group_of, lines))
    messages = {
        one.player_id: m.TournamentProgress(
            tournament.name, tournament.round, line.rank, line.points, sizes[group_of(one.seed)]
        )
        for one in repository.entrants(tx, tournament)
        if one.max_games and one.active and (line := lines.get(one.seed))
    }
    _tell(tx, messages)


def call(tx: Transaction, tournament: Tournament, awaited: Sequence[Player]) -> None:
    """Their games have begun to wait for them. A page that is out of sight can still ring."""
    for player in awaited:
        if player.human:
            players.tell(tx, player, m.TournamentCall(tournament.name), droppable=True)


def owe_everybody(tx: Transaction, tournament: Tournament) -> None:
    """Not those who left by themselves: they may be in another tournament by now."""
    entrants = repository.entrants(tx, tournament)
    joined = [one.player_id for one in entrants if one.max_games and one.status != "left"]
    repository.set_told(tx, tournament, joined, 0)


def tell_over(tx: Transaction, tournament: Tournament, entrants: Sequence[Entrant]) -> None:
    """While the places are out of date the news is only owed, and the runner sends it."""
    repository.set_told(tx, tournament, [one.player_id for one in entrants], 0)
    cancelled, unranked = tournament.status == "cancelled", not tournament.games_done
    messages = {
        one.player_id: m.TournamentOver(
            tournament.name, one.place, float(one.points), cancelled, unranked=unranked
        )
        for one in entrants
        if not tournament.unchecked
    }
    repository.set_told(tx, tournament, _tell(tx, messages), tx.now)


def tell_removed(tx: Transaction, tournament: Tournament, entrants: Sequence[Entrant]) -> None:
    """Their entries are about to be erased, so they would otherwise wait for ever."""
    deleted = tournament.status == "cancelled"
    over = m.TournamentOver(tournament.name, tournament.entered, 0.0, deleted, not deleted, True)
    _tell(tx, {one.player_id: over for one in entrants if one.max_games})


def tell_missed(tx: Transaction, player: Player) -> None:
    """A returning player said hello. What is posted here follows its games' messages."""
    for tournament in repository.missed_by(tx, player.id, tx.up_since):
        tell_over(tx, tournament, repository.entrants_among(tx, tournament, [player.id]))


def delivered_span(tx: Transaction) -> tuple[int, int]:
    return tx.up_since, tx.now - _DELIVERY_MS
