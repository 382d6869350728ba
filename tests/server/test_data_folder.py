"""The same command finds the same data, from any folder."""

import shutil
from contextlib import closing

import pytest

from sttt_server import data_folder
from sttt_server.store.base import StoreError
from sttt_server.store.sqlite import SqliteStore


@pytest.fixture
def find(tmp_path, monkeypatch):
    def from_folder(name, given=None):
        (tmp_path / name).mkdir(exist_ok=True)
        monkeypatch.chdir(tmp_path / name)
        return data_folder.find(given)

    return from_folder


def serve_in(folder, *, account=True):
    folder.mkdir(parents=True)
    (folder / "admin.token").write_text("a")
    with closing(SqliteStore(folder)) as store:
        store.link.rows(
            "INSERT INTO players (name, token_hash, registered, human, named, seen_at) "
            "VALUES ('ann', x'00', ?, 1, 1, 0)",
            account,
        )
    return folder


def test_the_default_is_the_same_everywhere(find):
    assert find("here") == find("there")


@pytest.mark.parametrize("started_elsewhere_first", [False, True])
def test_release_2s_folder_is_found_from_then_on(find, tmp_path, started_elsewhere_first):
    old = serve_in(tmp_path / "club/sttt-data")
    if started_elsewhere_first:
        serve_in(find("elsewhere"), account=False)
    assert find("club") == find("elsewhere") == old
    shutil.rmtree(old)
    with pytest.raises(StoreError, match="which is gone"):
        find("elsewhere")


def test_of_two_servers_data_neither_is_chosen_silently(find, tmp_path):
    old, new = serve_in(tmp_path / "club/sttt-data"), serve_in(find("elsewhere"))
    with pytest.raises(StoreError, match="two servers") as refusal:
        find("club")
    assert str(old) in str(refusal.value) and str(new) in str(refusal.value)


def test_a_relative_path_does_not_start_an_empty_server_from_another_folder(find, tmp_path):
    club = serve_in(find("here", "club"))
    with pytest.raises(StoreError, match="last time") as refusal:
        find("there", "./club")
    assert str(club) in str(refusal.value)
    assert find("there", str(club)) == find("here", "club") == club
    assert find("there", "other") == tmp_path / "there/other"
