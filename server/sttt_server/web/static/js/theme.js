// Light or dark: the system's choice, until the person makes their own.

import { h } from "./dom.js";
import { icon } from "./parts/icons.js";
import { thisBrowser } from "./storage.js";

export function themeButton() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const apply = () =>
    (dataset.theme = thisBrowser.get("theme") ?? (system.matches ? "dark" : "light"));
  const toggle = () => {
    thisBrowser.set("theme", dataset.theme === "dark" ? "light" : "dark");
    apply();
  };
  system.addEventListener("change", apply);
  apply();
  return h(
    "button.quiet.square",
    { onclick: toggle, "aria-label": "Switch between light and dark" },
    icon("theme"),
  );
}
