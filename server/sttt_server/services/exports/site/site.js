// A tournament's results, with no server. Browsers refuse modules and `fetch` in a page that is
// opened from a folder, so this is a plain script, and the data are scripts that fill `results`.

/**
 * @typedef {object} Row A line of the standings, as in standings.json.
 * @property {string} name
 * @property {string} [display_name]
 * @property {number | null} rank
 * @property {number} points
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {string} status
 * @property {string} [group]
 * @property {boolean} [yardstick]
 * @property {number} [version]
 * @property {number} [rating]
 * @property {number} [error]
 * @property {number} [low]
 * @property {number} [high]
 * @property {number} [best_place]
 * @property {number} [worst_place]
 *
 * @typedef {[id: string | null, x: string, o: string, result: string]} Result
 * @typedef {{first: string, second: string, points: number[], versions: number[], games: Result[]}} Pairing
 * @typedef {{x: string, o: string, moves: number[], opening: number, result: string, reason: string}} Game
 * @typedef {Node | string | number | false | null | undefined} Child
 */

const results = {
  title: "",
  about: "",
  gamesInAFile: 1,
  standings: /** @type {Row[]} */ ([]),
  pairings: /** @type {Pairing[]} */ ([]),
  games: /** @type {Record<string, Game>} */ ({}),
};

const LARGEST_CROSSTABLE = 64;
const NINE = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const LINES = ["012", "345", "678", "036", "147", "258", "048", "246"];

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Child | Child[])} children
 */
function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat())
    if (child || child === 0) element.append(child instanceof Node ? child : String(child));
  return element;
}

/** @param {Child[]} headings @param {(Child | Child[])[][]} rows */
function table(headings, rows) {
  const head = h("tr", {}, ...headings.map((heading) => h("th", { scope: "col" }, heading)));
  const body = rows.map((cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell))));
  return h("div", { class: "scroll" }, h("table", {}, h("thead", {}, head), h("tbody", {}, body)));
}

/** @param {string} name */
const label = (name) => results.standings.find((row) => row.name === name)?.display_name ?? name;

/** @param {Child} text @param {...string} path */
const link = (text, ...path) => h("a", { href: `#${path.join("/")}` }, text);

/** @param {Row} row */
const entrantLink = (row) => link(row.display_name ?? row.name, "entrant", row.name);

/** @param {string} x @param {string} o @param {string} result */
const resultText = (x, o, result) =>
  ({ x: `${label(x)} won`, o: `${label(o)} won`, draw: "Draw" })[result] ?? "No result";

const isLeague = () => results.standings.some((row) => row.rating);

/** Each entrant's points against each opponent. In a league, only last versions count. */
function scores() {
  const version = new Map(results.standings.map((row) => [row.name, row.version ?? 0]));
  const lastOnly = isLeague();
  /** @type {Map<string, [number, number]>} */
  const found = new Map();
  for (const { first, second, points, versions } of results.pairings) {
    const names = [first, second];
    if (lastOnly && names.some((name, side) => (versions[side] ?? 0) !== version.get(name)))
      continue;
    for (const side of [0, 1]) {
      const key = `${names[side]}/${names[1 - side]}`;
      const [own, other] = found.get(key) ?? [0, 0];
      found.set(key, [own + points[side], other + points[1 - side]]);
    }
  }
  return found;
}

/** @param {Row[]} rows */
function standings(rows) {
  /** @param {Row} row */
  const remark = (row) =>
    row.yardstick ? " yardstick" : ["active", "eliminated"].includes(row.status) ? "" : ` ${row.status}`;
  /** @param {Row} row */
  const places = ({ best_place, worst_place }) =>
    best_place && (best_place === worst_place ? "settled" : `${best_place} to ${worst_place}`);
  /** @type {[string, (row: Row) => Child | Child[]][]} */
  const all = [
    ["#", (row) => (row.yardstick ? "–" : row.rank)],
    ["Name", (row) => [entrantLink(row), h("small", {}, remark(row))]],
    ["Rating", (row) => row.rating],
    ["Points", (row) => (isLeague() ? null : row.points)],
    ["95 % range", ({ low, high }) => (low === undefined ? null : `${low} to ${high}`)],
    ["Place", places],
    ["Won", (row) => row.wins],
    ["Drawn", (row) => row.draws],
    ["Lost", (row) => row.losses],
  ];
  const columns = all.filter(([, cell]) => rows.some((row) => cell(row) != null));
  return table(
    columns.map(([heading]) => heading),
    rows.map((row) => columns.map(([, cell]) => cell(row))),
  );
}

