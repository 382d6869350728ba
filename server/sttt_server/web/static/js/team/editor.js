// A text area for code, with line numbers and indentation.
//
// Every change goes through `execCommand`, which is the only way to keep the browser's own undo.

import { h } from "../dom.js";

const INDENT = "    ";

export class Editor {
  /** @type {HTMLTextAreaElement} */
  #area = h("textarea", {
    "aria-label": "Your bot's code. Press Escape and then Tab to leave it",
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "none",
    autocomplete: "off",
    autocorrect: "off",
  });
  #numbers = h("div.line-numbers", { "aria-hidden": "true" });
  #lines = 0;
  #tabLeaves = false;
  element = h("div.editor", this.#numbers, this.#area);

  /** @param {(text: string) => void} onEdit */
  constructor(onEdit) {
    this.#area.oninput = () => {
      this.#drawNumbers();
      onEdit(this.#area.value);
    };
    this.#area.onscroll = () => this.#drawNumbers();
    this.#area.onkeydown = (event) => {
      const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
      if (plain && this.#press(event.key, event.shiftKey)) event.preventDefault();
      if (event.key !== "Shift") this.#tabLeaves = event.key === "Escape";
    };
  }

  /**
   * Shows another text, and forgets what could be undone.
   * @param {string} text
   * @param {{keepPlace?: boolean}} [options]
   */
  show(text, { keepPlace = false } = {}) {
    const area = this.#area;
    const [cursor, top] = keepPlace ? [area.selectionStart, area.scrollTop] : [0, 0];
    area.value = text;
    area.setSelectionRange(cursor, cursor);
    area.scrollTop = top;
    this.#drawNumbers();
  }

  undo() {
    this.#area.focus();
    document.execCommand("undo");
  }

  /** @param {number} number counted from 1 */
  goToLine(number) {
    const area = this.#area;
    const lines = area.value.split("\n");
    const index = Math.max(0, Math.min(number, lines.length) - 1);
    const start = lines.slice(0, index).reduce((sum, line) => sum + line.length + 1, 0);
    area.focus();
    area.setSelectionRange(start, start + lines[index].length);
    area.scrollTo(0, index * parseFloat(getComputedStyle(area).lineHeight) - area.clientHeight / 2);
  }

  #drawNumbers() {
    const lines = this.#area.value.split("\n").length;
    if (lines !== this.#lines)
      this.#numbers.textContent = Array.from({ length: lines }, (_, index) => index + 1).join("\n");
    this.#lines = lines;
    this.#numbers.scrollTop = this.#area.scrollTop;
  }

  /**
   * Says whether the key was used.
   * @param {string} key
   * @param {boolean} shift
   */
  #press(key, shift) {
    const { value, selectionStart: start, selectionEnd: end } = this.#area;
    const lineStart = start && value.lastIndexOf("\n", start - 1) + 1;
    const before = value.slice(lineStart, start);
    const margin = before.slice(0, before.length - before.trimStart().length);
    const step = /^\t/m.test(value) ? "\t" : INDENT;
    // How much of the margin leads back to the stop before the cursor, if that is in the margin.
    const back = start === end && /^ +$/.test(before) ? before.length % 4 || 4 : 0;
    if (key === "Tab" && !this.#tabLeaves) {
      if (shift || start !== end) this.#shiftLines(lineStart, end, shift ? "" : step);
      else this.#replace(start, end, step === "\t" ? step : INDENT.slice(before.length % 4));
    } else if (key === "Enter") {
      this.#replace(start, end, `\n${margin}${/[:{([]\s*$/.test(before) ? step : ""}`);
    } else if (key === "Backspace" && back) {
      this.#replace(start - back, end, "");
    } else if (key === "}" && (back || /^\t+$/.test(before))) {
      this.#replace(start - (back || 1), end, "}");
    } else {
      return false;
    }
    return true;
  }

  /**
   * @param {number} start of the first line
   * @param {number} end somewhere in the last
   * @param {string} step what to put before each, or nothing to take a step away
   */
  #shiftLines(start, end, step) {
    const { value, selectionStart } = this.#area;
    const lineEnd = `${value}\n`.indexOf("\n", selectionStart < end ? end - 1 : end);
    const lines = value.slice(start, lineEnd);
    const shifted = step ? lines.replace(/^(?=.)/gm, step) : lines.replace(/^( {1,4}|\t)/gm, "");
    if (shifted === lines) return;
    this.#replace(start, lineEnd, shifted);
    const cursor = Math.max(start, end + shifted.length - lines.length);
    if (selectionStart < end) this.#area.setSelectionRange(start, start + shifted.length);
    else this.#area.setSelectionRange(cursor, cursor);
  }

  /**
   * @param {number} start
   * @param {number} end
   * @param {string} text
   */
  #replace(start, end, text) {
    this.#area.setSelectionRange(start, end);
    document.execCommand(text ? "insertText" : "delete", false, text);
  }
}
