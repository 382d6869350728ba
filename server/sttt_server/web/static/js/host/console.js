// The frame of the host's console: signing in, and the bar above each of its views.

import { fill, h } from "../dom.js";
import { listen, onEnd } from "../lifetime.js";
import { attempt, button, form, sentence } from "../parts/widgets.js";
import { go, isHere, paths, setLayout, setTitle, takeToken } from "../router.js";
import { cardsView } from "./cards.js";
import { host } from "./connection.js";
import { ask, showConsoleLink } from "./dialogs.js";
import { eventView } from "./event.js";
import { eventsView } from "./events.js";
import { forgetIssued } from "./issued.js";
import { playersView } from "./players.js";

const VIEWS = { events: eventsView, players: playersView, event: eventView, cards: cardsView };

export function consoleView(signal, view, name) {
  const [bar, body] = [h("nav.console-bar", { "aria-label": "Console" }), h("div.stack")];
  let life = null;
  let shownFor;

  function draw() {
    fill(bar, host.welcome && barParts());
    const state = [host.token, Boolean(host.welcome), host.refusal?.message].join();
    if (state === shownFor) return;
    shownFor = state;
    life?.abort();
    life = new AbortController();
    const helps = host.welcome?.helps;
    if (helps && name?.toLowerCase() !== helps.toLowerCase())
      return queueMicrotask(() => go(paths.hostEvent(helps), { replace: true }));
    if (host.welcome)
      body.replaceChildren(VIEWS[view](life.signal, name));
    else body.replaceChildren(host.token ? h("p.empty", "Connecting…") : signInCard());
  }

  setTitle("Host's console");
  setLayout(view === "cards" ? "cards" : "console");
  onEnd(signal, () => life?.abort());
  const token = takeToken();
  if (token) host.signIn(token);
  else host.resume();
  listen(signal, host, "change", draw);
  draw();
  return h("div.page.stack.console", bar, body);
}

function barParts() {
  const link = (path, label) =>
    h("a", { href: path, "aria-current": isHere(path) && "page" }, label);
  return [
    h("b", host.welcome.helps ? "Helper's console" : "Host's console"),
    !host.welcome.helps && [link("/host", "Events"), link("/host/players", "Players")],
    host.lost && h("span.pill.cancelled", { role: "status" }, "Reconnecting…"),
    h(
      "span.actions",
      button("Other device", attempt(handOver), "quiet"),
      button("Close console", signOut, "quiet"),
    ),
  ];
}

function signInCard() {
  const input = h("input", { name: "token", type: "password", required: true, maxlength: 1024 });
  return h(
    "section.card.centred",
    h("h1", "Host's console"),
    h(
      "p",
      "On the server's machine, open the file ",
      h("code", "console.html"),
      " in its data folder. Or paste the text of ",
      h("code", "admin.token"),
      " from there, or a helper's token.",
    ),
    form(
      ({ token }) => host.signIn(token.trim()),
      h("label.field", "Admin token", input),
      h("button.primary", "Open the console"),
      host.refusal && h("p.problem", { role: "alert" }, sentence(host.refusal.message)),
    ),
  );
}

const handOver = () =>
  showConsoleLink(
    "Open the console on another device",
    host.token,
    "Whoever scans this can do all that you can. Keep it off the projector.",
  );

const signOut = () =>
  ask({
    title: "Close the console?",
    words: "This browser forgets your token, and the entrants' links that it kept for cards.",
    yes: "Yes, close it",
    send() {
      forgetIssued();
      host.signOut();
    },
  });
