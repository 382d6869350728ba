import csv
import json
from collections import defaultdict

import pytest

from sttt_server.services.exports import paging, public
from sttt_server.services.tournaments import views
from tests.server.services.contest.support import Contest, Worker, done


def export(cup, type="get_export"):
    files, cursor = defaultdict(bytes), None
    while True:
        page = done(cup.ask(type, cursor=cursor))
        assert sum(len(piece["data"]) for piece in page["pieces"]) <= paging.REPLY_BYTES
        for piece in page["pieces"]:
            files[piece["path"]] += piece["data"]
        if not (cursor := page.get("next")):
            return files


def table(data):
    return list(csv.DictReader(data.decode("utf-8-sig").splitlines()))


@pytest.fixture
def cup(core):
    cup = Contest(core, games_per_pairing=2).enter("ann", "bob", "cy").start()
    Worker(cup).play_all()
    return cup


def test_small_pages_and_slices_join_into_the_same_files(cup, monkeypatch):
    whole, pairings = export(cup), cup.ask("get_pairings")["pairings"]
    monkeypatch.setattr(paging, "REPLY_BYTES", 700)
    monkeypatch.setattr(public, "_GAMES_ON_A_PAGE", 4)
    monkeypatch.setattr(views, "_PAGE", 2)
    in_bits = export(cup)
    assert in_bits.keys() == whole.keys()
    for path in whole.keys() - {"results.js", "replays/0.js"}:  # these have a line for each page
        assert in_bits[path] == whole[path]
    assert json.loads(in_bits["pairings.json"])["pairings"] == pairings
    assert list(map(json.loads, in_bits["games.jsonl"].splitlines())) == cup.games
    assert len(cup.games) == 6


def test_slices_of_two_different_tables_are_never_joined(sqlite_core, monkeypatch):
    cup = Contest(sqlite_core).enter("ann")
    cursor = cup.ask("get_export")["next"]
    monkeypatch.setattr(paging, "REPLY_BYTES", 100)
    cursor = cup.ask("get_export", cursor=cursor)["next"]
    assert cup.enter("bob").ask("get_export", cursor=cursor)["code"] == "conflict"
    for wrong in "9-0-0-0", "1-x", "1-0-0-0\n":
        assert cup.ask("get_export", cursor=wrong)["code"] == "bad_message"


def test_the_private_folder_is_for_the_host_and_helpers(cup):
    assert cup.nameless.ask("get_private_export", tournament="cup")["code"] == "forbidden"
    done(cup.ask("extend_deadline", team="bob", until=4_102_444_800_000, note="=ill"))
    files = export(cup, "get_private_export")
    assert {row["name"] for row in table(files["grades.csv"])} == {"ann", "bob", "cy"}
    versions = {row["name"]: row for row in table(files["versions.csv"])}
    assert (versions["bob"]["version"], versions["bob"]["extension"][:4]) == ("1", "2100")
    assert table(files["record.csv"])[-1]["action"] == "extension"
    assert not any(b"=ill" in data for data in export(cup).values())


def test_the_public_folder_holds_nothing_private(sqlite_core):
    cup = Contest(sqlite_core, allow_engine=True)
    roster = b"team,name,email\nReds,Quillon,q@example.org\nBlues,Xanthe,x@example.org\n"
    issued = done(cup.ask("enter_roster", data=roster))["tokens"]
    cup.tokens |= {one["name"]: one["token"] for one in issued}
    Worker(cup.enter("Reds", "Blues").start()).play_all()
    everything = b"".join(export(cup).values()).decode()
    secrets = "Quillon", "Xanthe", "example.org", cup.info["code"], *cup.tokens.values()
    assert "Reds" in everything and [one for one in secrets if one in everything] == []
    conditions = json.loads(export(cup, "get_private_export")["conditions.json"])
    assert conditions["allow_engine"] is True and "limits" in conditions["sandboxes"][0]
