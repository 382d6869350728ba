from tests.server.conftest import core, sqlite_core, start_core

__all__ = ["core", "sqlite_core", "start_core"]
