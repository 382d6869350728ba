"""The one loop. The server and the simulation both run `Core.turn`, and its order is everything.

1. Read before flags are checked, so that a move which has arrived is never late.
2. Commit the moves that have come, here and now, if the disk is quick.
3. Publish what is committed, serve requests that waited for that, and write it out.
4. Only then start the clocks of the turns just sent, so that nobody pays for the writing.
5. Hand whatever is still to be stored to the writer's thread.
6. Serve spectators last, with the clocks stopped.

There is no task or `await` for a move, a game or a connection, and a turn waits for nothing but
the sync in step 2. Call it when a socket is ready, when the store has finished something, and after
`next_turn_ms`.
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
        began = clock.now
        clock.backdate(began - self._last_turn_ms)  # a move may have waited through all of that
        network.read()
        state.games.check_flags()
        if commits.busy and self._announce():
            clock.backdate(began)
            network.read()  # quick players have answered already, and can share the next commit
        commits.commit_moves()
        self._announce()
        commits.start_next()
        if network.flush_audience():
            clock.advance(self._real_ms(), paused=True)
        self._last_turn_ms = clock.now - began

    def _announce(self) -> bool:
        """Steps 3 and 4. True if a batch was published."""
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
        return batch is not None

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
