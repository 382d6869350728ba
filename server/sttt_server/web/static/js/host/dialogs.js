// The console's questions and menus.

import { h } from "../dom.js";
import { attempt, button, form, openDialog } from "../parts/widgets.js";

export const field = (label, control, hint) =>
  h("label.field", label, control, hint && h("small", hint));

export const select = (name, options, chosen) =>
  h(
    "select",
    { name },
    Object.entries(options).map(([value, label]) =>
      h("option", { value, selected: value === String(chosen ?? "") }, label),
    ),
  );

export const reasonField = (label = "Reason, for the record") =>
  field(label, h("input", { name: "note", maxlength: 200, autocomplete: "off" }));

/** Asks before `send(fields)`, and stays open to show a refusal. Empty fields are null. */
export function ask({ title, words, fields, yes, send }) {
  const submit = async (values) => {
    const given = Object.entries(values).map(([name, value]) => [name, value.trim() || null]);
    await send(Object.fromEntries(given));
    dialog.close();
  };
  const dialog = openDialog(
    title,
    form(
      submit,
      words && h("p", words),
      fields,
      h(
        "div.actions",
        button("Go back", () => dialog.close()),
        h("button.primary", yes),
      ),
    ),
  );
}

/** A list of things to do, which fits a phone as a row of buttons would not. */
export function menu(title, actions) {
  const item = ([label, action]) =>
    action &&
    button(label, () => {
      dialog.close();
      attempt(action)();
    });
  const dialog = openDialog(title, h("div.menu", Object.entries(actions).map(item)));
}

export const menuButton = (about, open) =>
  h(
    "button.quiet.square",
    { type: "button", "aria-label": `Manage ${about}`, "data-key": about, onclick: open },
    "•••",
  );
