"""The one loop. The server and the simulation both run `Core.turn`, and its order is everything.

1. If the writer's thread has a batch, let it finish, and announce it as in steps 4 and 5.
2. Read before flags are checked, so that a move which has arrived is never late.
3. Commit the moves that have come, here and now, if the disk is quick.
4. Publish what is committed, serve requests that waited for that, and write it out.
5. Only then start the clocks of the turns just sent, so that nobody pays for the writing.
6. Hand whatever is still to be stored to the writer's thread.
7. Serve spectators last, with the clocks stopped.

There is no task or `await` for a move, a game or a connection, and a turn waits for nothing but
the store. Call it when a socket is ready, while a commit is under way, and after `next_turn_ms`.
"""

import itertools
from collections.abc import Callable

import structlog

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol.messages import AdminTokenFile

from ..settings import Settings
from ..store.base import Batch
from ..store.notices import Dismiss, GameEnded, Logged, MoveMade, Notice, Renamed, Snapshot, Tell
from ..store.pipeline import Pipeline
from .clock import TICK_MS
from .link import Link, Network
from .requests import Requests
from .session import Session
from .state import State
from .upkeep import UPKEEP_MS, Upkeep

COMMIT_WAIT_SECONDS = 0.005  # the longest that the writer's thread keeps the loop from reading
ECHO_COMMITS = 2  # a quick opponent's answer is stored within this many commits
EMPTY_NODE_DELAY_MS = 2 * UPKEEP_MS  # nobody is there to wait for upkeep, so it may come late
log = structlog.get_logger()


class Core:
    def __init__(
        self,
        settings: Settings,
        pipeline: Pipeline,
        network: Network,
        real_ms: Callable[[], int],
        token_file: AdminTokenFile | None = None,
    ) -> None:
        self._network, self._real_ms = network, real_ms
        self.state = State(settings, pipeline, network, real_ms())
        self.upkeep = Upkeep(self.state)
        self._requests = Requests(self.state, self.upkeep, token_file)
        self._serials = itertools.count(1)
        self._tick_at = self._upkeep_at = self._last_turn_ms = 0

    def connect(self, link: Link) -> Session:
        return Session(link, next(self._serials), self._requests, self.state)

    def turn(self) -> None:
        network, state = self._network, self.state
        clock, commits = state.clock, state.commits
        self.read_clock()
        if clock.real_ms >= self._tick_at or clock.real_ms >= self._upkeep_at:
            self._tick()
        arrival = clock.now - self._last_turn_ms  # a move may have lain unread since then
        if commits.busy:
            commits.wait(0 if self._serve_audience() else COMMIT_WAIT_SECONDS)
            self._announce()
        read_at = clock.now
        clock.backdate(arrival)
        network.read()
        state.games.check_flags()
        commits.commit_moves()
        self._announce()
        commits.start_next()
        self._serve_audience()
        self._last_turn_ms = clock.now - read_at

    def _serve_audience(self) -> bool:
        """A few spectators at a time. False if none was waiting."""
        if served := self._network.flush_audience():
            self.state.clock.advance(self._real_ms(), paused=True)
        return served

    def _announce(self) -> None:
        """Steps 4 and 5."""
        network, state = self._network, self.state
        if batch := state.commits.take_committed():
            self._publish(batch)
        state.commits.answer_lookups()
        if state.shares.begin_rounds():
            network.wake()
        network.flush()
        if batch and batch.moves:
            network.flush_delayed(ECHO_COMMITS)
        self.read_clock()
        state.games.start_clocks()

    def next_turn_ms(self) -> int:
        """How long the loop may sleep if nothing stirs."""
        due = self._upkeep_at
        if self.state.games.by_key:
            due = min(due, self._tick_at)
        elif not self.state.presence.clients:
            due += EMPTY_NODE_DELAY_MS
        return max(0, due - self.state.clock.real_ms)

    def _tick(self) -> None:
        commits, real_ms = self.state.commits, self.state.clock.real_ms
        self._tick_at = real_ms - real_ms % TICK_MS + TICK_MS
        # Ticks count as commits do, so that a `moved` leaves even if no more moves are stored.
        self._network.flush_delayed(0 if commits.idle else ECHO_COMMITS)
        if real_ms >= self._upkeep_at:
            self._upkeep_at = real_ms - real_ms % UPKEEP_MS + UPKEEP_MS
            self.upkeep.run()
            self._requests.onlookers.admit_if_disk_is_full()
            self._network.keep_up()

    def read_clock(self) -> None:
        paused = self.state.stopping or bool(self.state.commits.trouble())
        self.state.clock.advance(self._real_ms(), paused=paused)

    def _publish(self, batch: Batch) -> None:
        state = self.state
        if not batch.evicted:
            state.commits.publish(batch, state.games.publish, self._deliver)
            return
        # Other nodes have taken over this one's players, so nothing in memory can be trusted.
        log.warning("node_evicted", node=state.commits.node)
        refusal = Refusal(ErrorCode.SHUTTING_DOWN, "this node lost touch: connect again to resume")
        for client in list(state.presence.clients.values()):
            client.refuse(refusal)
        state.games.forget_all()
        state.commits.abandon(batch, refusal)

    def _deliver(self, notice: Notice) -> None:
        match notice:
            case MoveMade():
                self.state.games.hear(notice)
            case Snapshot():
                self.state.games.open(notice)
            case GameEnded():
                self.state.games.end(notice)
            case Tell():
                self.state.presence.tell(notice)
            case Renamed():
                self.state.games.rename(notice)
                self.upkeep.names_changed = True
            case Logged():
                log.info(notice.event, **notice.fields)
            case Dismiss():
                self.state.presence.dismiss(notice)
