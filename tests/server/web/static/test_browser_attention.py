"""What the page says, sounds and offers to a person who is not staring at it."""

from tests.server.web.static.steps import (
    answer,
    become_guest,
    begin,
    button,
    cell,
    expect,
    marks,
    press,
    set_hidden,
    status,
)
from tests.support.server import wait_until
from tests.support.wire import Wire

RECORDER = """
window.signs = [];
navigator.vibrate = () => signs.push("vibration");
OscillatorNode.prototype.stop = () => signs.push("sound");
navigator.wakeLock.request = async () => {
  window.awake = true;
  return { release: () => (window.awake = false) };
};
new MutationObserver((changes) => {
  for (const { addedNodes } of changes) for (const line of addedNodes) signs.push(line.textContent);
}).observe(document.querySelector("[role=log]"), { childList: true });
"""


def signs(page):
    return page.evaluate("signs.splice(0)")


def test_a_screen_reader_hears_each_thing_once(start_server, visit):
    server = start_server("--limit-absence-ms", 2500)
    page = visit(server)
    rival, _ = begin(server, page)
    press(page, "Mute sound and vibration")
    page.evaluate(RECORDER)
    for name in ("e5", "i9"):
        cell(page, name).click(force=True)
    assert signs(page) == ["e5 is taken.", "Play in the top left board."]
    for played, (name, reply) in enumerate([("b2", 37), ("e2", 38)], 2):
        cell(page, name).click()
        answer(rival, reply)
        expect(marks(page)).to_have_count(2 * played)
    assert signs(page)[-1] == (
        "alpha played f4 and won the centre board. Your move. In the top right board."
    )
    rival.close()
    expect(button(page, "Claim the win")).to_be_visible()
    assert signs(page) == ["alpha is not connected.", "alpha has left. You can claim the win."]


def test_a_draw_offer_does_not_hide_that_the_opponent_has_left(start_server, visit):
    server = start_server("--limit-absence-ms", 500)
    page = visit(server)
    rival, game = begin(server, page)
    rival.ask("offer_draw", game=game)
    rival.close()
    expect(page.locator(".notice")).to_contain_text(["offers a draw", "has left"])
    expect(button(page, "Accept the draw")).to_be_visible()
    press(page, "Claim the win")
    expect(status(page)).to_contain_text("You win")


def test_a_hidden_page_calls_its_player_unless_it_is_muted(server, visit):
    page, rival = visit(server), Wire(server.port).hello("alpha")
    become_guest(page, "ada")
    page.evaluate(RECORDER)
    press(page, "Play 30+0")
    wait_until(lambda: page.evaluate("window.awake"))
    set_hidden(page, True)
    rival.ask("seek", side="x")
    expect(page).to_have_title("Your game has begun · Super Tic Tac Toe")
    assert {"sound", "vibration"} <= set(signs(page))
    state = rival.expect("game_state")
    assert state["clock"] == {"base_ms": 1_800_000, "increment_ms": 0}

    set_hidden(page, False)
    expect(page).to_have_title("alpha against ada · Super Tic Tac Toe")
    press(page, "Mute sound and vibration")
    answer(rival, 40)
    expect(page).to_have_title("Your move · Super Tic Tac Toe")
    assert page.evaluate("window.awake")
    rival.ask("resign", game=state["game"])
    wait_until(lambda: not page.evaluate("window.awake"))
    assert not {"sound", "vibration"} & set(signs(page))


def test_the_play_dialog_offers_only_what_can_be_had_and_opens_at_its_top(server, visit):
    page = visit(server, viewport={"width": 320, "height": 480})
    press(page, "Play")
    expect(page.get_by_label("Rated")).to_be_disabled()
    expect(page.get_by_text("Rated games need an account")).to_be_attached()
    expect(page.get_by_role("heading", name="Play anyone")).to_be_in_viewport()
    expect(button(page, "Find an opponent")).to_be_in_viewport()
