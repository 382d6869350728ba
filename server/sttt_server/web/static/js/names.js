// The names that people see. Messages and the page's addresses use a player's handle, and a message
// that names players has their `labels` too.

const AT_ONCE = 500;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** Fires `change` when a name that is on show has changed. */
export const names = new EventTarget();
const labels = new Map();
const onShow = new Set();

/** Whether the text can be a handle. */
export const isHandle = (text) => /^[\w.-]{1,32}$/.test(text);

/** The bare name, to compare or to edit. */
export function labelOf(handle) {
  onShow.add(handle);
  return labels.get(handle) ?? handle;
}

/** The name to show. One that runs right to left is fenced off, or it would turn a score round. */
export function nameOf(handle) {
  const label = labelOf(handle);
  return RIGHT_TO_LEFT.test(label) ? `\u2068${label}\u2069` : label;
}

/** Takes the `labels` of a message. With `asked`, it is the whole truth about those handles. */
export function learnNames(found = {}, asked = null) {
  let changed = false;
  for (const handle of asked ?? Object.keys(found)) {
    const label = Object.hasOwn(found, handle) ? found[handle] : handle;
    // An earlier message named its namesake too, who may still be on show.
    if (!asked && labels.get(handle) === `${label} (${handle})`) continue;
    changed ||= onShow.has(handle) && label !== (labels.get(handle) ?? handle);
    labels.set(handle, label);
  }
  if (changed) names.dispatchEvent(new Event("change"));
}

/** Asks again for every name that the page knows, with `ask(type, fields)`. */
export async function refreshNames(ask) {
  const handles = [...new Set([...labels.keys(), ...onShow])].filter(isHandle);
  for (let start = 0; start < handles.length; start += AT_ONCE) {
    const part = handles.slice(start, start + AT_ONCE);
    learnNames((await ask("get_display_names", { names: part })).labels, part);
  }
}
