// Setting up a game: against anyone, a friend, a bot or a named player.

import { h } from "../dom.js";
import { NO_CLOCK, RULES } from "../format.js";
import { LEVELS, isNumberedBot, levelOf, levelText } from "../levels.js";
import { nameOf } from "../names.js";
import { identity } from "../net/identity.js";
import { seat } from "../net/seat.js";
import { viewer } from "../net/viewer.js";
import { go } from "../router.js";
import { thisBrowser } from "../storage.js";
import { nameField, connectToPlay, withName } from "./account.js";
import { clockFrom, roomLink } from "./room-link.js";
import { empty, form, openDialog, sentence } from "./widgets.js";

export const USUAL_CLOCKS = ["1+1", "3+2", "5+3", "10+5", "30+0"];
const CLOCKS = Object.fromEntries(USUAL_CLOCKS.map((text) => [text, text]));
const HOUSE = LEVELS.map((level) => `house-${level}`);
const CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789";

const radio = (name, value, label, checked) =>
  h(
    "label",
    h("input", { type: "radio", name, value, checked: value === checked }),
    h("span", label),
  );

function choice(name, legend, options, chosen) {
  const checked = Object.hasOwn(options, chosen) ? chosen : Object.keys(options)[0];
  const radios = Object.entries(options).map((option) => radio(name, ...option, checked));
  return h("fieldset.choice", h("legend", legend), h("div", radios));
}

/**
 * An `open` seek may leave its terms to the opponent. `untimed` offers a game with no clock.
 * `opponent` is given if the dialog does not ask for one.
 */
function setUp({ title, action, open = false, untimed = false, opponent, first, start }) {
  const memory = open ? "seek-terms" : untimed ? "bot-terms" : "terms";
  const saved =
    thisBrowser.get(memory) ?? (open ? {} : (thisBrowser.get("terms") ?? { clock: "5+3" }));
  const any = open ? { "": "Any" } : {};
  const aboutRated = h("small.about-choice");
  const submit = async ({ name, ...fields }) => {
    thisBrowser.set(memory, fields);
    await connectToPlay({ name });
    const { clock, rules, side, rated } = fields;
    await start(
      {
        clock: clock === "none" ? NO_CLOCK : clockFrom(clock),
        rules: rules || null,
        side: side || null,
        rated: Boolean(rated),
      },
      fields,
    );
    dialog.close();
  };
  const dialog = openDialog(
    title,
    form(
      submit,
      nameField(),
      first?.(saved),
      choice(
        "clock",
        "Minutes + seconds added for each move",
        { ...any, ...CLOCKS, ...(untimed && { none: "No clock" }) },
        saved.clock,
      ),
      choice("rules", "Rules", { ...any, ...RULES }, saved.rules),
      choice("side", "Your side", { "": "Either", x: "X, first", o: "O, second" }, saved.side),
      choice("rated", "Game", { "": "Casual", yes: "Rated" }, saved.rated),
      aboutRated,
      h("button.primary.large.pinned", { autofocus: true }, action),
    ),
  );
  const offerRated = () => {
    const { clock, rated, to } = dialog.querySelector("form").elements;
    const obstacle = whyUnrated(clock.value, to?.value ?? opponent);
    if (obstacle) rated[0].checked = true;
    rated[1].disabled = Boolean(obstacle);
    aboutRated.textContent = obstacle ?? (rated.value ? "Anybody can watch a rated game." : "");
  };
  dialog.onchange = offerRated;
  offerRated();
  dialog.scrollTop = 0;
}

function whyUnrated(clock, opponent) {
  if (isNumberedBot(opponent)) return "Games against the numbered levels are not rated.";
  if (!identity()?.registered) return "Rated games need an account: make one at the top right.";
  return clock === "none" ? "A rated game needs a clock." : null;
}

/** One tap: a casual game on this clock, with anybody. */
export const seekAtOnce = (clock) =>
  withName(`Play ${clock}`, () => seat.seek({ clock: clockFrom(clock) }));

