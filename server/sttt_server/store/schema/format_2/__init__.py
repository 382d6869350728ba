"""Format 2, by subject. Each list runs on both stores, after the lists before it."""

import re

from .. import format_1
from . import accounts, games, hosting, lobby, reviews, submissions, tournaments

_SHARED = [
    *accounts.STATEMENTS,
    *lobby.STATEMENTS,
    *games.STATEMENTS,
    *tournaments.STATEMENTS,
    *hosting.STATEMENTS,
    *submissions.STATEMENTS,
    *reviews.STATEMENTS,
]
SQLITE = [*_SHARED]
POSTGRES = [
    *_SHARED,
    # `postgres.node` says what these are for.
    """ALTER TABLE nodes ADD secret BIGINT NOT NULL DEFAULT 0,
        ADD connection BIGINT NOT NULL DEFAULT 0, ADD shifted_ms BIGINT NOT NULL DEFAULT 0,
        ADD inbox BYTEA[], ADD conflicts BIGINT[]""",
    "DELETE FROM mail",
]


def compare_as_bytes(statements: list[str]) -> str:
    """Has all text compare, sort and change case as in SQLite, whatever the database's locale."""
    tables = re.findall(r"CREATE TABLE (\w+)", " ".join(statements))
    return f"""DO $$ DECLARE change TEXT; BEGIN FOR change IN
        SELECT format('ALTER TABLE %I ', table_name)
            || string_agg(format('ALTER %I TYPE TEXT COLLATE "C"', column_name), ', ')
        FROM information_schema.columns WHERE table_schema = current_schema()
            AND data_type = 'text' AND table_name IN ('{"', '".join(tables)}')
        GROUP BY table_name
    LOOP EXECUTE change; END LOOP; END $$"""


POSTGRES.append(compare_as_bytes(format_1.POSTGRES + POSTGRES))
