// One game: to play, to watch or to replay.

import { fill, h } from "../dom.js";
import { count, faceText, isUntimed, versusText } from "../format.js";
import { otherSide } from "../game/rules.js";
import { every, listen, oncePerFrame } from "../lifetime.js";
import { takeFreeSeat } from "../net/free-seat.js";
import { identity, sideOf } from "../net/identity.js";
import { seat } from "../net/seat.js";
import { viewer } from "../net/viewer.js";
import { BigBoard } from "../parts/big-board.js";
import { gameActions } from "../parts/game-actions.js";
import { gameFacts, incidentList } from "../parts/game-facts.js";
import { GameRatings } from "../parts/game-ratings.js";
import { GameStatus } from "../parts/game-status.js";
import { mark } from "../parts/icons.js";
import { Replay } from "../parts/replay.js";
import { Review } from "../parts/review.js";
import { button, openDialog, playerLink } from "../parts/widgets.js";
import { go, paths, setLayout, setTitle } from "../router.js";
import { hidden, missing } from "./missing.js";

const LOW_TIME_MS = 10_000;

export const gameView = (signal, id) => new GameView(signal, id).element;

class GameView {
  #game;
  #replay;
  #review;
  #status;
  #ratings;
  #redraw;
  #position = null;
  /** Whether the person has stepped through the game since it ended. */
  #browsed = false;
  #board = new BigBoard((move) => this.#play(move));
  #far = h("div.player.far");
  #near = h("div.player.near");
  #actions = h("div.actions");
  #facts = h("div.facts");

  constructor(signal, id) {
    setLayout("game");
    this.#game = viewer.watch(signal, id);
    viewer.followRecord(signal, this.#game);
    this.#ratings = new GameRatings(signal, this.#game);
    this.#redraw = oncePerFrame(signal, () => this.#draw());
    const onSeek = () => {
      this.#browsed = Boolean(this.#game.result);
      this.#redraw();
    };
    this.#replay = new Replay(this.#game, onSeek, (ply) => this.#review.markAt(ply));
    this.#review = new Review(signal, this.#game, this.#replay);
    this.#status = new GameStatus(this.#game);
    const panel = h(
      "div.panel.card",
      this.#status.element,
      this.#actions,
      this.#review.element,
      this.#replay.element,
      this.#facts,
    );
    this.element = h("div.game.loading", this.#far, this.#board.element, this.#near, panel);

    const changed = () => {
      if (signal.aborted) return;
      // To the person a game goes on after a take-back, though the server gives it a new number.
      if (this.#game.continuedIn) return go(paths.game(this.#game.continuedIn), { replace: true });
      this.#showTitle(); // a hidden tab draws no frames, but its title should call the player back
      this.#redraw();
    };
    for (const source of [this.#game, seat]) listen(signal, source, "change", changed);
    listen(signal, this.#game, "change", takeFreeSeat);
    listen(signal, document, "keydown", (event) => this.#press(event));
    every(signal, 100, () => this.#position && this.#game.turn && this.#drawPlayers());
    every(signal, 500, () => this.#game.turn && this.#redraw()); // for the waits that run out
    queueMicrotask(changed);
  }

  /** The OwnGame, while the game is being played from this tab. */
  get #own() {
    return this.#game.result ? undefined : seat.own(this.#game);
  }

  get #side() {
    return seat.own(this.#game)?.side ?? sideOf(identity(), this.#game);
  }

  #play(move) {
    if (this.#game.result) this.#review.play(move);
    else if (this.#own?.myTurn) this.#own.play(move);
  }

  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest("input, dialog"))
      return;
    if (this.#board.press(event.key) || this.#replay.press(event.key)) event.preventDefault();
  }

  #showTitle() {
    if (this.#game.loaded) setTitle(this.#own?.myTurn ? "Your move" : versusText(this.#game));
  }

  #draw() {
    const [game, own] = [this.#game, this.#own];
    if (game.unknown)
      return this.element.replaceWith(game.refusal ? hidden(game.refusal) : missing("There is no such game on this server."));
    if (!game.loaded) return;
    this.element.classList.remove("loading");
    if (game.result) this.#review.draw(this.#side);
    const { following, moves } = this.#replay;
    if (following && own && own.sentMove !== null) moves.push(own.sentMove);
    // A tap that was meant for a game which has just ended must not seem to play on.
    const exploring = Boolean(game.result) && (this.#browsed || this.#review.open);
    this.#position = this.#board.show(moves, game.rules, {
      over: Boolean(game.result) && !exploring,
      playing: following && Boolean(own),
      myTurn: exploring || (following && Boolean(own?.myTurn)),
      better: own ? following && own.hint : this.#review.better,
    });
    this.#drawPlayers();
    this.#status.draw(this.#side, this.#replay);
    const back = () => this.#replay.seek(own ? Infinity : this.#replay.ply);
    fill(
      this.#actions,
      (own && !following) || this.#replay.variation.length
        ? button("Back to the game", back, own ? "primary" : "")
        : gameActions(game, this.#side, this.#review),
    );
    const showIncidents = () => openDialog("Connections", incidentList(game));
    fill(
      this.#facts,
      gameFacts(game),
      game.incidents.length > 0 &&
        game.result &&
        button(`Connections (${game.incidents.length})`, showIncidents, "link"),
    );
    this.#replay.draw();
  }

  #drawPlayers() {
    const near = this.#side ?? "o";
    fill(this.#near, this.#player(near));
    fill(this.#far, this.#player(otherSide(near)));
  }

  #player(side) {
    const game = this.#game;
    // A live game's clocks are the real ones, whichever move is on show.
    const left = game.result ? game.timeLeftAt(side, this.#replay.ply) : game.timeLeft(side);
    const running = game.turn === side && game.ticking;
    const low =
      running && left < Math.min(LOW_TIME_MS, (game.clock.move_ms ?? game.clock.base_ms) / 4);
    const states = Object.entries({ running, low, paused: game.turn && !game.ticking });
    const boards = this.#position.boards.filter((result) => result === side).length;
    return [
      mark(side, side.toUpperCase()),
      h(
        "div.who",
        playerLink(game[side]),
        h("small", [this.#ratings.text(side), count(boards, "board")].filter(Boolean).join(" · ")),
      ),
      !isUntimed(game.clock) &&
        h(
          "div.clock",
          {
            role: "timer",
            class: states.flatMap(([name, holds]) => (holds ? name : [])).join(" "),
          },
          faceText(left),
        ),
    ];
  }
}
