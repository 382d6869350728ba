// Choosing a name, making it an account, and signing in with a token.

import { fill, h } from "../dom.js";
import { identity } from "../net/identity.js";
import { seat } from "../net/seat.js";
import { paths } from "../router.js";
import { icon } from "./icons.js";
import { button, confirmAction, copyField, form, openDialog } from "./widgets.js";

/** Asks for a name, unless the person has one. */
export function nameField() {
  if (identity()) return null;
  const input = h("input", {
    name: "name",
    maxlength: 32,
    pattern: " *[A-Za-z0-9_.\\-]* *",
    title: "Letters from A to Z, digits, _ - and . only",
    placeholder: "Leave empty to be given one",
    autocomplete: "nickname",
    autocapitalize: "none",
    spellcheck: "false",
  });
  return h("label.field", "Your name", input);
}

export const sitDown = (fields) => seat.sit(fields.name?.trim());

export function accountButton() {
  const element = h("button.quiet.account", { onclick: openAccount });
  const draw = () => fill(element, icon("person"), h("span", identity()?.name ?? "Sign in"));
  seat.addEventListener("change", draw);
  draw();
  return element;
}

export function openAccount() {
  const body = h("div.stack");
  const dialog = openDialog("Your name", body);
  const close = () => dialog.close();
  const draw = () =>
    body.replaceChildren(...(identity() ? signedIn(identity(), draw, close) : signedOut(draw)));
  draw();
}

/** Signs in, and then does `action`. */
export function withToken(title, action) {
  const done = async () => {
    await action();
    dialog.close();
  };
  const dialog = openDialog(title, tokenForm(done));
}

function tokenForm(done) {
  const token = h("input", {
    name: "token",
    type: "password",
    required: true,
    maxlength: 1024,
    autocomplete: "current-password",
  });
  return form(
    (fields) => seat.signIn({ token: fields.token.trim() }).then(done),
    h("label.field", "Token", token),
    h("button", "Sign in with the token"),
  );
}

function signedOut(done) {
  return [
    form(
      (fields) => sitDown(fields).then(done),
      nameField(),
      h("button.primary", "Continue as a guest"),
    ),
    h("p.divider", "or, if you have a token"),
    tokenForm(done),
  ];
}

function signedIn({ name, token, registered }, done, close) {
  const link = h("a", { href: paths.player(name), onclick: close }, name);
  const leave = () => {
    seat.signOut();
    done();
  };
  const warn = () => confirmAction("Your clock will run on. Sign out?", "Yes, sign out", leave);
  const signOut = button("Sign out", () => (seat.liveGames.length ? warn() : leave()), "quiet");
  if (registered) {
    return [
      h(
        "p",
        "You are ",
        link,
        ". This token is the only key to your account: keep a copy before you sign out.",
      ),
      copyField("Your token", token),
      signOut,
    ];
  }
  return [
    h(
      "p",
      "You are ",
      link,
      ", a guest. An account keeps the name for you and lets you play rated games.",
    ),
    form(() => seat.register().then(done), h("button.primary", "Make this an account")),
    signOut,
  ];
}
