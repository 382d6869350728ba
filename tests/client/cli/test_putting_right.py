"""A host puts a knockout right at the terminal."""

import pytest

from tests.client.terminal.screen import Terminal, command
from tests.support.wire import Wire

from .test_tournament import host as host


@pytest.fixture
def semi_finals_over(host, server):
    """By the record, ann and bob have won them."""
    host("create cup --format knockout --games-per-pairing 1 --clock 1h+0s")
    players = {name: Wire(server.port).hello(name) for name in ("dee", "cyd", "bob", "ann")}
    for player in players.values():
        player.ask("join", tournament="cup")
    host("edit cup --seeds ann,bob,cyd")
    host("start cup")
    for name in "dee", "cyd":
        players[name].ask("resign", game=players[name].expect("game_state")["game"])
    players["ann"].expect("game_over")
    assert players["ann"].expect("game_state", o="bob")
    return players


def test_a_correction_is_shown_first_and_can_be_undone(host, server, semi_finals_over):
    refused = host("correct cup --at 1 1 1 --winner dee", code=1)
    assert "Final, ann - bob: set aside" in refused and "--yes" in refused
    assert "No result has been corrected" in host("corrections cup")

    screen = Terminal(
        command(server.address, *["tournament", "correct", "cup", "--game", "1", "--winner", "dee"])
    )
    try:
        screen.see("Go on?")
        screen.type("y\n")
        screen.see("round 2 of 2")
    finally:
        screen.close()
    assert semi_finals_over["bob"].expect("game_over", reason="set_aside")
    assert semi_finals_over["dee"].expect("game_state")["x"] == "bob"

    assert "Final, ann - bob: counts again" in host("undo cup --yes")
    assert "correct (undone)" in host("log cup")
    assert "open for entries again" in host("undo cup --yes")
    assert "nothing that can be undone" in host("undo cup --yes", code=1)


def test_the_bracket_marks_a_forfeit_and_names_the_decider(host, semi_finals_over):
    assert "Then the better seed goes on" in host("bracket cup")
    assert "sttt tournament undo cup" in host("withdraw cup ann --yes")
    assert "ann (forfeit)" in host("bracket cup")
    assert "cup reopens" in host("undo cup --yes")
    assert "forfeit" not in host("bracket cup")
