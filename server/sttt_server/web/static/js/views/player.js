// One player: ratings over time, recent games and records against others.

import { fill, h } from "../dom.js";
import { RULES, dateText, reasonText, termsText } from "../format.js";
import { otherSide } from "../game/rules.js";
import { identity } from "../net/identity.js";
import { viewer } from "../net/viewer.js";
import { GameWall } from "../parts/game-wall.js";
import { icon, mark } from "../parts/icons.js";
import { challenge } from "../parts/play-dialog.js";
import { ratingChart } from "../parts/rating-chart.js";
import { RECORD_COLUMNS, marginText, ratingText } from "../parts/ratings.js";
import { button, card, empty, playerLink, table, tabs } from "../parts/widgets.js";
import { paths, setTitle } from "../router.js";
import { pollPage } from "./missing.js";

export function playerView(signal, name) {
  const wall = new GameWall(signal);
  const [heading, rating, games, rivals] = [h("header.heading"), h("div"), h("div"), h("div")];
  const live = card("Playing now", wall.element);
  let rules = null;

  function drawRating(player) {
    const current = player.ratings.find((each) => each.rules === rules) ?? player.ratings[0];
    if (!current) return fill(rating, card("Rating", empty("No rated games yet.")));
    const choose = (chosen) => {
      rules = chosen;
      drawRating(player);
    };
    const played = Object.fromEntries(
      player.ratings.map((each) => [each.rules, RULES[each.rules]]),
    );
    const history = player.history.filter((point) => point.rules === current.rules);
    fill(
      rating,
      card(
        "Rating",
        [figures(current), history.length > 0 && ratingChart(history)],
        tabs("Rules", played, current.rules, choose),
      ),
    );
  }

  const page = h(
    "div.page.stack",
    heading,
    h(
      "div.columns-2",
      h("div.stack", rating, card("Recent games", games)),
      h("div.stack", live, card("Head to head", rivals)),
    ),
  );
  setTitle(name);
  return pollPage(signal, 3000, page, "There is no such player on this server.", async () => {
    const [player, recent] = await Promise.all([
      viewer.ask("get_player", { name }),
      viewer.ask("get_games", { player: name }),
    ]);
    fill(heading, introduce(player));
    drawRating(player);
    wall.show(player.live_games.slice(0, 1));
    live.hidden = !wall.element.childElementCount;
    fill(
      games,
      recent.games.length
        ? recent.games.map((game) => gameEntry(game, player.name))
        : empty("No games yet."),
    );
    const opponent = { label: "Opponent", class: "grow", cell: (row) => playerLink(row.opponent) };
    fill(
      rivals,
      player.head_to_head.length
        ? table([opponent, ...RECORD_COLUMNS], player.head_to_head)
        : empty("No opponents yet."),
    );
  });
}

function introduce({ name, human, registered, online }) {
  const facts = [human ? "Person" : "Bot", !registered && "guest", online ? "online" : "offline"];
  return [
    h("span.avatar", icon(human ? "person" : "bot")),
    h("div.titles", h("h1", name), h("p", facts.filter(Boolean).join(" · "))),
    online && name !== identity()?.name && button("Challenge", () => challenge(name), "primary"),
  ];
}

function figures(rating) {
  const figure = (value, label) => h("div", h("b", value), h("small", label));
  return h(
    "div.figures",
    figure(ratingText(rating), `${marginText(rating)}${rating.provisional ? ", provisional" : ""}`),
    figure(rating.wins, "won"),
    figure(rating.draws, "drawn"),
    figure(rating.losses, "lost"),
  );
}

function gameEntry(game, name) {
  const side = game.x.toLowerCase() === name.toLowerCase() ? "x" : "o";
  const outcome = { [side]: "Won", [otherSide(side)]: "Lost", draw: "Draw", void: "Void" }[
    game.result
  ];
  return h(
    "a.entry",
    { href: paths.game(game.game) },
    mark(side, `As ${side.toUpperCase()}`),
    h(
      "div",
      h("b", game[otherSide(side)]),
      h("small", `${reasonText(game.reason)} · ${termsText(game)}`),
    ),
    h("small.wide-only", dateText(game.ended_at)),
    h("span.pill", { class: outcome.toLowerCase() }, outcome),
  );
}
