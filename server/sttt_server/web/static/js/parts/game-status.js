// The words beside the board: whose turn it really is, and what else the person should know.

import { h } from "../dom.js";
import { reasonText, resultText, waitText } from "../format.js";
import { BOARD_NAMES, moveText, otherSide, positionAfter } from "../game/rules.js";
import { nameOf } from "../names.js";
import { identity } from "../net/identity.js";
import { seat } from "../net/seat.js";
import { rematchOffer } from "./game-actions.js";
import { mark } from "./icons.js";
import { sentence } from "./widgets.js";

/** `side` is the person's, and `ply` the one on show. */
export function gameStatus(game, side, ply) {
  const [symbol, headline, detail] = game.result ? outcome(game, side) : turn(game);
  const behind = ply < game.moves.length && `Looking back at ${placeText(game, ply)}`;
  const notices = [notice(game), behind].filter(Boolean);
  return [
    mark(symbol),
    h(
      "div",
      { class: notices.length > 0 && "with-notice" },
      h("h1", headline),
      h("p", detail),
      notices.map((words) => h("p.notice", words)),
    ),
  ];
}

const placeText = (game, ply) => (ply ? `${ply}. ${moveText(game.moves[ply - 1])}` : "the start");

function outcome(game, side) {
  const { corrected } = game.record;
  const result = corrected ?? game.result;
  return [
    result === "void" ? "draw" : result,
    result === side ? "You win" : resultText(game, result),
    reasonText(corrected ? "corrected" : game.crashed ? "crash" : game.reason),
  ];
}

function turn(game) {
  const { side, last, playable } = positionAfter(game.moves, game.rules);
  if (!playable.length) return [otherSide(side), "Last move played", "Waiting for the result"];
  const own = seat.own(game);
  if (game.paused && !(own && seat.open))
    return [side, "Paused", own && "If the server is down, your clock waits for you"];
  if (own && own.sentMove !== null) return [side, "Sending your move", moveText(own.sentMove)];
  const where = playable.length > 1 ? "Any open board" : `In the ${BOARD_NAMES[playable[0]]} board`;
  const heard = last !== null && h("span.unseen", `, after ${moveText(last)}`);
  return [side, own?.side === side ? "Your move" : `${nameOf(game[side])} to move`, [where, heard]];
}

function notice(game) {
  const [own, rematch] = [seat.own(game), rematchOffer(game)];
  if (rematch) {
    const { by, to } = rematch;
    return by === identity().name ? `Waiting for ${nameOf(to)}` : `${nameOf(by)} wants a rematch`;
  }
  if (!own) return null;
  const opponent = otherSide(own.side);
  if (own.drawOffer === opponent) return `${nameOf(game[opponent])} offers a draw`;
  if (own.absence) {
    const wait = !game.beginning && own.claimInMs;
    const claim = wait ? `. You can claim the win in ${waitText(wait)}` : "";
    return `${nameOf(game[opponent])} is not connected${claim}`;
  }
  if (own.hint !== null) return `The hint is ${moveText(own.hint)}`;
  return own.notice && sentence(own.notice);
}
