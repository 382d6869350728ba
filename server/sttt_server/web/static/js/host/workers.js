// A hosted event's workers and its queue.

import { h } from "../dom.js";
import { count, dateText } from "../format.js";
import { empty } from "../parts/widgets.js";
import { host } from "./connection.js";

export async function workersTab({ info }) {
  const { workers, queues } = await host.ask("get_workers");
  const queue = queues.find(({ tournament }) => tournament === info.name);
  const none = empty(
    "No worker is running, so no bot is built and no game is played. Start one with ",
    h("code", "sttt worker"),
    ".",
  );
  return [
    queue && h("div.toolbar", h("b", { role: "status" }, queueText(queue))),
    queue?.forecast && h("p.padded", queue.forecast),
    queue?.lacking.length > 0 &&
      h("p.problem.padded", `No worker has the tools for ${queue.lacking.join(", ")}.`),
    workers.length ? workers.map(workerLine) : none,
  ];
}

const queueText = ({ builds, games_waiting, games_playing, ends_at }) =>
  [
    `${count(builds, "bot")} to build`,
    `${count(games_playing, "game")} being played`,
    `${games_waiting} waiting`,
    ends_at && `ends about ${dateText(ends_at)}`,
  ]
    .filter(Boolean)
    .join(" · ");

const workerLine = ({ name, languages, doing, games, problem }) =>
  h(
    "div.entry.wraps",
    h(
      "div",
      h("b", name),
      h(
        "small",
        [doing ?? "idle", `${count(games, "game")} so far`, languages.join(", ")].join(" · "),
      ),
      problem && h("span.problem", problem),
    ),
  );
