"""The file, and the machine beneath it."""

import sqlite3
import stat
from contextlib import closing

import pytest

from sttt_server.store.base import StoreError
from sttt_server.store.opening import open_store
from sttt_server.store.sqlite import SqliteStore, files
from tests.support.cup import Cup
from tests.support.server import sttt
from tests.support.wire import Wire, play, start_game

HOUR_MS = 3_600_000


@pytest.fixture
def path(tmp_path):
    (tmp_path / "data").mkdir(mode=0o755)
    SqliteStore(tmp_path / "data").close()
    return tmp_path / "data/sttt.db"


def zero_first_page(path, name):
    with closing(sqlite3.connect(path)) as db:
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (name,))
        [(size,)] = db.execute("PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))


def make_large(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("INSERT INTO bans VALUES ('padding', hex(zeroblob(?)))", (files.SMALL_BYTES,))


DAMAGE = {
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:20_000]),
    "a zeroed table": lambda path: zero_first_page(path, "ratings"),
    "a zeroed index": lambda path: zero_first_page(path, "games_by_x"),
    "a zeroed table, large": lambda path: (make_large(path), zero_first_page(path, "ratings")),
    "only its log": lambda path: path.rename(path.with_name("sttt.db-wal")),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_named_at_the_start_and_left_alone(path, damage):
    DAMAGE[damage](path)
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    with pytest.raises(StoreError, match=r"^.*sttt\.db is damaged \(.*sttt restore.*$"):
        open_store(path.parent, None)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


def test_the_full_check_finds_what_the_quick_look_does_not(path):
    make_large(path)
    assert sttt("serve", "--data", path.parent, "--check").stdout == f"{path} is sound.\n"
    zero_first_page(path, "games_by_x")
    open_store(path.parent, None).close()
    checked = sttt("serve", "--data", path.parent, "--check")
    assert checked.returncode == 1 and "is damaged" in checked.stderr
    assert len(checked.stderr.splitlines()) == 1


def test_damage_that_is_met_later_gets_one_line(path, start_server):
    make_large(path)
    zero_first_page(path, "games_by_x")
    server = start_server(data=path.parent)
    x, o = Wire(server.port).hello("x"), Wire(server.port).hello("o")
    assert x.ask("get_games", player="x")["code"] == "internal_error"
    assert "database_damaged" in server.log
    x.send("seek"), o.send("seek")
    assert server.process.wait(60) == 1
    assert "is damaged" in server.log.splitlines()[-1] and "Traceback" not in server.log


def test_an_old_library_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StoreError, match=r"needs 3\.35 or later"):
        open_store(tmp_path, None)


def test_files_are_private_in_a_folder_that_is_not(path, start_server):
    (path.parent / "admin.token").write_text("a token of the host's own")
    path.chmod(0o644)
    start_server(data=path.parent)
    modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in path.parent.iterdir()}
    assert "sttt.db-wal" in modes and set(modes.values()) == {0o600}


def test_a_nightly_backup_and_a_restore_as_the_docs_say(start_server, tmp_path):
    server, backup = start_server(), tmp_path / "night.db"
    assert server.sttt("admin", "backup", "--replace", backup).returncode == 0
    x, o = Wire(server.port).hello(), Wire(server.port).hello()
    play(x, o, start_game(x, o), [40, 36])
    assert "add --replace" in server.sttt("admin", "backup", backup).stderr
    assert server.sttt("admin", "backup", "--replace", backup).returncode == 0
    host = Wire(server.port).hello(admin_token=server.admin_token)
    assert [entry["action"] for entry in host.ask("get_audit")["entries"]] == ["backup"] * 2
    for precious in server.data / "sttt.db", server.data / "admin.token", tmp_path:
        assert "not a backup" in host.ask("backup", path=str(precious), replace=True)["message"]
    assert "No such file" in host.ask("backup", path=str(tmp_path / "no/where.db"))["message"]
    assert [file.name for file in tmp_path.glob("night*")] == ["night.db"]

    (tmp_path / "new").mkdir()
    backup.rename(tmp_path / "new/sttt.db")
    (tmp_path / "new/admin.token").write_text(server.admin_token)
    restored = start_server(data=tmp_path / "new")
    back = Wire(restored.port).hello(token=x.token, admin_token=server.admin_token)
    assert back.expect("your_turn")["moves"] == [40, 36]


def test_a_backup_of_a_damaged_file_replaces_nothing(path, tmp_path):
    files.back_up(path, backup := tmp_path / "night.db", replace=False)
    good = backup.read_bytes()
    zero_first_page(path, "ratings")
    with pytest.raises(StoreError, match=r"sttt\.db is damaged"):
        files.back_up(path, backup, replace=True)
    assert backup.read_bytes() == good


@pytest.mark.parametrize("jump_ms", [HOUR_MS, -HOUR_MS])
class TestTheClockJumps:
    def jump_during(self, core, jump_ms, wait_ms, is_over):
        core.wait(wait_ms // 2)
        core.epoch_ms += jump_ms
        core.wait(wait_ms // 2 - 600)
        assert not is_over()
        core.wait(1200)
        assert is_over()

    def test_in_an_arena(self, sqlite_core, jump_ms):
        cup = Cup(sqlite_core, "arena", 2, duration_ms=4000)
        cup["b"].close()
        ends = "SELECT ends_at FROM tournaments"
        self.jump_during(
            sqlite_core,
            jump_ms,
            4000,
            lambda: sqlite_core.rows(ends)[0][0] <= sqlite_core.wall_ms(),
        )

    def test_in_a_wait_for_an_absentee(self, sqlite_core, jump_ms):
        cup = Cup(sqlite_core, "round-robin", 2, start=False, no_show_ms=4000)
        cup["b"].close()
        cup.do("start_tournament")
        self.jump_during(sqlite_core, jump_ms, 4000, lambda: cup.info["status"] == "finished")

    def test_in_a_break(self, sqlite_core, jump_ms):
        cup = Cup(sqlite_core, "round-robin", 4, round_break_ms=4000, games_per_pairing=1)
        cup.play_games()
        self.jump_during(sqlite_core, jump_ms, 4000, lambda: cup.live)

    def test_while_a_challenge_is_open(self, start_core, jump_ms):
        core = start_core(challenge_ms=4000)
        core.player("a")
        core.player("b").ask("challenge", to="a")
        self.jump_during(core, jump_ms, 4000, lambda: not core.rows("SELECT 1 FROM challenges"))

    def test_and_a_start_time_follows_it(self, sqlite_core, jump_ms):
        cup = Cup(sqlite_core, "swiss", 2, start=False, starts_at=sqlite_core.wall_ms() + 1000)
        sqlite_core.epoch_ms += jump_ms
        cup.wait(500 if jump_ms > 0 else 2000)
        assert cup.info["status"] == ("running" if jump_ms > 0 else "open")