/** It takes the place of an earlier challenge to that player, which could make a second game. */
async function sendChallenge(terms, to) {
  for (const { challenge } of [...seat.challenges.values()].filter((offer) => offer.to === to))
    await seat.ask("cancel_challenge", { challenge });
  await seat.ask("challenge", { ...terms, to });
}

export function playAnyone() {
  setUp({
    title: "Play anyone",
    action: "Find an opponent",
    open: true,
    first: (saved) =>
      choice(
        "opponent",
        "Opponent",
        { "": "Anyone", human: "A person", bot: "A bot" },
        saved.opponent,
      ),
    start: (terms, { opponent }) => seat.seek({ ...terms, opponent: opponent || null }),
  });
}

export function playFriend() {
  setUp({
    title: "Play a friend",
    action: "Make a link",
    async start(terms) {
      const picks = crypto.getRandomValues(new Uint8Array(8));
      const room = Array.from(picks, (pick) => CODE_LETTERS[pick % CODE_LETTERS.length]).join("");
      await seat.seek({ ...terms, room });
      go(roomLink({ ...terms, room }, identity().name));
    },
  });
}

/** The names of the bots that are online: `house`, weakest first, and all `bots`. */
export async function botsOnline() {
  const { online } = await viewer.ask("get_lobby", { limit: 1000 });
  const names = (test) => online.filter(test).map(({ name }) => name);
  const own = names(({ house }) => house);
  return {
    house: HOUSE.filter((name) => own.includes(name)),
    bots: names(({ human }) => !human),
  };
}

/** The numbered levels have a row of their own, beneath the others. */
function botChoice(names, chosen) {
  const checked = [chosen, "house-easy", names[0]].find((name) => names.includes(name));
  const label = (name) => (levelOf(name) ? sentence(levelOf(name)) : nameOf(name));
  const radios = (row) => row.map((name) => radio("to", name, label(name), checked));
  const numbered = names.filter(isNumberedBot);
  return h(
    "fieldset.choice",
    h("legend", "Opponent"),
    h("div", radios(names.filter((name) => !isNumberedBot(name)))),
    numbered.length > 0 &&
      h("fieldset.choice.levels", h("legend", "Or a level"), h("div", radios(numbered))),
  );
}

const noBots = (title) =>
  openDialog(
    title,
    empty("No bot is online. The host can add some with ", h("code", "sttt serve --house"), "."),
  );

export async function playBot() {
  const { house, bots } = await botsOnline();
  if (!bots.length) return noBots("Play a bot");
  setUp({
    title: "Play a bot",
    action: "Start the game",
    untimed: house.length > 0,
    first: (saved) => botChoice(house.length ? house : bots.slice(0, 12), saved.to),
    start: (terms, { to }) => sendChallenge(terms, to),
  });
}

/** A casual game on the terms of the one just won. "Play a bot" then opens at this level. */
export async function playLevel(level, { clock, rules, side }) {
  const to = `house-${level}`;
  if (!(await botsOnline()).house.includes(to)) {
    const advice = "The upper levels need the engine extra on the server.";
    return void openDialog(`${sentence(levelText(level))} is not online`, empty(advice));
  }
  thisBrowser.set("bot-terms", { ...thisBrowser.get("bot-terms"), to });
  await sendChallenge({ clock, rules, side }, to);
}

/** A game with no clock against a house bot, from the position after `opening`. */
export async function playFrom({ opening, rules, side }) {
  const { house } = await botsOnline();
  if (!house.length) return noBots("Try it from here");
  const submit = async (fields) => {
    await connectToPlay(fields);
    await sendChallenge({ opening, rules, side: fields.side, clock: NO_CLOCK }, fields.to);
    dialog.close();
  };
  const dialog = openDialog(
    "Try it from here",
    form(
      submit,
      botChoice(house, thisBrowser.get("bot-terms")?.to),
      choice("side", "Your side", { x: "X", o: "O" }, side),
      nameField(),
      h("button.primary.large", { autofocus: true }, "Start the game"),
    ),
  );
}

export function challenge(to) {
  setUp({
    title: `Challenge ${nameOf(to)}`,
    action: "Send the challenge",
    opponent: to,
    start: (terms) => sendChallenge(terms, to),
  });
}
