/* What Colyseus's own client does: reserve a seat over HTTP, then join it over a WebSocket.

   One TCP connection serves both steps, which spares the server an accept. With `rooms`, two
   players stay in their room for a rematch; without, they leave and are matched afresh. */
#include "load.h"

enum { RESERVING, UPGRADING, JOINED };
enum { JOIN_ROOM = 10, LEAVE_ROOM = 12, ROOM_DATA = 13 };

static void reserve(Connection *connection) {
    const char *request = "POST /matchmake/joinOrCreate/game HTTP/1.1\r\nHost: localhost\r\n"
                          "Content-Type: application/json\r\nContent-Length: 2\r\n\r\n{}";
    connection->phase = RESERVING;
    put(connection, request, strlen(request));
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
    put_upgrade(connection);
}

/* A mask of zeros leaves the body as it is, and lets the server skip unmasking. */
static void put_unmasked(Connection *connection, int opcode, const Packed *body) {
    put_websocket(connection, opcode, body, 0);
}

static Packed room_data(const char *type) {
    Packed body = {{ROOM_DATA}, 1};
    pack_string(&body, type);
    return body;
}

static void reply(Connection *connection, Game *game) {
    Packed body = room_data(game->played == game->length ? "resign" : "move");
    if (game->played < game->length) {
        pack_map(&body, 2);
        pack_string(&body, "ply"), pack_byte(&body, game->played);
        pack_string(&body, "move"), pack_byte(&body, next_move(game));
    }
    put_unmasked(connection, BINARY, &body);
}

static void hear(Connection *connection, Span body) {
    Span type = read_string(&body);
    if (is(type, "moved") || is(type, "game_state")) return;
    Message message = read_message(body);
    if (is(type, "error")) fail("Colyseus refused a move in game %ld", message.game);
    Game *game = game_by_id(message.game);
    if (is(type, "game_over")) {
        game_ended(game);
        Packed next = options.rooms ? room_data("rematch") : (Packed){{LEAVE_ROOM}, 1};
        put_unmasked(connection, BINARY, &next);
    } else {
        turn_arrived(game, message.ply);
        think(connection, game);
    }
}

static size_t take_websocket(Connection *connection, Span from) {
    Span body;
    size_t size = cut_websocket(from, &body);
    if (!size) return 0;
    if ((from.at[0] & 15) == CLOSE) {
        put_unmasked(connection, CLOSE, &(Packed){0});
        connection->redial = true;
    } else if (*body.at == JOIN_ROOM) {
        put_unmasked(connection, BINARY, &(Packed){{JOIN_ROOM}, 1});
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
    const uint8_t *end = after(from, "\r\n\r\n");
    if (!end) return 0;
    if (connection->phase == RESERVING) {
        const uint8_t *length = after((Span){from.at, end}, "content-length: ");
        if (!length) fail("no seat: %.*s", (int)(end - from.at), from.at);
        long size = atol((const char *)length);
        if (from.end - end < size) return 0;
        upgrade(connection, (Span){end, end + size});
        end += size;
    }
    connection->phase++;
    return end - from.at;
}

const Dialect COLYSEUS = {"colyseus", reserve, NULL, take, reply};
