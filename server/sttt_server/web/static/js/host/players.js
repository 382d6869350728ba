// Moderation in the console: who is connected, who may come in, and what was done.

import { fill, h } from "../dom.js";
import { count } from "../format.js";
import { poll } from "../lifetime.js";
import { labelOf, nameOf } from "../names.js";
import { attempt, button, card, copyField, empty, form, openDialog } from "../parts/widgets.js";
import { playerLink, table, toast } from "../parts/widgets.js";
import { host } from "./connection.js";
import { ask, field, menu, menuButton, reasonField } from "./dialogs.js";
import { keepIssued } from "./issued.js";
import { recordList } from "./record.js";

const SHOWN = 200;

const nameInput = (name, value) =>
  h("input", { name, value, required: true, maxlength: 100, dir: "auto", autocomplete: "off" });

export function playersView(signal) {
  const [online, doors, shared, record] = [h("div"), h("div"), h("div"), h("div")];
  const redraw = attempt(refresh);
  const manage = (name) => menu(nameOf(name), accountActions(name, redraw));

  async function refresh() {
    const [{ connections }, switches, { addresses }, { entries }] = await Promise.all(
      ["get_connections", "get_switches", "get_shared_addresses", "get_audit"].map((type) =>
        host.ask(type),
      ),
    );
    fill(online, onlineTable(connections, manage));
    fill(
      doors,
      switchRow("Guests", "set_guests", switches.guests, redraw),
      switchRow("New accounts", "set_registration", switches.registration, redraw),
    );
    const line = ({ address, names }) =>
      h("div.entry.wraps", h("div", h("b", names.map(nameOf).join(", ")), h("small", address)));
    fill(shared, addresses.length ? addresses.map(line) : empty("No two accounts share one."));
    fill(record, recordList(entries));
  }

  const find = form(
    async ({ name }) => manage((await host.ask("get_player", { name, brief: true })).name),
    field("Any player, by name", h("div.joined", nameInput("name"), h("button", "Manage"))),
  );
  const tools = h(
    "div.stack.padded",
    find,
    button("Void a finished game", () => voidGame(redraw)),
  );
  poll(signal, 3000, refresh);
  return h(
    "div.halves",
    h("div.stack", card("Moderate", tools), card("Connected", online)),
    h(
      "div.stack",
      card("Who may come in", doors),
      card("Accounts at one address", shared),
      card("What the host has done", record),
    ),
  );
}

function onlineTable(connections, manage) {
  const players = connections.filter(
    ({ name, playing }) => playing || !/^guest-[0-9a-f]{6}$/.test(name),
  );
  if (!players.length) return empty("Nobody but onlookers.");
  return table(
    [
      { label: "Player", class: "grow", cell: (row) => playerLink(row.name) },
      { label: "Address", class: "faint", cell: (row) => row.address },
      { label: "", cell: (row) => menuButton(nameOf(row.name), () => manage(row.name)) },
    ],
    players.slice(0, SHOWN),
  );
}

function switchRow(label, type, open, redraw) {
  const flip = attempt(() => host.ask(type, { open: !open }).then(redraw));
  return h(
    "div.entry",
    h("div", h("b", label), h("small", open ? "Welcome" : "Shut out")),
    button(`${open ? "Shut out" : "Let in"} ${label.toLowerCase()}`, flip),
  );
}

function voidGame(redraw) {
  ask({
    title: "Void a finished game",
    words: "The ratings are given back, for good. In a tournament, correct its result as well.",
    fields: [
      field(
        "The game's number",
        h("input", { name: "game", required: true, inputmode: "numeric" }),
      ),
      reasonField(),
    ],
    yes: "Yes, void it",
    send: ({ game, note }) => host.ask("void_results", { game, reason: note }).then(redraw),
  });
}

/** What the host can do to a player's account, as a menu's actions. */
export function accountActions(name, redraw) {
  const who = nameOf(name);
  const question = (options) => () =>
    ask({ ...options, send: (fields) => options.send(fields).then(() => redraw()) });
  return {
    Rename: question({
      title: `Rename ${who}`,
      fields: field("The new name", nameInput("to", labelOf(name).replace(` (${name})`, ""))),
      yes: "Rename",
      send: ({ to }) => host.ask("rename_player", { name, to }),
    }),
    "Make a new token": question({
      title: `A new token for ${who}?`,
      words: "The present token and card stop working at once.",
      yes: "Yes, make one",
      async send() {
        const { tokens } = await host.ask("reset_token", { name });
        keepIssued(tokens);
        openDialog(`The new token of ${who}`, copyField("Token", tokens[0].token));
      },
    }),
    Disconnect: () => host.ask("kick", { name }).then(() => redraw()),
    Ban: question({
      title: `Ban ${who}?`,
      words:
        "They lose their live games, are disqualified from tournaments under way, and cannot return.",
      fields: reasonField("Reason, which they are told"),
      yes: "Yes, ban",
      send: ({ note }) => host.ask("ban", { name, reason: note }),
    }),
    "Lift a ban": () => host.ask("unban", { name }).then(() => toast(`${who} may return.`)),
    "Void their rated games": question({
      title: `Void the rated games of ${who}?`,
      words: "Their opponents get their ratings back. It cannot be undone.",
      fields: reasonField(),
      yes: "Yes, void them",
      async send({ note }) {
        let voided = 0;
        for (let more = true; more;) {
          const reply = await host.ask("void_results", { player: name, reason: note });
          voided += reply.games.length + reply.unrated.length;
          ({ more } = reply);
        }
        toast(`Took back ${count(voided, "game")}.`);
      },
    }),
    Erase: !host.welcome.paired && question({
      title: `Erase ${who}?`,
      words:
        "Their name, address, files and roster rows are deleted for good. Opponents keep their " +
        "games and tables.",
      yes: "Yes, erase",
      send: () => host.ask("erase_player", { name }),
    }),
  };
}
