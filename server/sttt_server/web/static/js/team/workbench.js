// The editor with its buttons: opening a file, trying it, and handing it in.

import { fill, h } from "../dom.js";
import { dateText } from "../format.js";
import { listen, onEnd, poll } from "../lifetime.js";
import { fetchFile } from "../net/hand-ins.js";
import { attempt, button, openDialog, toast } from "../parts/widgets.js";
import { saveFile } from "../save-file.js";
import { MOST_BYTES, OpenFile } from "./draft.js";
import { Editor } from "./editor.js";

/** @import {TeamFeed} from "./feed.js" */
/** @import {Draft, Starter, Version} from "./types.js" */

/**
 * @typedef {object} Parts What the rest of the page gives it.
 * @property {() => Starter[]} starters those that the workers can build
 * @property {HTMLElement} opponent the choice of one
 * @property {() => Promise<void>} tryIt
 * @property {(files: [string, File][]) => Promise<number | undefined>} handIn
 * @property {(fileName: string) => void} onOpen
 */

const FOLLOW_MS = 3000;

/** @param {Version} version */
export const fitsEditor = ({ kept, size, file_name }) =>
  kept && size <= MOST_BYTES && !/\.zip$/i.test(file_name);

export class Workbench {
  #feed;
  #parts;
  /** @type {OpenFile | null} */
  #file = null;
  #editor = new Editor((text) => this.#file?.edit(text));
  #title = h("div.file-title");
  #warning = h("p.problem", { role: "alert" });
  #handInButton = button("Hand in", () => this.#handIn());

  /**
   * @param {AbortSignal} signal
   * @param {TeamFeed} feed
   * @param {Parts} parts
   */
  constructor(signal, feed, parts) {
    this.#feed = feed;
    this.#parts = parts;
    const tryIt = attempt(parts.tryIt);
    const download = () => this.#file && saveFile(this.#file.fileName, [this.#file.text], "");
    this.element = h(
      "section.card.workbench",
      { hidden: true },
      h(
        "header",
        this.#title,
        button(
          "Open",
          attempt(() => this.#chooseFile()),
          "quiet",
        ),
        button("Undo", () => this.#editor.undo(), "quiet repeats"),
        button("Download", download, "quiet"),
      ),
      this.#warning,
      this.#editor.element,
      h(
        "footer",
        h("button.primary", { title: "Play a test game (Ctrl+Enter)", onclick: tryIt }, "Try"),
        h("label", "against ", parts.opponent),
        this.#handInButton,
      ),
    );
    listen(signal, this.element, "keydown", (/** @type {KeyboardEvent} */ event) => {
      if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "s") this.#file?.save();
      else if (!event.repeat) tryIt();
    });
    listen(signal, document, "visibilitychange", () => this.#file?.save());
    onEnd(signal, () => this.#file?.save());
    listen(signal, feed, "change", () => this.#draw());
    poll(signal, FOLLOW_MS, () => this.#follow());
  }

  /** The editor's text, as it would be handed in. @returns {[string, File][]} */
  get files() {
    const file = this.#file;
    return file ? [[file.fileName, new File([file.text], file.fileName)]] : [];
  }

  /** @param {Starter} starter */
  openStarter({ file, source, title }) {
    this.#open(new OpenFile(this.#feed, { fileName: file, text: source }, `${title} starter`));
  }

  /** @param {Version} version */
  async openVersion(version) {
    const text = await (await fetchFile(this.#feed.team, version)).text();
    const content = { fileName: version.file_name, text: text.replaceAll("\r\n", "\n") };
    if (content.text !== this.#file?.text)
      this.#open(new OpenFile(this.#feed, content, `Version ${version.number}`));
    this.#file?.versions.add(version.number);
  }

  /**
   * @param {string} fileName
   * @param {number} line
   * @param {Version} [version] if the error is not a draft's
   */
  async goToLine(fileName, line, version) {
    if (version && !this.#file?.versions.has(version.number)) await this.openVersion(version);
    if (fileName === this.#file?.fileName) this.#editor.goToLine(line);
    else toast(`That is line ${line} of ${fileName}, which is not open.`);
  }

  /** @param {OpenFile} file */
  #open(file) {
    this.#file?.save();
    this.#file = file;
    file.onChange = () => this.#draw();
    this.element.hidden = false;
    this.#editor.show(file.text);
    this.#draw();
    this.#parts.onOpen(file.fileName);
  }

  async #follow() {
    /** @type {{drafts: Draft[]}} */
    const { drafts } = await this.#feed.ask("get_drafts");
    const file = this.#file;
    if (!file) await this.#openFirst(drafts);
    else if ((await file.follow(drafts)) && file === this.#file)
      this.#editor.show(file.text, { keepPlace: true });
  }

  /** @param {Draft[]} drafts */
  async #openFirst(drafts) {
    const [recovered] = OpenFile.recover(this.#feed);
    const draft = drafts.find(({ own }) => own) ?? drafts[0];
    const { latest } = this.#feed;
    if (recovered) this.#open(recovered);
    else if (draft) this.#open(await OpenFile.fetch(this.#feed, draft.draft));
    else if (latest && fitsEditor(latest)) await this.openVersion(latest);
    else this.openStarter(this.#parts.starters()[0]);
  }

  #draw() {
    if (!this.#file) return;
    const { fileName, key, origin, unsaved, warning } = this.#file;
    const state = unsaved ? "Not saved yet" : key ? "Draft saved" : origin;
    fill(this.#title, h("b", fileName), h("small", state));
    fill(this.#warning, warning);
    this.#handInButton.hidden = this.#feed.mine?.frozen;
  }

  async #handIn() {
    const file = this.#file;
    const number = await this.#parts.handIn(this.files);
    if (number) file?.versions.add(number);
  }

  async #chooseFile() {
    await this.#file?.save();
    /** @type {{drafts: Draft[]}} */
    const { drafts } = await this.#feed.ask("get_drafts");
    /**
     * @param {string} label
     * @param {string} detail
     * @param {() => unknown} open
     */
    const entry = (label, detail, open) => {
      const onclick = attempt(async () => {
        await open();
        dialog.close();
      });
      return h("button.file-entry", { onclick }, label, h("small", detail));
    };
    const section = (/** @type {string} */ title, /** @type {Node[]} */ entries) =>
      entries.length > 0 && [h("h3", title), entries];
    const about = (/** @type {number} */ at, /** @type {string} */ by) =>
      [by, dateText(at)].filter(Boolean).join(", ");
    const versions = (this.#feed.mine?.versions ?? []).filter(fitsEditor).reverse();
    const dialog = openDialog(
      "Open",
      h("p.faint", "What you have typed stays among the drafts."),
      section(
        "Drafts",
        drafts.map(({ draft, file_name, saved_at, by }) =>
          entry(
            file_name + (draft === this.#file?.key ? " (open)" : ""),
            about(saved_at, by),
            async () => this.#open(await OpenFile.fetch(this.#feed, draft)),
          ),
        ),
      ),
      section(
        "Starters",
        this.#parts
          .starters()
          .map((one) => entry(one.title, one.file, () => this.openStarter(one))),
      ),
      section(
        "Versions",
        versions.map((one) =>
          entry(`Version ${one.number}`, about(one.made_at, one.by), () => this.openVersion(one)),
        ),
      ),
    );
  }
}
