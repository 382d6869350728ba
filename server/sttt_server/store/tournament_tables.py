"""The tournaments' part of schema version 1. See `schema` for the placeholders."""

TOURNAMENT_TABLES: list[str] = []
