// The console's card about backups: when the last one was taken, and a way to keep a copy.

import { fill, h } from "../dom.js";
import { dateText } from "../format.js";
import { poll } from "../lifetime.js";
import { attempt, button, card, sentence, toast } from "../parts/widgets.js";
import { saveFile } from "../save-file.js";
import { host } from "./connection.js";

/** @typedef {{name: string, taken_at: number, written_at: number, size: number}} Backup */

const REFRESH_MS = 3000;

/** @param {AbortSignal} signal */
export function backupsCard(signal) {
  const body = h("div.stack.padded");

  async function draw() {
    try {
      fill(body, describe(await host.ask("get_backups")));
    } catch (error) {
      const { code, message } = /** @type {{code?: string, message: string}} */ (error);
      if (code !== "conflict") throw error;
      fill(body, h("p", `${sentence(message)}.`));
    }
  }

  async function backUp() {
    await host.ask("backup");
    await draw();
    toast("Backed up.");
  }

  /** @param {{backups: Backup[], trouble?: string}} reply */
  function describe({ backups: [last], trouble }) {
    return [
      h("p", last ? ["Last backup: ", h("b", dateText(last.taken_at))] : "No backup yet."),
      trouble && h("p.problem", { role: "alert" }, `${sentence(trouble)}.`),
      h(
        "small",
        "The server backs itself up each day and after each tournament, on its own disk. ",
        "A downloaded copy also outlives that disk. It holds the keys, so keep it to yourself.",
      ),
      !(/** @type {{paired?: boolean} | null} */ (host.welcome))?.paired &&
        h(
          "div.actions",
          last &&
            button(
              "Download",
              attempt(() => download(last)),
            ),
          button("Back up now", attempt(backUp)),
        ),
    ];
  }

  poll(signal, REFRESH_MS, draw);
  return card("Backups", body);
}

/** @param {Backup} backup */
async function download({ name, written_at, size }) {
  const parts = [];
  for (let offset = 0; offset < size; ) {
    const { data } = await host.ask("read_backup", { name, written_at, offset });
    parts.push(new Blob([data]));
    offset += data.length;
  }
  saveFile(`sttt-${name}`, parts, "application/vnd.sqlite3");
}
