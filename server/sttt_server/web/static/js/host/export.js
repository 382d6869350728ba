// An event's export, as two zips: one to publish, and one for the host alone.

import { fetchFile } from "../net/hand-ins.js";
import { allPages } from "../net/pages.js";
import { toast } from "../parts/widgets.js";
import { saveFile } from "../save-file.js";
import { ZipWriter, entriesOf } from "../zip.js";
import { host } from "./connection.js";
import { menu } from "./dialogs.js";
import { downloadResults } from "./downloads.js";

/** @typedef {{name: string, hosted?: boolean}} Event */

// Parts of a path that would leave the team's folder, are hidden, or are a desktop's clutter.
const LEFT_OUT = /^(\..*|__macosx|__pycache__|.*:.*|)$/i;

/** @param {Event} info */
export function chooseDownload(info) {
  const { helps, paired } = /** @type {any} */ (host.welcome);
  const [table, sources] = [info.hosted ? "Grades" : "Results", Boolean(info.hosted && !helps)];
  menu("Download results", {
    "To publish: a site with the table and replays": () => downloadPublic(info),
    [`${table} with the roster's columns, as a spreadsheet`]:
      !paired && (() => downloadResults(info)),
    [`For you alone: ${table.toLowerCase()}${sources ? ", sources" : ""} and the record`]:
      !paired && (() => downloadPrivate(info, sources)),
  });
}

/** @param {Event} info */
async function downloadPublic({ name }) {
  const archive = await fetchExport("get_export", name, `${name}-public`);
  saveFile(`${name}-public.zip`, [archive.finish()], "application/zip");
}

/** @param {Event} info @param {boolean} withSources */
async function downloadPrivate({ name }, withSources) {
  const archive = await fetchExport("get_private_export", name, `${name}-private`, 0o600);
  if (withSources) await addSources(archive, name, `${name}-private/sources`);
  saveFile(`${name}-private.zip`, [archive.finish()], "application/zip");
}

/** @param {string} type @param {string} tournament @param {string} folder @param {number} [mode] */
async function fetchExport(type, tournament, folder, mode) {
  toast("The download is being prepared.");
  const archive = new ZipWriter(mode);
  let cursor = null;
  do {
    /** @type {{pieces: {path: string, data: Uint8Array}[], next?: string}} */
    const page = await host.ask(type, { tournament, cursor });
    for (const { path, data } of page.pieces) archive.append(`${folder}/${path}`, data);
    cursor = page.next;
  } while (cursor);
  return archive;
}

/**
 * Each team's files in a folder of its own, as a copy detector wants them. A worker has unpacked
 * every one of these versions, so none is too large or damaged.
 * @param {ZipWriter} archive @param {string} tournament @param {string} folder
 */
async function addSources(archive, tournament, folder) {
  const sources = await allPages(host, "get_sources", { tournament }, "sources");
  for (const { team, version } of sources.filter(({ version }) => version)) {
    const file = await fetchFile({ tournament, token: host.token, team }, version);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const own = `${folder}/${/^\.|\.$/.test(team) ? `+${team}+` : team}`;
    const entries = /\.zip$/i.test(version.file_name) ? entriesOf(bytes) : null;
    if (!entries) archive.append(`${own}/${version.file_name.replace(/^\.+$|:/g, "_")}`, bytes);
    for (const [path, entry] of entries ?? []) {
      const parts = String(path).replace(/^\.\//, "").split(/[/\\]/);
      if (!parts.some((part) => LEFT_OUT.test(part)))
        archive.copy(`${own}/${parts.join("/")}`, entry);
    }
  }
}
