// The form for an event's terms, new or to be edited.

import { h } from "../dom.js";
import { RULES, clockText } from "../format.js";
import { titleOf } from "../parts/tournament-facts.js";
import { form, openDialog, sentence, toast } from "../parts/widgets.js";
import { go, paths } from "../router.js";
import { FORMATS } from "../tournament-formats.js";
import { host } from "./connection.js";
import { field, select } from "./dialogs.js";

const MINUTE = 60_000;
const FORMAT_LABELS = Object.fromEntries(
  Object.entries(FORMATS).map(([name, { label }]) => [name, label]),
);
const OWN_SETTINGS = Object.values(FORMATS).flatMap(({ settings }) => settings);
const CLEARABLE = ["rounds", "duration_ms", "starts_at", "ends_at", "groups", "deadline"];
const CLOCKS = [
  ...["1+1", "3+2", "5+3", "10+5", "15+10", "30+0"]
    .map((text) => text.split("+"))
    .map(([minutes, seconds]) => [
      { base_ms: minutes * MINUTE, increment_ms: seconds * 1000 },
      `${minutes} min each, plus ${seconds} s a move`,
    ]),
  [{ move_ms: 100, first_move_ms: 1000 }, "Bots: 0.1 s a move"],
  [{ move_ms: 1000, first_move_ms: 2000 }, "Bots: 1 s a move"],
  [{ base_ms: 10_000, increment_ms: 100 }, "Bots: 10 s each, plus 0.1 s a move"],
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
const OPENINGS = { "": "The empty board", 4: "Balanced ones (not for CodinGame bots)" };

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
  format: { label: "Format", kind: oneOf(FORMAT_LABELS) },
  clock: { label: "Clock", kind: clock },
  rules: { label: "Rules", kind: oneOf(RULES) },
  rounds: { label: "Rounds", kind: number(1, 1000) },
  games_per_pairing: { label: "Games in each pairing", kind: number(1, 100) },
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
        "": "No earlier event: I will add the entrants",
      },
      (name) => [name],
    ),
  },
  top: { label: "How many go on", kind: number(1, 4000) },
});

function applies(name, typed) {
  if (name === "deadline" || name === "allow_engine") return typed.hosted?.value !== "false";
  if (name === "entry") return !typed.seed_from?.value; // a stage is for those who go on
  if (name === "top") return typed.seed_from.value !== "";
  return !OWN_SETTINGS.includes(name) || FORMATS[typed.format.value].settings.includes(name);
}

/** `send` gets the wire's values, null where empty. A refusal is shown at the field it names. */
function openTerms({ title, settings, first, values, yes, send }) {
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

  async function submit(typed) {
    problem.remove();
    const read = ([name, value]) => [name, value === "" ? null : settings[name].kind.read(value)];
    try {
      await send(Object.fromEntries(Object.entries(typed).map(read)));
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
    more,
    h("button.primary.large", yes),
  );
  element.onchange = () => {
    for (const { name, control, element: label } of labels)
      label.hidden = control.disabled = !applies(name, element.elements);
  };
  element.addEventListener("invalid", ({ target }) => (more.open ||= more.contains(target)), true);
  element.onchange();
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

export function createEvent({ label, asks, terms }, events) {
  const earlier = events.filter(({ status }) => status === "finished");
  // The name stays as it is on a second try, so a reply that was lost cannot make two events.
  const known = [...events];
  const { title, ...rest } = SETTINGS;
  openTerms({
    title: label,
    settings: { title, ...(asks.includes("seed_from") && stageSettings(earlier)), ...rest },
    first: ["title", ...asks],
    values: { rated: true, games_per_pairing: 2, seed_from: earlier[0]?.name, ...terms },
    yes: "Create the event",
    async send(fields) {
      const tournament = fields.tournament ?? shortName(fields.title, known);
      const reply = await host
        .ask("create_tournament", { ...fields, tournament })
        .catch((error) => {
          throw Object.assign(
            error,
            error.code === "conflict" && !fields.seed_from && { field: "tournament" },
          );
        });
      reply.remarks?.forEach((remark) => toast(sentence(remark)));
      go(paths.hostEvent(tournament));
    },
  });
}

export function editEvent(info) {
  const { tournament: _, ...settings } = SETTINGS;
  const openings = info.openings ? { "": "As they are", 0: OPENINGS[""] } : {};
  settings.opening_moves = { label: "Openings", kind: oneOf({ ...OPENINGS, ...openings }, Number) };
  openTerms({
    title: "Edit the event",
    settings,
    first: ["title", "format", "clock", "rounds", "duration_ms", "ends_at"],
    values: { rated: true, ...info, format: info.kind ?? info.format },
    yes: "Save",
    send(fields) {
      const clear = CLEARABLE.filter((name) => fields[name] === null);
      if (fields.opening_moves === 0) clear.push("openings");
      const opening_moves = fields.opening_moves || null;
      return host.ask("edit_tournament", {
        ...fields,
        opening_moves,
        clear,
        tournament: info.name,
      });
    },
  });
}

export const editDeadline = (info) =>
  openTerms({
    title: "Move the deadline",
    settings: { deadline: SETTINGS.deadline },
    first: ["deadline"],
    values: info,
    yes: "Save",
    send: ({ deadline }) =>
      host.ask("edit_tournament", {
        tournament: info.name,
        deadline,
        clear: deadline ? [] : ["deadline"],
      }),
  });
