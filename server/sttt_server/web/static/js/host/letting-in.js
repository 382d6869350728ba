// People who ask the host to let them back in. They are shown above every view of the console.

import { fill, h } from "../dom.js";
import { poll } from "../lifetime.js";
import { nameOf } from "../names.js";
import { attempt, button } from "../parts/widgets.js";
import { host } from "./connection.js";

/** @typedef {{name: string, online: boolean, member: ?number, member_name: ?string}} Candidate */
/** @typedef {{number: number, asked_for: string, address: string, candidates: Candidate[]}} Ask */

const POLL_MS = 2000;

/** @param {AbortSignal} signal */
export function signInRequests(signal) {
  const element = h("section.card.sign-ins", { hidden: true, "aria-label": "Asking to sign in" });

  async function refresh() {
    const welcome = /** @type {?{helps?: string}} */ (host.welcome);
    const mayAnswer = welcome && !welcome.helps;
    /** @type {Ask[]} */
    const requests = mayAnswer ? (await host.ask("get_sign_in_requests")).requests : [];
    element.hidden = !requests.length;
    fill(
      element,
      h("p", "Let somebody in only when they have told you the number on their screen."),
      requests.map(line),
    );
  }

  /** @param {Ask} request */
  function line({ number, asked_for, address, candidates }) {
    /** @type {(type: string, fields?: object) => () => void} */
    const answer = (type, fields) =>
      attempt(() => host.ask(type, { number, ...fields }).finally(refresh));
    const approve = (/** @type {Candidate} */ { name, member, member_name }) =>
      button(
        `Let in as ${member ? `${member_name || "a member"} of ` : ""}${nameOf(name)}`,
        answer("approve_sign_in", { name, member }),
        "primary",
      );
    const connected = candidates.some(({ online, member }) => online && !member);
    return h(
      "div.sign-in",
      { "data-key": String(number) },
      h("b.short-code", String(number)),
      h(
        "div",
        h("b", h("bdi", asked_for), " asks to sign in"),
        h(
          "small",
          `From ${address}`,
          connected && ". That name is connected on another device",
          candidates.length === 0 && ". Nobody has that name: have them type it as it is listed",
        ),
      ),
      h("div.actions", candidates.map(approve), button("Refuse", answer("refuse_sign_in"))),
    );
  }

  poll(signal, POLL_MS, refresh);
  return element;
}
