"""Names and signing in, across nodes."""

from tests.support.wire import Wire, start_game


def test_a_rename_and_a_code_reach_the_other_node(nodes):
    first, second = (node.port for node in nodes)
    zoe = Wire(first).hello(display_name="Zoë", human=True)
    game = start_game(zoe, Wire(first).hello("bot"))
    watcher = Wire(second).hello(human=True)
    assert watcher.ask("watch", game=game)["labels"] == {"Zoe": "Zoë"}
    zoe.ask("set_display_name", display_name="Zoë Müller")
    watcher.expect("names_changed")
    assert watcher.ask("watch", game=game)["labels"] == {"Zoe": "Zoë Müller"}

    code = zoe.ask("create_sign_in_code", token=zoe.token)["code"]
    assert watcher.ask("use_sign_in_code", code=code)["name"] == "Zoe"
    assert zoe.ask("use_sign_in_code", code=code)["code"] == "not_found"
