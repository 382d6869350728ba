import shutil

import pytest

from sttt_protocol.rules import Position
from tests.server.web.static import firefox, webkit
from tests.support.server import wait_until
from tests.support.wire import Wire

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
WEBKIT = shutil.which("xvfb-run") and shutil.which("WebKitWebDriver")
MARKS = ".big-board .cell:is([data-mark=x], [data-mark=o])"


@pytest.mark.timeout(900)  # a first start with a new profile is slow
@pytest.mark.parametrize(
    ("launch", "program"),
    [(firefox.launch, FIREFOX), (webkit.launch, WEBKIT)],
    ids=["firefox", "webkit"],
)
def test_a_whole_game_with_a_reload(server, tmp_path, launch, program):
    if not program:
        pytest.skip("this needs Firefox, or WebKitWebDriver and xvfb-run, on PATH")
    friend = Wire(server.port, timeout=120).hello("bea")
    friend.ask("seek", room="tea", side="o", clock={"base_ms": 3_600_000, "increment_ms": 0})
    with launch(program, tmp_path) as browser:
        browser.open(f"{server.web_url}/room/tea")
        browser.click("form button")
        game, position = friend.expect("game_state")["game"], Position()
        while not position.outcome:
            move = position.legal[-1]
            if position.ply == 4:
                browser.open(f"{server.web_url}/game/{game}")
            if position.side == "x":
                # Until the page has drawn the friend's move, it shows the last turn's cells.
                wait_until(lambda ply=position.ply: len(browser.find(MARKS)) == ply, 120)
                browser.click(f'.cell[aria-disabled=false][data-move="{move}"]')
            else:
                friend.send("move", game=game, ply=position.ply, move=move)
            position = position.play(
                friend.expect("moved", ply=position.ply + 1, move=move)["move"]
            )
        headline = {"x": "You win", "o": "bea wins", "draw": "Draw"}[position.outcome.result]
        wait_until(lambda: browser.text(".status h1") == headline, 120)
        assert len(browser.find(MARKS)) == position.ply
        assert browser.errors == []
