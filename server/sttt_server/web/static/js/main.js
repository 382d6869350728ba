// Puts the page together.

import { muteButton } from "./attention.js";
import { h } from "./dom.js";
import { gameById } from "./game/model.js";
import { activity } from "./net/activity.js";
import { takeFreeSeat } from "./net/free-seat.js";
import { identity } from "./net/identity.js";
import { withCode } from "./net/keys.js";
import { startLooking } from "./net/looking.js";
import { seat } from "./net/seat.js";
import { accountButton } from "./parts/account.js";
import { startAlerts } from "./parts/alerts.js";
import { startBanners } from "./parts/banners.js";
import { announce } from "./parts/news.js";
import { followSignInLinks } from "./parts/way-back.js";
import { ignoreDoubleClicks } from "./parts/widgets.js";
import { go, isHere, paths, router, startRouter } from "./router.js";
import { themeButton } from "./theme.js";
import { gameView } from "./views/game.js";
import { homeView } from "./views/home.js";
import { leaderboardView } from "./views/leaderboard.js";
import { missing } from "./views/missing.js";
import { playerView } from "./views/player.js";
import { projectorView } from "./views/projector.js";
import { roomView } from "./views/room.js";
import { rulesView } from "./views/rules.js";
import { tournamentView } from "./views/tournament.js";
import { tournamentsView } from "./views/tournaments.js";

// Only the host needs the console's modules, and only a team its page's, so nobody else waits.
const loadedLater =
  (load, name) =>
  (signal, ...place) => {
    const frame = h("div");
    load().then(
      (module) => signal.aborted || frame.append(module[name](signal, ...place)),
      () => frame.append(missing("This page could not be loaded. Reload it to try again.")),
    );
    return frame;
  };
const consoleView = loadedLater(() => import("./host/console.js"), "consoleView");
const teamView = loadedLater(() => import("./team/page.js"), "teamView");

document.getElementById("tools").append(accountButton(), muteButton(), themeButton());

router.addEventListener("change", () => {
  for (const link of document.querySelectorAll(".masthead nav a")) {
    link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
  }
});

seat.addEventListener("started", ({ detail: game }) => {
  const playing = [...seat.liveGames.map(({ id }) => id), ...activity.of(identity()).games];
  const busy = playing.some((id) => isHere(paths.game(id)) && !gameById(id).result);
  // Back should not lead to a room that has done its job. With its code, the address can be shared.
  const replace = location.pathname.startsWith("/room/");
  if (!busy) go(withCode(paths.game(game.id), game.room), { replace });
});
seat.addEventListener("news", ({ detail }) => announce(detail));

ignoreDoubleClicks();
followSignInLinks();
startAlerts();
startLooking();
startBanners(document.getElementById("banners"));
startRouter([
  [/^\/$/, homeView],
  [/^\/game\/([^/]+)$/, gameView],
  [/^\/player\/([^/]+)$/, playerView],
  [/^\/room\/([^/]+)$/, roomView],
  [/^\/tournament\/([^/]+)$/, tournamentView],
  [/^\/tournament\/([^/]+)\/projector$/, projectorView],
  [/^\/tournament\/([^/]+)\/team$/, teamView],
  [/^\/tournaments$/, tournamentsView],
  [/^\/leaderboard$/, leaderboardView],
  [/^\/rules$/, rulesView],
  [/^\/host$/, (signal) => consoleView(signal, "events")],
  [/^\/host\/players$/, (signal) => consoleView(signal, "players")],
  [/^\/host\/event\/([^/]+)$/, (signal, name) => consoleView(signal, "event", name)],
  [/^\/host\/event\/([^/]+)\/cards$/, (signal, name) => consoleView(signal, "cards", name)],
  [/^/, () => missing("There is no such page.")],
]);
seat.resume();
activity.addEventListener("change", takeFreeSeat);
activity.start();
