// The form for an event's terms, new or to be edited.

import { fill, h } from "../dom.js";
import { RULES, clockText } from "../format.js";
import { nameOf } from "../names.js";
import { titleOf } from "../parts/tournament-facts.js";
import { form, openDialog, sentence } from "../parts/widgets.js";
import { go, paths } from "../router.js";
import { host } from "./connection.js";
import { field, select } from "./dialogs.js";
import { BOTS } from "./presets.js";

const MINUTE = 60_000;
// The terms that the games already played do not depend on.
const AFTER_THE_START = [
  ...["title", "clock", "rounds", "duration_ms", "ends_at", "third_place"],
  ...["round_break_ms", "no_show_ms", "entry", "deadline", "allow_engine"],
];
const CLEARABLE = [
  ...["rounds", "duration_ms", "starts_at", "ends_at", "groups", "deadline"],
  "games_per_pairing",
];
const CLOCKS = [
  ...["1+1", "3+2", "5+3", "10+5", "15+10", "30+0"]
    .map((text) => text.split("+"))
    .map(([minutes, seconds]) => [
      { base_ms: minutes * MINUTE, increment_ms: seconds * 1000 },
      `${minutes} min each, plus ${seconds} s a move`,
    ]),
  [{ move_ms: 100, first_move_ms: 1000 }, "Bots: 0.1 s a move"],
  [{ move_ms: 1000, first_move_ms: 2000 }, "Bots: 1 s a move"],
  [BOTS, "Bots: 10 s each, plus 0.1 s a move"],
];

// A kind of setting makes its control from the wire's value, and reads the value back.
const text = (attributes) => ({
  control: (name, value) => h("input", { name, value, autocomplete: "off", ...attributes }),
  read: (typed) => typed.trim(),
});
const number = (min, max, unit = 1) => ({
  control: (name, value) =>
    h("input", {
      name,
      type: "number",
      min,
      max,
      step: unit > 1 && "any",
      value: value && value / unit,
    }),
  read: (typed) => Math.round(typed * unit),
});
const oneOf = (options, read = String) => ({
  control: (name, value) => select(name, options, value),
  read,
});
const flag = (no, yes) => oneOf({ false: no, true: yes }, (typed) => typed === "true");
const localTime = (at) =>
  new Date(at - new Date(at).getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);
const time = {
  control: (name, at) =>
    h("input", {
      name,
      type: "datetime-local",
      value: at && localTime(at),
      min: !at && localTime(Date.now()),
    }),
  read: (typed) => new Date(typed).getTime(),
};
const clock = {
  control(name, value) {
    const usual = CLOCKS.find(([other]) => clockText(other) === clockText(value));
    const clocks = usual ? CLOCKS : [[value, clockText(value)], ...CLOCKS];
    const options = clocks.map(([other, label]) => [JSON.stringify(other), label]);
    return select(name, Object.fromEntries(options), JSON.stringify(usual?.[0] ?? value));
  },
  read: JSON.parse,
};
const ENTRY = { open: "Anybody", accounts: "Accounts only", roster: "Only those whom I add" };
const OPENINGS = { "": "Balanced ones if bots are handed in", 0: "None", 4: "Balanced ones" };
const YARDSTICKS = {
  "": "None",
  "random easy medium": "Random, easy and medium",
  "easy medium": "Easy and medium",
  "easy medium strong": "Easy, medium and strong",
  "1 2 3 4 5": "Levels 1 to 5",
  "2 4 6 8 10": "Levels 2, 4, 6, 8 and 10",
};

const SETTINGS = {
  title: { label: "Title", kind: text({ required: true, maxlength: 200, autofocus: true }) },
  tournament: {
    label: "Short name, for its address",
    kind: text({
      maxlength: 32,
      pattern: "[A-Za-z0-9_.\\-]*",
      title: "Letters from A to Z, digits, _ - and . only",
      placeholder: "Made from the title",
    }),
  },
  format: null, // the server says which there are
  clock: { label: "Clock", kind: clock },
  rules: { label: "Rules", kind: oneOf(RULES) },
  rounds: { label: "Rounds", kind: number(1, 1000) },
  games_per_pairing: { label: "Games in each pairing, or empty for the usual", kind: number(1, 200) },
  duration_ms: { label: "Minutes of play", kind: number(1, 70_000, MINUTE) },
  ends_at: { label: "Ends at, or empty to stop it yourself", kind: time },
  groups: { label: "Groups, if any", kind: number(2, 26) },
  third_place: { label: "Third place", kind: flag("Shared", "Played for") },
  opening_moves: { label: "Openings", kind: oneOf(OPENINGS, Number) },
  starts_at: { label: "Starts at, or empty to start it yourself", kind: time },
  round_break_ms: { label: "Minutes between rounds", kind: number(0, 70_000, MINUTE) },
  no_show_ms: { label: "Minutes to wait for an absentee", kind: number(0, 1440, MINUTE) },
  entry: { label: "Who may join", kind: oneOf(ENTRY) },
  rated: { label: "Games between accounts", kind: flag("Unrated", "Rated") },
  hosted: { label: "Entrants", kind: flag("Play from their own devices", "Hand in bots") },
  deadline: { label: "Deadline for handing in, if any", kind: time },
  yardsticks: {
    label: "House bots to measure the teams by",
    kind: oneOf(YARDSTICKS, (typed) => typed.split(" ")),
  },
  allow_engine: {
    label: "May bots import the house's engine?",
    kind: oneOf({ "": "No, or as in the earlier stage", false: "No", true: "Yes" }, JSON.parse),
  },
};

