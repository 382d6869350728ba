import pytest

from bench.openings import images
from sttt_protocol.openings import balanced_openings
from sttt_protocol.rules import RULE_SETS


def test_the_openings_are_legal_and_differ_under_every_symmetry():
    openings = balanced_openings()
    assert len({frozenset(images(opening)) for opening in openings}) == len(openings) == 200


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_engine_finds_each_opening_level(rules):
    pytest.importorskip("numba")
    from sttt_client.engine.analyser import Analyser

    engine = Analyser()
    for opening in balanced_openings():
        assert engine.search(rules, opening, nodes=1_000)[0].score == pytest.approx(0.5, abs=0.07)
