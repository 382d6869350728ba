import hashlib
import random

import pytest

from tests.server.services.contest.support import Contest, Worker, done
from tests.support.core import ADMIN_TOKEN


def stored_bytes(core):
    [(stored,)] = core.rows("SELECT coalesce(sum(length(data)), 0) FROM file_parts")
    [(counted,)] = core.rows(
        "SELECT coalesce(sum(amount), 0) FROM totals WHERE name = 'file_bytes'"
    )
    assert stored == counted
    return stored


def test_a_hand_in_enters_the_team_and_comes_back_whole(core):
    cup, data = Contest(core), random.Random(1).randbytes(700_001)
    version = cup.hand_in("ann", data)
    assert (version["number"], version["sha256"]) == (1, hashlib.sha256(data).hexdigest())
    assert cup.info["entrants"] == 1 and cup.versions("ann") == (None, ["waiting"])
    first = cup.as_team("ann", "get_file", version=1)["data"]
    assert first + cup.as_team("ann", "get_file", version=1, start=len(first))["data"] == data


def test_every_step_can_be_repeated_and_none_skipped(core):
    cup = Contest(core)
    upload = cup.as_team("ann", "begin_upload", file_name="bot.c", size=60_002)["upload"]

    def send(start, size):
        return cup.as_team("ann", "upload_part", upload=upload, start=start, data=bytes(size))

    assert "starts at 0" in send(60_000, 2)["message"] and "60000 bytes" in send(0, 5)["message"]
    assert [send(0, 60_000)["type"], send(0, 60_000)["type"]] == ["ok", "ok"]
    assert "only 60000" in cup.as_team("ann", "hand_in", upload=upload)["message"]
    done(send(60_000, 2))
    for _ in range(2):
        done(cup.as_team("ann", "hand_in", upload=upload))
    assert cup.versions("ann") == (None, ["waiting"])


def test_a_failed_version_replaces_nothing_and_a_team_can_go_back(core):
    cup = Contest(core).enter("ann", "ann").enter("ann", outcome="failed", words="line 3\0")
    assert cup.versions("ann") == (2, ["passed", "passed", "failed"])
    assert cup.as_team("ann", "get_versions", version=3)["versions"][0]["words"] == "line 3"
    assert cup.as_team("ann", "use_version", version=3)["code"] == "conflict"
    assert cup.as_team("ann", "use_version", version=4)["code"] == "not_found"
    done(cup.as_team("ann", "use_version", version=1))
    assert cup.versions("ann")[0] == 1


def test_a_slow_build_does_not_replace_a_later_version(core):
    cup = Contest(core)
    cup.hand_in("ann")
    (slow := Worker(cup)).take()
    cup.enter("ann")
    done(slow.ask("report_build", lease=slow.lease, outcome="passed", language="c", words=""))
    assert cup.versions("ann") == (2, ["passed", "passed"])


@pytest.mark.parametrize(
    ("type", "fields"),
    [
        ("get_file", {"version": 1}),
        ("get_versions", {}),
        ("get_bot_reports", {}),
        ("use_version", {"version": 1}),
        ("begin_upload", {"file_name": "bot.py", "size": 1}),
    ],
)
def test_only_the_team_and_the_host_get_at_its_things(sqlite_core, type, fields):
    cup = Contest(sqlite_core).enter("ann", "bob")
    assert cup.as_team("bob", type, team="ann", **fields)["code"] == "forbidden"
    done(cup.ask(type, token=ADMIN_TOKEN, team="ANN", **fields))
    workers_token = cup.host.ask("create_worker_token", name="lab")["tokens"][0]["token"]
    assert cup.ask(type, token=workers_token, team="ann", **fields)["code"] == "forbidden"


def test_another_team_cannot_touch_an_upload(sqlite_core):
    cup = Contest(sqlite_core)
    assert cup.as_team("bob", "hand_in", upload=cup.upload("ann"))["code"] == "not_found"