const stageSettings = (events) => ({
  seed_from: {
    label: "The best of",
    kind: oneOf(
      {
        ...Object.fromEntries(events.map((info) => [info.name, titleOf(info)])),
        "": "No earlier tournament: I will add the entrants",
      },
      (name) => [name],
    ),
  },
  size: { label: "How many play in the final", kind: number(2, 4000) },
});

const settingsWith = (formats) => ({
  ...SETTINGS,
  format: {
    label: "Format",
    kind: oneOf(Object.fromEntries(formats.map(({ name, title }) => [name, title]))),
  },
});

function applies(name, typed, formats, values) {
  const hosted = typed.hosted?.value ?? String(values.hosted);
  if (["deadline", "allow_engine", "yardsticks"].includes(name)) return hosted !== "false";
  if (name === "entry") return !typed.seed_from?.value; // a stage is for those who go on
  if (name === "size") return typed.seed_from?.value !== "";
  const { settings } = formats.find((one) => one.name === (typed.format?.value ?? values.format));
  if (name === "duration_ms" && settings.includes("ends_at")) return false;
  return settings.includes(name) || !formats.some((other) => other.settings.includes(name));
}

/**
 * `send` gets the wire's values, null where empty, and then only those that were changed. A refusal
 * is shown at the field it names. `preview` gives what to show of the values while they are typed.
 */
function openTerms({ title, formats, settings, first, values, yes, send, preview }) {
  const labels = Object.entries(settings).map(([name, { label, kind }]) => {
    const control = kind.control(name, values[name]);
    return { name, control, element: field(label, control) };
  });
  const among = (wanted) => labels.filter(({ name }) => first.includes(name) === wanted);
  const more = h(
    "details",
    h("summary", "More settings"),
    h(
      "div.fields",
      among(false).map(({ element }) => element),
    ),
  );
  more.hidden = !among(false).length;
  const problem = h("span.problem", { role: "alert" });

  const outlook = h("div.outlook", { "aria-live": "polite" });
  const read = (typed) =>
    Object.fromEntries(
      typed.map(([name, value]) => [name, value === "" ? null : settings[name].kind.read(value)]),
    );
  let previews = 0;

  async function showPreview() {
    const number = ++previews;
    const shown = await preview(read([...new FormData(element)])).catch((error) => {
      if (!error.code) throw error;
      return h("p.problem", sentence(error.message));
    });
    if (number === previews) fill(outlook, shown);
  }

  async function submit(fields) {
    problem.remove();
    const typed = Object.entries(fields);
    try {
      await send(read(typed), read(typed.filter(([name, value]) => value !== atFirst.get(name))));
      dialog.close();
    } catch (error) {
      const blamed = labels.find(
        ({ name }) => error.field === name || error.message.includes(`\`${name}\``),
      );
      if (!blamed) throw error;
      problem.textContent = sentence(error.message);
      blamed.element.append(problem);
      more.open ||= more.contains(problem);
      blamed.control.focus();
      problem.scrollIntoView({ block: "center" });
    }
  }

  const element = form(
    submit,
    among(true).map(({ element }) => element),
    outlook,
    more,
    h("button.primary.large", yes),
  );
  element.oninput = (event) => {
    // As the server's defaults: strangers run no code, and practice moves no rating.
    if (event?.target.name === "hosted" && event.target.value === "true") {
      element.elements.entry.value = "roster";
      element.elements.rated.value = "false";
    }
    for (const { name, control, element: label } of labels)
      label.hidden = control.disabled = !applies(name, element.elements, formats, values);
    if (preview) showPreview();
  };
  element.addEventListener("invalid", ({ target }) => (more.open ||= more.contains(target)), true);
  element.oninput();
  const atFirst = new FormData(element);
  const dialog = openDialog(title, element);
}

