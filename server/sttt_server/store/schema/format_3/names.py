"""Format 3: names, and signing in again."""

STATEMENTS: list[str] = [
    # `label` is what people see. `look` is the same for names that look alike; SQL cannot work it
    # out, so `labels.fill_in_looks` does that when the server starts.
    "ALTER TABLE display_names ADD COLUMN label TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE display_names ADD COLUMN look TEXT NOT NULL DEFAULT ''",
    "UPDATE display_names SET label = shown",
    "CREATE INDEX display_names_by_look ON display_names (look)",
    """CREATE INDEX players_by_look ON players (
        replace(lower(replace(replace(replace(name, 'I', 'l'), '1', 'l'), '0', 'o')), 'rn', 'm'))
        WHERE named = 1""",
    "CREATE INDEX players_renamed ON players (id) WHERE former_names != ''",
    # The display names that a player had before, so that erasing finds the notes that have them.
    "CREATE TABLE earlier_names (id {serial}, player BIGINT NOT NULL, name TEXT NOT NULL)",
    "CREATE INDEX earlier_names_by_player ON earlier_names (player, id)",
    "ALTER TABLE audit ADD COLUMN player BIGINT",
    """UPDATE audit SET player = coalesce(
            (SELECT id FROM players WHERE lower(name) = lower(subject)),
            (SELECT max(id) FROM players WHERE former_names != ''
                AND replace(' ' || former_names || ' ', ' ' || lower(subject) || ' ', '')
                    != ' ' || former_names || ' '))
        WHERE action IN (
            'kick', 'ban', 'unban', 'reset_token', 'rename', 'display_name', 'void_results')""",
    # `stands_for` is the hash of a player's token, or of a team member's.
    """CREATE TABLE device_tokens (
        id {serial}, token_hash {blob} NOT NULL UNIQUE, stands_for {blob} NOT NULL)""",
    "CREATE INDEX device_tokens_by_owner ON device_tokens (stands_for, id)",
    """CREATE TABLE sign_in_codes (
        stands_for {blob} PRIMARY KEY, code_hash {blob} NOT NULL, expires_at BIGINT NOT NULL)""",
    "CREATE INDEX sign_in_codes_by_code ON sign_in_codes (code_hash)",
    """CREATE TABLE sign_in_requests (
        number BIGINT PRIMARY KEY, token_hash {blob} NOT NULL, name TEXT NOT NULL,
        address TEXT NOT NULL, asked_at BIGINT NOT NULL, refused INTEGER NOT NULL DEFAULT 0)""",
]