def test_who_may_not_hand_in_is_told_before_sending_a_byte(sqlite_core):
    cup = Contest(sqlite_core, entry="roster")
    begin = {"file_name": "bot.py", "size": 1}
    assert "roster" in cup.as_team("ann", "begin_upload", **begin)["message"]
    assert "register" in cup.ask("begin_upload", token=cup.nameless.token, **begin)["message"]
    done(cup.ask("edit_tournament", entry="open"))
    too_large = cup.as_team("ann", "begin_upload", file_name="bot.py", size=20 * 2**20 + 1)
    assert "the limit is 20 MB" in too_large["message"]
    done(cup.ask("edit_tournament", hosted=False))
    assert "takes no hand-ins" in cup.as_team("ann", "begin_upload", **begin)["message"]


def test_the_deadline_freezes_versions_but_a_timely_one_is_built_and_plays(sqlite_core):
    cup = Contest(sqlite_core, deadline=sqlite_core.wall_ms() + 5000).enter("ann", "bob")
    cup.hand_in("ann")
    (builder := Worker(cup)).take()
    late = cup.upload("bob")
    cup.start()
    sqlite_core.wait(6000)
    assert "deadline" in cup.as_team("bob", "hand_in", upload=late)["message"]
    assert "deadline" in cup.as_team("ann", "use_version", version=1)["message"]
    assert not Worker(cup).take()
    report = {"outcome": "passed", "language": "python", "words": ""}
    done(builder.ask("report_build", lease=builder.lease, **report))
    assert builder.play_all() == 2
    versions = [{g["x"]: g["x_version"], g["o"]: g["o_version"]} for g in cup.games]
    assert versions == [{"ann": 2, "bob": 1}] * 2


def test_what_one_team_can_hold_is_bounded(start_core):
    core = start_core(hand_in_bytes=100)
    cup = Contest(core).enter("ann")
    for _ in range(14):
        cup.hand_in("ann", bytes(100))
    for _ in range(6):
        cup.upload("ann", bytes(100))
    assert cup.versions("ann") == (1, ["passed", *["failed"] * 11, *["waiting"] * 3])
    assert stored_bytes(core) <= 1300
    done(cup.as_team("ann", "get_file", version=1))
    assert "made room" in cup.as_team("ann", "get_file", version=2)["message"]
    core.real_ms += 601_000
    core.wait(1500)
    assert stored_bytes(core) <= 1000


def test_a_full_server_says_so(start_core):
    cup = Contest(start_core(hand_in_mb_in_all=1))
    done(cup.as_team("ann", "begin_upload", file_name="a.zip", size=2**20))
    assert "no room" in cup.as_team("bob", "begin_upload", file_name="b.c", size=1)["message"]


def test_a_stage_carries_hand_ins_over_and_its_deletion_leaves_them(core):
    cup = Contest(core).enter("ann", "bob", "bob").start()
    Worker(cup).play_all()
    for _ in range(2):
        final = Contest(core, "knockout", "final", seed_from=["cup"])
        final.tokens = cup.tokens
        assert final.versions("bob") == (2, ["passed"])
        assert final.hand_in("bob")["number"] == 3
        done(final.ask("delete_tournament"))
        assert stored_bytes(core) == 15
    final = Contest(core, "knockout", "final", seed_from=["cup"]).start()
    assert Worker(final).play_all() >= 2
    sources = {one["team"]: one["version"]["number"] for one in final.ask("get_sources")["sources"]}
    assert sources == {"ann": 1, "bob": 2}


def test_erasing_a_team_erases_its_files_and_reports(core):
    cup = Contest(core, games_per_pairing=4).enter("ann", "bob").start()
    worker = Worker(cup)
    worker.take(), worker.finish(), worker.take(), worker.report([40])
    done(cup.ask("extend_deadline", team="ann", until=core.wall_ms() + 60_000))
    cup.hand_in("ann")
    [(ann,)] = core.rows("SELECT id FROM players WHERE name = 'ann'")
    done(cup.host.ask("erase_player", name="ann"))
    for table in "files", "versions", "bot_reports", "extensions":
        assert not core.rows(f"SELECT 1 FROM {table} WHERE player = ?", ann)
    assert stored_bytes(core) == 5 and worker.finish()["code"] == "not_found"
    assert not worker.take() and cup.info["status"] == "finished"
