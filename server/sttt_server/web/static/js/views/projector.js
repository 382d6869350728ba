// A tournament for the big screen. Nobody can scroll it, so whatever is too long comes in pages.
//
// On one side is the table or the bracket. On the other is the way to join, then the leaders'
// games, and at the end the winner.

import { fill, h } from "../dom.js";
import { groupBy } from "../lists.js";
import { nameOf } from "../names.js";
import { TournamentFeed } from "../net/tournament-feed.js";
import { viewer } from "../net/viewer.js";
import { bracket } from "../parts/bracket.js";
import { GameWall } from "../parts/game-wall.js";
import { icon } from "../parts/icons.js";
import { localWarning, publicOrigin, qrCode } from "../parts/join-address.js";
import { standingsTable } from "../parts/standings.js";
import { isOver, progress, statusPill, titleOf } from "../parts/tournament-facts.js";
import { paths, setLayout, setTitle } from "../router.js";
import { pollPage } from "./missing.js";

const BOARDS = 4;
const ROWS = 14;
const MATCHES = 8; // in one column of a bracket
const COLUMNS = 3;
const PAGE_MS = 8000;

export function projectorView(signal, name) {
  const feed = new TournamentFeed(name);
  const wall = new GameWall(signal);
  const [heading, sheet, pager, notice] = [h("header"), h("section.card"), h("small"), h("div")];
  const side = h("div.results", sheet, pager);
  const stage = h("div.stage-area", wall.element, notice);
  const page = h("div.projector", heading, side, stage);
  setLayout("projector");
  const openedAt = performance.now();

  async function gamesToShow() {
    if (["open", "finished"].includes(feed.info.status)) return [];
    const live = await feed.topGames(BOARDS);
    if (live.length) return live;
    const { games } = await viewer.ask("get_games", { tournament: feed.info.name, limit: BOARDS });
    return games.map(({ game }) => game);
  }

  function shrinkToFit() {
    sheet.style.zoom = 1;
    stage.style.setProperty("--width", `${stage.clientWidth}px`);
    stage.style.setProperty("--height", `${Math.max(stage.clientHeight, innerHeight / 2)}px`);
    const wide = sheet.querySelector(".bracket")?.parentElement.scrollWidth ?? 0;
    const tall = matchMedia("(orientation: landscape)").matches ? sheet.scrollHeight : 0;
    const room = side.clientHeight - pager.offsetHeight;
    sheet.style.zoom = Math.min(
      1,
      tall ? room / tall : 1,
      tall && wide ? side.clientWidth / wide : 1,
    );
  }

  return pollPage(signal, 1000, page, "There is no such tournament on this server.", async () => {
    await feed.refresh();
    const { info, standings } = feed;
    const address = (await publicOrigin()) + paths.tournament(info.name);
    const [code, pages, games] = await Promise.all([qrCode(address), pagesOf(feed), gamesToShow()]);
    if (signal.aborted) return;
    setTitle(titleOf(info));
    const invites = !games.length && !isOver(info);
    fill(
      heading,
      h(
        "div",
        h("h1", h("a", { href: paths.tournament(info.name) }, titleOf(info))),
        h("p.progress", statusPill(info), progress(info)),
      ),
      !invites && h("div.corner", h("b", asTyped(address)), code),
    );
    const shown = Math.floor((performance.now() - openedAt) / PAGE_MS) % pages.length;
    fill(sheet, pages[shown]());
    const hasBracket = page.classList.toggle("wide", Boolean(sheet.querySelector(".bracket")));
    sheet.classList.toggle("short", !hasBracket && !sheet.querySelector("tr:nth-child(11)"));
    stage.classList.toggle("no-games", !games.length);
    fill(pager, pages.length > 1 && `Page ${shown + 1} of ${pages.length}`);
    wall.show(games);
    wall.element.hidden = !games.length;
    fill(notice, invites ? invitation(info, address, code) : podium(info, standings));
    requestAnimationFrame(shrinkToFit);
  });
}

const asTyped = (address) => address.replace(/^http:\/\//, "");

function inPages(items, most) {
  const size = Math.ceil(items.length / Math.ceil(items.length / most));
  const length = items.length ? Math.ceil(items.length / size) : 0;
  return Array.from({ length }, (_, page) => items.slice(page * size, (page + 1) * size));
}

/** Each page as a function that draws it. */
async function pagesOf(feed) {
  const { info, standings } = feed;
  const groups = [...groupBy(standings, ({ group }) => group).values()];
  const parts =
    standings.length > ROWS ? groups.flatMap((rows) => inPages(rows, ROWS)) : [standings];
  const tables = parts.map(
    (rows) => () => standingsTable(info, rows, { brief: true }),
  );
  const matches = info.traits.bracket ? await feed.bracket() : [];
  if (!matches.length) return tables;
  const columns = [...groupBy(matches, ({ section, round }) => section + round).values()];
  const fitting = columns.filter((column) => column.length <= MATCHES).flat();
  const halves = [...groupBy(fitting, ({ section }) => section === "losers").values()];
  const brackets = halves.map((half) => () => bracket(nearestRounds(half, info.round)));
  const whole =
    fitting.length === matches.length &&
    halves.every((half) => nearestRounds(half, info.round).length === half.length);
  return whole ? brackets : [...brackets, ...tables];
}

/** More rounds than these would be too small to read. */
function nearestRounds(matches, current) {
  const rounds = [...new Set(matches.map(({ round }) => round))];
  const start = Math.min(
    rounds.filter((round) => round < current).length - 1,
    rounds.length - COLUMNS,
  );
  const shown = rounds.slice(Math.max(0, start)).slice(0, COLUMNS);
  return matches.filter(({ round }) => shown.includes(round));
}

const invitation = (info, address, code) =>
  h(
    "div.invitation",
    code,
    h("p", info.entry === "roster" ? "Scan your card, or follow at" : "Join or follow at"),
    h("b", asTyped(address)),
    localWarning(new URL(address).origin),
  );

function podium(info, standings) {
  if (info.status !== "finished") return null;
  const placed = standings.filter(
    ({ yardstick, status }) => !yardstick && status !== "disqualified",
  );
  const winners = placed.filter(({ rank }) => rank === 1);
  const longest = Math.max(...winners.map(({ name }) => nameOf(name).length), 5 * winners.length);
  const winner = ({ name, group }) => [
    h("b.winner", nameOf(name)),
    h("small", group && `Group ${group}`),
  ];
  const runnerUp = ({ name, rank }) =>
    h("p", h("span.medal", { class: `place-${rank}` }, rank), " ", nameOf(name));
  return (
    winners.length > 0 &&
    h(
      "div.podium",
      { "--letters": longest },
      icon("trophy"),
      h("h2", winners.length > 1 ? "Winners" : "Winner"),
      winners.map(winner),
      !info.groups &&
        placed
          .filter(({ rank }) => rank === 2 || rank === 3)
          .slice(0, 4)
          .map(runnerUp),
    )
  );
}
