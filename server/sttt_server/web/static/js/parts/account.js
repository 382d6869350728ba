// Choosing a name, making it an account, and signing out.

import { fill, h } from "../dom.js";
import { count } from "../format.js";
import { isHandle, labelOf, nameOf, names } from "../names.js";
import { activity } from "../net/activity.js";
import { amend, forget, identities, identity, keptPlayers } from "../net/identity.js";
import { seat } from "../net/seat.js";
import { viewer } from "../net/viewer.js";
import { paths } from "../router.js";
import { icon } from "./icons.js";
import { keepAccount } from "./keep-account.js";
import { titleOf } from "./tournament-facts.js";
import { askHost, waysBack, withSignIn } from "./way-back.js";
import { attempt, button, confirmAction, copyField, form, openDialog } from "./widgets.js";

export function newNameField() {
  const input = h("input", {
    name: "name",
    maxlength: 64,
    placeholder: "Leave empty to be given one",
    autocomplete: "nickname",
    autocapitalize: "none",
    spellcheck: "false",
  });
  return h("label.field", "Your name", input);
}

/** Asks for a name, unless the person has one. */
export const nameField = () => (identity() ? null : newNameField());

/** Connects as whoever this tab is. If the host has reset that token, it offers the ways back in
 * as well as failing. */
export async function connectOrGetBack() {
  try {
    await seat.connect();
  } catch (refusal) {
    if (refusal.code === "bad_token") withSignIn("Get back in", () => {});
    throw refusal;
  }
}

/** Connects as the player named in a form's `fields`, if it asked for one. */
export async function connectToPlay(fields) {
  if (fields.name === undefined) return connectOrGetBack();
  const name = fields.name.trim();
  // The server would call the name taken, or give it out anew and so end its token.
  const goesBy = (who) =>
    [who.name, who.typed, labelOf(who.name)].map((text) => text?.toLowerCase());
  const known = keptPlayers().find((who) => goesBy(who).includes(name.toLowerCase()));
  if (known) return seat.connectAs(known);
  try {
    await seat.signIn(isHandle(name) ? { name } : { display_name: name || null });
  } catch (refusal) {
    if (refusal.code === "name_taken" && refusal.message.includes("if it is yours"))
      refusal.remedy = (sendAgain) =>
        button("That is me: ask the host to let me in", () => getBack(name, sendAgain), "remedy");
    throw refusal;
  }
}

/** The host may let the person in under a fuller name, or their team's, so `typed` is kept. */
const getBack = (typed, sendAgain) =>
  askHost(typed, () => {
    amend(identity().token, { typed });
    return sendAgain();
  });

/** Runs `action` under the person's name, asking for one first if need be. */
export async function withName(title, action) {
  if (identity()) return action();
  const submit = async (fields) => {
    await connectToPlay(fields);
    await action();
    dialog.close();
  };
  const dialog = openDialog(
    title,
    form(submit, nameField(), h("button.primary.large", "Continue")),
  );
}

export function accountButton() {
  const element = h("button.quiet.account", { onclick: openAccount });
  const draw = () =>
    fill(element, icon("person"), h("span", identity() ? nameOf(identity().name) : "Sign in"));
  for (const source of [identities, names]) source.addEventListener("change", draw);
  draw();
  return element;
}

function openAccount() {
  const body = h("div.stack");
  const dialog = openDialog("Your name", body);
  const show = (parts) => body.replaceChildren(...parts.filter(Boolean));
  let shown;
  const draw = () => {
    const who = identity();
    shown = [who?.token, who?.registered].join();
    show(who ? signedIn(who, dialog, () => show(choices(draw))) : choices(draw));
  };
  const follow = () => [identity()?.token, identity()?.registered].join() === shown || draw();
  identities.addEventListener("change", follow);
  dialog.addEventListener("close", () => identities.removeEventListener("change", follow));
  draw();
}

function choices(done) {
  const known = keptPlayers().map((who) =>
    button(
      `Continue as ${nameOf(who.name)}`,
      attempt(() => seat.connectAs(who).then(done)),
    ),
  );
  return [
    known.length > 0 && h("div.actions", known),
    form(
      (fields) => connectToPlay(fields).then(done),
      newNameField(),
      h("button.primary", "Continue as a guest"),
    ),
    h("p.divider", "or, if you have played here before"),
    ...waysBack(done),
  ];
}

function signedIn(who, dialog, switchPlayer) {
  const close = () => dialog.close();
  const link = h("a", { href: paths.player(who.name), onclick: close }, nameOf(who.name));
  const about = who.registered
    ? "."
    : ", a guest. An account keeps the name for you and lets you play rated games.";
  return [
    h("p", "You are ", link, about),
    !who.registered && form(() => seat.register(), h("button.primary", "Make this an account")),
    ...keepAccount(who),
    h(
      "div.actions",
      button("Switch player", switchPlayer, "quiet"),
      button(
        "Sign out",
        attempt(() => signOut(who)),
        "quiet",
      ),
    ),
  ];
}

const hasPlayed = async ({ name }) =>
  (await viewer.ask("get_games", { player: name, limit: 1 })).games.length > 0;

/** Nothing else removes a token that works, so this first says what it is the key to. */
async function signOut(who) {
  const { games, entries } = viewer.open ? await activity.fetch(who) : activity.of(who);
  const played = viewer.open && !who.registered && (await hasPlayed(who));
  const warnings = [
    played && "You are a guest, so somebody else may then take your name and its page of games.",
    games.length > 0 &&
      `You have ${count(games.length, "game")} going on, and your clock will run on.`,
    ...entries.map(({ info }) => `You are entered in ${titleOf(info)}, and will be absent.`),
  ].filter(Boolean);
  if (viewer.open && !who.registered && !warnings.length) return forget(who.token);
  confirmAction(
    "Sign out of every tab?",
    "Yes, sign out",
    () => forget(who.token),
    warnings.map((words) => h("p.problem", words)),
    h("p", `To come back as ${nameOf(who.name)}, you will need this token or the host's help.`),
    copyField("The token to keep", who.token),
  );
}
