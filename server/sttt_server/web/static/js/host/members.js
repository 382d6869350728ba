// The members of one team: moving one to another team, replacing a lost token, and erasing one.

import { h } from "../dom.js";
import { nameOf } from "../names.js";
import { button, copyField, openDialog } from "../parts/widgets.js";
import { host } from "./connection.js";
import { ask, field, select } from "./dialogs.js";
import { keepIssued } from "./issued.js";

/** @typedef {{name: string, member?: string, member_id?: string}} Row */

/**
 * @param {string} tournament
 * @param {string} team Its handle.
 * @param {Row[]} rows Everybody in the event.
 */
export function showMembers(tournament, team, rows) {
  const teams = rows.filter((row) => row.member_id && row.name !== team).map((row) => row.name);
  /** @param {() => void} action */
  const instead = (action) => () => {
    dialog.close();
    action();
  };
  /** @param {Row} row */
  const line = (row) =>
    h(
      "div.entry.wraps",
      h("div", h("b", h("bdi", row.member))),
      teams.length > 0 &&
        button(
          "Move",
          instead(() => move(tournament, row, teams)),
        ),
      !(/** @type {{helps?: string} | null} */ (host.welcome)?.helps) && [
        button(
          "New token",
          instead(() => renew(row)),
        ),
        button(
          "Erase",
          instead(() => erase(row)),
        ),
      ],
    );
  const members = rows.filter((row) => row.member_id && row.name === team);
  const dialog = openDialog(`The members of ${nameOf(team)}`, h("div", members.map(line)));
}

/**
 * @param {string} tournament
 * @param {Row} row
 * @param {string[]} teams
 */
function move(tournament, { member, member_id }, teams) {
  const options = Object.fromEntries(teams.map((team) => [team, nameOf(team)]));
  ask({
    title: `Move ${member}`,
    words: "Their token then opens the new team, and no longer this one. Nobody else's changes.",
    fields: field("To the team", select("team", options)),
    yes: "Move",
    send: (/** @type {{team: string}} */ { team }) =>
      host.ask("move_member", { tournament, member: member_id, team }),
  });
}

/** @param {Row} row */
function renew({ member, member_id }) {
  ask({
    title: `A new token for ${member}?`,
    words: "Their present token and card stop working at once. Their teammates keep theirs.",
    fields: null,
    yes: "Yes, make one",
    async send() {
      const { tokens } = await host.ask("reset_token", { name: member_id });
      keepIssued(tokens);
      openDialog(`The new token of ${member}`, copyField("Token", tokens[0].token));
    },
  });
}

/** @param {Row} row */
function erase({ member, member_id }) {
  ask({
    title: `Erase ${member}?`,
    words:
      "Their name, token and roster rows are deleted for good, in every event, and so is an " +
      "account that a roster gave them alone. The team keeps its bots and results.",
    fields: null,
    yes: "Yes, erase",
    send: () => host.ask("erase_player", { name: member_id }),
  });
}
