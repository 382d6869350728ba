// A team's own page in a hosted tournament: the editor, and beside it the guide, replays and lists.

import { fill, h } from "../dom.js";
import { listen, onEnd, poll } from "../lifetime.js";
import { offline } from "../net/connection.js";
import { upload } from "../net/hand-ins.js";
import { TournamentFeed } from "../net/tournament-feed.js";
import { titleOf } from "../parts/tournament-facts.js";
import { empty, tabs } from "../parts/widgets.js";
import { choose, chosen, paths, setLayout, setTitle } from "../router.js";
import { missing, pollPage } from "../views/missing.js";
import { Drop } from "./drop.js";
import { forEachTeam } from "./feed.js";
import { Guide } from "./guide.js";
import { gamesList, testGamesList, versionsList } from "./lists.js";
import { Opponents } from "./opponents.js";
import { replayOf } from "./replay.js";
import { deadlineText, noticeOf, statusOf } from "./status.js";
import { Workbench, fitsEditor } from "./workbench.js";

/** @import {TeamFeed} from "./feed.js" */
/** @import {Actions} from "./lists.js" */
/** @import {Starter} from "./types.js" */

const POLL_MS = 4000;
const TABS = {
  guide: "Guide",
  replay: "Replay",
  tests: "Test games",
  games: "Games",
  versions: "Versions",
};

/** @type {Starter[]} */
let starters;

async function loadGuide() {
  const response = await fetch("/static/guide.json").catch(() => null);
  if (!response?.ok) throw offline();
  starters = await response.json();
}

/**
 * @param {AbortSignal} signal
 * @param {string} name
 */
export function teamView(signal, name) {
  /** @type {any} */
  const tournament = new TournamentFeed(name);
  const frame = h("div");
  setLayout("wide");
  return pollPage(
    signal,
    POLL_MS,
    frame,
    "There is no such tournament on this server.",
    async () => {
      await Promise.all([tournament.refresh(), starters ?? loadGuide()]);
      if (signal.aborted || frame.firstChild) return;
      setTitle(`Your bot in ${titleOf(tournament.info)}`);
      if (!tournament.info.hosted)
        return frame.append(missing("This tournament takes no hand-ins."));
      forEachTeam(signal, tournament, frame, (signal, feed) => new TeamPage(signal, feed).element);
    },
  );
}

