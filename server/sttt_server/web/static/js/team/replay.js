// One game or test game of a team's bot: the moves, with its own output and time beside each.

import { fill, h } from "../dom.js";
import { reasonText, spentText } from "../format.js";
import { positionAfter, sideAt } from "../game/rules.js";
import { nameOf } from "../names.js";
import { BigBoard } from "../parts/big-board.js";
import { mark } from "../parts/icons.js";
import { Replay } from "../parts/replay.js";
import { Review } from "../parts/review.js";
import { attempt, button, openDialog, sentence } from "../parts/widgets.js";
import { paths } from "../router.js";
import { refusalOf } from "./feed.js";
import { failure, gameTitle, isTest, opponentText, resultPill, withLineLinks } from "./words.js";

/** @import {TeamFeed} from "./feed.js" */
/** @import {Actions} from "./lists.js" */
/** @import {Report, TestGame} from "./types.js" */
/** @import {Source} from "./words.js" */

// Most test games take a second or two, so the first questions come quickly.
const FIRST_WAIT_MS = 80;
const LONGEST_WAIT_MS = 1000;

/**
 * @param {AbortSignal} signal
 * @param {TeamFeed} feed
 * @param {Actions} actions
 * @param {string} game
 */
export function replayOf(signal, feed, actions, game) {
  const frame = h("div");
  (isTest(game) ? followTestGame() : fetchGame()).then(
    (parts) => frame.replaceChildren(h("div.bot-game", parts)),
    (error) => fill(frame, h("p.empty", `${sentence(refusalOf(error).message)}.`)),
  );

  async function fetchGame() {
    /** @type {{reports: Report[]}} */
    const { reports } = await feed.ask("get_bot_reports", { game });
    const [{ version, opponent }] = reports;
    const fileName = feed.mine?.versions.find(({ number }) => number === version)?.file_name ?? "";
    const house = opponent.match(/^house-(\w+)(?:-(\d+))?$/);
    const against = house ? `house:${house.slice(1).filter(Boolean).join("@")}` : undefined;
    return played(signal, feed, actions, reports[0], actions.sourceOf(fileName, version), against);
  }

  async function followTestGame() {
    for (let wait = FIRST_WAIT_MS; !signal.aborted; wait = Math.min(wait * 1.06, LONGEST_WAIT_MS)) {
      const { games, workers, waiting_teams } = await feed.ask("get_test_games", { game });
      /** @type {TestGame} */
      const { state, report, problem, against, file_name, version } = games[0];
      const source = actions.sourceOf(file_name, version);
      if (report) return played(signal, feed, actions, report, source, against);
      const title = h("h2", `${gameTitle(game)} against ${opponentText(against)}`);
      if (state === "failed") return [title, failure(problem ?? "", source)];
      const words = waitingText(state, workers, waiting_teams);
      fill(
        frame,
        h("div.bot-game", title, h("p.waiting", { role: "status" }, h("span.spinner"), words)),
      );
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
    return [];
  }

  return frame;
}

/**
 * @param {string} state
 * @param {number} workers
 * @param {number} others teams that wait too
 */
function waitingText(state, workers, others) {
  if (state === "playing") return "It is being built and played.";
  if (!workers) return "No worker is running, so it waits. Ask the host to start one.";
  const queue = others ? ` You take turns with ${others} other team${others > 1 ? "s" : ""}.` : "";
  return `It waits for a free worker.${queue}`;
}

/**
 * @param {AbortSignal} signal
 * @param {TeamFeed} feed
 * @param {Actions} actions
 * @param {Report} report
 * @param {Source | null} source
 * @param {string} [against] the same opponent, if a test game can have it
 */
function played(signal, feed, actions, report, source, against) {
  const { record, side, output } = report;
  const openingPlies = record.opening_plies ?? 0;
  const game = { ...record, record, spent: record.spent_ms, openingPlies, update: draw };
  const outputAt = (/** @type {number} */ ply) =>
    sideAt(ply) === side && ply >= openingPlies ? output?.[(ply - openingPlies) >> 1] : "";
  const noteAt = (/** @type {number} */ ply) =>
    outputAt(ply) && h("pre.output", withLineLinks(outputAt(ply) ?? "", source));
  const tryFrom = (/** @type {{opening: number[]}} */ { opening }) =>
    actions.tryBot({ opening, side, ...(against && { against }) });
  const request = () => feed.ask("review_bot_game", { game: report.game });

  /** @type {Replay} */
  const replay = new Replay(game, draw, (/** @type {number} */ ply) => review.markAt(ply), noteAt);
  const review = new Review(signal, game, replay, /** @type {any} */ ({ request, tryFrom }));
  const board = new BigBoard((/** @type {number} */ move) => review.play(move));
  const buttons = h("div.actions");

  /** Back to where the bot last had to choose, unless that is the position on show. */
  function tryAgain() {
    const opening = replay.moves;
    const over = () => !positionAfter(opening, record.rules).legal.length;
    while (opening.length && (over() || sideAt(opening.length) !== side)) opening.pop();
    return tryFrom({ opening });
  }

  function draw() {
    review.draw(side);
    const over = replay.following && !report.fault;
    board.show(replay.moves, record.rules, {
      over,
      playing: false,
      myTurn: review.open,
      better: review.better,
    });
    fill(
      buttons,
      feed.takesPart &&
        h(
          "button",
          {
            title: "A test game from this position, with what is in the editor",
            onclick: attempt(tryAgain),
          },
          "Try again from here",
        ),
      !review.open && record.moves.length > 0 && button("Review", () => review.start()),
      button("Log", () => showLog(report)),
    );
    replay.draw();
  }

  const steps = h(
    "div.stepping",
    { tabindex: -1 },
    h("div", board.element, buttons),
    h("div.beside", review.element, replay.element),
  );
  steps.onkeydown = (/** @type {KeyboardEvent} */ event) =>
    !event.altKey && replay.press(event.key) ? event.preventDefault() : undefined;
  // A position is tried again to see what the bot makes of it.
  replay.seek(isTest(report.game) && openingPlies ? openingPlies + 1 : Infinity);
  requestAnimationFrame(draw); // the list can scroll to that move once it is on the page
  // Before its first turn a bot has no move to write beside.
  const lastWords = output?.length ? outputAt(record.moves.length) : report.stderr;
  return [
    heading(report),
    report.forfeit && failure(report.forfeit, source),
    report.fault && lastWords && h("pre.words", withLineLinks(lastWords, source)),
    report.stderr === null && h("p.faint", "What it wrote in this game is no longer kept."),
    record.moves.length > 0 && steps,
  ];
}

/** @param {Report} report */
function heading(report) {
  const { game, version, side, opponent, reason, fault, record } = report;
  const title = isTest(game)
    ? gameTitle(game)
    : h("a", { href: paths.game(game) }, gameTitle(game));
  const ending = record.crashed ? "Its opponent failed" : reasonText(reason);
  return h(
    "header",
    h("h2", title, ` against ${nameOf(opponent)} `, resultPill(report)),
    h(
      "small",
      `${version ? `Version ${version}` : "Your draft"} played `,
      mark(side, side.toUpperCase()),
      !fault && ` · ${ending}`,
      ` · ${spentText(report.charged_ms)} in all, ${spentText(report.slowest_ms)} at most`,
      ` · ${(report.memory_kb / 1024).toFixed(1)} MB`,
    ),
  );
}

/** @param {Report} report */
function showLog({ game, opponent, stderr, cpu_ms }) {
  const wrote = stderr === null ? "It is no longer kept." : stderr || "It wrote nothing.";
  const about = `The end of what your bot wrote. It used ${spentText(cpu_ms)} of CPU time, with its start.`;
  const title = `${gameTitle(game)} against ${nameOf(opponent)}`;
  openDialog(title, h("p.faint", about), h("pre.words", wrote)).classList.add("log");
}