/** @param {Row[]} rows */
function crosstable(rows) {
  if (rows.length > LARGEST_CROSSTABLE)
    return h("p", {}, "Choose a name for its score against each opponent.");
  const found = scores();
  /** @param {Row} row @param {Row} other */
  const cell = (row, other) => {
    const score = found.get(`${row.name}/${other.name}`);
    return row === other ? "×" : score && link(score[0], "games", row.name, other.name);
  };
  return table(
    ["", "Name", ...rows.map((_, index) => index + 1)],
    rows.map((row, index) => [index + 1, entrantLink(row), ...rows.map((one) => cell(row, one))]),
  );
}

function frontPage() {
  const groups = [...new Set(results.standings.map((row) => row.group))];
  return groups.flatMap((group) => {
    const rows = results.standings.filter((row) => row.group === group);
    const heading = h("h2", {}, group ? `Group ${group}` : groups[1] ? "Yardsticks" : "Standings");
    if (!group && groups[1]) return [heading, standings(rows)];
    return [heading, standings(rows), h("h2", {}, "Crosstable"), crosstable(rows)];
  });
}

/** @param {string} name */
function entrantPage(name) {
  const found = scores();
  const rows = results.standings.flatMap((other) => {
    const score = found.get(`${name}/${other.name}`);
    return score ? [[entrantLink(other), link(score.join(" – "), "games", name, other.name)]] : [];
  });
  return [h("h2", {}, label(name)), table(["Opponent", "Score"], rows)];
}

/** @param {string} one @param {string} other */
function gamesPage(one, other) {
  const rows = results.pairings
    .filter(({ first, second }) => [one, other].every((name) => name === first || name === second))
    .flatMap(({ games }) => games)
    .map(([id, x, o, result]) => [
      ...[label(x), label(o), resultText(x, o, result)],
      id ? link("Replay", "game", id) : "Not played",
    ]);
  return [h("h2", {}, `${label(one)} against ${label(other)}`), table(["X", "O", "Result", ""], rows)];
}

/** @param {number[]} moves */
function smallBoards(moves) {
  /** @type {string[]} */
  const cells = Array(81).fill("");
  moves.forEach((move, ply) => (cells[move] = "XO"[ply % 2]));
  return NINE.map((board) => {
    const marks = cells.slice(board * 9, board * 9 + 9);
    const won = ["X", "O"].find((side) =>
      LINES.some((line) => [...line].every((cell) => marks[+cell] === side)),
    );
    const last = moves[moves.length - 1] - board * 9;
    const shown = marks.map((mark, at) => h("span", { class: at === last ? `${mark} last` : mark }, mark));
    return h("div", { class: "small", ...(won && { "data-won": won }) }, shown);
  });
}

/** @param {string} id */
async function replayPage(id) {
  if (!Object.hasOwn(results.games, id)) {
    const file = h("script", { src: `replays/${Math.floor(+id / results.gamesInAFile)}.js` });
    await new Promise((done) => document.head.append(Object.assign(file, { onload: done, onerror: done })));
  }
  if (!Object.hasOwn(results.games, id)) return [h("p", {}, "There is no such game here.")];
  const { x, o, moves, opening, result, reason } = results.games[id];
  const board = h("div", { class: "board", role: "img", "aria-label": "The board" });
  const status = h("p", { role: "status" });
  const slider = h("input", { type: "range", max: `${moves.length}`, "aria-label": "Move" });
  /** @param {number} wanted */
  const show = (wanted) => {
    slider.value = `${wanted}`;
    const ply = +slider.value;
    board.replaceChildren(...smallBoards(moves.slice(0, ply)));
    const set = ply > 0 && ply <= opening ? ", set by the opening" : "";
    const end = ply === moves.length ? `. ${resultText(x, o, result)} (${reason.replace("_", " ")})` : "";
    status.textContent = `Move ${ply} of ${moves.length}${set}${end}`;
  };
  /** @param {string} text @param {number} by */
  const step = (text, by) =>
    Object.assign(h("button", {}, text), { onclick: () => show(+slider.value + by) });
  slider.oninput = () => show(+slider.value);
  document.onkeydown = ({ key, target }) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by && target !== slider) show(+slider.value + by);
  };
  show(moves.length);
  return [
    h("h2", {}, h("span", { class: "X" }, `X ${label(x)}`), " against ", h("span", { class: "O" }, `O ${label(o)}`)),
    board,
    h("div", { class: "steps" }, step("Back", -1), slider, step("Next", 1)),
    status,
  ];
}

async function draw() {
  const address = location.hash;
  const [view, one = "", other = ""] = address.slice(1).split("/");
  const page =
    view === "game"
      ? await replayPage(one)
      : view === "games"
        ? gamesPage(one, other)
        : view === "entrant"
          ? entrantPage(one)
          : frontPage();
  if (address !== location.hash) return;
  document.title = results.title;
  const heading = [h("h1", {}, link(results.title)), h("p", {}, results.about)];
  document.querySelector("main")?.replaceChildren(...heading, ...page);
}

addEventListener("DOMContentLoaded", draw);
addEventListener("hashchange", draw);
