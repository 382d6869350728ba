// Handing in: by dropping files anywhere on the page, by choosing them, or from the editor.

import { fill, h } from "../dom.js";
import { listen } from "../lifetime.js";
import { droppedFiles, handIn } from "../net/hand-ins.js";
import { button, sentence } from "../parts/widgets.js";
import { refusalOf } from "./feed.js";
import { deadlineText } from "./status.js";

/** @import {TeamFeed} from "./feed.js" */
/** @typedef {[path: string, file: File][]} Files */

const DIALECTS = ["python", "codingame", "riddles", "uabc", "tcp"];

export class Drop {
  /** The progress of a hand-in, or why it was refused. */
  news = h("div.news", { role: "status" });
  #feed;
  #onSend;
  #sending = false;
  /** The state that a refusal was given in. It is taken down when that changes. */
  #refusedIn = "";
  #speaks = h(
    "select",
    { "aria-label": "The bot speaks" },
    h("option", { value: "" }, "Any dialect"),
    DIALECTS.map((name) => h("option", name)),
  );

  /**
   * @param {AbortSignal} signal
   * @param {TeamFeed} feed
   * @param {() => void} [onSend]
   */
  constructor(signal, feed, onSend = () => {}) {
    this.#feed = feed;
    this.#onSend = onSend;
    const picker = h("input", { type: "file", multiple: true, hidden: true });
    picker.onchange = () => {
      /** @type {Files} */
      const files = [...picker.files].map((file) => [file.name, file]);
      picker.value = "";
      if (files.length) this.send(files);
    };
    this.zone = h(
      "div.drop",
      { hidden: true },
      h("p", h("b", "Drop your bot here"), ": a file, a folder or a zip"),
      h(
        "div.actions",
        button("Choose files", () => picker.click()),
        this.#speaks,
        picker,
      ),
    );
    listen(signal, feed, "change", () => {
      this.zone.hidden = Boolean(this.#whyNot());
      if (!this.#sending && this.#refusedIn !== this.#state()) fill(this.news);
    });
    // Anywhere on the page: a near miss would make the browser leave it for the file.
    for (const type of ["dragover", "dragleave", "drop"]) {
      listen(signal, document, type, (/** @type {DragEvent} */ event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        this.zone.classList.toggle("over", type === "dragover");
        if (type === "drop") this.send(/** @type {any} */ (droppedFiles(event.dataTransfer)));
      });
    }
  }

  /**
   * Gives the new version's number, unless it was refused.
   * @param {Files | Promise<Files>} files
   * @param {string} [speaks]
   * @returns {Promise<number | undefined>}
   */
  async send(files, speaks = this.#speaks.value) {
    if (this.#sending) return;
    this.#sending = true;
    this.#onSend();
    const show = (/** @type {number} */ share) =>
      fill(this.news, h("p", `Sending: ${Math.round(100 * share)} %`));
    let number, problem;
    try {
      number = (await handIn(this.#feed.team, await files, speaks || null, show)).number;
    } catch (error) {
      problem = sentence(refusalOf(error).message);
    } finally {
      await this.#feed.refresh();
      this.#sending = false;
    }
    this.#refusedIn = this.#state();
    fill(
      this.news,
      problem && h("p.problem", `Nothing was handed in. ${this.#whyNot() ?? problem}.`),
    );
    return number;
  }

  #whyNot() {
    const { mine, refusal } = this.#feed;
    if (mine?.frozen) return deadlineText(this.#feed);
    return refusal ? sentence(refusal) : mine ? null : "Sign in first";
  }

  #state() {
    return `${this.#feed.latest?.number} ${this.#whyNot()}`;
  }
}
