// Who did what in an event, and the helpers who may.

import { h } from "../dom.js";
import { dateText } from "../format.js";
import { allPages } from "../net/pages.js";
import { attempt, button, empty, sentence } from "../parts/widgets.js";
import { host } from "./connection.js";
import { pairHelpersDevice } from "./devices.js";
import { ask, field, menu } from "./dialogs.js";
import { askToUndo } from "./putting-right.js";

const SHOWN = 200;

/** The host's or a tournament's record, newest first. `undo` takes the number of a line, and
 * `editReason` a whole line. */
export function recordList(entries, undo, editReason) {
  const line = ({ done_at, action, subject, note, by, number, undone, can_undo, reason }) =>
    h(
      "div.entry.wraps",
      { "data-key": number },
      h(
        "div",
        h("b", sentence(action.replaceAll("_", " ")), subject && `: ${subject}`),
        h(
          "small",
          undone && [h("span.pill", "Undone"), " "],
          [dateText(done_at), by && `by ${by}`, note].filter(Boolean).join(" · "),
        ),
      ),
      reason && editReason && button("Edit reason", () => editReason({ number, reason }), "quiet"),
      can_undo &&
        button(
          "Undo",
          attempt(() => undo(number)),
        ),
    );
  const shown = entries.filter(({ can_undo }, index) => can_undo || index < SHOWN);
  return shown.length ? shown.map(line) : empty("Nothing yet.");
}

export async function recordTab({ info }, redraw) {
  const about = { tournament: info.name };
  const entries = await allPages(host, "get_tournament_log", about, "entries");
  const editReason = ({ number, reason }) =>
    ask({
      title: "Edit the reason",
      fields: field(
        "Reason, or empty for none",
        h("input", { name: "note", value: reason, maxlength: 200, autocomplete: "off" }),
      ),
      yes: "Save",
      send: ({ note }) =>
        host.ask("edit_reason", { ...about, action: number, note }).then(() => redraw()),
    });
  const undo = (number) => askToUndo(info, number, redraw);
  return [
    !host.welcome.helps && (await helpers(about, redraw)),
    recordList(entries.reverse(), undo, !host.welcome.helps && editReason),
  ];
}

async function helpers(about, redraw) {
  const issue = async (helper) => {
    const { token } = await host.ask("add_helper", { ...about, helper });
    redraw();
    await pairHelpersDevice(helper, token);
  };
  const add = () =>
    ask({
      title: "Add a helper",
      words:
        "A helper can add, withdraw and disqualify entrants, start, pause, correct, undo, and download " +
        "the results, in this tournament only.",
      fields: field(
        "Name, for the record",
        h("input", { name: "helper", required: true, maxlength: 64 }),
      ),
      yes: "Show the helper's code",
      send: ({ helper }) => issue(helper),
    });
  const renew = (helper) =>
    ask({
      title: `A new code for ${helper}?`,
      words: "Their present devices and token stop working.",
      yes: "Show the new code",
      send: () => issue(helper),
    });
  const remove = (helper) =>
    ask({
      title: `Remove ${helper}?`,
      words: "Their devices and token stop working at once.",
      yes: "Yes, remove",
      send: () => host.ask("remove_helper", { ...about, helper }).then(() => redraw()),
    });
  const { paired } = host.welcome;
  const manage = (helper) =>
    menu(helper, { "New code": !paired && (() => renew(helper)), Remove: () => remove(helper) });
  const { helpers } = await host.ask("get_helpers", about);
  return h(
    "div.toolbar",
    h("b", helpers.length ? "Helpers" : "No helpers"),
    helpers.map((helper) => button(helper, () => manage(helper), "quiet")),
    !paired && button("Add a helper", add),
  );
}
