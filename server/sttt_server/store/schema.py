"""The tables, as a list of migrations. A released migration never changes: append a new one.

`{serial}` is an integer key that is never reused, `{blob}` is bytes, and `{keyed}` after a
table stores it by its primary key. Times that end in `_at` are milliseconds since 1970.
Name a table before any that refers to it.
"""

from collections.abc import Callable, Mapping, Sequence

from .base import Row, StoreError
from .tournament_tables import TOURNAMENT_TABLES

Migration = Sequence[str]

_VERSION_1 = [
    "CREATE TABLE switches (name TEXT PRIMARY KEY, value BIGINT NOT NULL)",
    "CREATE TABLE admin_tokens (holder TEXT PRIMARY KEY, token_hash {blob} NOT NULL)",
    """CREATE TABLE audit (
        id {serial}, done_at BIGINT NOT NULL,
        action TEXT NOT NULL, subject TEXT NOT NULL, note TEXT NOT NULL)""",
    """CREATE TABLE nodes (
        id {serial}, seen_at BIGINT NOT NULL, steady_since BIGINT NOT NULL,
        batch BIGINT NOT NULL DEFAULT 0)""",
    # `session` is set while the player is connected. `balance` is games as X less games as O.
    # No clock of the player's is charged for time before `clock_from`.
    """CREATE TABLE players (
        id {serial}, name TEXT NOT NULL, token_hash {blob} NOT NULL UNIQUE,
        registered INTEGER NOT NULL, human INTEGER NOT NULL, named INTEGER NOT NULL,
        node BIGINT NOT NULL DEFAULT 0, session BIGINT, address TEXT NOT NULL DEFAULT '',
        seen_at BIGINT NOT NULL, clock_from BIGINT NOT NULL DEFAULT 0,
        playing INTEGER NOT NULL DEFAULT 0, balance INTEGER NOT NULL DEFAULT 0,
        last_opponent BIGINT NOT NULL DEFAULT 0)""",
    "CREATE UNIQUE INDEX players_by_name ON players (lower(name))",
    "CREATE INDEX players_online ON players (lower(name)) WHERE session IS NOT NULL",
    "CREATE INDEX guests_away ON players (seen_at) WHERE registered = 0 AND session IS NULL",
    "CREATE TABLE bans (name TEXT PRIMARY KEY, reason TEXT NOT NULL)",
    # A game keeps its players' names, because a guest's row is deleted in time.
    """CREATE TABLE games (
        id {serial}, x_id BIGINT NOT NULL, o_id BIGINT NOT NULL, x TEXT NOT NULL, o TEXT NOT NULL,
        rules TEXT NOT NULL, clock TEXT NOT NULL, rated INTEGER NOT NULL, tournament TEXT,
        started_at BIGINT NOT NULL, ended_at BIGINT, result TEXT, reason TEXT, log {blob},
        draw_side TEXT, draw_until_ply INTEGER)""",
    "CREATE INDEX games_live ON games (id) WHERE result IS NULL",
    "CREATE INDEX games_by_x ON games (lower(x), id)",
    "CREATE INDEX games_by_o ON games (lower(o), id)",
    """CREATE INDEX games_by_tournament ON games (lower(tournament), id)
        WHERE tournament IS NOT NULL""",
    # A seat lasts from a game's start until its player has been told the result.
    """CREATE TABLE seats (
        player BIGINT NOT NULL, game BIGINT NOT NULL, PRIMARY KEY (player, game)) {keyed}""",
    # In a seek or a challenge, '' stands for a term that was left out.
    """CREATE TABLE seeks (
        id {serial}, player BIGINT NOT NULL, human INTEGER NOT NULL, room TEXT NOT NULL,
        rated INTEGER NOT NULL, rules TEXT NOT NULL, clock TEXT NOT NULL, side TEXT NOT NULL,
        opponent TEXT NOT NULL, rating DOUBLE PRECISION NOT NULL, made_at BIGINT NOT NULL)""",
    "CREATE INDEX seeks_by_room ON seeks (room, rated, id)",
    "CREATE INDEX seeks_by_player ON seeks (player)",
    """CREATE TABLE challenges (
        id {serial}, challenger BIGINT NOT NULL, target BIGINT NOT NULL, rules TEXT NOT NULL,
        clock TEXT NOT NULL, side TEXT NOT NULL, rated INTEGER NOT NULL,
        rematch_of BIGINT NOT NULL, expires_at BIGINT NOT NULL)""",
    "CREATE INDEX challenges_by_challenger ON challenges (challenger)",
    "CREATE INDEX challenges_by_target ON challenges (target)",
    """CREATE TABLE ratings (
        player BIGINT NOT NULL, rules TEXT NOT NULL, human INTEGER NOT NULL,
        rating DOUBLE PRECISION NOT NULL, deviation DOUBLE PRECISION NOT NULL,
        volatility DOUBLE PRECISION NOT NULL, played_at BIGINT NOT NULL,
        wins BIGINT NOT NULL, draws BIGINT NOT NULL, losses BIGINT NOT NULL,
        PRIMARY KEY (player, rules)) {keyed}""",
    "CREATE INDEX ratings_by_rank ON ratings (rules, human, rating)",
    """CREATE TABLE rating_changes (
        player BIGINT NOT NULL, game BIGINT NOT NULL, old_rating DOUBLE PRECISION NOT NULL,
        rating DOUBLE PRECISION NOT NULL, deviation DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (player, game)) {keyed}""",
    """CREATE TABLE rivalries (
        player BIGINT NOT NULL, opponent BIGINT NOT NULL,
        wins BIGINT NOT NULL, draws BIGINT NOT NULL, losses BIGINT NOT NULL,
        PRIMARY KEY (player, opponent)) {keyed}""",
    "CREATE INDEX rivalries_by_games ON rivalries (player, (wins + draws + losses), opponent)",
    *TOURNAMENT_TABLES,
]

SQLITE_MIGRATIONS: list[Migration] = [
    [*_VERSION_1, "CREATE TABLE journal (id INTEGER PRIMARY KEY, entries BLOB NOT NULL)"],
]
POSTGRES_MIGRATIONS: list[Migration] = [
    [
        *_VERSION_1,
        """CREATE TABLE live_logs (
            game BIGINT PRIMARY KEY, log BYTEA NOT NULL, nodes BIGINT[] NOT NULL,
            moved_at BIGINT NOT NULL) WITH (fillfactor = 50)""",
        "CREATE TABLE mail (id {serial}, node BIGINT NOT NULL, notices BYTEA NOT NULL)",
        "CREATE INDEX mail_by_node ON mail (node)",
    ],
]


def migrate(
    execute: Callable[[str], list[Row]], migrations: Sequence[Migration], words: Mapping[str, str]
) -> None:
    """Brings the schema up to date. The caller holds one exclusive transaction around this."""
    execute("CREATE TABLE IF NOT EXISTS schema_version (version INTEGER NOT NULL)")
    version = execute("SELECT coalesce(max(version), 0) FROM schema_version")[0][0]
    if version > len(migrations):
        raise StoreError(
            f"the data is from a newer version of this program (format {version}; "
            f"this one reads up to {len(migrations)}). Upgrade the program"
        )
    for number, statements in enumerate(migrations[version:], version + 1):
        for statement in statements:
            execute(statement.format(**words))
        execute(f"INSERT INTO schema_version VALUES ({number})")
