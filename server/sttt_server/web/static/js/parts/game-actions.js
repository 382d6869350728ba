// What a person can do about the game on show, apart from moving.

import { h } from "../dom.js";
import { recordText } from "../game/record.js";
import { otherSide } from "../game/rules.js";
import { levelAfter, levelOf, levelText } from "../levels.js";
import { nameOf } from "../names.js";
import { mustAskForSeat } from "../net/free-seat.js";
import { identity, keptPlayers, sideOf } from "../net/identity.js";
import { seat } from "../net/seat.js";
import { viewer } from "../net/viewer.js";
import { paths } from "../router.js";
import { saveFile } from "../save-file.js";
import { icon } from "./icons.js";
import { playLevel } from "./play-dialog.js";
import { attempt, button, confirmAction } from "./widgets.js";

const request = (type, fields) => attempt(() => seat.ask(type, fields));

// A worker plays it, and not the team.
const isHosted = ({ record }) => Number.isInteger(record.x_version);

export const rematchOffer = (game) =>
  [...seat.challenges.values()].find(({ rematch_of }) => rematch_of === game.id);

/** `side` is the person's, or null for a spectator. */
export function gameActions(game, side, review) {
  if (game.result) return afterwards(game, side, review);
  if (seat.own(game)) return [practice(seat.own(game)), during(seat.own(game))];
  if (isHosted(game)) return null;
  return keptPlayers()
    .filter((who) => sideOf(who, game) && !seat.holds(who) && mustAskForSeat(who))
    .map((who) =>
      button(
        `Play here as ${nameOf(who.name)}`,
        attempt(() => seat.signIn({ token: who.token })),
        "primary",
      ),
    );
}

function practice({ game, side, myTurn }) {
  if (game.rated || game.tournament || !levelOf(game[otherSide(side)])) return null;
  const ply = game.moves.length;
  const action = (label, possible, onclick) =>
    h("button", { "data-key": label, disabled: !possible, onclick }, label);
  return [
    action("Hint", myTurn, request("get_hint", { game: game.id, ply })),
    action("Take back", ply > (side === "x" ? 0 : 1), request("take_back", { game: game.id })),
  ];
}

function during({ game, side, drawOffer, claimInMs }) {
  const about = { game: game.id };
  const mayClaim = claimInMs === 0 && !game.beginning;
  const claim = mayClaim && button("Claim the win", request("claim", about), "primary");
  if (drawOffer === otherSide(side)) {
    return [
      claim,
      button("Accept the draw", request("offer_draw", about), mayClaim ? "" : "primary"),
      button("Decline", request("decline_draw", about)),
    ];
  }
  if (game.beginning && !game.tournament) return button("Abort", request("abort", about));
  if (mayClaim) return claim;
  return [
    drawOffer
      ? h("button", { disabled: true }, "Draw offered")
      : button("Offer a draw", request("offer_draw", about)),
    button("Resign", () =>
      confirmAction("Resign this game?", "Yes, resign", () => seat.ask("resign", about)),
    ),
  ];
}

function afterwards(game, side, review) {
  const next = nextLevel(game, side);
  return [
    next,
    game.tournament
      ? h("a.button.primary", { href: paths.tournament(game.tournament) }, "Tournament")
      : rematch(game, side, next ? "" : "primary"),
    game.moves.length > 0 && !review.open && button("Review", () => review.start()),
    h(
      "button",
      { "data-key": "download", onclick: attempt(() => download(game)) },
      icon("download"),
      "Download",
    ),
  ];
}

function nextLevel(game, side) {
  const won = side && game.result === side && !game.tournament;
  const level = won && !game.rematch && !rematchOffer(game) && levelAfter(game[otherSide(side)]);
  const play = () => playLevel(level, { clock: game.clock, rules: game.rules, side });
  return level ? button(`Play ${levelText(level)}`, attempt(play), "primary") : null;
}

function rematch(game, side, style) {
  const offer = rematchOffer(game);
  if (!offer && game.rematch)
    return h("a.button.primary", { href: paths.game(game.rematch) }, "To the rematch");
  if (!side) return null;
  if (!offer) return button("Rematch", request("rematch", { game: game.id }), style);
  const about = { challenge: offer.challenge };
  if (offer.by === identity().name) return button("Cancel", request("cancel_challenge", about));
  return [
    button("Accept", request("accept_challenge", about), "primary"),
    button("Decline", request("decline_challenge", about)),
  ];
}

async function download(game) {
  const { record } = await viewer.ask("get_game", { game: game.id });
  saveFile(`game-${game.id}.txt`, [recordText(record)], "text/plain");
}
