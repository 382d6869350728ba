"""Figures for Prometheus. Each owner counts its own; the library is loaded at the first scrape."""

from types import SimpleNamespace
from typing import Any

from ..core.state import State


def render(state: State, connections: int) -> bytes:
    from prometheus_client import ProcessCollector, generate_latest
    from prometheus_client.core import CounterMetricFamily as Total
    from prometheus_client.core import GaugeMetricFamily as Gauge
    from prometheus_client.core import SummaryMetricFamily as Summary

    commits, games = state.commits, state.games
    refusals = Total("sttt_refusals", "Errors sent to clients", labels=["code"])
    for code, count in state.rates.refusals.items():
        refusals.add_metric([code], count)
    figures = [
        Gauge("sttt_connections", "Open sockets", connections),
        Gauge("sttt_players", "Connections that have said hello", len(state.presence.clients)),
        Gauge("sttt_live_games", "Games played or watched here", len(games.by_key)),
        Gauge("sttt_store_up", "1 while commits succeed", commits.trouble() is None),
        Total("sttt_moves", "Moves stored by this node", commits.moves),
        Total("sttt_games_finished", "Games played or watched here that ended", games.finished),
        Summary("sttt_commit_seconds", "Commits", commits.count, commits.writer.seconds),
        refusals,
        *ProcessCollector(registry=None).collect(),
    ]
    collector: Any = SimpleNamespace(collect=lambda: figures)
    return generate_latest(collector)
