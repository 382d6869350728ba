"""The names that release 2 stored are told apart, and can be erased."""

from tests.support.server import ServerProcess
from tests.support.wire import Wire

LOOK_ALIKE = "\u0410nna Berg"


def test_old_look_alikes_and_notes(release_2, start_server, database, tmp_path):
    flags = ["--database", database] if database else []
    old = ServerProcess(tmp_path / "club", *flags, command=release_2.server).start()
    try:
        host = Wire(old.port).hello(admin_token=old.admin_token)
        tokens = []
        for handle, name in ("anna", "Anna Berg"), ("rude", LOOK_ALIKE):
            player = Wire(old.port).hello(handle)
            player.ask("register")
            assert player.ask("set_display_name", display_name=name)["type"] == "ok"
            tokens.append(player.token)
        host.ask("kick", name="rude", reason="lives at Elm Street")
        host.ask("rename_player", name="rude", to="polite")
    finally:
        old.kill()

    new = start_server(*flags, data=tmp_path / "club")
    host = Wire(new.port).hello(admin_token=new.admin_token)
    players = [Wire(new.port).hello(token=token) for token in tokens]
    labels = {"anna": "Anna Berg (anna)", "polite": f"{LOOK_ALIKE} (polite)"}
    assert players[0].ask("get_lobby")["labels"] == labels
    host.ask("erase_player", name="polite")
    assert host.ask("get_player", name="anna")["labels"] == {"anna": "Anna Berg"}
    audit = str(host.ask("get_audit"))
    assert [word for word in ("rude", "polite", "Elm") if word in audit] == []
