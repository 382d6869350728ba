"""What each request does to the database. Importing this package registers every route."""

from . import admin, challenges, history, login, seeks, table, tournaments

__all__ = ["admin", "challenges", "history", "login", "seeks", "table", "tournaments"]
