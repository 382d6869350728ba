import pytest

from sttt_server.services.tournaments import repository, runner

from .test_formats import run_job


@pytest.fixture
def plans(monkeypatch):
    """Holds the runner's plans back. Each call of what it gives makes one, to be applied later."""
    review = runner.review
    monkeypatch.setattr(runner, "review", lambda *_: None)

    def make(core):
        with core.pipeline.reader.snapshot() as db:
            job = review(db, repository.named(db, "cup").id)
        return job and (lambda: run_job(core, job))

    return make
