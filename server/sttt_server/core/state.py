"""All that a node keeps in memory, in parts that each own their share.

A part is given only those above it in this list, so calls run one way.
"""

from ..settings import Settings
from ..store.pipeline import Pipeline
from .attention import Attention
from .clock import SteadyClock
from .commits import Commits
from .games import LiveGames
from .limits import RateLimits
from .link import Network
from .presence import Presence
from .shares import Shares
from .watching import Watching


class State:
    def __init__(self, settings: Settings, pipeline: Pipeline, network: Network, real_ms: int):
        self.settings = settings
        self.clock = clock = SteadyClock(real_ms)
        self.rates = RateLimits(settings, clock)
        self.commits = Commits(pipeline, clock)
        self.shares = Shares(self.commits)
        self.presence = Presence(self.commits)
        self.attention = Attention(self.commits, clock)
        self.watching = Watching(network, settings.limits.watched_games)
        self.games = LiveGames(settings.limits, clock, self.commits, self.presence, self.watching)
        self.stopping = False  # the process is about to end

    def stop(self) -> None:
        """From now on no game starts, and no flag falls."""
        self.stopping = True
        self.commits.start_draining()
