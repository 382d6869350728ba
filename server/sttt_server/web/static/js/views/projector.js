// A tournament for the big screen. Nobody can scroll it, so whatever is too long comes in pages.
//
// On one side is the table or the bracket. On the other is the way to join, then the leaders'
// games, and at the end the winner. Above both, it calls those for whom a game waits.

import { fill, h } from "../dom.js";
import { groupBy } from "../lists.js";
import { nameOf } from "../names.js";
import { withCode } from "../net/keys.js";
import { TournamentFeed } from "../net/tournament-feed.js";
import { viewer } from "../net/viewer.js";
import { bracket } from "../parts/bracket.js";
import { countdown } from "../parts/countdown.js";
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
const CALLED = 12;
const [SMALLEST, LARGEST] = [0.5, 2.4]; // the scale of the table or the bracket
const PAGE_MS = 8000;

export function projectorView(signal, name) {
  const feed = new TournamentFeed(name);
  const wall = new GameWall(signal);
  const [heading, sheet, pager, notice] = [h("header"), h("section.card"), h("small"), h("div")];
  const side = h("div.results", sheet, pager);
  const call = h("div.call", { role: "status" });
  const stage = h("div.stage-area", wall.element, notice);
  const page = h("div.projector", heading, call, side, stage);
  setLayout("projector");
  const openedAt = performance.now();

  async function gamesToShow() {
    if (["open", "finished"].includes(feed.info.status)) return [];
    const live = await feed.topGames(BOARDS);
    if (live.length) return live;
    const { games } = await viewer.ask("get_games", { tournament: feed.info.name, limit: BOARDS });
    return games.map(({ game }) => game);
  }

  function fitToScreen() {
    stage.style.setProperty("--width", `${stage.clientWidth}px`);
    stage.style.setProperty("--height", `${Math.max(stage.clientHeight, innerHeight / 2)}px`);
    if (matchMedia("(orientation: landscape)").matches)
      scaleToFit(sheet, side.clientHeight - pager.offsetHeight);
  }

  return pollPage(signal, 1000, page, "There is no such tournament on this server.", async () => {
    await feed.refresh();
    const { info, standings } = feed;
    const address = (await publicOrigin()) + withCode(paths.tournament(info.name), info.code);
    const [code, pages, games, awaited] = await Promise.all([
      qrCode(address),
      pagesOf(feed),
      gamesToShow(),
      awaitedPlayers(feed),
    ]);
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
    const turns = Math.floor((performance.now() - openedAt) / PAGE_MS);
    const [shown, calls] = [turns % pages.length, inPages(awaited, CALLED)];
    fill(call, calls.length > 0 && callByName(calls[turns % calls.length]));
    fill(sheet, pages[shown]());
    // From the semi-finals on, the boards need the room more than the bracket does.
    page.classList.toggle("wide", sheet.querySelectorAll(".match").length > 4);
    stage.classList.toggle("no-games", !games.length);
    fill(pager, pages.length > 1 && `Page ${shown + 1} of ${pages.length}`);
    wall.show(games);
    wall.element.hidden = !games.length;
    fill(notice, invites ? invitation(info, address, code) : podium(info, standings));
    requestAnimationFrame(fitToScreen);
  });
}

/** Gives the sheet the largest type with which it fits, and cuts no more names short. */
function scaleToFit(sheet, height) {
  const overflowsAt = (scale) => {
    sheet.style.setProperty("--scale", scale);
    const parts = [...sheet.querySelectorAll(".scroll, .grow, .name")];
    return parts.filter((part) => part.scrollWidth > part.clientWidth + 1);
  };
  const cutAnyway = overflowsAt(1).filter((part) => !part.matches(".scroll"));
  let [fits, tooLarge] = [SMALLEST, LARGEST];
  while (tooLarge - fits > 0.04) {
    const scale = (fits + tooLarge) / 2;
    const tooWide = overflowsAt(scale).some((part) => !cutAnyway.includes(part));
    if (tooWide || sheet.offsetHeight > height) tooLarge = scale;
    else fits = scale;
  }
  sheet.style.setProperty("--scale", fits);
}

/** Those for whom a game of this round waits, each `{name, leftMs}`. */
async function awaitedPlayers(feed) {
  const { info, now } = feed;
  if (info.status !== "running" || info.traits.continuous) return [];
  return (await feed.pairings(info.round)).flatMap(({ absent = [], forfeit_at }) =>
    absent.map((name) => ({ name, leftMs: forfeit_at - now })),
  );
}

const callByName = (awaited) => [
  h("span", "Your game is waiting:"),
  awaited.map(({ name, leftMs }) => h("span", h("b", nameOf(name)), " ", countdown(leftMs))),
];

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
  const present = matches.filter(({ round }) => round >= info.round);
  if (!present.length) return tables;
  const halves = [...groupBy(present, ({ section }) => section === "losers").values()];
  return halves.flatMap(nextTwoRounds).map((shown) => () => bracket(shown));
}

/** As pages of matches. More rounds than two would be too small to read. */
function nextTwoRounds(matches) {
  const [first, second = []] = groupBy(matches, ({ round }) => round).values();
  return first.length > MATCHES ? inPages(first, MATCHES) : [[...first, ...second]];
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
