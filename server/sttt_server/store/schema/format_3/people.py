"""Format 3: people, and the members of teams. `services.records.people` explains the columns."""

STATEMENTS: list[str] = [
    "CREATE TABLE people (id {serial}, token_hash {blob} UNIQUE, session BIGINT)",
    """CREATE TABLE members (
        id {serial}, tournament BIGINT NOT NULL, player BIGINT NOT NULL, person BIGINT,
        in_team INTEGER NOT NULL, entrant TEXT NOT NULL, name TEXT NOT NULL DEFAULT '',
        number TEXT NOT NULL DEFAULT '', address TEXT NOT NULL DEFAULT '', details TEXT NOT NULL,
        file BIGINT NOT NULL DEFAULT 0, made_account INTEGER NOT NULL DEFAULT 0,
        added_by BIGINT NOT NULL DEFAULT 0, removed_by BIGINT,
        name_key TEXT NOT NULL DEFAULT '')""",
    "CREATE INDEX members_by_tournament ON members (tournament, player)",
    *(
        f"CREATE INDEX members_by_{column} ON members ({column})"
        for column in ("player", "person", "number", "address", "name_key", "file")
    ),
]

# An entrant's rows were one JSON list, and each store has its own way to take that apart.
_MOVE_ROWS = """INSERT INTO members (tournament, player, file, in_team, entrant, details)
    SELECT tournament, player, -tournament,
        CASE WHEN json_array_length({list}) > 1 THEN 1 ELSE 0 END,
        coalesce((SELECT shown FROM display_names WHERE display_names.player = roster_rows.player),
            (SELECT name FROM players WHERE players.id = roster_rows.player), ''),
        CAST(item.value AS TEXT)
    FROM roster_rows, {items} ORDER BY tournament, player, item.key"""
SQLITE = [
    _MOVE_ROWS.format(list="details", items="json_each(details) AS item"),
    "DROP TABLE roster_rows",
]
POSTGRES = [
    _MOVE_ROWS.format(
        list="details::json",
        items="json_array_elements(details::json) WITH ORDINALITY AS item (value, key)",
    ),
    "DROP TABLE roster_rows",
]