/** A name that no event has, such as `spring-cup-2`. */
function shortName(title, events) {
  const words = title
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const stem = words?.join("-").slice(0, 28) ?? "event";
  const taken = new Set(events.map(({ name }) => name.toLowerCase()));
  let name = stem;
  for (let number = 2; taken.has(name); number += 1) name = `${stem}-${number}`;
  return name;
}

async function whoGoesOn({ format, seed_from, size }) {
  if (!seed_from) return null;
  const { entrants, remarks } = await host.ask("preview_stage", { format, seed_from, size });
  return [
    h("p", h("b", "They go on, in order of seed: "), entrants.map(nameOf).join(", ")),
    remarks.map((remark) => h("p", h("small", `${remark}.`))),
  ];
}

export async function createEvent({ label, asks, terms }) {
  const { tournaments: events, formats } = await host.ask("get_tournaments");
  const finished = events.filter(({ status, replaced_by }) => status === "finished" && !replaced_by);
  const earlier = finished.filter(({ hosted }) => !hosted);
  if (asks.includes("seed_from") && finished.length && !earlier.length) return createFinal(finished[0]);
  const { title, ...rest } = settingsWith(formats);
  openTerms({
    title: label,
    formats,
    preview: whoGoesOn,
    settings: { title, ...(asks.includes("seed_from") && stageSettings(earlier)), ...rest },
    first: ["title", ...asks],
    values: { rated: true, seed_from: earlier[0]?.name, ...terms },
    yes: "Create the tournament",
    send: (fields) => sendNew(fields, events),
  });
}

async function sendNew(fields, events) {
  // The name stays as it is on a second try, so a reply that was lost cannot make two events.
  const tournament = fields.tournament ?? shortName(fields.title, events);
  await host.ask("create_tournament", { ...fields, tournament }).catch((error) => {
    const nameIsTaken = error.code === "conflict" && !fields.seed_from && !fields.replaces;
    throw Object.assign(error, nameIsTaken && { field: "tournament" });
  });
  go(paths.hostEvent(tournament));
}

/** For an event that takes over the teams, bots and terms of a hosted one. */
async function createFrom(earlier, { heading, words, offered, values, fields: fixed }) {
  const { tournaments: events, formats } = await host.ask("get_tournaments");
  const all = { ...settingsWith(formats), size: stageSettings([]).size };
  const names = ["title", "tournament", "clock", "games_per_pairing", "starts_at", ...offered];
  const start = { hosted: true, clock: earlier.clock, ...values };
  openTerms({
    title: heading,
    formats,
    settings: Object.fromEntries(names.map((name) => [name, all[name]])),
    first: ["title"],
    values: start,
    preview: async (fields) => [h("p", words), await whoGoesOn({ ...fixed, ...fields })],
    yes: "Create the tournament",
    send: (fields) => sendNew({ ...fixed, ...fields }, events),
  });
}

export const createFinal = (earlier) =>
  createFrom(earlier, {
    heading: `The final of ${titleOf(earlier)}`,
    words: "Each team plays with its last version. They all meet, unless you choose otherwise.",
    offered: ["format", "size", "rounds", "deadline"],
    values: { title: `${titleOf(earlier)}: final`, format: "round-robin" },
    fields: { seed_from: [earlier.name] },
  });

export const createReplay = (earlier) =>
  createFrom(earlier, {
    heading: `Replay ${titleOf(earlier)}`,
    words:
      "The same teams play again with their last versions, and this tournament is marked as replaced. " +
      "You can check failed versions again before you start it.",
    offered: [],
    values: { title: `${titleOf(earlier)} (replay)`, format: earlier.format },
    fields: { replaces: earlier.name, format: earlier.format },
  });

export async function editEvent(info) {
  const { formats } = await host.ask("get_tournaments");
  const { tournament: _, yardsticks: __, ...settings } = settingsWith(formats);
  const openings = { ...OPENINGS, "": "As they are" };
  settings.opening_moves = { label: "Openings", kind: oneOf(openings, Number) };
  const started = info.status !== "open";
  if (started) settings.clock = { ...settings.clock, label: "Clock, from the next pairings on" };
  const offered = ([name]) => !started || AFTER_THE_START.includes(name);
  openTerms({
    title: "Edit the tournament",
    formats,
    settings: Object.fromEntries(Object.entries(settings).filter(offered)),
    first: ["title", "format", "clock", "rounds", "duration_ms", "ends_at", "deadline"],
    values: { ...info, games_per_pairing: !info.default_games && info.games_per_pairing },
    yes: "Save",
    send(_, fields) {
      if (!Object.keys(fields).length) return null;
      const clear = CLEARABLE.filter((name) => fields[name] === null);
      return host.ask("edit_tournament", { ...fields, clear, tournament: info.name });
    },
  });
}
