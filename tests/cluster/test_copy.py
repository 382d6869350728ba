import json

import pytest

from sttt_server.store import opening
from sttt_server.store.base import StoreError
from tests.support.server import sttt
from tests.support.wire import Wire, play, start_game


def test_the_copy_holds_everything_and_live_games_go_on(start_server, url):
    server = start_server()
    x, o = Wire(server.port).hello("x"), Wire(server.port).hello("o")
    for player in (x, o):
        player.ask("register")
    o.ask("resign", game=start_game(x, o, rated=True))
    play(x, o, live := start_game(x, o), [40, 36])
    assert server.sttt("tournament", "create", "cup", "--format", "swiss").returncode == 0
    x.ask("join", tournament="cup")
    before = x.ask("get_games")["games"], x.ask("get_player", name="x")["history"]
    copy = ["copy-data", "--data", server.data, "--database", url, "--json"]
    assert "another server is already using" in sttt(*copy).stderr
    server.kill()
    assert json.loads(sttt(*copy).stdout)["games"] == 2
    assert "give an empty one" in sttt(*copy).stderr
    node = start_server("--database", url)
    x, o = (Wire(node.port).hello(token=player.token) for player in (x, o))
    assert (x.ask("get_games")["games"], x.ask("get_player", name="x")["history"]) == before
    assert [row["name"] for row in o.ask("get_standings", tournament="cup")["standings"]] == ["x"]
    play(x, o, live, [0, 1], ply=2)
    x.drain(), o.drain()
    assert start_game(x, o) == "3"


@pytest.mark.parametrize(
    "shape",
    [
        "postgresql://nobody:hunter2@127.0.0.1:{port}/postgres",
        "postgresql://sttt:hunter2@127.0.0.1:{port}/missing",
        "postgresql://sttt:a@hunter2@127.0.0.1:{port}/postgres",
        "postgresql://sttt:a/hunter2@127.0.0.1:{port}/postgres",
        "postgresql://sttt:hunter2%zz@127.0.0.1:{port}/postgres",
        "postgresql://127.0.0.1:hunter2/postgres",
        "postgresql://127.0.0.1:{port}/missing?password=hunter2",
        "mysql://sttt:hunter2@127.0.0.1:{port}/postgres",
    ],
)
def test_a_wrong_url_is_refused_without_its_password(postgres, tmp_path, shape):
    with pytest.raises(StoreError, match="database") as refused:
        opening.open_store(tmp_path, shape.format(port=postgres.port))
    assert "hunter2" not in str(refused.value)


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(opening, "find_spec", lambda name: None)
    with pytest.raises(StoreError, match=r"\.\[postgres\]"):
        opening.open_store(tmp_path, "postgresql://127.0.0.1/sttt")
