"""Figures for Prometheus. Counting is plain addition; the library is loaded at the first scrape."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from .store.writer import Batch

if TYPE_CHECKING:
    from prometheus_client import Metric

    from .hub import Hub


class Metrics:
    def __init__(self, hub: "Hub") -> None:
        self._hub = hub
        self.connections = self.moves = self.games = self._commits = self._commit_ms = 0
        self.refusals: Counter[str] = Counter()

    def count_commit(self, batch: Batch, took_ms: int) -> None:
        self._commits += 1
        self._commit_ms += took_ms
        self.moves += len(batch.moves) - len(batch.conflicts)

    def collect(self) -> Iterator["Metric"]:
        from prometheus_client.core import CounterMetricFamily as Total
        from prometheus_client.core import GaugeMetricFamily as Gauge
        from prometheus_client.core import SummaryMetricFamily as Summary

        hub = self._hub
        yield Gauge("sttt_connections", "Open sockets", self.connections)
        yield Gauge("sttt_players", "Connections that have said hello", len(hub.sessions))
        yield Gauge("sttt_live_games", "Games played or watched here", len(hub.live.by_key))
        yield Gauge("sttt_store_up", "1 while commits succeed", hub.store_trouble() is None)
        yield Total("sttt_moves", "Moves stored by this node", self.moves)
        yield Total("sttt_games_finished", "Games played or watched here that ended", self.games)
        yield Summary("sttt_commit_seconds", "Commits", self._commits, self._commit_ms / 1000)
        refusals = Total("sttt_refusals", "Errors sent to clients", labels=["code"])
        for code, count in self.refusals.items():
            refusals.add_metric([code], count)
        yield refusals

    def render(self) -> bytes:
        from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest

        registry = CollectorRegistry()
        registry.register(self)
        ProcessCollector(registry=registry)
        return generate_latest(registry)
