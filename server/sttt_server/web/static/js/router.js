// Addresses and the views that they show.

import { listen, onEnd } from "./lifetime.js";

// A browser would take the legal names "." and ".." for steps in the path.
const segment = (text) => encodeURIComponent(text).replace(/^\.\.?$/, "$&~");

function fromSegment(text) {
  try {
    return decodeURIComponent(text.replace(/^(\.\.?)~$/, "$1"));
  } catch {
    return text; // a stray `%`, which the view then fails to find
  }
}

export const paths = {
  game: (id) => `/game/${segment(id)}`,
  player: (name) => `/player/${segment(name)}`,
  tournament: (name) => `/tournament/${segment(name)}`,
  projector: (name) => `/tournament/${segment(name)}/projector`,
  team: (name) => `/tournament/${segment(name)}/team`,
  hostEvent: (name) => `/host/event/${segment(name)}`,
  hostCards: (name) => `/host/event/${segment(name)}/cards`,
  room: (code) => `/room/${segment(code)}`,
};

/** Fires `change` after each navigation. */
export const router = new EventTarget();

let routes = [];
let current = new AbortController();

export const isHere = (path) => location.pathname.replace(/(.)\/$/, "$1") === path;

/** A choice that the address holds, so that Back, a reload and a copied link all keep it. */
export const chosen = (name) => new URLSearchParams(location.search).get(name);

export function choose(fields) {
  const url = new URL(location);
  for (const [name, value] of Object.entries(fields)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  history.replaceState(history.state, "", url);
}

/** The token in a private link, which leaves the address bar at once. */
export function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) history.replaceState(history.state, "", location.pathname + location.search);
  return token;
}

const titles = { view: null, call: null };

function showTitle(change) {
  const { call, view } = Object.assign(titles, change);
  document.title = [call ?? view, "Super Tic Tac Toe"].filter(Boolean).join(" · ");
}

export const setTitle = (view) => showTitle({ view });

/** Words that take the place of the view's title, or null for none. */
export const setCall = (call) => showTitle({ call });

/** For a view that changes the frame around it: the styles look at `data-layout` on the body. */
export function setLayout(name) {
  document.body.dataset.layout = name;
}

export function go(path, { replace = false } = {}) {
  history.replaceState({ scrollY }, "");
  history[replace ? "replaceState" : "pushState"](null, "", path);
  show();
  scrollTo(0, 0);
  document.getElementById("view").focus({ preventScroll: true });
}

function show() {
  current.abort();
  current = new AbortController();
  const path = location.pathname.replace(/(.)\/$/, "$1");
  const [pattern, view] = routes.find(([pattern]) => pattern.test(path));
  const names = path.match(pattern).slice(1).map(fromSegment);
  setTitle(null);
  setLayout("page");
  document.getElementById("view").replaceChildren(view(current.signal, ...names));
  router.dispatchEvent(new Event("change"));
}

// The browser would scroll at once, while the view still waits for what makes it tall enough.
function goBack() {
  show();
  const wanted = history.state?.scrollY ?? 0;
  const growth = new ResizeObserver(() => {
    scrollTo(0, wanted);
    if (Math.abs(scrollY - wanted) < 1) growth.disconnect();
  });
  growth.observe(document.body);
  onEnd(current.signal, () => growth.disconnect());
  for (const type of ["wheel", "pointerdown", "keydown"])
    listen(current.signal, window, type, () => growth.disconnect());
}

/** `table` pairs each pattern with a view: `(signal, ...groups) => element`. */
export function startRouter(table) {
  routes = table;
  history.scrollRestoration = "manual";
  addEventListener("popstate", goBack);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']");
    if (!link || event.button || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey)
      return;
    event.preventDefault();
    go(link.getAttribute("href"));
  });
  show();
}
