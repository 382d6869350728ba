import shutil

import pytest

from sttt_protocol import messages
from tests.support.wire import Wire, play, start_game

FIELDS = {"name": "x", "game": "1", "open": False, "path": "/nowhere", "to": "y"}


def test_only_the_admin_token_gives_control(core, players):
    x, _ = players
    for name, kind in messages.REQUESTS.items():
        if kind.__module__.endswith("admin") and issubclass(kind, messages.HostRequest):
            fields = {key: FIELDS[key] for key in kind.__struct_fields__ if key in FIELDS}
            assert x.ask(name, **fields)["code"] == "forbidden"
    assert core.connect().ask("hello", versions=[1], admin_token=x.token)["code"] == "bad_token"


def test_kick_ban_unban_and_reset(core, players):
    x, o = players
    host, game = core.host(), start_game(x, o)
    assert {"x", "o"} < {row["name"] for row in host.ask("get_connections")["connections"]}
    host.ask("kick", name="x", reason="too loud")
    assert "too loud" in x.expect("error", code="kicked")["message"]
    x = core.player(token=x.token)
    host.ask("ban", name="X")
    x.expect("error", code="banned")
    assert o.expect("game_over", game=game, result="o")["reason"] == "forfeit"
    for fields in ({"token": x.token}, {"name": "x"}):
        assert core.connect().ask("hello", versions=[1], **fields)["code"] == "banned"
    host.ask("unban", name="x")
    new = host.ask("reset_token", name="x")["tokens"][0]["token"]
    assert core.connect().ask("hello", versions=[1], token=x.token)["code"] == "bad_token"
    assert core.player(token=new).name == "x"
    done = [entry["action"] for entry in host.ask("get_audit")["entries"]]
    assert done == ["reset_token", "unban", "ban", "kick"]


def test_voiding_a_game_and_closing_registration(core, players):
    x, o = players
    host = core.host()
    host.ask("void_game", game=start_game(x, o))
    assert x.expect("game_over", result="void")["reason"] == "host"
    host.ask("set_registration", open=False)
    assert x.ask("register")["code"] == "forbidden"
    host.ask("set_registration", open=True)
    assert x.ask("register")["type"] == "ok"


def test_a_backup_of_a_running_server_restores_with_its_live_game(start_server, tmp_path):
    server = start_server()
    x, o = Wire(server.port).hello(), Wire(server.port).hello()
    play(x, o, start_game(x, o), [40, 36])
    host, backup = Wire(server.port).hello(admin_token=server.admin_token), tmp_path / "backup.db"
    assert host.ask("backup", path=str(backup))["type"] == "ok"
    assert "exists" in host.ask("backup", path=str(backup))["message"]
    (tmp_path / "restored").mkdir()
    shutil.copy(backup, tmp_path / "restored/sttt.db")
    restored = start_server(data=tmp_path / "restored")
    assert Wire(restored.port).hello(token=x.token).expect("your_turn")["moves"] == [40, 36]


@pytest.mark.parametrize("name", ["Admin", "host", "_HOST_", "house-expert", "erased-3"])
def test_a_name_that_passes_for_the_servers_is_refused_on_every_way_in(sqlite_core, name):
    host, guest = sqlite_core.host(), sqlite_core.player("guest")
    host.ask("create_tournament", tournament="cup", format="swiss")
    refusals = [
        sqlite_core.connect().ask("hello", versions=[1], name=name),
        sqlite_core.connect().ask("hello", versions=[1], display_name=name),
        guest.ask("set_display_name", display_name=name),
        host.ask("give_display_name", name="guest", display_name=name),
        host.ask("rename_player", name="guest", to=name),
        host.ask("add_entrant", tournament="cup", name=name),
    ]
    assert all("reserved" in refusal["message"] for refusal in refusals), refusals
    assert sqlite_core.player("hostess").ask("register")["type"] == "ok"


def test_guests_can_be_shut_out(core, players):
    x, o = players
    host, account, game = core.host(), core.account("a"), start_game(x, o)
    x.ask("seek")
    number = account.ask("challenge", to="o")["challenge"]
    host.ask("create_tournament", tournament="cup", format="swiss")
    host.ask("set_guests", open=False)
    assert host.ask("get_switches").items() >= {"registration": True, "guests": False}.items()
    lobby = x.ask("get_lobby")
    assert (lobby["seeks"], [one["name"] for one in lobby["online"]]) == ([], ["a"])
    assert "guests" in x.ask("seek")["message"]
    assert "guests" in x.ask("challenge", to="a")["message"]
    assert "guests" in x.ask("join", tournament="cup")["message"]
    assert "guests" in o.ask("accept_challenge", challenge=number)["message"]
    play(x, o, game, [40, 36])
    x.ask("register")
    assert x.ask("seek")["type"] == "ok"
    host.ask("set_guests", open=True)
    assert o.ask("seek")["type"] == "ok"


def test_shared_addresses_are_listed_until_they_expire(sqlite_core):
    core = sqlite_core
    places = {"a": "10.0.0.1", "b": "10.0.0.1", "c": "10.0.0.2", "d": "fd00::1", "e": "fd00::2"}
    for name, address in places.items():
        client = core.connect(address).hello(name)
        client.ask("register")
        client.close()
    core.connect("10.0.0.2").hello("guest").close()
    assert core.host().ask("get_shared_addresses")["addresses"] == [
        {"address": "10.0.0.1", "names": ["a", "b"]},
        {"address": "fd00::/64", "names": ["d", "e"]},
    ]
    for days, kept in ((29, 5), (1, 0)):
        core.restart(down_ms=days * 86_400_000)
        core.wait(61_000)
        assert (
            len(core.rows("SELECT 1 FROM players WHERE registered = 1 AND address != ''")) == kept
        )
