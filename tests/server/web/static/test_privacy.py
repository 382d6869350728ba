from tests.server.services.lobby.test_rooms import meet
from tests.support.wire import Wire


def test_a_private_game_opens_only_by_its_link(server, visit):
    game = meet(Wire(server.port).hello("ann"), Wire(server.port).hello("bob"))
    page = visit(server, f"/game/{game}")
    page.get_by_role("heading", name="This is private").wait_for()
    page.goto(f"{server.web_url}/room/tea")
    page.get_by_role("link", name="ann").first.wait_for()
    assert f"/game/{game}" in page.url


def test_an_unlisted_event_opens_by_its_link_until_it_is_published(server, visit):
    host = Wire(server.port).hello(admin_token=server.admin_token)
    host.ask("create_tournament", tournament="cup", format="swiss")
    host.ask("enter_roster", tournament="cup", data="name\nZoë Müller\n".encode())
    stranger = visit(server, "/tournament/cup")
    stranger.get_by_role("heading", name="This is private").wait_for()

    console = visit(server, f"/host/event/cup#token={server.admin_token}")
    console.get_by_text("Zoë Müller").wait_for()
    console.get_by_role("button", name="Manage the tournament").click()
    console.get_by_role("button", name="Publish it").click()
    link = console.get_by_label("The tournament's link").input_value()
    visit(server, link.removeprefix(server.web_url)).get_by_text("Zoë Müller").wait_for()
    assert not stranger.get_by_text("Zoë Müller").count()
    console.get_by_role("button", name="Yes, publish it").click()
    stranger.get_by_text("Zoë Müller").wait_for()
