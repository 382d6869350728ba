// The words beside the board: whose turn it really is, and what else the person should know.

import { fill, h } from "../dom.js";
import { isUntimed, reasonText, resultText, waitText, rulingOf } from "../format.js";
import { BOARD_NAMES, boardOf, moveText, otherSide, positionAfter, sideAt } from "../game/rules.js";
import { nameOf } from "../names.js";
import { identity } from "../net/identity.js";
import { seat } from "../net/seat.js";
import { speak } from "../speech.js";
import { rematchOffer } from "./game-actions.js";
import { mark } from "./icons.js";
import { sentence } from "./widgets.js";

export class GameStatus {
  element = h("div.status", { role: "status", "aria-live": "off" });
  #game;
  /** What a screen reader has been told, of all that is still so. */
  #spoken = [];

  constructor(game) {
    this.#game = game;
  }

  /** `side` is the person's. */
  draw(side, replay) {
    const game = this.#game;
    const { symbol, headline, detail, passing } = game.result ? outcome(game, side) : turn(game);
    const notices = [...gameNotices(game), clockNotice(game), placeNotice(game, replay)].filter(Boolean);
    this.element.classList.toggle("yours", Boolean(seat.own(game)?.myTurn));
    fill(
      this.element,
      mark(symbol),
      h(
        "div",
        { class: notices.length > 0 && "with-notice" },
        h("h1", headline),
        h("p", detail),
        notices.map((words) => h("p.notice", words)),
      ),
    );
    if (passing) return;
    // A notice may be `[words, countdown]`, and a countdown is no news.
    const facts = [
      lastMove(game, side),
      [headline, detail].filter(Boolean).join(". "),
      ...notices.map((notice) => [notice].flat()[0]),
    ].filter(Boolean);
    const news = facts.filter((words) => !this.#spoken.includes(words));
    if (news.length) speak(`${news.join(". ")}.`);
    this.#spoken = facts;
  }
}

function lastMove(game, reader) {
  const { last, boards } = positionAfter(game.moves, game.rules);
  if (last === null) return null;
  const [mover, board] = [sideAt(game.moves.length - 1), boardOf(last)];
  const verb = boards[board] === "draw" ? "filled" : "won";
  const closed = boards[board] ? ` and ${verb} the ${BOARD_NAMES[board]} board` : "";
  return `${mover === reader ? "You" : nameOf(game[mover])} played ${moveText(last)}${closed}`;
}

function clockNotice(game) {
  if (!game.turn || game.paused || isUntimed(game.clock)) return null;
  if (game.held) return `The clock waits for ${nameOf(game[game.turn])}`;
  const restarted = game.incidents.some(
    ({ kind, ply, side }) => kind === "outage" && ply === game.moves.length && side === game.turn,
  );
  return restarted && "The server restarted, and gave back the time spent on this move";
}

function placeNotice(game, { ply, variation }) {
  if (variation.length) return `Exploring ${variation.map(moveText).join(" ")}`;
  if (ply === game.moves.length) return null;
  return `Looking back at ${ply ? `${ply}. ${moveText(game.moves[ply - 1])}` : "the start"}`;
}

function outcome(game, side) {
  const { corrected } = game.record;
  const result = corrected ?? game.result;
  return {
    symbol: result === "void" ? "draw" : result,
    headline: result === side ? "You win" : resultText(game, result),
    detail: reasonText(corrected ? rulingOf(corrected) : game.crashed ? "crash" : game.reason),
  };
}

/** A `passing` state is over before it could be read out. */
function turn(game) {
  const { side: symbol, playable } = positionAfter(game.moves, game.rules);
  const own = seat.own(game);
  if (!playable.length) {
    const [headline, detail] = ["Last move played", "Waiting for the result"];
    return { symbol: otherSide(symbol), headline, detail, passing: true };
  }
  if (game.paused && !(own && seat.open)) {
    const detail = own && "If the server is down, your clock waits for you";
    return { symbol, headline: "Paused", detail };
  }
  if (own && own.sentMove !== null)
    return { symbol, headline: "Sending your move", detail: moveText(own.sentMove), passing: true };
  return {
    symbol,
    headline: own?.side === symbol ? "Your move" : `${nameOf(game[symbol])} to move`,
    detail: playable.length > 1 ? "Any open board" : `In the ${BOARD_NAMES[playable[0]]} board`,
  };
}

function gameNotices(game) {
  const [own, rematch] = [seat.own(game), rematchOffer(game)];
  if (rematch) {
    const { by, to } = rematch;
    return [by === identity().name ? `Waiting for ${nameOf(to)}` : `${nameOf(by)} wants a rematch`];
  }
  if (!own) return [];
  const opponent = nameOf(game[otherSide(own.side)]);
  return [
    own.drawOffer === otherSide(own.side) && `${opponent} offers a draw`,
    own.absence && absence(opponent, game.beginning ? null : own.claimInMs),
    own.hint !== null ? `The hint is ${moveText(own.hint)}` : own.notice && sentence(own.notice),
  ];
}

function absence(opponent, claimInMs) {
  if (claimInMs === 0) return `${opponent} has left. You can claim the win`;
  const countdown = claimInMs && `. You can claim the win in ${waitText(claimInMs)}`;
  return [`${opponent} is not connected`, countdown];
}
