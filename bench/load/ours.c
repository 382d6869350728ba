/* The real protocol: hello, seek on the default clock, play, and seek again. */
#include "load.h"

static void hello(Connection *connection) {
    Packed body = {0};
    pack_map(&body, 2);
    pack_string(&body, "type"), pack_string(&body, "hello");
    pack_string(&body, "versions"), pack_byte(&body, 0x91 /* a list of one */), pack_byte(&body, 1);
    put_frame(connection, &body);
}

static void connected(Connection *connection) {
    if (options.websocket) put_text(connection, "GET /ws"), put_upgrade(connection);
    else hello(connection);
}

static void seek(Connection *connection) {
    Packed body = {0};
    pack_map(&body, 1 + options.rooms);
    pack_string(&body, "type"), pack_string(&body, "seek");
    if (options.rooms) pack_string(&body, "room"), pack_decimal(&body, connection->index / 2);
    put_frame(connection, &body);
}

static Packed pack_resignation(Game *game) {
    Packed body = {0};
    pack_map(&body, 2);
    pack_string(&body, "type"), pack_string(&body, "resign");
    pack_string(&body, "game"), pack_decimal(&body, game->id);
    return body;
}

static void begin(Connection *connection) {
    for (int i = 0; i < options.games_each; i++) seek(connection);
}

static void reply(Connection *connection, Game *game) {
    Packed body = game->played < game->length ? pack_move(game) : pack_resignation(game);
    put_frame(connection, &body);
}

static size_t take(Connection *connection, Span from) {
    if (options.websocket && !connection->phase) {
        const uint8_t *end = after(from, "\r\n\r\n");
        if (end) connection->phase++, hello(connection);
        return end ? end - from.at : 0;
    }
    Message message;
    size_t size = take_frame(from, &message);
    if (!size) return 0;
    if (is(message.type, "your_turn")) {
        Game *game = game_by_id(message.game);
        turn_arrived(game, message.ply);
        think(connection, game);
    } else if (is(message.type, "game_over")) {
        game_ended(game_by_id(message.game));
        seek(connection);
    } else if (is(message.type, "welcome")) {
        greet(connection);
    } else if (is(message.type, "error")) {
        fail("the server said: %.*s", (int)(message.text.end - message.text.at), message.text.at);
    }
    return size;
}

const Dialect OURS = {"ours", connected, begin, take, reply};
