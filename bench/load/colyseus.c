/* What Colyseus's own client does: reserve a seat over HTTP, then join it over a WebSocket.

   One TCP connection serves both steps, which spares the server an accept. With `rooms`, two
   players stay in their room for a rematch; without, they leave and are matched afresh. */
#include "load.h"

enum { RESERVING, UPGRADING, JOINED };
enum { FINAL = 0x80, MASKED = 0x80, BINARY = 2, CLOSE = 8, PING = 9, PONG = 10, LONGER = 126 };
enum { JOIN_ROOM = 10, LEAVE_ROOM = 12, ROOM_DATA = 13 };

static void reserve(Connection *connection) {
    const char *request = "POST /matchmake/joinOrCreate/game HTTP/1.1\r\nHost: localhost\r\n"
                          "Content-Type: application/json\r\nContent-Length: 2\r\n\r\n{}";
    connection->phase = RESERVING;
    put(connection, request, strlen(request));
}

static const uint8_t *after(Span span, const char *text) {
    const uint8_t *found = memmem(span.at, span.end - span.at, text, strlen(text));
    return found ? found + strlen(text) : NULL;
}

static void put_text(Connection *connection, const char *text) {
    put(connection, text, strlen(text));
}

static void put_json_value(Connection *connection, Span reply, const char *key) {
    const uint8_t *start = after(reply, key);
    if (!start) fail("no seat: %.*s", (int)(reply.end - reply.at), reply.at);
    put(connection, start, after((Span){start, reply.end}, "\"") - 1 - start);
}

static void upgrade(Connection *connection, Span seat) {
    put_text(connection, "GET /");
    put_json_value(connection, seat, "\"processId\":\"");
    put_text(connection, "/");
    put_json_value(connection, seat, "\"roomId\":\"");
    put_text(connection, "?sessionId=");
    put_json_value(connection, seat, "\"sessionId\":\"");
    put_text(connection, " HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
                         "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                         "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
}

/* A mask of zeros leaves the body as it is, and lets the server skip unmasking. */
static void put_websocket(Connection *connection, int opcode, const Packed *body) {
    put(connection, (uint8_t[]){FINAL | opcode, MASKED | body->size, 0, 0, 0, 0}, 6);
    put(connection, body->bytes, body->size);
}

static Packed room_data(const char *type) {
    Packed body = {{ROOM_DATA}, 1};
    pack_string(&body, type);
    return body;
}

static void hear(Connection *connection, Span body) {
    Span type = read_string(&body);
    if (is(type, "moved") || is(type, "game_state")) return;
    Message message = read_message(body);
    if (is(type, "error")) fail("Colyseus refused a move in game %ld", message.game);
    Game *game = game_by_id(message.game);
    Packed reply;
    if (is(type, "game_over")) {
        game_ended(game);
        reply = options.rooms ? room_data("rematch") : (Packed){{LEAVE_ROOM}, 1};
    } else if (turn_arrived(game, message.ply), game->played == game->length) {
        reply = room_data("resign");
    } else {
        reply = room_data("move");
        pack_map(&reply, 2);
        pack_string(&reply, "ply"), pack_byte(&reply, game->played);
        pack_string(&reply, "move"), pack_byte(&reply, next_move(game));
    }
    put_websocket(connection, BINARY, &reply);
}

static size_t take_websocket(Connection *connection, Span from) {
    size_t have = from.end - from.at;
    if (have < 2 || (from.at[1] == LONGER && have < 4)) return 0;
    size_t header = from.at[1] == LONGER ? 4 : 2;
    size_t size = header + (header == 4 ? from.at[2] << 8 | from.at[3] : from.at[1]);
    if (have < size) return 0;
    Span body = {from.at + header, from.at + size};
    int opcode = from.at[0] & 15;
    if (opcode == PING) {
        put_websocket(connection, PONG, &(Packed){0});
    } else if (opcode == CLOSE) {
        put_websocket(connection, CLOSE, &(Packed){0});
        connection->redial = true;
    } else if (*body.at == JOIN_ROOM) {
        put_websocket(connection, BINARY, &(Packed){{JOIN_ROOM}, 1});
        greet(connection);
    } else if (*body.at == ROOM_DATA) {
        hear(connection, (Span){body.at + 1, body.end});
    } else {
        fail("Colyseus said: %.*s", (int)(body.end - body.at), body.at);
    }
    return size;
}

static size_t take(Connection *connection, Span from) {
    if (connection->phase == JOINED) return take_websocket(connection, from);
    bool reserving = connection->phase == RESERVING;
    const uint8_t *end = after(from, reserving ? "\r\n0\r\n\r\n" : "\r\n\r\n");
    if (!end) return 0;
    if (reserving) upgrade(connection, (Span){from.at, end});
    connection->phase++;
    return end - from.at;
}

const Dialect COLYSEUS = {"colyseus", reserve, NULL, take};
