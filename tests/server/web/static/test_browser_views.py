"""Looking on in real Chromium."""

import json
import random

import msgpack
import pytest

from sttt_protocol.rules import RULE_SETS, Position
from tests.server.web.static.steps import HOUR, expect, lose, open_tournament
from tests.support.server import wait_until
from tests.support.wire import Wire, play, start_game

HOSTILE = '<img src=x onerror="alert(1)"><b>Cup</b> &amp;'


def test_a_tournament_table_updates_and_its_title_stays_text(server, visit):
    host, (alpha, _beta) = open_tournament(server, ["alpha", "beta"], "round-robin", title=HOSTILE)
    page = visit(server)
    page.get_by_role("link", name=HOSTILE).click()
    projector = visit(server, "/tournament/cup/projector")
    for view in (page, projector):
        expect(view.get_by_role("heading", level=1)).to_have_text(HOSTILE)
        expect(view.locator("tbody .name")).to_have_text(["alpha", "beta"])
        expect(view.locator("main img")).to_have_count(0)

    host.ask("start_tournament", tournament="cup")
    expect(projector.locator(".tile .running")).to_have_count(1)
    lose(alpha)
    for view in (page, projector):
        expect(view.locator("tbody .name")).to_have_text(["beta", "alpha"])
        expect(view.locator("tbody b")).to_have_text(["1", "0"])
    page.get_by_role("button", name="Crosstable").click()
    expect(page.locator(".chip")).to_have_text(["1", "0"])
    page.get_by_role("button", name="Pairings").click()
    page.locator(".chip:only-child").first.click()
    expect(page.get_by_role("status")).to_contain_text("beta wins")


def test_a_person_joins_a_knockout_and_goes_through_its_bracket(server, visit):
    host, (alpha,) = open_tournament(server, ["alpha"], "knockout")
    page = visit(server, "/tournament/cup")
    page.get_by_role("button", name="Join").click()
    page.get_by_label("Your name").fill("ada")
    page.get_by_role("button", name="Continue").click()
    expect(page.locator("tbody .name")).to_have_text(["alpha", "ada"])
    host.ask("start_tournament", tournament="cup")
    lose(alpha)
    expect(page.get_by_role("status")).to_contain_text("You win")
    page.get_by_role("link", name="Tournament", exact=True).click()
    page.get_by_role("button", name="Bracket").click()
    expect(page.locator(".seed.through .name")).to_have_text("ada")


@pytest.mark.parametrize("first", ["Join", "Sign in"])
def test_a_person_on_a_roster_reports_present_with_a_token(server, visit, first):
    host, _ = open_tournament(server, [], "swiss")
    [issued] = host.ask("enter_roster", tournament="cup", data=b"name\npia")["tokens"]
    [info] = host.ask("get_tournaments")["tournaments"]
    code = f"?code={info['code']}" if first == "Join" else ""  # the token alone opens it too
    page = visit(server, f"/tournament/cup{code}")
    page.get_by_role("button", name=first).click()
    page.get_by_label("Token", exact=True).fill(issued["token"])
    page.get_by_role("button", name="Sign in with the token").click()
    if first == "Sign in":
        page.get_by_role("button", name="Close").click()
    expect(page.get_by_role("button", name="Withdraw")).to_be_visible()
    wait_until(lambda: host.ask("get_standings", tournament="cup")["standings"][0]["online"])


def test_an_arena_lists_its_latest_games_and_shows_the_next(server, visit):
    host, (alpha, _beta) = open_tournament(server, ["alpha", "beta"], "arena")
    host.ask("start_tournament", tournament="cup")
    lose(alpha)
    page = visit(server, "/tournament/cup")
    page.get_by_role("button", name="Latest games").click()
    expect(page.locator("tbody .chip:not(.live)")).to_have_count(1)
    expect(page.locator(".tile .running")).to_have_count(1)


