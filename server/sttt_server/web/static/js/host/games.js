// An event's games in the console, where the host corrects a result or has a game played again.

import { h } from "../dom.js";
import { reasonText, resultText, versusText } from "../format.js";
import { nameOf } from "../names.js";
import { button, empty } from "../parts/widgets.js";
import { chosen, paths } from "../router.js";
import { host } from "./connection.js";
import { ask, field, reasonField, select } from "./dialogs.js";
import { askToCorrect } from "./putting-right.js";

const LATEST = 100;

export async function gamesTab(feed, redraw) {
  const { info } = feed;
  if (info.status === "open") return empty("The games are listed here once the tournament has started.");
  const latest = Math.max(1, info.round);
  const round = info.traits.continuous
    ? null
    : Math.min(Number(chosen("round")) || latest, latest);
  const pairings = round
    ? await feed.pairings(round)
    : (
        await host.ask("get_pairings", { tournament: info.name, latest: LATEST })
      ).pairings.reverse();
  const step = (label, to) =>
    to >= 1 && to <= latest && button(label, () => redraw({ round: to < latest && to }), "quiet");
  return [
    h(
      "div.toolbar",
      h(
        "b",
        round ? (pairings[0]?.round_name ?? `Round ${round}`) : `The latest ${LATEST} pairings`,
      ),
      round && [step("Earlier", round - 1), step("Later", round + 1)],
    ),
    pairings.map((pairing) =>
      pairing.second
        ? pairing.games.map((game, index) => gameLine(info, pairing, game, index + 1, redraw))
        : h("div.entry", h("div", h("b", nameOf(pairing.first)), h("small", "Bye"))),
    ),
  ];
}

function stateText({ absent = [] }, game) {
  if (game.result) return `${resultText(game)} · ${game.note ?? reasonText(game.reason)}`;
  if (game.game) return "Being played";
  return absent.length ? `Waiting for ${absent.map(nameOf).join(" and ")}` : "Yet to start";
}

function gameLine(info, pairing, game, number, redraw) {
  const place = { tournament: info.name, round: pairing.round, board: pairing.board, number };
  const results = { x: `${nameOf(game.x)} wins`, o: `${nameOf(game.o)} wins`, draw: "Draw" };
  const correct = () =>
    ask({
      title: "Correct the result",
      words: versusText(game),
      fields: [
        field("Result", select("result", results, game.result)),
        reasonField("Reason, which everybody can read"),
      ],
      yes: "Show what changes",
      send: ({ result, note }) => askToCorrect({ ...place, result }, note, redraw),
    });
  const replay = () =>
    ask({
      title: "Stop this game, and start it afresh?",
      words: `${versusText(game)}. The moves so far count for nothing.`,
      yes: "Yes, start it afresh",
      send: () => host.ask("void_game", { game: game.game }).then(() => redraw()),
    });
  const title = h("b", versusText(game));
  return h(
    "div.entry.wraps",
    { "data-key": [pairing.round, pairing.board, number].join() },
    h(
      "div",
      game.game ? h("a.name", { href: paths.game(game.game) }, title) : title,
      h("small", game.was && h("span.pill.open", "Corrected"), " ", stateText(pairing, game)),
    ),
    game.result
      ? button("Correct", correct)
      : game.game && !host.welcome.helps && button("Restart", replay),
  );
}
