// A file that is open in the editor, and saves itself.
//
// An edit is in this browser's storage at once, and stays there until the server has it. Where two
// edits of one draft meet, the later becomes a draft of its own, so that neither is lost.

import { thisBrowser } from "../storage.js";
import { refusalOf } from "./feed.js";

/** @import {TeamFeed} from "./feed.js" */
/** @import {Draft} from "./types.js" */
/** @typedef {{fileName: string, text: string, key?: string, revision?: number}} Content */

export const MOST_BYTES = 60_000;
const SAVE_AFTER_MS = 600;
const PARTED =
  "This draft was changed elsewhere at the same time, so yours is now a draft of its own. " +
  "The other is under Open.";

const newKey = () =>
  [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");

/** @param {TeamFeed} feed */
const unsavedPrefix = ({ team, mine }) => `unsaved/${team.tournament}/${mine?.team}/`;

export class OpenFile {
  /** What the person should know of the last save. @type {string | null} */
  warning = null;
  /** The versions that it was opened from or handed in as. @type {Set<number>} */
  versions = new Set();
  onChange = () => {};
  #feed;
  #slot;
  /** @type {string | null} */
  #saved;
  #saving = false;
  #timer = 0;

  /**
   * One without a `key` becomes a new draft when it is first edited.
   * @param {TeamFeed} feed
   * @param {Content} content
   * @param {string} [origin] such as "Python starter", for as long as it is no draft
   */
  constructor(feed, { fileName, text, key, revision = 0 }, origin = "") {
    this.#feed = feed;
    this.#slot = unsavedPrefix(feed) + newKey();
    this.#saved = this.text = text;
    this.fileName = fileName;
    this.key = key;
    this.revision = revision;
    this.origin = origin;
  }

  /**
   * Another member's draft is opened as a copy.
   * @param {TeamFeed} feed
   * @param {string} key
   */
  static async fetch(feed, key) {
    const [found] = (await feed.ask("get_drafts", { draft: key })).drafts;
    const content = { fileName: found.file_name, text: new TextDecoder().decode(found.data) };
    return found.own
      ? new OpenFile(feed, { ...content, key, revision: found.revision })
      : new OpenFile(feed, content, `Copy of ${found.by || "the team"}'s draft`);
  }

  /**
   * Saves what closed tabs had not yet saved, and gives those files.
   * @param {TeamFeed} feed
   */
  static recover(feed) {
    /** @type {(Content & {slot: string})[]} */
    const left = thisBrowser.all(unsavedPrefix(feed));
    return left.map((content) => {
      const file = new OpenFile(feed, content);
      file.#saved = null;
      file.edit(content.text);
      thisBrowser.set(content.slot, null);
      return file;
    });
  }

  get unsaved() {
    return this.text !== this.#saved;
  }

  /** @param {string} text */
  edit(text) {
    this.text = text;
    this.key ??= newKey();
    this.#keepHere();
    this.#timer ||= setTimeout(() => this.save(), SAVE_AFTER_MS);
  }

  async save() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (this.#saving || !this.unsaved) return;
    this.#saving = true;
    try {
      await this.#send(this.text);
      if (this.unsaved) this.edit(this.text);
    } catch (error) {
      this.warning = `It is kept only in this browser: ${refusalOf(error).message}.`;
    } finally {
      this.#saving = false;
      this.#keepHere();
    }
  }

  /**
   * Takes up what was saved in another tab or on another device. Says whether the text changed.
   * @param {Draft[]} drafts
   */
  async follow(drafts) {
    const listed = drafts.find(({ draft }) => draft === this.key);
    if (!listed || listed.revision <= this.revision) return false;
    const newer = await OpenFile.fetch(this.#feed, listed.draft);
    if (this.unsaved || this.#saving || newer.key !== this.key || newer.revision <= this.revision)
      return false;
    this.#saved = this.text = newer.text;
    this.revision = newer.revision;
    return true;
  }

  /** @param {string} text */
  async #send(text) {
    const data = new TextEncoder().encode(text);
    if (data.length > MOST_BYTES)
      throw { code: "bad_file", message: `a draft may have ${MOST_BYTES / 1000} kB` };
    const ask = () =>
      this.#feed.ask("save_draft", {
        draft: this.key,
        revision: this.revision,
        file_name: this.fileName,
        data,
      });
    if (this.warning !== PARTED) this.warning = null;
    const { drafts } = await ask().catch((error) => {
      if (error.code !== "conflict") throw error;
      [this.key, this.revision, this.warning] = [newKey(), 0, PARTED];
      return ask();
    });
    [this.#saved, this.revision] = [text, drafts[0].revision];
  }

  #keepHere() {
    const { fileName, text, key, revision } = this;
    thisBrowser.set(
      this.#slot,
      this.unsaved ? { slot: this.#slot, fileName, text, key, revision } : null,
    );
    this.onChange();
  }
}
