// What a player who is signed in can do so as not to be locked out: save a card, or add a device.

import { fill, h } from "../dom.js";
import { labelOf, nameOf } from "../names.js";
import { amend } from "../net/identity.js";
import { viewer } from "../net/viewer.js";
import { saveFile } from "../save-file.js";
import { icon } from "./icons.js";
import { localWarning, publicOrigin, qrCode } from "./join-address.js";
import { attempt, button, copyField, openDialog } from "./widgets.js";

/** @typedef {{name: string, token: string, registered: boolean, cardDue?: boolean}} Who */

const IF_FORGOTTEN =
  "If this browser forgets you, open your card to get back in, or ask the host to let you in.";

/** @param {Who} who */
const reminded = (who) => amend(who.token, { cardDue: false });

/** A page of its own, so that any device can open it, and a printer too.
 * @param {Who} who */
async function saveCard(who) {
  const link = `${await publicOrigin()}/#token=${who.token}`;
  const code = await qrCode(link);
  code.setAttribute("width", "240");
  const card = h(
    "html",
    { lang: "en" },
    h(
      "head",
      h("meta", { charset: "utf-8" }),
      h("meta", { name: "viewport", content: "width=device-width" }),
      h("title", `${labelOf(who.name)} · Super Tic Tac Toe`),
    ),
    h(
      "body",
      { bgcolor: "white" },
      h("h1", nameOf(who.name)),
      h("p", h("a", { href: link }, "Sign in to Super Tic Tac Toe"), ", or scan this:"),
      code,
      h("p", "If the server has a new address, go there, tap “Sign in”, and copy in this token:"),
      h("p", h("code", who.token)),
      h("p", "Whoever has this card can play as you."),
    ),
  );
  const text = new XMLSerializer().serializeToString(card);
  saveFile(`${who.name}-card.html`, ["<!doctype html>", text], "text/html");
  reminded(who);
}

/** @param {Who} who */
async function addDevice(who) {
  const { code, left_ms } = await viewer.ask("create_sign_in_code", { token: who.token });
  const origin = await publicOrigin();
  const body = h(
    "div.stack",
    h("p", "Scan this with the other device."),
    await qrCode(`${origin}/#token=${code}`),
    h("p", "Or go to ", h("b", origin), " on it, tap “Sign in”, and use this code:"),
    h("p.short-code", code),
    localWarning(origin),
    h("small", `It works once, within ${left_ms / 60_000} minutes. Whoever uses it plays as you.`),
  );
  const dialog = openDialog("Add another device", body);
  const expire = () => fill(body, h("p", "The code has expired. Close this and ask for another."));
  const timer = setTimeout(expire, left_ms);
  dialog.addEventListener("close", () => clearTimeout(timer));
}

/** @param {Who} who
 * @param {string} [classes] */
const cardButton = (who, classes) =>
  button(
    "Save my card",
    attempt(() => saveCard(who)),
    classes,
  );

/** For the account's dialog.
 * @param {Who} who */
export const keepAccount = (who) => [
  who.registered && h("p", IF_FORGOTTEN),
  h(
    "div.menu",
    who.registered && cardButton(who, "primary"),
    button(
      "Add another device",
      attempt(() => addDevice(who)),
    ),
  ),
  who.registered && h("small", "A program, or a password manager, takes your token:"),
  who.registered && copyField("Your token", who.token),
];

/** It stays from when an account is made until its owner has saved a card or said no.
 * @param {Who | null} who */
export const keepAccountBanner = (who) =>
  who?.cardDue &&
  h(
    "div.banner",
    { "data-key": `keep ${who.name}` },
    h("p", "Keep your new account", h("small", IF_FORGOTTEN)),
    cardButton(who, "primary"),
    h("button.quiet.square", { "aria-label": "Hide", onclick: () => reminded(who) }, icon("close")),
  );
