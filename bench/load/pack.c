/* Reads the few fields that the generator needs from a msgpack map, and writes small maps. */
#include "load.h"

enum { FIXMAP = 0x80, FIXARRAY = 0x90, FIXSTR = 0xa0, NIL = 0xc0, YES = 0xc3, FLOAT32 = 0xca,
       FLOAT64 = 0xcb, UINT8 = 0xcc, INT64 = 0xd3, STR8 = 0xd9, STR16 = 0xda, ARRAY16 = 0xdc,
       MAP16 = 0xde, NEGATIVE = 0xe0 };

bool is(Span span, const char *text) {
    size_t size = strlen(text);
    return (size_t)(span.end - span.at) == size && !memcmp(span.at, text, size);
}

static const uint8_t *advance(Span *from, size_t size) {
    if ((size_t)(from->end - from->at) < size) fail("a message ends too early");
    return (from->at += size) - size;
}

static uint64_t big_endian(Span *from, int size) {
    uint64_t value = 0;
    while (size--) value = value << 8 | *advance(from, 1);
    return value;
}

Span read_string(Span *from) {
    int tag = *advance(from, 1);
    size_t size = tag == STR8 || tag == STR16 ? big_endian(from, tag - STR8 + 1) : tag & 31u;
    const uint8_t *start = advance(from, size);
    return (Span){start, start + size};
}

static void skip(Span *from, size_t values) {
    for (; values; values--) {
        int tag = *advance(from, 1);
        if (tag < FIXMAP || tag >= NEGATIVE || (tag >= NIL && tag <= YES)) continue;
        if (tag < FIXARRAY) values += 2 * (tag & 15);
        else if (tag < FIXSTR) values += tag & 15;
        else if (tag < NIL) advance(from, tag & 31);
        else if (tag == FLOAT32 || tag == FLOAT64) advance(from, tag == FLOAT32 ? 4 : 8);
        else if (tag >= UINT8 && tag <= INT64) advance(from, 1 << (tag & 3));
        else if (tag == STR8 || tag == STR16) advance(from, big_endian(from, tag - STR8 + 1));
        else if (tag == ARRAY16) values += big_endian(from, 2);
        else if (tag == MAP16) values += 2 * big_endian(from, 2);
        else fail("unexpected msgpack tag %#x", tag);
    }
}

static long read_decimal(Span *from) {
    long value = 0;
    for (Span digits = read_string(from); digits.at < digits.end; digits.at++)
        value = value * 10 + *digits.at - '0';
    return value;
}

Message read_message(Span from) {
    Message message = {0};
    int tag = *advance(&from, 1);
    for (int pairs = tag == MAP16 ? (int)big_endian(&from, 2) : tag & 15; pairs; pairs--) {
        Span key = read_string(&from);
        if (is(key, "type")) message.type = read_string(&from);
        else if (is(key, "game")) message.game = read_decimal(&from);
        else if (is(key, "ply")) message.ply = *advance(&from, 1);
        else if (is(key, "message")) message.text = read_string(&from);
        else if (is(key, "opens")) message.opens = *advance(&from, 1) == YES;
        else skip(&from, 1);
    }
    return message;
}

void pack_byte(Packed *to, int byte) { to->bytes[to->size++] = byte; }

void pack_map(Packed *to, int pairs) { pack_byte(to, FIXMAP | pairs); }

void pack_string(Packed *to, const char *text) {
    pack_byte(to, FIXSTR | strlen(text));
    while (*text) pack_byte(to, *text++);
}

void pack_decimal(Packed *to, long number) {
    char digits[24];
    snprintf(digits, sizeof digits, "%ld", number);
    pack_string(to, digits);
}
