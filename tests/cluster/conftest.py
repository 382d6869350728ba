import pytest


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
def nodes(start_server, url):
    return [start_server("--database", url, "--limit-return-ms", 30_000) for _ in range(2)]
