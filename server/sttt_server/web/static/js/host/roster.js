// Adding entrants, typed or from a spreadsheet. The server reads both, and enters all or none.

import { fill, h } from "../dom.js";
import { count } from "../format.js";
import { attempt, button, form, openDialog, sentence } from "../parts/widgets.js";
import { go, paths } from "../router.js";
import { host } from "./connection.js";
import { field, select } from "./dialogs.js";
import { downloadTokens } from "./downloads.js";
import { keepIssued } from "./issued.js";
import { askToUndo } from "./putting-right.js";
import { previewOf } from "./roster-preview.js";

const MAX_BYTES = 2 * 1024 * 1024;
const GUESTS = {
  "": "Stop, and tell me who",
  keep: "They are the same people: keep them",
  remove: "They are not: remove them",
};

/** Shown only once the server has refused, since it is seldom needed. */
function guestsField() {
  const element = field("If guests have joined under these names", select("guests", GUESTS));
  element.hidden = true;
  return element;
}

/** A paired phone may not send a roster, so it adds the names one by one. */
async function addEach({ tournament, data }) {
  const tokens = [];
  for (const name of new TextDecoder().decode(data).match(/\S.*/g) ?? []) {
    tokens.push(...(await host.ask("add_entrant", { tournament, name })).tokens);
    keepIssued(tokens);
  }
  return { tokens };
}

async function enter(info, fields, guests, dialog, redraw) {
  const request = { ...fields, tournament: info.name, guests: fields.guests || null };
  const reply = await (
    host.welcome.paired ? addEach(request) : host.ask("enter_roster", request)
  ).catch((error) => {
    guests.hidden &&= error.code !== "conflict";
    throw error;
  });
  keepIssued(reply.tokens);
  dialog.close();
  redraw();
  const fresh = reply.tokens.filter(({ token }) => token).length;
  const known = reply.tokens.length - fresh;
  const entrants = new Set(reply.tokens.map(({ name }) => name)).size;
  const instead = (action) =>
    attempt(() => {
      done.close();
      return action();
    });
  const done = openDialog(
    `Entered ${count(entrants, "entrant")}`,
    h(
      "div.stack",
      fresh > 0 &&
        h(
          "p",
          `${count(fresh, "newcomer")} got a private link. Print the cards, or mail the tokens.`,
        ),
      known > 0 && h("p", `${count(known, "token")} from before will go on working.`),
      h(
        "div.actions",
        !host.welcome.paired && [
          button(
            "Undo",
            instead(() => askToUndo(info, null, redraw)),
            "quiet",
          ),
          button(
            "Download tokens",
            attempt(() => downloadTokens(info)),
          ),
        ],
        button(
          "Show the cards",
          instead(() => go(paths.hostCards(info.name))),
          "primary",
        ),
      ),
    ),
  );
}

export function addByName(info, redraw) {
  const guests = guestsField();
  const submit = ({ names, ...fields }) => {
    const data = new TextEncoder().encode(names);
    return enter(info, { ...fields, data, plain: true, close: false }, guests, dialog, redraw);
  };
  const names = h("textarea", { name: "names", rows: 8, required: true, maxlength: 100_000 });
  const dialog = openDialog(
    "Add people",
    form(
      submit,
      field("Names, one on each line", names, "Any script will do. The first is the top seed."),
      guests,
      h("button.primary.large", "Add them"),
    ),
  );
}

/** Fills a choice, which is shown only if there is something to choose from. */
function offer(control, options, chosen) {
  const titles = [...(chosen ? [] : [""]), ...new Set(options)];
  fill(
    control,
    titles.map((title) => h("option", { value: title }, title || "Choose…")),
  );
  control.value = chosen ?? "";
  control.parentElement.hidden = options.length < (chosen ? 2 : 1);
}

export function addFromFile(info, redraw, isFirst) {
  const accept = ".csv,.tsv,.txt,.xlsx,.xls,.ods";
  const file = h("input", { type: "file", accept, required: true });
  const [sheet, column, preview, guests] = [
    h("select"),
    h("select"),
    h("div.stack"),
    guestsField(),
  ];
  const replace = select("replace", {
    "": "Take out those from this file's earlier version",
    true: "Take them all out",
    false: "Keep them all",
  });
  const confirm = h("button.primary.large", "Add them");
  const questions = [
    field("The sheet", sheet),
    field(
      "The column that names the entrants",
      column,
      "With a column of teams, each row is a member.",
    ),
  ];
  const missing = field("People from earlier files who are not in this one", replace);
  // What the host has chosen, and the bytes, so that what is entered is what was shown.
  let asked = null;

  function clear() {
    asked = null;
    fill(preview);
    for (const element of [...questions, missing]) element.hidden = true;
  }

  async function open() {
    clear();
    if (!file.files.length) return;
    if (file.files[0].size > MAX_BYTES) return complain("the file is larger than 2 MB");
    const bytes = await file.files[0].arrayBuffer().catch(() => null);
    if (!bytes) return complain("the file cannot be read: choose it again");
    await show({ data: new Uint8Array(bytes), tournament: info.name });
  }

  const complain = (words) => fill(preview, h("p.problem", { role: "alert" }, sentence(words)));

  async function show(request) {
    asked = request;
    confirm.disabled = true;
    fill(preview, h("p.faint", "Reading the file…"));
    const roster = await host.ask("preview_roster", request).catch((error) => {
      if (!error.code) throw error;
      return { error };
    });
    if (asked !== request) return;
    if (roster.error) {
      guests.hidden &&= roster.error.code !== "conflict";
      return complain(roster.error.message);
    }
    offer(sheet, roster.sheets, roster.sheet);
    offer(column, roster.choices, roster.column);
    const gone = roster.changes.some(({ kind }) => kind === "gone");
    replace.value = String(request.replace ?? "");
    missing.hidden = !(gone || roster.others || replace.value);
    fill(preview, previewOf(roster, isFirst));
    const onlyAdds = roster.changes.every(({ kind }) => kind === "new");
    confirm.textContent = onlyAdds ? "Add them" : "Make these changes";
    confirm.disabled = Boolean(roster.question);
  }

  async function submit({ close }) {
    if (asked) await enter(info, { ...asked, close: close === "true" }, guests, dialog, redraw);
  }

  file.onchange = open;
  // So that choosing the same file again, once it is mended, counts as a change.
  file.onclick = () => {
    file.value = "";
    clear();
  };
  sheet.onchange = () => show({ ...asked, sheet: sheet.value || null, column: null });
  column.onchange = () => show({ ...asked, column: column.value || null });
  replace.onchange = () => show({ ...asked, replace: JSON.parse(replace.value || "null") });
  guests.onchange = ({ target }) => asked && show({ ...asked, guests: target.value || null });
  clear();
  const dialog = openDialog(
    "Add from a file",
    form(
      submit,
      field(
        "A spreadsheet, or a newer version of one",
        file,
        "Only the entrants' names are shown to others.",
      ),
      questions,
      preview,
      missing,
      guests,
      field("Others may join too", select("close", { true: "No", false: "Yes" })),
      confirm,
    ),
  );
}
