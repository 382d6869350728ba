import pytest

from tests.server.services.contest.support import Contest, Worker, done
from tests.support.core import ADMIN_TOKEN

BEGIN = {"file_name": "bot.py", "size": 1}


def record(cup, *actions):
    entries = cup.ask("get_tournament_log")["entries"]
    return [(e["subject"], e["note"], e.get("by", "")) for e in entries if e["action"] in actions]


def hand_in_for(cup, team, token):
    about = {"token": token, "team": team}
    upload = done(cup.ask("begin_upload", **BEGIN, **about))["upload"]
    done(cup.ask("upload_part", upload=upload, start=0, data=b"#", **about))
    return done(cup.ask("hand_in", upload=upload, **about))["versions"][0]


def versions_played(cup, team):
    return {game[f"{side}_version"] for game in cup.games for side in "xo" if game[side] == team}


def test_an_extension_is_for_one_team_and_runs_out(sqlite_core):
    core = sqlite_core
    now = core.wall_ms()
    cup = Contest(core, deadline=now + 2000).enter("ann", "bob")
    assert "later than" in cup.ask("extend_deadline", team="ann", until=now + 1500)["message"]
    done(cup.ask("extend_deadline", team="ANN", until=now + 6000, note="ill"))
    core.wait(3000)
    assert "deadline" in cup.as_team("bob", "begin_upload", **BEGIN)["message"]
    shown = cup.enter("ann").as_team("ann", "get_versions")
    assert (shown["current"], shown["frozen"], shown["closes_at"]) == (2, False, now + 6000)
    core.wait(3500)
    assert "deadline" in cup.as_team("ann", "use_version", version=1)["message"]
    [(team, note, by)] = record(cup, "extension")
    assert (team, by) == ("ann", "host") and note.endswith("; ill")


def test_an_extension_can_be_taken_back(core):
    cup = Contest(core).enter("ann", "bob").start()
    for _ in range(2):
        done(cup.ask("extend_deadline", team="ann", until=2**44))
    assert not cup.as_team("ann", "get_versions")["frozen"]
    done(cup.ask("extend_deadline", team="ann"))
    assert cup.as_team("ann", "get_versions")["frozen"]
    assert cup.ask("extend_deadline", team="ann")["code"] == "not_found"


def test_the_host_and_a_helper_hand_in_after_the_deadline(sqlite_core):
    cup = Contest(sqlite_core, deadline=sqlite_core.wall_ms() + 1000).enter("ann")
    helper = cup.ask("add_helper", helper="Desk")["token"]
    Contest(sqlite_core, name="other")
    stranger = cup.host.ask("add_helper", tournament="other", helper="Desk")["token"]
    sqlite_core.wait(1500)
    assert hand_in_for(cup, "ann", ADMIN_TOKEN)["by"] == "host"
    assert hand_in_for(cup, "ann", helper)["by"] == "helper Desk"
    assert cup.ask("begin_upload", token=stranger, team="ann", **BEGIN)["code"] == "forbidden"
    assert cup.ask("get_file", token=helper, team="ann", version=1)["code"] == "forbidden"
    assert record(cup, "hand_in") == [
        ("ann", "version 1", ""),
        ("ann", "version 2, after hand-ins had closed", "host"),
        ("ann", "version 3, after hand-ins had closed", "helper Desk"),
    ]


@pytest.mark.parametrize("format", ["round-robin", "swiss", "knockout"])
def test_an_event_in_rounds_is_frozen_at_its_start(sqlite_core, format):
    cup = Contest(sqlite_core, format, games_per_pairing=2).enter("ann", "ann", "bob", "cy", "di")
    worker = Worker(cup.start())
    assert "has started" in cup.as_team("ann", "begin_upload", **BEGIN)["message"]
    assert "has started" in cup.as_team("ann", "use_version", version=1)["message"]
    while not versions_played(cup, "ann"):
        worker.take(), worker.finish()
    hand_in_for(cup, "ann", ADMIN_TOKEN)
    worker.build()
    worker.play_all()
    shown = cup.as_team("ann", "get_versions")
    assert versions_played(cup, "ann") == {2} and (shown["current"], shown["next"]) == (2, 3)


def test_a_notice_reaches_teams_until_it_is_taken_down(core):
    cup = Contest(core).enter("ann")
    for text in "First", " Memory is now 1 GB.\nHand in again. ":
        done(cup.ask("post_notice", text=text))
    assert cup.as_team("ann", "get_versions")["notice"] == "Memory is now 1 GB.\nHand in again."
    assert cup.ask("post_notice", text="\x1b[2J")["code"] == "bad_message"
    done(cup.ask("post_notice"))
    assert "notice" not in cup.as_team("ann", "get_versions")


def test_failed_versions_are_checked_again_and_the_host_sees_who_has_no_bot(core):
    cup = Contest(core).enter(*["ann"] * 4, "bob", outcome="failed", words="Too large.\nDetails")
    cup.enter("bob")
    ann, bob = cup.ask("get_sources")["sources"]
    assert (ann["version"], ann["latest"]["words"]) == (None, "Too large.")
    assert bob["version"]["number"] == 2
    assert [cup.ask("check_again")["versions"] for _ in range(2)] == [4, 0]
    worker = Worker(cup)
    for _ in range(4):
        worker.build()
    assert cup.versions("ann") == (4, ["failed", "passed", "passed", "passed"])
    assert cup.versions("bob") == (2, ["passed", "passed"])
