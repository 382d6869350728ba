// Small pieces that many views share.

import { h } from "../dom.js";
import { nameOf } from "../names.js";
import { paths } from "../router.js";
import { icon } from "./icons.js";

const TOAST_MS = 7000;

export const playerLink = (name) =>
  h("a.name", { href: paths.player(name), title: nameOf(name) }, nameOf(name));

export const empty = (...words) => h("p.empty", words);

export const button = (label, onclick, classes = "") =>
  h("button", { type: "button", class: classes, "data-key": label, onclick }, label);

export const card = (title, body, aside) =>
  h("section.card", h("header", h("h2", title), aside), body);

export const presence = (online) =>
  h("span.presence", {
    class: online && "online",
    role: "img",
    "aria-label": online ? "online" : "offline",
  });

/** `columns` are `{label, cell(row, index), class?, hint?}`. */
export function table(columns, rows, rowClass = () => null) {
  const heading = ({ label, hint, class: classes }) =>
    h("th", { scope: "col", class: classes }, hint ? h("abbr", { title: hint }, label) : label);
  const line = (row, index) =>
    h(
      "tr",
      { class: rowClass(row) },
      columns.map((column) => h("td", { class: column.class }, column.cell(row, index))),
    );
  return h(
    "div.scroll",
    h("table", h("thead", h("tr", columns.map(heading))), h("tbody", rows.map(line))),
  );
}

/** One of a few, as a row of buttons. `options` maps each value to its label. */
export function tabs(label, options, chosen, choose) {
  const tab = ([value, text]) =>
    h(
      "button",
      { type: "button", "aria-pressed": String(value === chosen), onclick: () => choose(value) },
      text,
    );
  return h("div.tabs", { role: "group", "aria-label": label }, Object.entries(options).map(tab));
}

export function toast(...words) {
  const element = h("div.toast", words);
  document.getElementById("toasts").append(element);
  setTimeout(() => element.remove(), TOAST_MS);
}

export const sentence = (text) => text[0].toUpperCase() + text.slice(1);

/** A click handler that shows the server's refusal, if there is one. */
export const attempt = (action) => async () => {
  try {
    await action();
  } catch (error) {
    if (!error.code) throw error;
    toast(sentence(error.message));
  }
};

/** Text to take away. The clipboard API needs HTTPS, which a classroom's server may not have. */
export function copyField(label, text) {
  const input = h("input", {
    readonly: true,
    value: text,
    "aria-label": label,
    onfocus: () => input.select(),
  });
  const copy = h("button", { type: "button" }, "Copy");
  copy.onclick = () => {
    input.select();
    if (document.execCommand("copy")) copy.textContent = "Copied";
  };
  return h("div.joined", input, copy);
}

/** A form that gives its fields to `submit`, and shows a refusal in place. A refusal may have a
 * `remedy(sendAgain)`, which gives a button. */
export function form(submit, ...children) {
  const problem = h("p.problem", { role: "alert" });
  const element = h("form", children, problem);
  let busy = false;
  element.onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    problem.textContent = "";
    try {
      await submit(Object.fromEntries(new FormData(element)));
    } catch (error) {
      if (!error.code) throw error;
      const sendAgain = () => element.onsubmit(event);
      problem.replaceChildren(sentence(error.message), error.remedy?.(sendAgain) ?? "");
    } finally {
      busy = false;
    }
  };
  return element;
}

export function openDialog(title, ...children) {
  const close = h(
    "button.quiet.square",
    { "aria-label": "Close", onclick: () => dialog.close() },
    icon("close"),
  );
  const dialog = h(
    "dialog",
    { "aria-label": title },
    h("div.sheet", h("header", h("h2", title), close), children),
  );
  dialog.onclose = () => dialog.remove();
  dialog.onmousedown = (event) => event.target === dialog && event.detail < 2 && dialog.close();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function confirmAction(question, yes, action, ...details) {
  const agree = () => {
    dialog.close();
    attempt(action)();
  };
  const dialog = openDialog(
    question,
    h(
      "div.stack",
      details,
      h(
        "div.actions",
        button("No", () => dialog.close()),
        button(yes, agree, "primary"),
      ),
    ),
  );
}

/** The second half of a double click would land on whichever button the first brought up. */
export function ignoreDoubleClicks() {
  const ignore = (event) => {
    if (event.detail < 2 || !event.target.closest("button:not(.square, .cell, .repeats), .button"))
      return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ignore, { capture: true });
}
