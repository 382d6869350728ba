// Addresses and the views that they show.

// A browser would take the legal names "." and ".." for steps in the path.
const segment = (text) => encodeURIComponent(text).replace(/^\.\.?$/, "$&~");
const fromSegment = (text) => decodeURIComponent(text.replace(/^(\.\.?)~$/, "$1"));

export const paths = {
  game: (id) => `/game/${segment(id)}`,
  player: (name) => `/player/${segment(name)}`,
  tournament: (name) => `/tournament/${segment(name)}`,
  projector: (name) => `/tournament/${segment(name)}/projector`,
  room: (code) => `/room/${segment(code)}`,
};

/** Fires `change` after each navigation. */
export const router = new EventTarget();

let routes = [];
let current = new AbortController();

export function setTitle(title) {
  document.title = title ? `${title} · Super Tic Tac Toe` : "Super Tic Tac Toe";
}

export function go(path, { replace = false } = {}) {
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
  document.getElementById("view").replaceChildren(view(current.signal, ...names));
  router.dispatchEvent(new Event("change"));
}

/** `table` pairs each pattern with a view: `(signal, ...groups) => element`. */
export function startRouter(table) {
  routes = table;
  addEventListener("popstate", show);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']");
    if (!link || event.button || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey)
      return;
    event.preventDefault();
    go(link.getAttribute("href"));
  });
  show();
}
