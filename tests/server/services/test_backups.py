"""What the server keeps by itself, and getting it back."""

import shutil
import sqlite3
import stat
from collections import Counter
from contextlib import closing
from types import SimpleNamespace

import pytest

from sttt_protocol.clock import DAY_MS
from sttt_server.services.backups import catch_up
from sttt_server.store.base import StoreError
from sttt_server.store.schema import SQLITE_MIGRATIONS, migrate
from sttt_server.store.sqlite import SqliteStore, files
from sttt_server.store.sqlite.backups import KEPT, SPARE_BYTES
from tests.support.cup import Cup
from tests.support.server import sttt, wait_until
from tests.support.wire import Wire, play, start_game

NEW_ROW = "INSERT INTO audit (done_at, action, subject, note) VALUES (0, '', ?, '') RETURNING id"


def reasons(core):
    catch_up(core.store.backups)
    return [one.reason for one in core.store.backups.all()]


def next_day(core):
    core.restart(down_ms=DAY_MS)
    return reasons(core)


def set_free_bytes(monkeypatch, free):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))


def test_one_is_taken_each_day_and_after_each_event(sqlite_core):
    assert reasons(sqlite_core) == []
    cup = Cup(sqlite_core, "round-robin", 2, games_per_pairing=1)
    assert reasons(sqlite_core) == reasons(sqlite_core) == ["daily"]
    cup.wait(100)
    cup.play_games()
    cup.wait(1000)
    assert cup.info["status"] == "finished"
    assert reasons(sqlite_core) == reasons(sqlite_core) == ["daily", "event"]
    assert next_day(sqlite_core) == ["daily", "event", "daily"]


def test_their_number_is_bounded_and_a_busy_day_keeps_the_week(sqlite_core):
    sqlite_core.account("ann")
    backups = sqlite_core.store.backups
    backups.take("manual").rename(own := backups.folder / "before-the-final.db")
    for _ in range(KEPT["daily"] + 2):
        next_day(sqlite_core)
    for _ in range(KEPT["event"] + 2):
        sqlite_core.wait(1)
        newest = backups.take("event")
    assert Counter(reasons(sqlite_core)) == {"daily": KEPT["daily"], "event": KEPT["event"]}
    assert own.exists() and newest.exists()
    assert {stat.S_IMODE(path.stat().st_mode) for path in backups.folder.iterdir()} == {0o600}


def test_a_clock_that_was_far_ahead_stops_none(sqlite_core):
    sqlite_core.account("ann")
    sqlite_core.epoch_ms += 900 * DAY_MS
    reasons(sqlite_core)
    sqlite_core.epoch_ms -= 900 * DAY_MS
    assert reasons(sqlite_core) == ["daily"] * 2


def test_a_full_disk_costs_old_ones_but_never_the_last(sqlite_core, monkeypatch):
    sqlite_core.account("ann")
    next_day(sqlite_core), next_day(sqlite_core)
    oldest, last = (one.path for one in sqlite_core.store.backups.all())
    good = last.read_bytes()
    set_free_bytes(monkeypatch, 0)
    assert next_day(sqlite_core) == ["daily"] * 2
    assert "too full" in sqlite_core.host().ask("get_backups")["trouble"]
    database = sqlite_core.store.backups.database
    set_free_bytes(monkeypatch, database.stat().st_size + SPARE_BYTES - 1)
    assert reasons(sqlite_core) == ["daily"] * 2
    assert not oldest.exists() and last.read_bytes() == good
    assert "trouble" not in sqlite_core.host().ask("get_backups")


def test_data_is_not_upgraded_without_one(tmp_path, monkeypatch):
    def format_of(path):
        return files.peek(path, "SELECT max(version) FROM schema_version")[0][0]

    with closing(sqlite3.connect(tmp_path / "sttt.db")) as db, db:
        migrate(lambda sql: db.execute(sql).fetchall(), SQLITE_MIGRATIONS[:2], files._WORDS)
    set_free_bytes(monkeypatch, 0)
    with pytest.raises(StoreError, match="too full"):
        SqliteStore(tmp_path)
    assert format_of(tmp_path / "sttt.db") == 2
    monkeypatch.undo()
    for _ in range(2):
        (store := SqliteStore(tmp_path)).close()
    [backup] = store.backups.all()
    assert (backup.reason, format_of(backup.path)) == ("before-upgrade", 2)


