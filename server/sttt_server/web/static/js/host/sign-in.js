// The way into the console: a one-time code, or where the connection is private, a token.

import { h } from "../dom.js";
import { form, sentence } from "../parts/widgets.js";
import { host } from "./connection.js";

export function signInCard() {
  const secure = isSecureContext;
  const refusal = /** @type {?{message: string}} */ (host.refusal);
  const input = h("input", {
    name: "secret",
    type: secure ? "password" : "text",
    required: true,
    maxlength: 1024,
    autocomplete: "off",
    autocapitalize: secure ? "none" : "characters",
    spellcheck: "false",
  });
  /** @param {{secret: string}} fields */
  const submit = ({ secret }) => host.signIn(secret.trim());
  return h(
    "section.card.centred",
    h("h1", "Host's console"),
    secure ? tokenAdvice() : codeAdvice(),
    form(
      submit,
      h("label.field", secure ? "Admin token or code" : "Code", input),
      h("button.primary", "Open the console"),
      refusal && h("p.problem", { role: "alert" }, sentence(refusal.message)),
    ),
  );
}

const tokenAdvice = () =>
  h(
    "p",
    "On the server's machine, open the file ",
    h("code", "console.html"),
    " in its data folder. Or paste the text of ",
    h("code", "admin.token"),
    " from there, a helper's token, or a one-time code.",
  );

const codeAdvice = () =>
  h(
    "p",
    "This device needs a one-time code from the console on the server's machine: ",
    h("b", "Other device"),
    " gives the host's, and a tournament's ",
    h("b", "Record"),
    " a helper's.",
  );
