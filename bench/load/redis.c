/* Redis as a durable relay. Each pair has a stream, whose entries are numbered from 1.

   A player adds its move and, in the same packet, waits for the entry after it. With
   `appendfsync always`, Redis syncs its log before it writes to either player. */
#include "load.h"

/* What comes before the move in a reply to XREAD: the name of the entry's only field. */
static const char FIELD[] = "$4\r\nmove\r\n$";

static void put_argument(Connection *connection, const void *bytes, size_t size) {
    char header[24];
    put(connection, header, snprintf(header, sizeof header, "$%zu\r\n", size));
    put(connection, bytes, size);
    put_text(connection, "\r\n");
}

static void put_number(Connection *connection, int number) {
    char digits[16];
    put_argument(connection, digits, snprintf(digits, sizeof digits, "%d", number));
}

static void put_stream_and_entry(Connection *connection) {
    put_number(connection, connection->index / 2);
    put_number(connection, connection->entries);
}

static void wait_for_move(Connection *connection) {
    put_text(connection, "*6\r\n$5\r\nXREAD\r\n$5\r\nBLOCK\r\n$1\r\n0\r\n$7\r\nSTREAMS\r\n");
    put_stream_and_entry(connection);
}

static void connected(Connection *connection) {
    connection->opens = connection->index % 2;
    put_text(connection, "PING\r\n");
    if (!connection->opens) wait_for_move(connection);
}

static void reply(Connection *connection, Game *game) {
    Packed body = pack_move(game_to_relay(game));
    connection->entries++;
    put_text(connection, "*5\r\n$4\r\nXADD\r\n");
    put_stream_and_entry(connection);
    put_text(connection, "$4\r\nmove\r\n");
    put_argument(connection, body.bytes, body.size);
    wait_for_move(connection);
}

static void begin(Connection *connection) {
    if (connection->opens) reply(connection, NULL);
}

static size_t take_move(Connection *connection, Span from) {
    const uint8_t *length = after(from, FIELD);
    const uint8_t *body = length ? after((Span){length, from.end}, "\r\n") : NULL;
    if (!body) return 0;
    long size = atol((const char *)length);
    if (from.end - body < size + 2) return 0;
    connection->entries++;
    relayed_move_arrived(connection, read_message((Span){body, body + size}));
    return body + size + 2 - from.at;
}

static size_t take(Connection *connection, Span from) {
    const uint8_t *end = after(from, "\r\n");
    if (!end) return 0;
    switch (*from.at) {
    case '*': return take_move(connection, from);
    case '$': end = after((Span){end, from.end}, "\r\n"); break; /* XADD names the new entry */
    case '+': greet(connection); break;
    default: fail("Redis said: %.*s", (int)(end - from.at), from.at);
    }
    return end ? end - from.at : 0;
}

const Dialect REDIS = {"redis", connected, begin, take, reply};
