// Sending and fetching handed-in files. `team` is `{tournament, token}`, and for the host has the
// team's name as `team` too.

import { zip } from "../zip.js";
import { Refusal } from "./connection.js";
import { viewer } from "./viewer.js";

const PART_BYTES = 60_000;
const MOST_FILES = 2000;
const PASSING = ["offline", "limit_exceeded", "shutting_down"];
const CLUTTER = /^(\..*|__macosx|__pycache__|thumbs\.db|desktop\.ini)$/i;
const TOOLS_FOLDER = ["pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt"];

const refusal = (message) => new Refusal({ code: "bad_file", message });

/** All of these requests are safe to repeat, so a lost connection only delays them. */
export async function ask(type, fields) {
  for (;;) {
    try {
      return await viewer.ask(type, fields);
    } catch (error) {
      if (!PASSING.includes(error.code)) throw error;
      await new Promise((resolve) => setTimeout(resolve, 250));
    }
  }
}

/** The folders that npm installed only for tests and tools. */
async function developmentModules(lockFile) {
  try {
    const { packages } = JSON.parse(await lockFile.text());
    return Object.keys(packages).filter((folder) => packages[folder].dev);
  } catch {
    return [];
  }
}

/** What was dropped, as `[path, File]`, without what desktops and tools leave in a folder. */
export async function droppedFiles(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry());
  if (!entries.every(Boolean)) return [...transfer.files].map((file) => [file.name, file]);
  const [found, unwanted] = [[], new Set()];
  const wait = (start) =>
    new Promise((resolve, reject) => start(resolve, () => reject(refusal("it cannot be read"))));
  async function visit(entry) {
    if (CLUTTER.test(entry.name) || unwanted.has(entry.fullPath)) return;
    if (found.length >= MOST_FILES) throw refusal(`that is more than ${MOST_FILES} files`);
    if (entry.isFile)
      return found.push([entry.fullPath.slice(1), await wait(entry.file.bind(entry))]);
    const [reader, children] = [entry.createReader(), []];
    for (let more; (more = await wait(reader.readEntries.bind(reader))).length;)
      children.push(...more);
    const child = (wanted) => children.find(({ name }) => name === wanted);
    if (TOOLS_FOLDER.some(child) && !child("CMakeLists.txt")) return;
    const lock = child("package-lock.json");
    if (lock?.isFile)
      for (const folder of await developmentModules(await wait(lock.file.bind(lock))))
        unwanted.add(`${entry.fullPath}/${folder}`);
    for (const each of children) await visit(each);
  }
  for (const entry of entries) await visit(entry);
  return found;
}

async function bytesOf(blob) {
  const unreadable = () => Promise.reject(refusal(`${blob.name} cannot be read`));
  return new Uint8Array(await blob.arrayBuffer().catch(unreadable));
}

/** Gives the new version. */
export async function handIn(team, files, speaks, onProgress) {
  const number = await upload(team, files, { speaks }, onProgress);
  return (await ask("hand_in", { ...team, upload: number })).versions[0];
}

/** One file goes as it is, and several as a zip. Gives the upload's number. */
export async function upload(team, files, fields, onProgress = () => {}) {
  const size = files.reduce((sum, [, file]) => sum + file.size, 0);
  if (!size) throw refusal("there is nothing in that");
  const { hand_in_bytes: most } = viewer.limits;
  if (size > most)
    throw refusal(`that is too large: the limit is ${+(most / 2 ** 20).toFixed(2)} MB`);
  let [[, blob]] = files;
  let file_name = blob.name.slice(-100).replaceAll(/[\p{Cc}\p{Cs}\\]/gu, "_");
  if (files.length > 1) {
    const sorted = [...files].sort(([a], [b]) => (a < b ? -1 : 1));
    blob = zip(await Promise.all(sorted.map(async ([path, file]) => [path, await bytesOf(file)])));
    file_name = "bot.zip";
  }
  const bytes = await bytesOf(blob);
  const about = { ...team, ...fields, file_name, size: bytes.length };
  const { upload } = await ask("begin_upload", about);
  for (let start = 0; start < bytes.length; start += PART_BYTES) {
    onProgress(start / bytes.length);
    const data = bytes.subarray(start, start + PART_BYTES);
    await ask("upload_part", { ...team, upload, start, data });
  }
  return upload;
}

/** A version's file, as a Blob. */
export async function fetchFile(team, { number, size }) {
  const parts = [];
  for (let start = 0; start < size; start += parts.at(-1).length)
    parts.push((await ask("get_file", { ...team, version: number, start })).data);
  return new Blob(parts);
}