/** @implements {Actions} */
class TeamPage {
  #signal;
  #feed;
  #guide;
  #drop;
  /** @type {Workbench | null} */
  #workbench = null;
  /** @type {Opponents | null} */
  #opponents = null;
  /** @type {Record<string, ReturnType<typeof gamesList>>} */
  #lists = {};
  #replaying = new AbortController();
  #trying = false;
  #heading = h("header.team-heading");
  #notice = h("div.notices");
  #status = h("div.team-status", { role: "status" });
  #tabs = h("header");
  #versions = h("div");
  /** @type {Record<string, HTMLElement>} */
  #panes = Object.fromEntries(
    Object.keys(TABS).map((tab) => [tab, h("div.pane", { hidden: true })]),
  );
  #columns = h("div.workshop", h("section.card.panes", this.#tabs, Object.values(this.#panes)));

  /**
   * @param {AbortSignal} signal
   * @param {TeamFeed} feed
   */
  constructor(signal, feed) {
    this.#signal = signal;
    this.#feed = feed;
    this.#guide = new Guide(signal, feed, starters);
    this.#drop = new Drop(signal, feed, () => this.#showTab("versions"));
    this.#panes.guide.append(this.#guide.element);
    this.#panes.versions.append(this.#drop.zone, this.#versions);
    this.#panes.replay.append(empty("Press Try, or choose one of your games."));
    const top = h("div.team-top", h("div", this.#heading, this.#status, this.#drop.news));
    this.element = h("div.page.team", top, this.#notice, this.#columns);
    listen(signal, feed, "change", () => {
      if (feed.mine && !this.#lists.games) this.#addLists();
      if (feed.takesPart && !this.#opponents) top.append(this.#addWorkbench().ladder);
      this.#draw();
    });
    onEnd(signal, () => this.#replaying.abort());
    poll(signal, POLL_MS, async () => {
      if (feed.takesPart) await this.#guide.learnSandboxes();
      await this.#lists[this.#tab]?.check();
    });
  }

  /** @param {string} game */
  showGame(game) {
    if (game !== chosen("game")) choose({ game, review: null });
    this.#replaying.abort();
    this.#replaying = new AbortController();
    this.#panes.replay.replaceChildren(replayOf(this.#replaying.signal, this.#feed, this, game));
    this.#showTab("replay");
  }

  /** @type {Actions["sourceOf"]} */
  sourceOf(fileName, number) {
    const version = this.#feed.mine?.versions.find((one) => one.number === number);
    if (!this.#feed.takesPart || (number && !(version && fitsEditor(version)))) return null;
    return { fileName, goTo: (line) => this.#workbench?.goToLine(fileName, line, version) };
  }

  /** What is in the editor, unless `fields` name a version. @type {Actions["tryBot"]} */
  async tryBot(fields) {
    if (this.#trying || !this.#workbench) return;
    this.#trying = true;
    try {
      const { files } = this.#workbench;
      const bot = "version" in fields || {
        upload: await upload(this.#feed.team, files, { to_try: true }),
      };
      const against = this.#opponents?.select.value;
      const { games } = await this.#feed.ask("try_bot", Object.assign({ against }, bot, fields));
      if (this.#signal.aborted) return;
      this.showGame(games[0].game);
      this.#panes.replay.scrollIntoView({ block: "nearest" });
    } finally {
      this.#trying = false;
    }
  }

  /** @type {Actions["edit"]} */
  async edit(version) {
    await this.#workbench?.openVersion(version);
  }

  get #tab() {
    const tab = chosen("tab") ?? "";
    return this.#feed.mine && Object.hasOwn(TABS, tab) ? tab : "guide";
  }

  #addLists() {
    this.#lists = { games: gamesList(this.#feed, this), tests: testGamesList(this.#feed, this) };
    for (const [tab, { element }] of Object.entries(this.#lists)) this.#panes[tab].append(element);
    const [tab, game] = [chosen("tab"), chosen("game")];
    if (game) this.showGame(game);
    if (tab) this.#showTab(tab);
  }

  #addWorkbench() {
    const [signal, feed, guide] = [this.#signal, this.#feed, this.#guide];
    const opponents = (this.#opponents = new Opponents(signal, feed));
    guide.learnSandboxes().then(() => {
      const workbench = (this.#workbench = new Workbench(signal, feed, {
        starters: () => guide.starters,
        opponent: opponents.select,
        tryIt: () => this.tryBot({}),
        handIn: (files) => this.#drop.send(files, ""),
        onOpen: (fileName) => guide.follow(fileName),
      }));
      guide.openStarter = (starter) => workbench.openStarter(starter);
      this.#columns.prepend(workbench.element);
    });
    return opponents;
  }

  /** @param {string} tab */
  #showTab(tab) {
    choose({ tab });
    this.#lists[this.#tab]?.open();
    this.#draw();
  }

  #draw() {
    const feed = this.#feed;
    const { info } = feed.tournament;
    const back = h("a", { href: paths.tournament(info.name) }, titleOf(info));
    fill(this.#heading, h("h1", "Your bot in ", back), h("small", deadlineText(feed)));
    fill(this.#status, statusOf(feed));
    fill(this.#notice, noticeOf(feed));
    fill(
      this.#tabs,
      feed.mine && tabs("Show", TABS, this.#tab, (/** @type {string} */ tab) => this.#showTab(tab)),
    );
    fill(this.#versions, versionsList(feed, this));
    this.#columns.classList.toggle("alone", !feed.takesPart);
    for (const [tab, pane] of Object.entries(this.#panes)) pane.hidden = tab !== this.#tab;
  }
}
