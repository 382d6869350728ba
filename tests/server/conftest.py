import pytest

from tests.support.core import Core


@pytest.fixture
def start_core(tmp_path):
    cores = []

    def start(database=None, **limits):
        cores.append(Core(tmp_path, database, **limits))
        return cores[-1]

    yield start
    for core in cores:
        core.close()


@pytest.fixture
def core(start_core, database):
    """On each store. PostgreSQL has a wall clock of its own: see `sqlite_core`."""
    return start_core(database)


@pytest.fixture
def sqlite_core(start_core):
    return start_core()


@pytest.fixture
def players(core):
    return core.player("x"), core.player("o")
