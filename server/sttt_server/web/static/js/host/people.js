// An event's entrants in the console: who is here, and what the host can do about each.

import { h } from "../dom.js";
import { count, pointsText } from "../format.js";
import { nameOf } from "../names.js";
import { isOver } from "../parts/tournament-facts.js";
import { button, empty, playerLink, presence, table } from "../parts/widgets.js";
import { go, paths } from "../router.js";
import { host } from "./connection.js";
import { ask, menu, menuButton, reasonField } from "./dialogs.js";
import { accountActions } from "./players.js";
import { addFromFile, addByName } from "./roster.js";

export function peopleTab({ info, standings }, redraw) {
  const active = standings.filter(({ status }) => status === "active");
  const here = active.filter(({ online }) => online).length;
  const summary = `${here} of ${active.length} ${info.hosted ? "have a bot" : "here"}`;
  const state = ({ status, online }) =>
    status !== "active" ? status : !online && !isOver(info) && (info.hosted ? "no bot" : "away");
  const started = info.status !== "open";
  const columns = [
    { label: "#", class: "rank", cell: (row, index) => (started ? row.rank : index + 1) },
    {
      label: "Entrant",
      class: "grow",
      cell: (row) =>
        h(
          "span.with-presence",
          !isOver(info) && presence(row.online),
          playerLink(row.name),
          h("small", state(row)),
        ),
    },
    started && { label: "Points", class: "figure", cell: (row) => pointsText(row.points) },
    { label: "", cell: (row) => menuButton(row.name, () => manage(info, row, redraw)) },
  ];
  return [
    !isOver(info) &&
      h(
        "div.toolbar",
        h("b", { role: "status" }, summary),
        button("Add people", () => addByName(info, redraw)),
        !host.welcome.paired && button("Add from a file", () => addFromFile(info, redraw)),
        button("Cards", () => go(paths.hostCards(info.name))),
      ),
    standings.length
      ? table(columns.filter(Boolean), standings)
      : empty("Nobody has entered yet. Show the projector for people to join by, or add them."),
  ];
}

function manage(info, { name, status }, redraw) {
  const about = { tournament: info.name, name };
  const question = (verb, type, words) => () =>
    ask({
      title: `${verb} ${nameOf(name)}?`,
      words,
      fields: reasonField(),
      yes: `Yes, ${verb.toLowerCase()}`,
      send: (fields) => host.ask(type, { ...about, ...fields }).then(() => redraw()),
    });
  async function withdraw() {
    const { forfeits } = await host.ask("get_entry_status", about);
    const cost = forfeits ? `They forfeit ${count(forfeits, "game")} at once. ` : "";
    question("Withdraw", "withdraw_entrant", `${cost}The points that they have won stay.`)();
  }
  const out = ["withdrawn", "disqualified"].includes(status);
  const ranksLast = "They forfeit any game under way, and rank last. Opponents keep their results.";
  menu(nameOf(name), {
    Withdraw: !out && !isOver(info) && withdraw,
    Disqualify:
      status !== "disqualified" && question("Disqualify", "disqualify_entrant", ranksLast),
    "Let back in":
      out && !isOver(info) && question("Readmit", "add_entrant", "Forfeited games stay lost."),
    ...(!host.welcome.helps && accountActions(name, redraw)),
  });
}