def test_erasing_reaches_them_and_leaves_the_rest(sqlite_core):
    (sqlite_core.folder / "admin.token").write_text("the key")
    sqlite_core.account("keeper")
    next_day(sqlite_core)
    game = start_game(sqlite_core.account("zebediah"), sqlite_core.account("other"))
    next_day(sqlite_core)
    host = sqlite_core.host()
    host.ask("rename_player", name="zebediah", to="zacharias")
    next_day(sqlite_core)
    assert sqlite_core.host().ask("erase_player", name="zacharias")["type"] == "erased"
    paths = sorted(sqlite_core.store.backups.folder.iterdir())
    assert len(paths) == 3
    for path in paths:
        held = path.read_bytes()
        assert b"keeper" in held and b"the key" in held
        assert b"zebediah" not in held and b"zacharias" not in held
    assert files.peek(paths[1], "SELECT id FROM games") == [(int(game),)]


def test_a_download_is_the_file_and_only_the_hosts(sqlite_core):
    host = sqlite_core.host()
    host.ask("backup")
    [listed] = host.ask("get_backups")["backups"]
    wanted = {"name": listed["name"], "written_at": listed["written_at"], "offset": 100}
    [backup] = sqlite_core.store.backups.all()
    part = host.ask("read_backup", **wanted)["data"]
    assert part and backup.path.read_bytes()[100:].startswith(part)
    assert sqlite_core.player().ask("read_backup", **wanted)["code"] == "forbidden"
    for wrong in {"name": "../sttt.db"}, {"written_at": 1}:
        assert host.ask("read_backup", **wanted | wrong)["code"] == "conflict"


def test_one_command_restores_on_another_machine(start_server, tmp_path):
    server = start_server()
    (server.data / "house.token").write_text("the house's")
    x, o = Wire(server.port).hello(), Wire(server.port).hello()
    play(x, o, start_game(x, o), [40, 36])
    wait_until(lambda: list(server.data.glob("backups/*-daily.db")))
    assert server.sttt("admin", "backup").returncode == 0
    [backup] = server.data.glob("backups/*-manual.db")
    assert "stop it first" in sttt("restore", "--data", server.data, "--yes").stderr

    assert sttt("restore", backup, "--data", tmp_path / "new").returncode == 0
    restored = start_server(data=tmp_path / "new")
    back = Wire(restored.port).hello(token=x.token, admin_token=server.admin_token)
    assert back.expect("your_turn")["moves"] == [40, 36]
    assert (restored.data / "house.token").read_text() == "the house's"


@pytest.fixture
def stopped(tmp_path):
    """A data folder whose backup has `early`, and whose database has `late` too."""
    (tmp_path / "data").mkdir()
    with closing(SqliteStore(tmp_path / "data")) as store:
        for subject in "early", "late":
            store.link.rows(NEW_ROW, subject)
            if subject == "early":
                store.backups.take("daily")
    return store.backups


def subjects(path):
    return [subject for (subject,) in files.peek(path, "SELECT subject FROM audit")]


def test_a_restore_asks_first_and_can_be_undone(stopped):
    restore = ["restore", "--data", stopped.database.parent]
    assert "add --yes" in sttt(*restore).stderr and len(subjects(stopped.database)) == 2
    for _ in range(2):
        assert sttt(*restore, "--yes").returncode == 0
        assert subjects(stopped.database) == ["early"]
    assert subjects(stopped.all()[1].path) == ["early", "late"]
    with closing(SqliteStore(stopped.database.parent)) as store:
        new = store.link.rows(NEW_ROW, "next")
    assert new == [(3,)]  # not the id that `late` has in a backup


@pytest.mark.parametrize("mishap", [lambda path: path.write_bytes(b"?" * 5000), "unlink"])
def test_lost_data_stops_the_server_and_is_restored(stopped, mishap):
    stopped.database.unlink() if mishap == "unlink" else mishap(stopped.database)
    with pytest.raises(StoreError, match="sttt restore"):
        SqliteStore(stopped.database.parent)
    stopped.restore(stopped.all()[0].path)
    assert subjects(stopped.database) == ["early"]


@pytest.mark.parametrize("spoil", [lambda data: data[:30_000], lambda _: b"name,team\n"])
def test_a_bad_backup_replaces_nothing(stopped, tmp_path, spoil):
    (tmp_path / "bad.db").write_bytes(spoil(stopped.all()[0].path.read_bytes()))
    with pytest.raises(StoreError, match="damaged"):
        stopped.restore(tmp_path / "bad.db")
    assert subjects(stopped.database) == ["early", "late"] and len(stopped.all()) == 1
