// What needs the person's attention on any page: challenges, a waiting game, a lost connection.

import { fill, h } from "../dom.js";
import { pointsText, reasonText, resultText, termsText } from "../format.js";
import { gameById } from "../game/model.js";
import { identity } from "../net/identity.js";
import { seat } from "../net/seat.js";
import { viewer } from "../net/viewer.js";
import { paths, router } from "../router.js";
import { playBot } from "./play-dialog.js";
import { attempt, button, sentence, toast } from "./widgets.js";

const here = (path) => location.pathname === path;
const spinner = () => h("span.spinner");
const banner = (key, words, ...actions) =>
  h("div.banner", { "data-key": key }, h("p", words), actions);

export function startBanners(element) {
  const draw = () =>
    fill(
      element,
      (viewer.lost || seat.lost) &&
        banner("lost", [spinner(), "The connection is lost. Trying again…"]),
      viewer.ousted &&
        banner(
          "closed",
          sentence(viewer.ousted.message),
          button("Reload", () => location.reload()),
        ),
      seat.ousted && ousted(seat.ousted),
      seat.seeking && seeking(seat.seeking),
      [...seat.challenges.values()].map(challenged),
      seat.liveGames.map(waitingGame),
    );
  for (const source of [seat, viewer, router]) source.addEventListener("change", draw);
  seat.addEventListener("news", ({ detail }) => announce(detail));
}

function ousted({ code, message }) {
  const words =
    code === "replaced" ? "You are now playing in another tab or program." : sentence(message);
  return banner(
    "ousted",
    words,
    button(
      "Play here",
      attempt(() => seat.sit()),
    ),
    button("Dismiss", () => seat.dismissOusting(), "quiet"),
  );
}

function seeking(terms) {
  if (terms.room && here(paths.room(terms.room))) return null;
  const words = terms.room
    ? h("a", { href: paths.room(terms.room) }, "Waiting for your friend")
    : "Looking for an opponent";
  return banner(
    "seek",
    [spinner(), words, h("small", termsText(terms))],
    !terms.room && button("Play a bot instead", attempt(playBot)),
    button("Cancel", () => seat.cancelSeek()),
  );
}

function challenged(offer) {
  const { challenge, by, to, rematch_of } = offer;
  if (rematch_of && here(paths.game(rematch_of))) return null;
  const answer = (type) => attempt(() => seat.ask(type, { challenge }));
  const terms = h("small", termsText(offer));
  if (by === identity()?.name) {
    return banner(
      challenge,
      [spinner(), `Waiting for ${to}`, terms],
      button("Cancel", answer("cancel_challenge")),
    );
  }
  return banner(
    challenge,
    [`${by} ${rematch_of ? "wants a rematch" : "challenges you"}`, terms],
    button("Accept", answer("accept_challenge"), "primary"),
    button("Decline", answer("decline_challenge")),
  );
}

function waitingGame(game) {
  if (here(paths.game(game.id))) return null;
  const words = game[game.turn] === identity()?.name ? "It is your move" : "Your game goes on";
  return banner(
    `game ${game.id}`,
    [words, h("small", `${game.x} against ${game.o}`)],
    h("a.button.primary", { href: paths.game(game.id) }, "Return to the game"),
  );
}

function announce(news) {
  const { type, tournament, rank, points, reason } = news;
  if (type === "error") {
    toast(sentence(news.message));
  } else if (type === "game_over") {
    const [game, href] = [gameById(news.game), paths.game(news.game)];
    // A tournament's next game may take the page before the result can be read.
    if (here(href) && !game.tournament) return;
    const headline = game.loaded ? resultText(game) : "Your game has ended";
    toast(h("a", { href }, headline), `. ${reasonText(reason)}.`);
  } else if (type === "challenge_over") {
    const words = { declined: "declined", expired: "did not answer", left: "has left" }[reason];
    if (words) toast(`${news.to} ${words}.`);
  } else if (type === "tournament_over" && news.removed) {
    toast(`The host has taken you off the list of ${tournament}.`);
  } else if (type.startsWith("tournament_")) {
    const stage = news.cancelled
      ? "was cancelled"
      : type === "tournament_over"
        ? "is over"
        : `has played round ${news.round}`;
    toast(
      h("a", { href: paths.tournament(tournament) }, tournament),
      ` ${stage}. Your rank is ${rank}, with a score of ${pointsText(points)}.`,
    );
  }
}
