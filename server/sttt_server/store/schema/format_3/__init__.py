"""Format 3, by subject. Each list runs on both stores, after the lists before it."""

from .. import format_1, format_2
from . import access, builds, drafts, games, grading, names, people, privacy, tournaments

_SHARED = [
    *access.STATEMENTS,
    *games.STATEMENTS,
    *tournaments.STATEMENTS,
    *privacy.STATEMENTS,
    *people.STATEMENTS,
    *names.STATEMENTS,
    *builds.STATEMENTS,
    *grading.STATEMENTS,
    *drafts.STATEMENTS,
]
SQLITE = [*_SHARED, *people.SQLITE]
POSTGRES = [*_SHARED, *people.POSTGRES]
POSTGRES.append(format_2.compare_as_bytes(format_1.POSTGRES + format_2.POSTGRES + POSTGRES))
