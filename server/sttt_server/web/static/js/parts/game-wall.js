// Games as small moving boards.

import { fill, h } from "../dom.js";
import { faceText, isUntimed } from "../format.js";
import { positionAfter } from "../game/rules.js";
import { every, listen, onEnd, oncePerFrame } from "../lifetime.js";
import { nameOf } from "../names.js";
import { viewer } from "../net/viewer.js";
import { paths } from "../router.js";
import { Board } from "./board.js";
import { mark } from "./icons.js";

const LINGER_MS = 3000;

class Tile {
  #life = new AbortController();
  #endedAt = null;

  constructor(id) {
    const { signal } = this.#life;
    const game = viewer.watch(signal, id);
    const board = new Board();
    const lines = { x: h("div.tile-player"), o: h("div.tile-player") };
    board.element.setAttribute("aria-hidden", "true");
    this.id = id;
    this.game = game;
    this.element = h("a.tile", { href: paths.game(id) }, lines.x, board.element, lines.o);

    const drawPlayers = () =>
      ["x", "o"].forEach((side) => fill(lines[side], playerLine(game, side)));
    const draw = oncePerFrame(signal, () => {
      board.show(positionAfter(game.moves, game.rules), { over: !game.loaded || game.result });
      drawPlayers();
    });
    let seenLive = false;
    listen(signal, game, "change", () => {
      seenLive ||= game.moves.length > 0 && !game.result;
      if (game.result && seenLive) this.#endedAt ??= performance.now();
      draw();
    });
    viewer.followRecord(signal, game, () => game.result && game.tournament);
    every(signal, 200, () => game.result || drawPlayers());
    draw();
  }

  /** A game that has just ended stays, so that the audience sees how. */
  get lingering() {
    return this.#endedAt !== null && performance.now() - this.#endedAt < LINGER_MS;
  }

  stop() {
    this.#life.abort();
  }
}

function playerLine(game, side) {
  if (!game.loaded) return null;
  const { corrected } = game.record;
  const score = { [side]: "1", draw: "½", void: "–" }[corrected ?? game.result] ?? "0";
  return [
    mark(side, side.toUpperCase()),
    h("span.name", nameOf(game[side])),
    game.result
      ? [corrected && h("small", "corrected"), h("b.tile-score", score)]
      : !isUntimed(game.clock) &&
        h(
          "span.tile-clock",
          { class: game.turn === side && game.ticking && "running" },
          faceText(game.timeLeft(side)),
        ),
  ];
}

export class GameWall {
  element = h("div.wall");
  #tiles = [];
  #signal;

  constructor(signal) {
    this.#signal = signal;
    onEnd(signal, () => this.#tiles.forEach((tile) => tile.stop()));
  }

  /** The ids of the games on show that are still being played. */
  get unfinished() {
    return this.#tiles
      .filter(({ game }) => game.loaded && !game.result && !game.unknown)
      .map(({ id }) => id);
  }

  /** Shows these games. One that is already there keeps its place. */
  show(ids) {
    if (this.#signal.aborted) return;
    const newcomers = ids.filter((id) => !this.#tiles.some((tile) => tile.id === id));
    this.#tiles = this.#tiles.flatMap((tile) => {
      if (ids.includes(tile.id) || tile.lingering) return [tile];
      const heirs = newcomers.splice(0, 1).map((id) => new Tile(id));
      tile.stop();
      tile.element.replaceWith(...heirs.map((heir) => heir.element));
      return heirs;
    });
    for (const id of newcomers.slice(0, Math.max(0, ids.length - this.#tiles.length))) {
      this.#tiles.push(new Tile(id));
      this.element.append(this.#tiles.at(-1).element);
    }
    this.element.dataset.count = this.#tiles.length;
  }
}
