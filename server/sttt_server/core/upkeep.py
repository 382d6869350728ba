"""What nobody asks for: the jobs that time brings due, and emptying the node before it stops.

A round of upkeep is skipped while the last is unpublished, so that an outage piles none up. With
PostgreSQL its commit is also the node's heartbeat.
"""

import structlog

from sttt_protocol import ErrorCode, Refusal, codec
from sttt_protocol.messages import NamesChanged

from ..services import contest, tournaments, upkeep
from ..services.accounts import login
from ..services.games import absence
from ..services.lobby import challenges, seeks
from ..services.records import labels, rerating
from .state import State

UPKEEP_MS = 250
NAMES_NEWS_MS = 1000
LAST_LOOK_MS = 5000  # in a drain, for a newcomer to watch a game or to find the admin token
STOPPING = "the server is stopping: connect again with your token to resume"
log = structlog.get_logger()


class Upkeep:
    def __init__(self, state: State) -> None:
        self._state, self._commits = state, state.commits
        self._ticket = 0
        self.names_changed = False  # and screens are yet to be told
        self._names_told_at = -NAMES_NEWS_MS
        self._swept_at = state.clock.real_ms

    def run(self) -> None:
        state, submit = self._state, self._commits.submit
        self._tell_of_names()
        state.games.tell_of_stalls()
        state.attention.expire()
        if self._ticket > self._commits.published:
            return
        if not self._ticket:
            submit(labels.fill_in_looks)
        self._ticket = submit(upkeep.adopt_orphans, self._adopt)
        submit(challenges.expire)
        submit(absence.end_abandoned)
        submit(rerating.keep_up)
        state.games.tidy()
        if self._commits.draining:
            self._dismiss_idle()
        else:
            submit(seeks.pair_due)
            submit(tournaments.tick)
            submit(contest.tick)
        if state.clock.real_ms - self._swept_at >= login.GUEST_SWEEP_MS:
            self._swept_at = state.clock.real_ms
            submit(upkeep.forget_the_old)
            state.rates.forget_idle()

    def _tell_of_names(self) -> None:
        """Only people and spectators hear of it. Each asks again, so the news is spaced out."""
        state = self._state
        if self.names_changed and state.clock.real_ms >= self._names_told_at + NAMES_NEWS_MS:
            self.names_changed, self._names_told_at = False, state.clock.real_ms
            frame = codec.encode(NamesChanged())
            for client in state.presence.clients.values():
                if client.human or client.link in state.watching.watchers:
                    client.link.write(frame, "last")

    def _adopt(self, adoption: upkeep.Adoption) -> None:
        if adoption.games:
            log.info("games_resumed", games=len(adoption.games))
            self._state.games.wait_for_return(adoption.players)
            for snapshot in adoption.games:
                self._state.games.open(snapshot)

    def drain(self) -> None:
        """Lets the live games finish, and starts no others."""
        if not self._commits.draining:
            log.info("draining")
            self._commits.start_draining()
            self._commits.submit(upkeep.withdraw_node_offers)

    @property
    def drained(self) -> bool:
        commits = self._commits
        return commits.draining and commits.idle and not self._state.games.playing_here()

    def _dismiss_idle(self) -> None:
        state = self._state
        playing = state.games.playing_here()
        for player, client in list(state.presence.clients.items()):
            came_at = client.came_in_drain_at
            new = came_at is not None and state.clock.real_ms < came_at + LAST_LOOK_MS
            watches = client.link in state.watching.watchers
            if not (new or watches or client.admin or player in playing):
                client.refuse(Refusal(ErrorCode.SHUTTING_DOWN, STOPPING))
