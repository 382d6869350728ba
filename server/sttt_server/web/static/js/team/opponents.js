// Whom to play next: the yardsticks in order, and the choice of a test game's opponent.

import { fill, h } from "../dom.js";
import { LEVELS } from "../levels.js";
import { listen, poll } from "../lifetime.js";

/** @import {TeamFeed} from "./feed.js" */
/** @import {Yardstick} from "./types.js" */

const HOUSE_BOTS = LEVELS.map((level) => `house:${level}`);
const POLL_MS = 8000;

export class Opponents {
  /** @type {HTMLSelectElement} */
  select = h("select");
  ladder = h("ol.ladder", { "aria-label": "Yardsticks" });
  #feed;
  /** @type {Yardstick[]} */
  #yardsticks = [];
  /** @type {string | null} */
  #chosen = null;

  /**
   * @param {AbortSignal} signal
   * @param {TeamFeed} feed
   */
  constructor(signal, feed) {
    this.#feed = feed;
    this.select.onchange = () => (this.#chosen = this.select.value);
    listen(signal, feed, "change", () => this.#draw());
    this.#draw();
    let fetched = "";
    poll(signal, POLL_MS, async () => {
      const state = `${feed.tournament.info.revision} ${feed.mine?.current}`;
      if (state === fetched) return;
      this.#yardsticks = (await feed.ask("get_yardsticks")).yardsticks;
      fetched = state;
      this.#draw();
    });
  }

  #draw() {
    const next = nextToBeat(this.#yardsticks);
    const houses = new Set([...HOUSE_BOTS, ...this.#yardsticks.map(({ house }) => house)]);
    const versions = (this.#feed.mine?.versions ?? []).filter(
      ({ state, kept }) => state === "passed" && kept,
    );
    fill(
      this.select,
      [...houses].map((house) => h("option", { value: house }, house)),
      versions
        .reverse()
        .map(({ number }) => h("option", { value: number }, `your version ${number}`)),
    );
    const wanted = this.#chosen ?? (next ?? this.#yardsticks.at(-1))?.house ?? "house:easy";
    if (this.select.value !== wanted) this.select.value = wanted;
    fill(
      this.ladder,
      this.#yardsticks.map((one) => rung(one, one === next)),
    );
  }
}

/**
 * A league hardly pairs a bot with a yardstick far below it, so that one is not waited for.
 * @param {Yardstick[]} yardsticks
 */
function nextToBeat(yardsticks) {
  const reached = yardsticks.map(({ beaten_by, wins, losses }, index) =>
    beaten_by ? index + 1 : wins > 0 && wins >= losses ? index : 0,
  );
  return yardsticks.at(Math.max(0, ...reached));
}

/**
 * @param {Yardstick} yardstick
 * @param {boolean} isNext
 */
function rung({ house, wins, draws, losses, beaten_by }, isNext) {
  const score =
    wins + draws + losses ? `${wins} won, ${draws} drawn, ${losses} lost` : "no games yet";
  const title =
    "It is beaten when your real games against it leave no doubt. Test games do not count.";
  return h(
    "li",
    { class: beaten_by ? "beaten" : isNext && "next", title },
    h("b", beaten_by ? "✓ " : isNext && "Next: ", house),
    h("small", beaten_by ? `beaten by version ${beaten_by}` : score),
  );
}
