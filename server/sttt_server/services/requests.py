"""Every request that the database serves. A module's routes count once it is listed here."""

from . import qr_codes
from .accounts import display_names, entering, helpers, login, moderation, profiles, renaming
from .contest import hand_ins, leases, moves, queues, reports, term, workers
from .games import absence, actions, history, practice, reviews, voiding
from .lobby import challenges, overview, seeks
from .rosters import importing, tables
from .routes import Command, Query, collect
from .tournaments import entries, host, info, setup, views

_MODULES = (
    *(login, moderation, profiles, renaming),
    *(absence, actions, history, practice, reviews, voiding),
    *(challenges, overview, seeks),
    *(entries, host, info, setup, views, entering),
    *(hand_ins, leases, moves, queues, reports, term, workers),
    *(display_names, helpers, importing, tables, qr_codes),
)
COMMANDS = collect(Command, _MODULES)
QUERIES = collect(Query, _MODULES)
