// Getting back in on a browser that has no token: by asking the host, by a short code from another
// device, or by a card.

import { fill, h } from "../dom.js";
import { poll } from "../lifetime.js";
import { seat } from "../net/seat.js";
import { viewer } from "../net/viewer.js";
import { router, takeToken } from "../router.js";
import { thisTab } from "../storage.js";
import { attempt, button, form, openDialog } from "./widgets.js";

/** @typedef {() => unknown} Done what to do once the person is signed in */
/** @typedef {{name: string, token: string, number: number}} Asked */

const POLL_MS = 1500;
const ASKED = "asked";

/** @param {string} code */
async function signInByCode(code) {
  const { token } = await viewer.ask("use_sign_in_code", { code });
  await seat.signIn({ token });
}

/** @param {string} typed a token, a short code, or a whole link that has either */
function signInWith(typed) {
  const secret = typed.trim().replace(/^.*#token=/, "");
  return /^\w{4}[ -]?\w{4}$/.test(secret) ? signInByCode(secret) : seat.signIn({ token: secret });
}

/** Signs in by a link that has a token or a code, unless the view has taken it for itself. */
export function followSignInLinks() {
  router.addEventListener("change", () => {
    if (location.pathname.startsWith("/host")) return; // the console takes its own, later
    const secret = takeToken();
    // Later, so that the seat of before a reload has been taken up first.
    if (secret) queueMicrotask(attempt(() => signInWith(secret)));
  });
}

/** All three ways, for a dialog.
 * @param {Done} done */
export const waysBack = (done) => [
  h(
    "div.menu",
    button("Ask the host to let me in", () => askHost("", done)),
    button("Use a code from my other device", () => useCode(done)),
  ),
  form(
    (/** @type {{token: string}} */ { token }) => signInWith(token).then(done),
    h("small", "If you have a card, scan it with your camera, or copy its token here."),
    h(
      "label.field",
      "Token",
      h("input", {
        name: "token",
        type: "password",
        required: true,
        maxlength: 1024,
        autocomplete: "current-password",
      }),
    ),
    h("button", "Sign in with the token"),
  ),
];

/** @param {string} title
 * @param {Done} action */
export function withSignIn(title, action) {
  const done = async () => {
    await action();
    dialog.close();
  };
  const dialog = openDialog(title, h("div.stack", waysBack(done)));
}

/** @param {Done} done */
function useCode(done) {
  const submit = async (/** @type {{code: string}} */ { code }) => {
    await signInByCode(code);
    dialog.close();
    attempt(done)();
  };
  const input = h("input.short-code", {
    name: "code",
    required: true,
    autofocus: true,
    maxlength: 16,
    placeholder: "ABCD-2345",
    autocomplete: "one-time-code",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  const dialog = openDialog(
    "Use a code",
    form(
      submit,
      h("p", "On the device where you are signed in, tap your name, then “Add another device”."),
      h("label.field", "The code that it shows", input),
      h("button.primary.large", "Sign in with the code"),
    ),
  );
}

/** A request outlives its dialog and a reload, since the host may take a while.
 * @param {string} name as far as it is known
 * @param {Done} done */
export function askHost(name, done) {
  const body = h("div.stack");
  const dialog = openDialog("Ask the host", body);
  let waiting = new AbortController();
  dialog.addEventListener("close", () => waiting.abort());

  /** @param {string} [problem] */
  function showForm(problem) {
    waiting.abort();
    thisTab.set(ASKED, null);
    const send = async (/** @type {{name: string}} */ fields) => {
      name = fields.name.trim();
      const { token, number } = await viewer.ask("ask_to_sign_in", { name });
      wait({ name, token, number });
    };
    const input = h("input", { name: "name", value: name, required: true, maxlength: 100 });
    body.replaceChildren(
      form(
        send,
        problem && h("p.problem", { role: "alert" }, problem),
        h("label.field", "The name that you play under, or your team's", input),
        h("button.primary.large", "Ask the host"),
      ),
    );
  }

  /** @param {Asked} asked */
  function wait(asked) {
    thisTab.set(ASKED, asked);
    name = asked.name;
    fill(
      body,
      h("p", "You have asked to be let in as ", h("bdi", name), ". Tell the host this number:"),
      h("p.short-code", String(asked.number)),
      h("p.awaiting-host", { role: "status" }, h("span.spinner"), "Waiting for the host"),
      button("Use another name", () => showForm(), "quiet"),
    );
    waiting = new AbortController();
    const { signal } = waiting;
    poll(signal, POLL_MS, async () => {
      const { answer } = await viewer.ask("get_sign_in_answer", { token: asked.token });
      if (signal.aborted || answer === "waiting") return;
      if (answer === "refused") return showForm("The host said no. Go and talk to them.");
      if (answer === "expired") return showForm("The host did not answer in time.");
      try {
        await seat.signIn({ token: asked.token });
      } catch (refusal) {
        const { code, message } = /** @type {{code: string, message: string}} */ (refusal);
        return code === "offline" ? undefined : showForm(`You cannot sign in: ${message}.`);
      }
      thisTab.set(ASKED, null);
      dialog.close();
      attempt(done)();
    });
  }

  const earlier = thisTab.get(ASKED);
  if (earlier && [earlier.name, ""].includes(name)) wait(earlier);
  else showForm();
}
