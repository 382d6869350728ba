// A team's own part of a hosted tournament's page: the drop, its versions, and its bot's games.

import { fill, h } from "../dom.js";
import { dateText } from "../format.js";
import { listen, poll } from "../lifetime.js";
import { ask, droppedFiles, fetchFile, handIn } from "../net/hand-ins.js";
import { identity } from "../net/identity.js";
import { seat } from "../net/seat.js";
import { paths } from "../router.js";
import { saveFile } from "../save-file.js";
import { withName, withToken } from "./account.js";
import { isOver } from "./tournament-facts.js";
import { attempt, button, openDialog, playerLink, sentence, table, tabs } from "./widgets.js";

const DIALECTS = ["python", "codingame", "riddles", "uabc", "tcp"];
const FAULTS = {
  timeout: "Lost on time",
  illegal_move: "Illegal move",
  crash: "Crashed",
  limit: "Broke a limit",
};

export function handInCard(signal, feed) {
  const [top, news, lists] = [h("div"), h("div.news", { role: "status" }), h("div")];
  const picker = h("input", { type: "file", multiple: true, hidden: true });
  const speaks = h(
    "select",
    { "aria-label": "The bot speaks" },
    h("option", { value: "" }, "Any dialect"),
    DIALECTS.map((name) => h("option", name)),
  );
  const zone = h(
    "div.drop",
    h("p", h("b", "Drop your bot here"), ": a file, a folder or a zip"),
    h("small", "Python (bot.py), C, C++, Rust, Java or JavaScript"),
    h(
      "div.actions",
      button("Choose files", () => picker.click(), "primary"),
      speaks,
      picker,
    ),
  );
  const element = h("section.card.hand-in", { hidden: true }, top, zone, news, lists);
  let [tab, sending, problem] = ["versions", null, null];

  const team = () => ({ tournament: feed.info.name, token: identity()?.token });
  const act = (action) => attempt(() => action().then(draw));

  async function send(files) {
    if (sending !== null) return;
    [sending, problem, tab] = [0, null, "versions"];
    try {
      const onProgress = (share) =>
        fill(news, h("p", `Sending: ${Math.round(100 * (sending = share))} %`));
      await handIn(team(), await files, speaks.value || null, onProgress);
    } catch (error) {
      if (!error.code) throw error;
      problem = `Nothing was handed in. ${sentence(error.message)}.`;
    } finally {
      sending = null;
    }
    await draw();
  }

  picker.onchange = () => {
    const files = [...picker.files].map((file) => [file.name, file]);
    picker.value = "";
    if (files.length) send(files);
  };
  // Anywhere on the page: a near miss would make the browser leave it for the file.
  const carriesFiles = (event) => !element.hidden && event.dataTransfer.types.includes("Files");
  listen(signal, document, "dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  listen(signal, document, "dragleave", () => zone.classList.remove("over"));
  listen(signal, document, "drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    zone.classList.remove("over");
    if (!zone.hidden && sending === null) send(droppedFiles(event.dataTransfer));
  });

  async function draw() {
    const [{ info }, who] = [feed, identity()];
    element.hidden = !info?.hosted || (isOver(info) && !who?.registered);
    if (element.hidden) return;
    let [mine, refused] = [null, null];
    if (who?.registered)
      mine = await ask("get_versions", team()).catch(({ message }) => void (refused = message));
    const latest = mine?.versions.at(-1);
    const [verdict, games] = await Promise.all([
      latest && ask("get_versions", { ...team(), version: latest.number }),
      mine && tab === "games" && ask("get_bot_reports", team()),
    ]);
    if (who?.token !== identity()?.token) return;
    const frozen = mine?.frozen ?? (info.deadline && feed.now >= info.deadline);
    zone.hidden = !mine || frozen;
    const note = frozen
      ? "Hand-ins are closed"
      : info.deadline && `Until ${dateText(info.deadline)}`;
    fill(
      top,
      h("header", h("h2", "Your bot"), note && h("small", note)),
      !mine && !frozen && h("div.actions", signInButton(info, refused, draw)),
    );
    if (sending === null)
      fill(news, problem ? h("p.problem", problem) : (refused ?? (verdict && verdictOf(verdict))));
    const choose = (value) => {
      tab = value;
      draw();
    };
    fill(
      lists,
      latest && tabs("Your bot", { versions: "Versions", games: "Its games" }, tab, choose),
      latest && (games ? gamesTable(games.reports, team()) : versionsTable(mine, team(), act)),
    );
  }

  poll(signal, 1500, draw);
  return element;
}

