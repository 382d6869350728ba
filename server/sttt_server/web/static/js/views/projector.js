// A tournament for the big screen: the table beside the games of its leaders.

import { fill, h } from "../dom.js";
import { TournamentFeed } from "../net/tournament-feed.js";
import { viewer } from "../net/viewer.js";
import { GameWall } from "../parts/game-wall.js";
import { standingsTable } from "../parts/standings.js";
import { isOver, progress, statusPill, titleOf } from "../parts/tournament-facts.js";
import { paths, setTitle } from "../router.js";
import { pollPage } from "./missing.js";

const BOARDS = 4;
const ROWS = 16;

export function projectorView(signal, name) {
  const feed = new TournamentFeed(name);
  const wall = new GameWall(signal);
  const [heading, table, invitation] = [h("header"), h("section.card"), h("div.invitation")];
  const page = h("div.projector", heading, table, h("div.stage-area", wall.element, invitation));

  async function gamesToShow() {
    const live = await feed.topGames(BOARDS);
    if (live.length) return live;
    const { games } = await viewer.ask("get_games", { tournament: feed.info.name, limit: BOARDS });
    return games.map(({ game }) => game);
  }

  return pollPage(signal, 1000, page, "There is no such tournament on this server.", async () => {
    await feed.refresh();
    if (signal.aborted) return;
    const { info, standings } = feed;
    const link = paths.tournament(info.name);
    setTitle(titleOf(info));
    fill(
      heading,
      h("h1", h("a", { href: link }, titleOf(info))),
      h("p.progress", statusPill(info), progress(info)),
    );
    fill(table, standingsTable(info, standings.slice(0, ROWS), { brief: true }));
    const games = await gamesToShow();
    wall.show(games);
    fill(
      invitation,
      !games.length && !isOver(info) && [h("p", "Join or follow at"), h("b", location.host + link)],
    );
  });
}