def test_small_boards_move_and_a_rated_game_reaches_the_player_page(server, visit):
    x, o = Wire(server.port).hello(".."), Wire(server.port).hello("beta")
    for player in (x, o):
        player.ask("register")
    game = start_game(x, o, rated=True, clock=HOUR)
    page = visit(server)
    expect(page.locator(".tile .name")).to_have_text(["..", "beta"])
    play(x, o, game, [40, 36, 0])
    expect(page.locator(".tile .cell .mark")).to_have_count(3)

    o.ask("resign", game=game)
    page.get_by_role("table").get_by_role("link", name="..").click()
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("..")
    expect(page.get_by_role("img", name="The rating went")).to_be_visible()
    expect(page.locator(".entry .pill")).to_have_text("Won")


def test_every_view_fits_a_phone(server, visit):
    names = ["W" * 32, "M" * 32]
    host, (first, _second) = open_tournament(server, names, "round-robin", title=HOSTILE)
    host.ask("start_tournament", tournament="cup")
    lose(first)
    page = visit(server, viewport={"width": 340, "height": 700}, color_scheme="dark")
    game = host.ask("get_pairings", tournament="cup")["pairings"][0]["games"][0]["game"]
    for path, landmark in {
        "/": ".tile .name",
        f"/game/{game}": ".status h1",
        f"/player/{names[0]}": ".entry",
        "/tournaments": ".entry",
        "/tournament/cup": "td",
        "/tournament/cup/projector": ".winner",
        "/leaderboard": "td",
        "/room/" + "w" * 64: "form",
        "/rules": ".winning",
    }.items():
        page.goto(server.web_url + path)
        page.locator(landmark).first.wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") == 340, path
        if path == "/leaderboard":
            expect(page.locator("th").last).to_be_in_viewport(ratio=1)


def test_links_to_nothing_say_so(server, visit):
    page = visit(server, ignore="404")
    for kind, path in [
        ("game", "/game/999"),
        ("player", "/player/%3Cb%3E"),
        ("tournament", "/tournament/none"),
        ("page", "/elsewhere"),
    ]:
        page.goto(server.web_url + path)
        expect(page.get_by_role("main")).to_contain_text(f"There is no such {kind}")


def test_the_page_draws_positions_as_the_referee_sees_them(server, visit):
    chance, games, wanted = random.Random(5), [], []
    for rules in RULE_SETS * 30:
        position, moves = Position(rules), []
        while not position.outcome:
            moves.append(chance.choice(position.legal))
            position = position.play(moves[-1])
            results = [position.board_result(board) for board in range(9)]
            wanted.append([position.legal, results, list(position.winning_boards)])
        games.append([rules, moves])
    script = """async (games) => {
        const { positionAfter } = await import("/static/js/game/rules.js");
        return JSON.stringify(games.flatMap(([rules, moves]) => moves.map((_, ply) => {
            const { legal, boards, won } = positionAfter(moves.slice(0, ply + 1), rules);
            return [legal, boards, won?.boards ?? []];
        })));
    }"""
    assert json.loads(visit(server, "/rules").evaluate(script, games)) == wanted


def test_the_page_reads_and_writes_every_width_of_msgpack(server, visit):
    edges = [2**bits + step for bits in (5, 7, 8, 15, 16, 31, 32, 52) for step in (-1, 0, 1)]
    value = {
        "numbers": [0, 0.5, -1500.25, *edges, *(-edge for edge in edges)],
        "texts": ["\ufeffé😀", *("x" * size for size in (0, 31, 32, 255, 256, 65_536))],
        "lists": [[None] * size for size in (0, 15, 16, 65_536)],
        "maps": [dict.fromkeys(map(str, range(size)), size > 15) for size in (0, 15, 16)],
    }
    script = """async (hex) => {
        const { decode, encode } = await import("/static/js/net/msgpack.js");
        const bytes = Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
        const again = encode(decode(bytes.buffer));
        return Array.from(again, (byte) => byte.toString(16).padStart(2, "0")).join("");
    }"""
    again = visit(server, "/rules").evaluate(script, msgpack.packb(value).hex())
    assert msgpack.unpackb(bytes.fromhex(again)) == value
