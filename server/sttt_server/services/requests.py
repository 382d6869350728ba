"""Every request that the database serves. A module's routes count once it is listed here."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sttt_protocol.messages import Event, Request

from ..store.base import Database, Transaction
from . import qr_codes, tournaments
from .accounts import (
    devices,
    display_names,
    entering,
    helpers,
    login,
    moderation,
    profiles,
    renaming,
    signing_in,
)
from .contest import (
    drafts,
    hand_ins,
    leases,
    moves,
    queues,
    reports,
    term,
    test_games,
    test_leases,
    workers,
    yardsticks,
)
from .exports import private, public
from .games import absence, actions, history, practice, reviews, voiding
from .lobby import challenges, overview, seeks
from .records import labels, visibility
from .records.visibility import Viewer
from .rosters import importing, members, tables, undoing
from .routes import Caller, Command, Query, Route, collect

_MODULES = (
    *(private, public),
    *(devices, login, moderation, profiles, renaming, signing_in),
    *(absence, actions, history, practice, reviews, voiding),
    *(challenges, overview, seeks),
    *(*tournaments.ROUTES, entering),
    *(drafts, test_games, test_leases, yardsticks),
    *(hand_ins, leases, moves, queues, reports, term, workers),
    *(display_names, helpers, qr_codes),
    *(importing, members, tables, undoing),
)


def _with_labels(routes: dict[type[Request], Route]) -> dict[type[Request], Route]:
    """Has each reply carry the labels of the players that it names."""

    def labelling(serve: Callable[..., Any]) -> Callable[..., Any]:
        def serve_and_label(db: Database, *arguments: Any) -> Any:
            return labels.attach(db, serve(db, *arguments))

        return serve_and_label

    return {kind: replace(route, serve=labelling(route.serve)) for kind, route in routes.items()}


COMMANDS = _with_labels(collect(Command, _MODULES))
QUERIES = _with_labels(collect(Query, _MODULES))


def answer(viewer: Viewer, request: Request, db: Database) -> Event:
    """A query that anybody may make."""
    visibility.check(db, viewer, request)
    route = QUERIES[type(request)]
    if route.lists:
        return route.serve(db, visibility.sight_of(db, viewer), request)
    return route.serve(db, request)


def carry_out(viewer: Viewer, caller: Caller, request: Request, tx: Transaction) -> Event | None:
    """A command that anybody may give."""
    visibility.check(tx, viewer, request)
    return COMMANDS[type(request)].serve(tx, caller, request)
