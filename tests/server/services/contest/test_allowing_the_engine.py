"""Whether a hosted tournament's bots may import the house's engine."""

import pytest

from tests.server.services.contest.support import Contest, Worker, done


@pytest.mark.parametrize("terms", [{}, {"allow_engine": True}])
def test_builds_games_and_the_final_all_go_by_it(core, terms):
    allowed = bool(terms)
    cup = Contest(core, **terms).enter("ann")
    cup.hand_in("bob")
    (worker := Worker(cup)).build()
    assert worker.order["allow_engine"] is allowed
    cup.start()
    assert worker.take()["allow_engine"] is allowed
    done(worker.finish())
    worker.play_all()
    assert Contest(core, name="final", seed_from=["cup"]).info["allow_engine"] is allowed


def test_a_tournament_that_is_not_hosted_refuses_it(sqlite_core):
    terms = {"tournament": "cup", "format": "swiss", "allow_engine": True}
    assert "only a hosted" in sqlite_core.host().ask("create_tournament", **terms)["message"]
