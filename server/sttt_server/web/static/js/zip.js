// Writing a zip. Nothing is compressed or unpacked here. The same files always make the same bytes.

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
  return value;
});
const UTF8_NAMES = 0x800;
const FIRST_DAY = 0x21; // 1 January 1980
const MADE_ON_UNIX = 0x314;
const PLAIN_FILE = 0o100000;
const [HEADER, INDEX_LINE, END] = [0x04034b50, 0x02014b50, 0x06054b50];

function crc32(bytes, before) {
  let crc = ~before;
  for (const byte of bytes) crc = (crc >>> 8) ^ CRC_TABLE[(crc ^ byte) & 0xff];
  return ~crc;
}

const two = (value) => [value & 0xff, (value >>> 8) & 0xff];
const four = (value) => [...two(value), ...two(value >>> 16)];

/** It keeps what it is given as Blobs, which a browser moves to disk when they grow large. */
export class ZipWriter {
  #entries = new Map();
  #mode;

  /** `mode` gives the files' permissions once they are unpacked. */
  constructor(mode = 0o644) {
    this.#mode = mode;
  }

  /** Adds bytes to the end of a file, which is made if it is new. */
  append(path, bytes) {
    const { crc = 0, size = 0, parts = [] } = this.#entries.get(path) ?? {};
    parts.push(new Blob([bytes]));
    this.copy(path, { method: 0, crc: crc32(bytes, crc), size: size + bytes.length, parts });
  }

  /** Adds one of `entriesOf` another zip, compressed as it is. */
  copy(path, entry) {
    this.#entries.set(path, entry);
  }

  /** Gives a Blob. */
  finish() {
    const [contents, index] = [[], []];
    let offset = 0;
    for (const [path, { method, crc, size, parts }] of this.#entries) {
      const [name, data] = [[...new TextEncoder().encode(path)], new Blob(parts)];
      const facts = [
        [20, UTF8_NAMES, method, 0, FIRST_DAY].map(two),
        [crc, data.size, size].map(four),
        [name.length, 0].map(two),
      ];
      const header = Uint8Array.from([four(HEADER), facts, name].flat(3));
      contents.push(header, data);
      const where = [[0, 0, 0, 0, PLAIN_FILE | this.#mode].map(two), four(offset)];
      index.push([four(INDEX_LINE), two(MADE_ON_UNIX), facts, where, name]);
      offset += header.length + data.size;
    }
    const directory = Uint8Array.from(index.flat(4));
    const counts = [0, 0, index.length, index.length].map(two);
    const end = [four(END), counts, four(directory.length), four(offset), two(0)];
    return new Blob([...contents, directory, Uint8Array.from(end.flat(2))], {
      type: "application/zip",
    });
  }
}

/** `files` are `[path, Uint8Array]`. Gives a Blob. */
export function zip(files) {
  const archive = new ZipWriter();
  for (const [path, bytes] of files) archive.append(path, bytes);
  return archive.finish();
}

/** A zip's files as `[path, entry]`, or null if it is not a plain one: Zip64, for example. */
export function entriesOf(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const short = (at) => (at + 2 <= bytes.length ? view.getUint16(at, true) : NaN);
  const long = (at) => short(at) + short(at + 2) * 0x10000;
  let end = bytes.length - 22;
  while (end >= 0 && long(end) !== END) end--;
  if (end < 0) return null;
  const entries = [];
  for (let at = long(end + 16); entries.length < short(end + 10); ) {
    const header = long(at + 42);
    const start = header + 30 + short(header + 26) + short(header + 28);
    const stop = start + long(at + 20);
    if (long(at) !== INDEX_LINE || long(header) !== HEADER || stop > end) return null;
    const path = new TextDecoder().decode(bytes.subarray(at + 46, at + 46 + short(at + 28)));
    const parts = [new Blob([bytes.subarray(start, stop)])];
    entries.push([path, { method: short(at + 10), crc: long(at + 16), size: long(at + 24), parts }]);
    at += 46 + short(at + 28) + short(at + 30) + short(at + 32);
  }
  return entries;
}
