"""The tables, as a list of migrations. A released migration never changes: append a new one.

`{serial}` is an integer key that is never reused, `{blob}` is bytes, and `{keyed}` after a
table stores it by its primary key. `{position}` is the function that finds one text in another.
Times that end in `_at` are milliseconds since 1970.
Name a table before any that refers to it.
"""

from collections.abc import Callable, Mapping, Sequence

from ..base import Row, StoreError
from . import format_1, format_2, format_3

Migration = Sequence[str]

SQLITE_MIGRATIONS: list[Migration] = [format_1.SQLITE, format_2.SQLITE, format_3.SQLITE]
POSTGRES_MIGRATIONS: list[Migration] = [format_1.POSTGRES, format_2.POSTGRES, format_3.POSTGRES]


def stored_format(execute: Callable[[str], list[Row]], migrations: Sequence[Migration]) -> int:
    """Refuses data that is too new for this program."""
    version: int = execute("SELECT coalesce(max(version), 0) FROM schema_version")[0][0]
    if version > len(migrations):
        raise StoreError(
            f"the data is from a newer version of this program (format {version}; "
            f"this one reads up to {len(migrations)}). Upgrade the program"
        )
    return version


def migrate(
    execute: Callable[[str], list[Row]], migrations: Sequence[Migration], words: Mapping[str, str]
) -> None:
    """Brings the schema up to date. The caller holds one exclusive transaction around this."""
    execute("CREATE TABLE IF NOT EXISTS schema_version (version INTEGER NOT NULL)")
    version = stored_format(execute, migrations)
    for number, statements in enumerate(migrations[version:], version + 1):
        for statement in statements:
            execute(statement.format(**words))
        execute(f"INSERT INTO schema_version VALUES ({number})")
