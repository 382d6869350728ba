// Tables from the server, saved as files for a spreadsheet.

import { allPages } from "../net/pages.js";
import { saveFile } from "../save-file.js";
import { host } from "./connection.js";
import { rosterTable } from "./issued.js";

// Text that a spreadsheet would take for a formula gets an apostrophe before it.
function cell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = value.replace(/^ *[=+\-@\t\r]/, "'$&");
  return /[",;\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// Without the byte order mark, Excel misreads every name that is not ASCII.
const saveTable = (name, rows) =>
  saveFile(name, ["\ufeff", ...rows.map((row) => `${row.map(cell).join()}\r\n`)], "text/csv");

export async function downloadTokens(info) {
  saveTable(`${info.name}-tokens.csv`, await rosterTable(info));
}

export async function downloadResults({ name }) {
  const table = await allPages(host, "get_results", { tournament: name }, "table");
  saveTable(`${name}-results.csv`, table);
}
