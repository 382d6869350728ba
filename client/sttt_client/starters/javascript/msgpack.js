// The part of msgpack that the protocol uses: no bin and no extension types.

function encode(value) {
  if (value === null || value === undefined) return Buffer.of(0xc0);
  if (typeof value === "boolean") return Buffer.of(value ? 0xc3 : 0xc2);
  if (typeof value === "number") return encodeNumber(value);
  if (typeof value === "string") {
    const text = Buffer.from(value);
    return Buffer.concat([header(0xa0, 32, 0xda, text.length), text]);
  }
  if (Array.isArray(value)) {
    return Buffer.concat([header(0x90, 16, 0xdc, value.length), ...value.map(encode)]);
  }
  const pairs = Object.entries(value);
  return Buffer.concat([header(0x80, 16, 0xde, pairs.length), ...pairs.flat().map(encode)]);
}

function encodeNumber(value) {
  const whole = Number.isSafeInteger(value);
  if (whole && value >= 0 && value < 128) return Buffer.of(value);
  const bytes = Buffer.alloc(9, whole ? 0xd3 : 0xcb);
  if (whole) bytes.writeBigInt64BE(BigInt(value), 1);
  else bytes.writeDoubleBE(value, 1);
  return bytes;
}

// A client's frame is at most 64 KiB, so a 16-bit length always does.
function header(shortTag, shortLimit, longTag, length) {
  return length < shortLimit ? Buffer.of(shortTag + length) : Buffer.of(longTag, length >> 8, length);
}

function decode(bytes) {
  let at = 0;
  const take = (count) => bytes.subarray(at, (at += count));
  const unsigned = (size) =>
    size === 8 ? Number(take(8).readBigUInt64BE()) : take(size).readUIntBE(0, size);
  const signed = (size) =>
    size === 8 ? Number(take(8).readBigInt64BE()) : take(size).readIntBE(0, size);
  const list = (length) => Array.from({ length }, next);
  const map = (length) => Object.fromEntries(Array.from({ length }, () => [next(), next()]));

  function next() {
    const tag = unsigned(1);
    if (tag < 0x80) return tag;
    if (tag < 0x90) return map(tag - 0x80);
    if (tag < 0xa0) return list(tag - 0x90);
    if (tag < 0xc0) return take(tag - 0xa0).toString();
    if (tag >= 0xe0) return tag - 0x100;
    if (tag === 0xc0) return null;
    if (tag === 0xc2 || tag === 0xc3) return tag === 0xc3;
    if (tag === 0xca) return take(4).readFloatBE();
    if (tag === 0xcb) return take(8).readDoubleBE();
    if (tag >= 0xcc && tag <= 0xcf) return unsigned(1 << (tag - 0xcc));
    if (tag >= 0xd0 && tag <= 0xd3) return signed(1 << (tag - 0xd0));
    if (tag >= 0xd9 && tag <= 0xdb) return take(unsigned(1 << (tag - 0xd9))).toString();
    if (tag === 0xdc || tag === 0xdd) return list(unsigned(2 << (tag - 0xdc)));
    if (tag === 0xde || tag === 0xdf) return map(unsigned(2 << (tag - 0xde)));
    throw new Error(`unexpected msgpack tag 0x${tag.toString(16)}`);
  }
  return next();
}

module.exports = { decode, encode };
