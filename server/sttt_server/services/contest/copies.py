"""Which teams play with source files that equal another team's, or the house's."""

from collections import defaultdict

import msgspec

from sttt_protocol import messages as m

from ...store.base import Database
from ..records import labels

_MOST_NAMED = 5
_decode = msgspec.json.Decoder(list[m.Fingerprint]).decode


def equal_sources(db: Database, tournament: int) -> dict[str, str]:
    """By the team's handle, in words: "search.py: Tigers, Lions; eval.py: the house"."""
    found = db.rows(
        "SELECT name, file_name, sha256, fingerprints FROM entrants "
        "JOIN versions USING (tournament, player) WHERE tournament = ? AND number = version "
        "ORDER BY seed",
        tournament,
    )
    # A version that was built before there were fingerprints has only its whole file's.
    files = {
        team: _decode(stored) or [m.Fingerprint(file_name, sha256)]
        for team, file_name, sha256, stored in found
    }
    holders: dict[str, dict[str, str]] = defaultdict(dict)
    shown = labels.of(db, files)
    for team, own in files.items():
        for file in own:
            holders[file.digest][team] = shown.get(team, team)
    flags = {team: _flag(team, own, holders) for team, own in files.items()}
    return {team: flag for team, flag in flags.items() if flag}


def _flag(team: str, own: list[m.Fingerprint], holders: dict[str, dict[str, str]]) -> str:
    if all(file.origin == "starter" for file in own):
        return "the starter, unchanged"
    remarks = []
    for file in own:
        others = [label for name, label in holders[file.digest].items() if name != team]
        if file.origin == "house":
            remarks.append(f"{file.name}: the house")
        elif others and not file.origin:
            remarks.append(f"{file.name}: {_some(others, ', ')}")
    return _some(remarks, "; ")


def _some(words: list[str], between: str) -> str:
    more = len(words) - _MOST_NAMED
    return between.join(words[:_MOST_NAMED] + [f"and {more} more"] * (more > 0))
