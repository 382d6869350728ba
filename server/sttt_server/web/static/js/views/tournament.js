// One tournament: its table, its live games, and who met whom.

import { fill, h } from "../dom.js";
import { dateText } from "../format.js";
import { nameOf } from "../names.js";
import { identity } from "../net/identity.js";
import { withCode } from "../net/keys.js";
import { TournamentFeed } from "../net/tournament-feed.js";
import { viewer } from "../net/viewer.js";
import { bracket } from "../parts/bracket.js";
import { entryButton, entryNotice, joinByCard } from "../parts/entry.js";
import { GameWall } from "../parts/game-wall.js";
import { icon } from "../parts/icons.js";
import { leagueChart } from "../parts/league.js";
import { crosstable, pairingsTable } from "../parts/pairings.js";
import { byGroup, standingsTable } from "../parts/standings.js";
import { factsText, progress, stageLinks, statusPill, titleOf } from "../parts/tournament-facts.js";
import { attempt, button, card, sentence, tabs } from "../parts/widgets.js";
import { choose, chosen, paths, setTitle, takeToken } from "../router.js";
import { teamCard } from "../team/card.js";
import { pollPage } from "./missing.js";

const FIRST_ROWS = 100;
const CROSSTABLE_LIMIT = 40;
const PHONE_WIDTH = 700;

export function tournamentView(signal, name) {
  const feed = new TournamentFeed(name);
  const wall = new GameWall(signal);
  const live = card("Live games", wall.element);
  const [heading, notice, choice, body] = [
    h("header.heading"),
    h("div.notices"),
    h("div"),
    h("div"),
  ];

  const token = takeToken();
  // Later, so that the seat of before a reload has been taken up first.
  if (token) queueMicrotask(attempt(() => joinByCard(name, token)));

  const change = (fields) => {
    choose(fields);
    attempt(drawSection)();
  };

  const sections = {
    standings() {
      const { info, standings } = feed;
      const rows = chosen("all") ? standings : standings.slice(0, FIRST_ROWS);
      return [
        standingsTable(info, rows),
        info.traits.bracket &&
          info.status !== "open" &&
          h("p.footnote", "Ranked by the round reached, and then by points."),
        rows.length < standings.length &&
          button("Show everyone", () => change({ all: "yes" }), "quiet more"),
      ];
    },
    async pairings() {
      const { round: latest } = feed.info;
      if (feed.info.traits.continuous)
        return pairingsTable(await feed.latestPairings(), feed.now);
      const round = Math.max(1, Math.min(latest, Math.trunc(chosen("round")) || latest));
      const pick = (round) => change({ round: round === latest ? null : round });
      const pairings = await feed.pairings(round);
      return [roundPicker(round, latest, pairings, pick), pairingsTable(pairings, feed.now)];
    },
    async crosstable() {
      const pairings = await feed.pairings(null);
      return byGroup(feed.standings, (rows) => crosstable(rows, pairings));
    },
    async bracket() {
      const { info, standings } = feed;
      const matches = await feed.bracket();
      // A phone has room for one round and a glimpse of the next, so it begins at the present one.
      const first = innerWidth < PHONE_WIDTH && !chosen("all") ? info.round : 0;
      const champion = standings.find((row) => row.rank === 1 && row.status !== "disqualified");
      return [
        info.status === "finished" &&
          champion &&
          h("p.champion", icon("trophy"), `${nameOf(champion.name)} wins`),
        bracket(
          matches.filter(({ round }) => round >= first),
          ({ round }) => `${paths.tournament(name)}?tab=pairings&round=${round}`,
        ),
        first > 1 && button("Show earlier rounds", () => change({ all: "yes" }), "quiet more"),
      ];
    },
    chart: async () =>
      leagueChart(await feed.history(), chosen("line"), (line) => change({ line })),
    corrections: async () => (await feed.corrections()).map(correction).reverse(),
  };

  async function drawSection() {
    const [offered, address] = [tabsFor(feed.info), location.search];
    const tab = Object.hasOwn(offered, chosen("tab")) ? chosen("tab") : "standings";
    fill(
      choice,
      tabs("Show", offered, tab, (tab) => change({ tab })),
    );
    columns.classList.toggle("wide", tab === "bracket");
    const content = await sections[tab]();
    if (address === location.search) fill(body, content);
  }

  async function drawHeading() {
    const who = identity();
    const entry =
      who && (await viewer.ask("get_entry_status", { tournament: name, name: who.name }));
    fill(heading, introduce(feed, entry));
    fill(notice, entryNotice(feed.info, entry));
  }

  const columns = h("div.tournament", h("section.card", h("header", choice), body), live);
  const page = h("div.page.stack", heading, notice, columns);
  return pollPage(signal, 1500, page, "There is no such tournament on this server.", async () => {
    await feed.refresh();
    if (signal.aborted) return;
    setTitle(titleOf(feed.info));
    if (chosen("code") !== (feed.info.code ?? null)) choose({ code: feed.info.code }); // its link
    if (feed.info.hosted && !page.querySelector(".hand-in")) columns.before(teamCard(signal, feed));
    await Promise.all([drawHeading(), drawSection()]);
    wall.show(await feed.topGames(4));
    // The card stays between games, so that the table does not jump about.
    live.hidden = !["running", "paused"].includes(feed.info.status);
  });
}

function tabsFor(info) {
  const { entrants, groups, corrections } = info;
  const format = info.traits;
  const tabs = {
    standings: "Standings",
    pairings: format.continuous ? "Latest games" : "Pairings",
  };
  if (format.fitted) tabs.chart = "Chart";
  else if (format.bracket) tabs.bracket = "Bracket";
  else if (!format.continuous && entrants / (groups ?? 1) <= CROSSTABLE_LIMIT)
    tabs.crosstable = "Crosstable";
  if (corrections) tabs.corrections = `Corrections (${corrections})`;
  return tabs;
}

const correction = ({ done_at, action, subject, note }) =>
  h(
    "div.entry.correction",
    h(
      "div",
      h("b", `${sentence(action)}: ${subject}`),
      note && h("span", sentence(note)),
      h("small", dateText(done_at)),
    ),
  );

function roundPicker(round, latest, pairings, pick) {
  const step = (name, label, to) =>
    h(
      "button.quiet.square",
      { "aria-label": label, disabled: to < 1 || to > latest, onclick: () => pick(to) },
      icon(name),
    );
  const names = new Set(pairings.map(({ round_name }) => round_name).filter(Boolean));
  return h(
    "div.rounds",
    step("back", "Previous round", round - 1),
    h("b", names.size === 1 ? [...names] : `Round ${round}`),
    step("next", "Next round", round + 1),
  );
}

function introduce({ info }, entry) {
  return [
    h("span.avatar", icon("trophy")),
    h(
      "div.titles",
      h("h1", titleOf(info)),
      h("p", factsText(info)),
      stageLinks(info),
      h("p.progress", statusPill(info), progress(info)),
    ),
    h(
      "div.actions",
      entryButton(info, entry),
      h("a.button", { href: withCode(paths.projector(info.name), info.code) }, icon("screen"), "Projector"),
    ),
  ];
}
