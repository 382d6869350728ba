// What needs the person's attention on any page: a challenge, a lost connection, and the way back
// to each live game and tournament entry of the browser's players.

import { fill, h } from "../dom.js";
import { count, termsText, versusText } from "../format.js";
import { gameById } from "../game/model.js";
import { nameOf, names } from "../names.js";
import { activity } from "../net/activity.js";
import { identities, identity, keptPlayers } from "../net/identity.js";
import { seat } from "../net/seat.js";
import { viewer } from "../net/viewer.js";
import { go, isHere, paths, router } from "../router.js";
import { thisTab } from "../storage.js";
import { connectOrGetBack } from "./account.js";
import { awaitedText } from "./entry.js";
import { icon } from "./icons.js";
import { keepAccountBanner } from "./keep-account.js";
import { botsOnline, playBot, playFriend } from "./play-dialog.js";
import { roomLink } from "./room-link.js";
import { titleOf } from "./tournament-facts.js";
import { attempt, button, sentence } from "./widgets.js";

const OFFER_AFTER_MS = 8000;

const spinner = () => h("span.spinner");
const banner = (key, words, ...actions) =>
  h("div.banner", { "data-key": key }, h("p", words), actions);
const playingHere = () => seat.liveGames.some(({ id }) => isHere(paths.game(id)));

export function startBanners(element) {
  /** What to offer one who has sought in vain for a while: "bot", "friend" or null. */
  let fallback = null;
  let timer = null;
  const timeSeek = () => {
    if (seat.seeking && !seat.seeking.room) {
      timer ??= setTimeout(attempt(offerFallback), OFFER_AFTER_MS);
    } else {
      clearTimeout(timer);
      fallback = timer = null;
    }
  };
  const offerFallback = async () => {
    const { bots } = await botsOnline();
    if (timer) fallback = bots.length ? "bot" : "friend";
    draw();
  };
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
      seat.seeking && seeking(seat.seeking, fallback),
      [...seat.challenges.values()].map(challenged),
      seat.liveGames.map(ownGame),
      !playingHere() && keepAccountBanner(identity()),
      !playingHere() && keptPlayers().map((who) => [gamesElsewhere(who), ownEntries(who, draw)]),
    );
  seat.addEventListener("change", timeSeek);
  for (const source of [seat, viewer, activity, router, identities, names])
    source.addEventListener("change", draw);
}

function ousted({ code, message }) {
  const replaced = code === "replaced";
  return banner(
    "ousted",
    replaced ? "You are now playing in another tab or program." : sentence(message),
    button(code === "bad_token" ? "Get back in" : "Play here", attempt(connectOrGetBack)),
    button("Dismiss", () => seat.dismissOusting(), "quiet"),
  );
}

function seeking(terms, fallback) {
  if (terms.room && isHere(paths.room(terms.room))) return null;
  const words = terms.room
    ? h("a", { href: roomLink(terms, identity()?.name) }, "Waiting for your friend")
    : fallback
      ? "Nobody has come yet"
      : "Looking for an opponent";
  return banner(
    "seek",
    [spinner(), words, h("small", termsText(terms))],
    fallback === "bot" && button("Play a bot instead", attempt(playBot), "primary"),
    fallback === "friend" && button("Invite a friend", playFriend),
    button("Cancel", () => seat.cancelSeek()),
  );
}

function challenged(offer) {
  const { challenge, by, to, rematch_of } = offer;
  if (rematch_of && isHere(paths.game(rematch_of))) return null;
  const answer = (type) => attempt(() => seat.ask(type, { challenge }));
  const terms = h("small", termsText(offer));
  if (by === identity()?.name) {
    return banner(
      challenge,
      [spinner(), `Waiting for ${nameOf(to)}`, terms],
      button("Cancel", answer("cancel_challenge")),
    );
  }
  return banner(
    challenge,
    [`${nameOf(by)} ${rematch_of ? "wants a rematch" : "challenges you"}`, terms],
    button("Accept", answer("accept_challenge"), "primary"),
    button("Decline", answer("decline_challenge")),
  );
}

function ownGame(game) {
  if (isHere(paths.game(game.id))) return null;
  const words = game.turn === seat.own(game).side ? "It is your move" : "Your game goes on";
  return banner(
    `game ${game.id}`,
    [words, h("small", versusText(game))],
    h("a.button.primary", { href: paths.game(game.id) }, "Return to the game"),
  );
}

/** Goes to `path`, and takes the seat unless that would push out another tab or a running bot. */
const returnAs = (who, path) =>
  attempt(async () => {
    go(path);
    if (!(await activity.fetch(who)).online) await seat.connectAs(who);
  });

function gamesElsewhere(who) {
  const { online, games } = activity.of(who);
  const live = games.filter((id) => !gameById(id).result);
  if (seat.holds(who) || !live.length || live.some((id) => isHere(paths.game(id)))) return null;
  return banner(
    `games ${who.name}`,
    [
      `${nameOf(who.name)} has ${count(live.length, "game")} going on`,
      online && h("small", "in another tab or program"),
    ],
    button("Return to the game", returnAs(who, paths.game(live[0])), "primary"),
  );
}

function ownEntries(who, redraw) {
  const { online, games, entries } = activity.of(who);
  return entries.map((entry) => {
    const { name } = entry.info;
    // Hiding the reminder does not hide the warning that comes when the player goes away.
    const [key, path] = [`entry ${who.name} ${name} ${online}`, paths.tournament(name)];
    const shownAlready = isHere(path) && who.token === identity()?.token;
    const playing = games.length > 0 && !entry.waiting_for; // which has a banner of its own
    if (shownAlready || playing || thisTab.get(key)) return null;
    const hide = () => {
      thisTab.set(key, true);
      redraw();
    };
    return banner(
      key,
      [
        `${nameOf(who.name)} is entered in ${titleOf(entry.info)}`,
        h(
          "small",
          online || entry.waiting_for === "you" ? awaitedText(entry) : "You are not connected",
        ),
      ],
      button("Return to the tournament", returnAs(who, path), online ? "" : "primary"),
      h("button.quiet.square", { "aria-label": "Hide", onclick: hide }, icon("close")),
    );
  });
}
