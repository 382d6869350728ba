import { h } from "../dom.js";
import { poll } from "../lifetime.js";

export const missing = (words) =>
  h(
    "div.page.narrow",
    h(
      "section.card.centred",
      h("h1", "Nothing here"),
      h("p", words),
      h("a.button.primary", { href: "/" }, "Go to the lobby"),
    ),
  );

/** Polls for `page`, and shows `words` in its place for as long as its subject does not exist. */
export function pollPage(signal, ms, page, words, refresh) {
  const frame = h("div");
  const absent = missing(words);
  const show = (element) => element.parentNode === frame || frame.replaceChildren(element);
  poll(signal, ms, async () => {
    try {
      await refresh();
      show(page);
    } catch (error) {
      if (!["not_found", "bad_message"].includes(error.code)) throw error;
      show(absent);
    }
  });
  return frame;
}
