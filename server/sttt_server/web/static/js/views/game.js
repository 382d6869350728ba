// One game: to play, to watch or to replay.

import { fill, h } from "../dom.js";
import { count, dateText, faceText, reasonText, resultText, termsText } from "../format.js";
import { BOARD_NAMES, moveText, otherSide } from "../game/rules.js";
import { every, listen, oncePerFrame } from "../lifetime.js";
import { identity } from "../net/identity.js";
import { seat } from "../net/seat.js";
import { viewer } from "../net/viewer.js";
import { BigBoard } from "../parts/big-board.js";
import { gameActions } from "../parts/game-actions.js";
import { mark } from "../parts/icons.js";
import { Replay } from "../parts/replay.js";
import { playerLink, sentence, toast } from "../parts/widgets.js";
import { paths, setTitle } from "../router.js";
import { missing } from "./missing.js";

const LOW_TIME_MS = 10_000;

export const gameView = (signal, id) => new GameView(signal, id).element;

class GameView {
  #game;
  #replay;
  #redraw;
  #position = null;
  /** A move that was sent, and is shown before the server confirms it. */
  #sent = null;
  #recordFetched = null;
  #board = new BigBoard((move) => this.#play(move));
  #far = h("div.player.far");
  #near = h("div.player.near");
  #status = h("div.status", { role: "status" });
  #actions = h("div.actions");
  #facts = h("p.facts");

  constructor(signal, id) {
    this.#game = viewer.watch(signal, id);
    this.#redraw = oncePerFrame(signal, () => this.#draw());
    this.#replay = new Replay(this.#game, this.#redraw);
    const panel = h(
      "div.panel.card",
      this.#status,
      this.#actions,
      this.#replay.element,
      this.#facts,
    );
    this.element = h("div.game.loading", this.#far, this.#board.element, this.#near, panel);

    const changed = () => {
      if (signal.aborted) return;
      this.#showTitle(); // a hidden tab draws no frames, but its title should call the player back
      this.#redraw();
    };
    listen(signal, this.#game, "change", changed);
    listen(signal, seat, "change", changed);
    listen(signal, document, "keydown", (event) => this.#press(event));
    every(signal, 100, () => this.#position && this.#game.turn && this.#drawPlayers());
    changed();
  }

  get #side() {
    return ["x", "o"].find((side) => this.#game[side] === identity()?.name) ?? null;
  }

  get #playing() {
    return seat.plays(this.#game) && !this.#game.result;
  }

  get #myTurn() {
    const { turn, moves } = this.#game;
    return this.#playing && seat.open && turn === this.#side && this.#sent?.ply !== moves.length;
  }

  async #play(move) {
    if (!this.#myTurn) return;
    const sent = (this.#sent = { game: this.#game.id, ply: this.#game.moves.length, move });
    this.#draw();
    try {
      await seat.ask("move", sent);
    } catch (refusal) {
      this.#sent = null;
      this.#redraw();
      if (!["offline", "game_finished"].includes(refusal.code)) toast(sentence(refusal.message));
    }
  }

  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest("input, dialog"))
      return;
    if (this.#board.press(event.key) || this.#replay.press(event.key)) event.preventDefault();
  }

  #showTitle() {
    const { loaded, x, o } = this.#game;
    if (loaded) setTitle(this.#myTurn ? "Your move" : `${x} against ${o}`);
  }

  #draw() {
    const game = this.#game;
    if (game.unknown)
      return this.element.replaceWith(missing("There is no such game on this server."));
    if (!game.loaded) return;
    this.element.classList.remove("loading");
    this.#fetchRecord();
    const { following, ply } = this.#replay;
    const moves = game.moves.slice(0, ply);
    if (following && this.#playing && this.#sent?.ply === ply) moves.push(this.#sent.move);
    this.#position = this.#board.show(moves, game.rules, {
      over: following && Boolean(game.result),
      playing: following && this.#playing,
      myTurn: following && this.#myTurn,
    });
    this.#drawPlayers();
    this.#status.classList.toggle("yours", following && this.#myTurn);
    fill(this.#status, this.#statusLines());
    fill(this.#actions, gameActions(game, this.#side));
    fill(
      this.#facts,
      termsText(game),
      game.tournament && [
        " · ",
        h("a", { href: paths.tournament(game.tournament) }, game.tournament),
      ],
      game.endedAt && ` · ${dateText(game.endedAt)}`,
    );
    this.#replay.draw();
  }

  /** Only the record has the times of moves made while we were not watching. */
  async #fetchRecord() {
    const game = this.#game;
    const stage = game.result ? "over" : "live";
    if (this.#recordFetched === stage) return;
    this.#recordFetched = stage;
    try {
      const { record } = await viewer.ask("get_game", { game: game.id });
      game.update({ spent: Object.assign(game.spent, record.spent_ms), endedAt: record.ended_at });
    } catch {
      this.#recordFetched = null;
    }
  }

  #statusLines() {
    const game = this.#game;
    const { side, last, playable } = this.#position;
    const lines = (symbol, headline, detail) => [
      symbol && mark(symbol),
      h("div", h("h1", headline), h("p", detail)),
    ];
    if (game.result) {
      const headline = game.result === this.#side ? "You win" : resultText(game);
      return lines(
        game.result === "void" ? "draw" : game.result,
        headline,
        reasonText(game.reason),
      );
    }
    if (!this.#replay.following) return lines(side, "Looking back", "The game goes on");
    if (!playable.length)
      return lines(otherSide(side), "Last move played", "Waiting for the result");
    const where =
      playable.length > 1 ? "Any open board" : `In the ${BOARD_NAMES[playable[0]]} board`;
    const heard = last !== null && h("span.unseen", `, after ${moveText(last)}`);
    return lines(
      side,
      this.#playing && side === this.#side ? "Your move" : `${game[side]} to move`,
      [where, heard],
    );
  }

  #drawPlayers() {
    const near = this.#side ?? "o";
    fill(this.#near, this.#player(near));
    fill(this.#far, this.#player(otherSide(near)));
  }

  #player(side) {
    const game = this.#game;
    const left = game.timeLeftAt(side, this.#replay.ply);
    const running = this.#replay.following && game.turn === side;
    const low =
      running && left < Math.min(LOW_TIME_MS, (game.clock.move_ms ?? game.clock.base_ms) / 4);
    const boards = this.#position.boards.filter((result) => result === side).length;
    return [
      mark(side, side.toUpperCase()),
      h(
        "div.who",
        playerLink(game[side]),
        h("small", count(boards, "board"), ratingChange(game.ratings?.[side])),
      ),
      h(
        "div.clock",
        { role: "timer", class: `${running ? "running" : ""} ${low ? "low" : ""}` },
        faceText(left),
      ),
    ];
  }
}

function ratingChange(change) {
  if (!change) return null;
  const gain = Math.round(change.after) - Math.round(change.before);
  return ` · ${Math.round(change.after)} (${gain < 0 ? "−" : "+"}${Math.abs(gain)})`;
}