function signInButton(info, refused, done) {
  if (info.entry === "roster" || refused) {
    const signIn = () => withToken("Sign in with your team's token", done);
    return button("Sign in to hand in a bot", signIn, "primary");
  }
  const register = () => withName("Your team's name", () => seat.register().then(done));
  return button("Make an account to hand in a bot", attempt(register), "primary");
}

function verdictOf({ current, workers, versions: [{ number, state, words }] }) {
  const plays = current ? `Version ${current} plays.` : "No version plays yet.";
  const text = {
    waiting: workers ? "waits for a free worker" : "waits: no worker is running",
    building: "is being built and checked",
  };
  return [
    h(
      "p",
      { class: state === "failed" && "problem" },
      `Version ${number} ${text[state] ?? state}. ${plays}`,
    ),
    state === "failed" && h("pre.words", words),
  ];
}

function versionsTable({ current, frozen, versions }, team, act) {
  const use = ({ number }) => act(() => ask("use_version", { ...team, version: number }));
  const save = (version) =>
    attempt(async () => saveFile(version.file_name, [await fetchFile(team, version)]));
  const explain = ({ number }) =>
    attempt(async () => {
      const { versions } = await ask("get_versions", { ...team, version: number });
      openDialog(`Version ${number}`, h("pre.words", versions[0].words));
    });
  const state = ({ number, state }) =>
    h(
      "span.pill",
      { class: { failed: "lost" }[state] ?? (number === current && "won") },
      number === current ? "Plays" : sentence(state),
    );
  const actions = (version) => [
    version.state === "failed" && button("Why", explain(version), "quiet"),
    version.state === "passed" &&
      version.kept &&
      version.number !== current &&
      !frozen &&
      button(`Use version ${version.number}`, use(version), "quiet"),
    version.kept && button("Download", save(version), "quiet"),
  ];
  return table(
    [
      { label: "Version", class: "figure", cell: ({ number }) => number },
      { label: "State", cell: state },
      { label: "", cell: actions },
      { label: "Handed in", cell: ({ made_at }) => dateText(made_at) },
      { label: "Language", cell: ({ language }) => language },
      { label: "SHA-256", class: "faint", cell: ({ sha256 }) => sha256.slice(0, 12) },
    ],
    [...versions].reverse(),
  );
}

function gamesTable(reports, team) {
  if (!reports.length) return h("p.empty", "It has played no game yet.");
  const open = ({ game }) =>
    attempt(async () => {
      const [{ forfeit, stderr }] = (await ask("get_bot_reports", { ...team, game })).reports;
      const wrote = stderr === null ? "No longer kept." : stderr || "It wrote nothing.";
      const parts = [
        forfeit && h("pre.words", forfeit),
        h("b", "The end of its stderr"),
        h("pre.words", wrote),
      ];
      openDialog(`Game ${game}`, h("div.stack", parts));
    });
  const result = ({ fault, result, side }) =>
    FAULTS[fault] ?? { [side]: "Won", draw: "Drawn", void: "Void" }[result] ?? "Lost";
  const figure = (label, cell) => ({ label, class: "figure", cell });
  return table(
    [
      {
        label: "Result",
        cell: (report) => h("a", { href: paths.game(report.game) }, result(report)),
      },
      { label: "Opponent", cell: ({ opponent }) => playerLink(opponent) },
      { label: "", cell: (report) => button("Report", open(report), "quiet") },
      figure("Version", ({ version }) => version),
      figure("Time", ({ charged_ms }) => `${charged_ms} ms`),
      figure("Slowest", ({ slowest_ms }) => `${slowest_ms} ms`),
      figure("CPU", ({ cpu_ms }) => `${cpu_ms} ms`),
      figure("Memory", ({ memory_kb }) => `${(memory_kb / 1024).toFixed(1)} MB`),
    ],
    reports,
  );
}
