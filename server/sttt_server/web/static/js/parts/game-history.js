// A player's finished games, a page at a time, narrowed by the filters that the address holds.

import { fill, h } from "../dom.js";
import { REASONS, countedResult, dateText, reasonText, termsText, rulingOf } from "../format.js";
import { otherSide } from "../game/rules.js";
import { nameOf } from "../names.js";
import { viewer } from "../net/viewer.js";
import { choose, chosen, paths } from "../router.js";
import { mark } from "./icons.js";
import { attempt, button, card, empty } from "./widgets.js";

const PAGE = 20;
const FILTERS = {
  result: { "": "Any result", won: "Won", lost: "Lost", draw: "Drawn", void: "Void" },
  reason: { "": "Any ending", ...REASONS },
};

const filter = (name) => (Object.hasOwn(FILTERS[name], chosen(name)) && chosen(name)) || null;

export class GameHistory {
  #name;
  #list = h("div");
  #latest = null;

  constructor(name) {
    this.#name = name;
    const selects = Object.keys(FILTERS).map((name) => this.#select(name));
    this.element = card("Games", this.#list, h("div.actions", selects));
  }

  /** Only the plain first page keeps itself up to date: the others cost too much to poll. */
  async refresh() {
    if (!this.#list.hasChildNodes() || !["result", "reason", "pages"].some(chosen))
      await this.#fetch();
  }

  /** Fetches as many pages as the address asks for. */
  async #fetch() {
    const request = { player: this.#name, result: filter("result"), reason: filter("reason") };
    const wanted = PAGE * (Math.trunc(chosen("pages")) > 1 ? Math.trunc(chosen("pages")) : 1);
    const games = [];
    // A filter may match few games of many, so the search for each page is bounded.
    let [cursor, requestsLeft] = [null, wanted];
    this.#latest = request;
    do {
      const limit = Math.min(wanted - games.length, 500);
      const page = await viewer.ask("get_games", { ...request, cursor, limit });
      if (this.#latest !== request) return;
      games.push(...page.games);
      cursor = page.next;
    } while (cursor && games.length < wanted && --requestsLeft);
    const more = () => this.#change({ pages: wanted / PAGE + 1 });
    fill(
      this.#list,
      games.map((game) => this.#entry(game)),
      !games.length &&
        !cursor &&
        empty(request.result || request.reason ? "No such games." : "No games yet."),
      Boolean(cursor) && button("Show more", more, "quiet more"),
    );
  }

  #change(fields) {
    choose(fields);
    attempt(() => this.#fetch())();
  }

  #select(name) {
    const option = ([value, label]) =>
      h("option", { value, selected: value === filter(name) }, label);
    const onchange = ({ target }) => this.#change({ [name]: target.value, pages: null });
    const options = Object.entries(FILTERS[name]).map(option);
    return h("select", { "aria-label": `Filter by ${name}`, onchange }, options);
  }

  #entry(game) {
    const side = game.x.toLowerCase() === this.#name.toLowerCase() ? "x" : "o";
    const outcomes = { [side]: "Won", [otherSide(side)]: "Lost", draw: "Draw", void: "Void" };
    const outcome = outcomes[countedResult(game)];
    const reason = reasonText(game.corrected ? rulingOf(game.corrected) : game.crashed ? "crash" : game.reason);
    return h(
      "a.entry",
      { href: paths.game(game.game) },
      mark(side, `As ${side.toUpperCase()}`),
      h("div", h("b", nameOf(game[otherSide(side)])), h("small", `${reason} · ${termsText(game)}`)),
      h("small.wide-only", dateText(game.ended_at)),
      h("span.pill", { class: outcome.toLowerCase() }, outcome),
    );
  }
}
