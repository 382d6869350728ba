"""A seeded walk through what people do with tabs, while phones sleep and the server restarts.

All along, every screen must show the server's clocks. At the end, a new tab must reach every token,
entry and live game, by nothing but what the page offers.
"""

import itertools
import os
import random
import signal

import pytest

from tests.server.web.static.steps import (
    HOUR,
    account,
    account_of,
    become_guest,
    button,
    expect,
    game_of,
    open_tournament,
    press,
    seconds,
    set_hidden,
    sign_in,
    status,
)
from tests.support.server import wait_until
from tests.support.wire import Wire

SEEDS = range(int(os.environ.get("WALK_SEEDS", "2")))
STEPS = 16
TABS = 3
SLACK_SECONDS = 1.5  # a face shows whole seconds


class Walk:
    def __init__(self, server, relay, visit, seed):
        self.server, self.relay, self.visit = server, relay, visit
        self.chance = random.Random(seed)
        self.host, _ = open_tournament(server, [], "swiss")
        self.rival = account_of(server, "rival")
        self.names = (f"player{number}" for number in itertools.count())
        self.rooms = (f"room{number}" for number in itertools.count())
        self.codes = {}  # of each game's room
        self.agents = {}  # by which the relay knows each tab
        self.spectator = visit(relay, ignore="WebSocket", agent="spectator")
        self.first = self._open(None)
        self.tabs = [self.first]
        # What must stay within reach, by the player's name.
        self.players, self.tokens, self.games, self.entries = [], {}, {}, set()

    def step(self):
        tab = self.chance.choice(self.tabs)
        tab.bring_to_front()
        name = account(tab).inner_text()
        actions = [self.open_tab, self.close_tab, self.reload, self.cut, self.new_guest]
        if name != "Sign in":
            actions += [self.register, self.join, self.sign_out_and_in] * 2
            actions += [self.start_game] * (2 if self.games else 12)
        if self.games:
            actions += [self.sleep_and_wake, self.restart, self.watch] * 3 + [self.win]
        action = self.chance.choice(actions if self.players else [self.new_guest])
        print(action.__name__, "in tab", self.tabs.index(tab), "as", name)
        action(tab, name)
        self.check_clocks()

    def open_tab(self, tab, name):
        if len(self.tabs) < TABS:
            self.tabs.append(self._open(self.first))

    def close_tab(self, tab, name):
        self.tabs.remove(tab)
        tab.close()
        self.tabs = self.tabs or [self._open(self.first)]

    def reload(self, tab, name):
        tab.reload()

    def cut(self, tab, name):
        self.relay.cut()
        expect(tab.get_by_text("The connection is lost")).to_be_visible()
        self.relay.mend()
        self._wait_for_connections()

    def restart(self, tab, name):
        self.server.kill(self.chance.choice([signal.SIGTERM, signal.SIGKILL]))
        expect(tab.get_by_text("The connection is lost")).to_be_visible()
        self.server.start()
        self.host = Wire(self.server.port).hello(admin_token=self.server.admin_token)
        self.rival = Wire(self.server.port).hello(token=self.rival.token)
        self._wait_for_connections()

    def sleep_and_wake(self, tab, name):
        set_hidden(tab, True)
        self.relay.strand(self.agents[tab])
        if self.chance.random() < 0.3:
            self.win(tab, name)
        with tab.expect_websocket():
            set_hidden(tab, False)
        self._wait_for_connections()

    def watch(self, tab, name):
        game = self.chance.choice(list(self.games.values()))
        for screen in (tab, self.spectator):
            screen.goto(f"{self.relay.web_url}/game/{game}?code={self.codes[game]}")
            expect(status(screen)).to_be_visible()

    def win(self, tab, name):
        self.rival.ask("resign", game=self.games.pop(self.chance.choice(list(self.games))))

    def check_clocks(self):
        for screen in (*self.tabs, self.spectator):
            if "/game/" in screen.url:
                wait_until(lambda screen=screen: self._shows_the_clocks(screen))

    def _shows_the_clocks(self, screen):
        game = game_of(screen)
        before = self._clocks(game)
        shown = [seconds(screen.locator(f".player:has(.mark.{side}) .clock")) for side in "xo"]
        after = self._clocks(game)
        slack = SLACK_SECONDS if game in self.games.values() else 0
        return all(
            least - slack <= face <= most + slack
            for least, face, most in zip(after, shown, before, strict=True)
        )

    def _clocks(self, game):
        said = self.host.ask("watch", game=game)
        self.host.ask("unwatch", game=game)
        if game not in self.games.values():
            said = self.host.expect("game_over", game=game)
        return [said["time_left"][side] // 1000 for side in "xo"]

    def _wait_for_connections(self):
        for each in self.tabs:
            expect(each.get_by_text("The connection is lost")).to_be_hidden()

    def new_guest(self, tab, name):
        self.players.append(next(self.names))
        become_guest(tab, self.players[-1])

    def register(self, tab, name):
        account(tab).click()
        if name not in self.tokens:
            button(tab, "Make this an account").dblclick()
        token = tab.get_by_label("Your token").input_value()
        assert self.tokens.setdefault(name, token) == token
        press(tab, "Close")

    def join(self, tab, name):
        if name not in self.entries:
            tab.goto(self.relay.web_url + "/tournament/cup")
            button(tab, "Join").dblclick()
            wait_until(lambda: self.host.ask("get_player", name=name).get("tournaments"))
            self.entries.add(name)

    def start_game(self, tab, name):
        if name not in self.games:
            self.rival.drain()
            room = next(self.rooms)
            self.rival.ask("seek", room=room, side="o", clock=HOUR)
            tab.goto(f"{self.relay.web_url}/room/{room}")
            button(tab, "Join the game").dblclick()
            self.games[name] = self.rival.expect("game_state")["game"]
            self.codes[self.games[name]] = room
            expect(status(tab)).to_contain_text("Your move")

    def sign_out_and_in(self, tab, name):
        """Whoever has something to lose is shown the token first."""
        if name in self.tokens.keys() | self.games.keys() | self.entries:
            account(tab).click()
            press(tab, "Sign out")
            token = tab.get_by_label("The token to keep").input_value()
            press(tab, "Yes, sign out", "Close")
            for each in self.tabs:
                expect(account(each)).not_to_have_text(name)
            sign_in(tab, token)

    def check(self):
        for tab in self.tabs:
            tab.close()
        tab = self._open(self.first)
        self.tabs = [tab]
        for name, game in self.games.items():
            own = account(tab).inner_text() == name  # and so the tab takes the seat by itself
            words = "It is your move" if own else f"{name} has 1 game going on"
            self._return(tab, words, "Return to the game", name)
            expect(status(tab)).to_contain_text("Your move")
            assert game_of(tab) == game
            assert self.host.ask("get_player", name=name)["live_games"] == [game]
            tab.close()
            self.tabs = [tab := self._open(self.first)]
        for name in sorted(self.entries):
            self._return(tab, f"{name} is entered in cup", "Return to the tournament", name)
            wait_until(lambda name=name: name in self._present())
            tab.close()
            self.tabs = [tab := self._open(self.first)]
        for name in self.players:
            account(tab).click()
            press(tab, "Switch player", f"Continue as {name}")
            expect(tab.get_by_role("dialog")).to_contain_text(f"You are {name}")
            if name in self.tokens:
                expect(tab.get_by_label("Your token")).to_have_value(self.tokens[name])
            press(tab, "Close")

    def _return(self, tab, words, action, name):
        if account(tab).inner_text() != name:
            wait_until(lambda: not self.host.ask("get_player", name=name)["online"])
        tab.locator(".banner", has_text=words).get_by_text(action).click()
        expect(account(tab)).to_have_text(name)

    def _present(self):
        standings = self.host.ask("get_standings", tournament="cup")["standings"]
        return [row["name"] for row in standings if row["online"]]

    def _open(self, beside):
        path = self.chance.choice(["/", "/rules", "/leaderboard", "/tournaments"])
        agent = f"tab {len(self.agents)}."
        tab = self.visit(self.relay, path, beside=beside, ignore="WebSocket", agent=agent)
        self.agents[tab] = agent
        return tab


@pytest.mark.timeout(900)  # some thirty page loads
@pytest.mark.parametrize("seed", SEEDS)
def test_clocks_agree_and_nothing_becomes_unreachable(start_server, relay_to, visit, seed):
    server = start_server("--limit-return-ms", 900_000, "--limit-logins-per-minute", 300)
    walk = Walk(server, relay_to(server), visit, seed)
    for _ in range(STEPS):
        walk.step()
    walk.check()
