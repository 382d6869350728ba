// An event's entrants in the console: who is here, and what the host can do about each.

import { h } from "../dom.js";
import { count, pointsText } from "../format.js";
import { nameOf } from "../names.js";
import { byGroup } from "../parts/standings.js";
import { isOver } from "../parts/tournament-facts.js";
import { attempt, button, empty, playerLink, presence, table } from "../parts/widgets.js";
import { go, paths } from "../router.js";
import { host } from "./connection.js";
import { ask, field, menu, menuButton, reasonField } from "./dialogs.js";
import { rosterRows } from "./issued.js";
import { showMembers } from "./members.js";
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
    { label: started ? "#" : "Seed", class: "rank", cell: (row) => (started ? !row.unranked && row.rank : row.status === "active" && row.seed) },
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
    { label: "", cell: (row) => menuButton(nameOf(row.name), attempt(() => manage(info, row, active, redraw))) },
  ];
  return [
    !isOver(info) &&
      h(
        "div.toolbar",
        h("b", { role: "status" }, summary),
        button("Add people", () => addByName(info, redraw)),
        !host.welcome.paired && button("Add from a file", () => addFromFile(info, redraw, !standings.length)),
        button("Cards", () => go(paths.hostCards(info.name))),
      ),
    standings.length
      ? byGroup(standings, (rows) => table(columns.filter(Boolean), rows))
      : empty("Nobody has entered yet. Show the projector for people to join by, or add them."),
  ];
}

async function manage(info, { name, status, seed }, active, redraw) {
  const people = host.welcome.paired ? [] : await rosterRows(info);
  const isTeam = people.some((one) => one.name === name && one.member_id);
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
  const reseed = () =>
    ask({
      title: `Seed ${nameOf(name)}`,
      words: "The others keep their order. From now on, ratings no longer decide the seeds.",
      fields: field(
        "Seed",
        h("input", { name: "to", type: "number", min: 1, max: active.length, value: seed, required: true }),
      ),
      yes: "Save",
      send({ to }) {
        const others = active.filter((row) => row.name !== name).sort((a, b) => a.seed - b.seed);
        const seeds = [...others.slice(0, to - 1).map((row) => row.name), name];
        return host.ask("edit_tournament", { tournament: info.name, seeds }).then(() => redraw());
      },
    });
  const out = ["withdrawn", "disqualified"].includes(status);
  const ranksLast = "They forfeit any game under way, and rank last.";
  const stayLost = "Forfeited games stay lost. To have them played, use Undo in the record.";
  menu(nameOf(name), {
    Members: isTeam && (() => showMembers(info.name, name, people)),
    "Change the seed": info.status === "open" && !out && !host.welcome.helps && reseed,
    Withdraw: !out && !isOver(info) && withdraw,
    Disqualify:
      status !== "disqualified" && question("Disqualify", "disqualify_entrant", ranksLast),
    "Let back in":
      out && !isOver(info) && question("Readmit", "add_entrant", stayLost),
    ...(!host.welcome.helps && accountActions(name, redraw)),
  });
}
