// The console's first view: the events, and the presets for a new one.

import { fill, h } from "../dom.js";
import { poll } from "../lifetime.js";
import { tournamentList } from "../parts/tournament-facts.js";
import { attempt, card } from "../parts/widgets.js";
import { paths } from "../router.js";
import { backupsCard } from "./backups.js";
import { host } from "./connection.js";
import { PRESETS } from "./presets.js";
import { createEvent } from "./terms.js";

export function eventsView(signal) {
  const list = h("div");
  const preset = (chosen) =>
    h(
      "button.preset",
      { type: "button", onclick: attempt(() => createEvent(chosen)) },
      h("b", chosen.label),
      h("small", chosen.about),
    );
  poll(signal, 2000, async () => {
    const { tournaments } = await host.ask("get_tournaments");
    fill(list, tournamentList(tournaments, Infinity, paths.hostEvent));
  });
  return h(
    "div.halves",
    card("New tournament", h("div.presets", PRESETS.map(preset))),
    h("div.stack", card("Tournaments", list), backupsCard(signal)),
  );
}
