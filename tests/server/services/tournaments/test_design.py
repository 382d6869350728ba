"""What `lint-imports` cannot see."""

import re
from pathlib import Path

import sttt_server

SERVER = Path(sttt_server.__file__).parent
TABLES = r"tournaments|entrants|pairings|stages|tournament_\w+|league_\w+"


def files_with(pattern, folder):
    paths = (SERVER / folder).rglob("*.py")
    return {path.name for path in paths if re.search(pattern, path.read_text())}


def test_one_file_writes_the_tournaments_tables():
    assert files_with(rf"(UPDATE|INSERT INTO|DELETE FROM) ({TABLES})\b", "services") == {
        "repository.py"
    }


def test_one_file_of_the_tournaments_holds_their_sql():
    assert files_with(r"\bSELECT\b", "services/tournaments") == {"repository.py"}


def test_tournaments_and_contests_never_ask_which_store_they_run_on():
    for folder in "services/tournaments", "services/contest", "domain":
        assert files_with(r"\.overlaps\b|store\.kind", folder) == set()
