// The lobby: ways to play, live games, tournaments and the best players.

import { fill, h } from "../dom.js";
import { count, termsText } from "../format.js";
import { positionAfter } from "../game/rules.js";
import { SAMPLE_GAME } from "../game/sample.js";
import { isNumberedBot } from "../levels.js";
import { poll } from "../lifetime.js";
import { nameOf } from "../names.js";
import { identity } from "../net/identity.js";
import { seat } from "../net/seat.js";
import { viewer } from "../net/viewer.js";
import { withName } from "../parts/account.js";
import { Board } from "../parts/board.js";
import { GameWall } from "../parts/game-wall.js";
import { icon } from "../parts/icons.js";
import {
  USUAL_CLOCKS,
  challenge,
  playAnyone,
  playBot,
  playFriend,
  seekAtOnce,
} from "../parts/play-dialog.js";
import { ratingTable } from "../parts/ratings.js";
import { tournamentList } from "../parts/tournament-facts.js";
import { attempt, button, card, empty, playerLink } from "../parts/widgets.js";

const BOARDS = 6;
const ROWS = 8;

export function homeView(signal) {
  const wall = new GameWall(signal);
  const [wallTitle, totals, noGames] = [h("span", "Live games"), h("small"), h("div")];
  const [seeks, online, tournaments, leaders] = [h("div"), h("div"), h("div"), h("div")];
  const waiting = card("Looking for a game", seeks);
  waiting.hidden = true;

  poll(signal, 1500, async () => {
    const lobby = await viewer.ask("get_lobby");
    const live = lobby.games.length > 0;
    const { games } = live
      ? lobby
      : await viewer.ask("get_games", { limit: BOARDS, hide_banned: true });
    const ids = games.filter(({ result }) => result !== "void").map(({ game }) => game);
    wall.show([...new Set([...wall.unfinished, ...ids])].slice(0, BOARDS));
    fill(wallTitle, live || !ids.length ? "Live games" : "Latest games");
    fill(noGames, !ids.length && empty("No games just now. The next one could be yours."));
    // The numbered levels would crowd out everybody else. "Play a bot" has them.
    const listed = lobby.online.filter(({ name, house }) => !(house && isNumberedBot(name)));
    const present = lobby.online_count - (lobby.online.length - listed.length);
    fill(totals, `${count(lobby.game_count, "game")} in play · ${present} online`);
    fill(seeks, seekList(lobby.seeks));
    waiting.hidden = !seeks.childElementCount;
    fill(online, onlineList(listed));
  });
  poll(signal, 2000, async () => {
    fill(tournaments, tournamentList((await viewer.ask("get_tournaments")).tournaments, 4));
  });
  poll(signal, 2000, async () => {
    const { people, bots } = await viewer.ask("get_leaderboard", { limit: 5 });
    const group = (title, ratings) => ratings.length > 0 && [h("h3", title), ratingTable(ratings)];
    fill(
      leaders,
      people.length + bots.length
        ? [group("People", people), group("Bots", bots)]
        : empty("No rated games yet."),
    );
  });

  return h(
    "div.page.columns-2",
    h("div.stack", hero(), waiting, card(wallTitle, [wall.element, noGames], totals)),
    h(
      "div.stack",
      card("Tournaments", tournaments, h("a", { href: "/tournaments" }, "See all")),
      card("Leaderboard", h("div.headless", leaders), h("a", { href: "/leaderboard" }, "See all")),
      card("Online", online),
    ),
  );
}

function hero() {
  const picture = new Board().show(positionAfter(SAMPLE_GAME.slice(0, 30), "standard")).element;
  picture.setAttribute("aria-hidden", "true");
  return h(
    "section.card.hero",
    h(
      "div",
      h("h1", "Nine boards. One game."),
      h(
        "p",
        "Every move you make decides where your opponent plays next. ",
        h("a", { href: "/rules" }, "Learn it in a minute."),
      ),
      h(
        "div.actions",
        button("Play", playAnyone, "primary large"),
        h("button.large", { onclick: playFriend }, icon("link"), "Play a friend"),
        h("button.large", { onclick: attempt(playBot) }, icon("bot"), "Play a bot"),
      ),
      h(
        "div.quick-clocks",
        { role: "group", "aria-label": "Play anyone at once" },
        USUAL_CLOCKS.map(quickClock),
      ),
    ),
    picture,
  );
}

const quickClock = (clock) =>
  h("button", { "aria-label": `Play ${clock}`, onclick: attempt(() => seekAtOnce(clock)) }, clock);

const kindIcon = ({ human }) => (human ? icon("person", "Person") : icon("bot", "Bot"));
const rowButton = (label, key, onclick) => h("button", { "data-key": key, onclick }, label);

function seekList(seeks) {
  const me = identity();
  const open = seeks.filter(
    ({ name, opponent, rated }) =>
      name !== me?.name && opponent !== "bot" && (!rated || me?.registered),
  );
  const take = ({ seek, name }) =>
    attempt(() => withName(`Play ${nameOf(name)}`, () => seat.ask("take_seek", { seek })));
  const entry = (seek) =>
    h(
      "div.entry",
      kindIcon(seek),
      h(
        "div",
        playerLink(seek.name),
        h("small", termsText(seek), seek.side && ` · plays ${seek.side.toUpperCase()}`),
      ),
      rowButton("Accept", seek.seek, take(seek)),
    );
  return open.slice(0, ROWS).map(entry);
}

function onlineList(players) {
  if (!players.length) return empty("Nobody else is here yet.");
  const entry = (player) =>
    h(
      "div.entry.slim",
      kindIcon(player),
      h("div", playerLink(player.name)),
      player.name !== identity()?.name &&
        rowButton("Challenge", player.name, () => challenge(player.name)),
    );
  return [...players]
    .sort((a, b) => b.human - a.human)
    .slice(0, ROWS)
    .map(entry);
}
