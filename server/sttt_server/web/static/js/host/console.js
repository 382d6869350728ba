// The frame of the host's console: signing in, and the bar above each of its views.

import { fill, h } from "../dom.js";
import { listen, onEnd } from "../lifetime.js";
import { viewer } from "../net/viewer.js";
import { attempt, button } from "../parts/widgets.js";
import { go, isHere, paths, setLayout, setTitle, takeToken } from "../router.js";
import { cardsView } from "./cards.js";
import { host } from "./connection.js";
import { pairOwnDevice } from "./devices.js";
import { ask } from "./dialogs.js";
import { eventView } from "./event.js";
import { eventsView } from "./events.js";
import { forgetIssued } from "./issued.js";
import { playersView } from "./players.js";
import { signInCard } from "./sign-in.js";
import { signInRequests } from "./letting-in.js";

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
  return h("div.page.stack.console", bar, signInRequests(signal), body);
}

function barParts() {
  const link = (path, label) =>
    h("a", { href: path, "aria-current": isHere(path) && "page" }, label);
  return [
    h("b", host.welcome.helps ? "Helper's console" : "Host's console"),
    !host.welcome.helps && [link("/host", "Overview"), link("/host/players", "Players")],
    host.lost && h("span.pill.cancelled", { role: "status" }, "Reconnecting…"),
    h(
      "span.actions",
      !host.welcome.paired && button("Other device", attempt(pairOwnDevice), "quiet"),
      button("Close console", signOut, "quiet"),
    ),
  ];
}

const signOut = () =>
  ask({
    title: "Close the console?",
    words: "This browser forgets your token, and the entrants' links that it kept for cards.",
    yes: "Yes, close it",
    send() {
      if (host.welcome?.paired) viewer.ask("unpair_device", { key: host.token }).catch(() => {});
      forgetIssued();
      host.signOut();
    },
  });
