// One player: ratings over time, games, and records against others.

import { fill, h } from "../dom.js";
import { RULES } from "../format.js";
import { nameOf } from "../names.js";
import { identity } from "../net/identity.js";
import { viewer } from "../net/viewer.js";
import { GameHistory } from "../parts/game-history.js";
import { GameWall } from "../parts/game-wall.js";
import { icon } from "../parts/icons.js";
import { challenge } from "../parts/play-dialog.js";
import { ratingChart } from "../parts/rating-chart.js";
import { RECORD_COLUMNS, marginText, ratingText } from "../parts/ratings.js";
import { button, card, empty, playerLink, table, tabs } from "../parts/widgets.js";
import { choose, chosen, paths, setTitle } from "../router.js";
import { pollPage } from "./missing.js";

const BOARDS = 6;

export function playerView(signal, name) {
  const [wall, games] = [new GameWall(signal), new GameHistory(name)];
  const [heading, rating, others, rivals] = [h("header.heading"), h("div"), h("div"), h("div")];
  const live = card("Playing now", [wall.element, others]);

  function drawRating(player) {
    const current =
      player.ratings.find(({ rules }) => rules === chosen("rules")) ?? player.ratings[0];
    if (!current) return fill(rating, card("Rating", empty("No rated games yet.")));
    const pick = (rules) => {
      choose({ rules });
      drawRating(player);
    };
    const played = Object.fromEntries(player.ratings.map(({ rules }) => [rules, RULES[rules]]));
    const history = player.history.filter((point) => point.rules === current.rules);
    fill(
      rating,
      card(
        "Rating",
        [figures(current), history.length > 0 && ratingChart(history)],
        tabs("Rules", played, current.rules, pick),
      ),
    );
  }

  const page = h(
    "div.page.stack",
    heading,
    h(
      "div.columns-2",
      h("div.stack", rating, games.element),
      h("div.stack", live, card("Head to head", rivals)),
    ),
  );
  return pollPage(signal, 3000, page, "There is no such player on this server.", async () => {
    const [player] = await Promise.all([viewer.ask("get_player", { name }), games.refresh()]);
    if (!signal.aborted) setTitle(nameOf(player.name));
    fill(heading, introduce(player));
    drawRating(player);
    wall.show(player.live_games.slice(0, BOARDS));
    fill(others, moreGames(player.live_games.slice(BOARDS)));
    live.hidden = !wall.element.childElementCount;
    const opponent = { label: "Opponent", class: "grow", cell: (row) => playerLink(row.opponent) };
    fill(
      rivals,
      player.head_to_head.length > 0 && table([opponent, ...RECORD_COLUMNS], player.head_to_head),
      h("p.footnote", "It counts every finished game between two accounts, rated or not."),
    );
  });
}

const moreGames = (ids) =>
  ids.length > 0 &&
  h(
    "p.footnote",
    "Also playing: ",
    ids.map((id) => [h("a", { href: paths.game(id) }, `game ${id}`), " "]),
  );

function introduce({ name, human, registered, online, expired }) {
  const facts = expired
    ? ["A guest who has left. Anybody may take the name"]
    : [human ? "Person" : "Bot", !registered && "guest", online ? "online" : "offline"];
  return [
    h("span.avatar", icon(human || expired ? "person" : "bot")),
    h("div.titles", h("h1", nameOf(name)), h("p", facts.filter(Boolean).join(" · "))),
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
