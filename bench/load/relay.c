/* The relay knows no game: the partner's move is the cue for ours. */
#include "load.h"

/* The game to move in: this one, or a new one if it is over or there is none. */
Game *game_to_relay(Game *game) {
    static long last_id;
    if (game && game->played < game->length) return game;
    if (game) game_ended(game);
    return game_by_id(++last_id);
}

void relayed_move_arrived(Connection *connection, Message move) {
    Game *game = game_by_id(move.game);
    turn_arrived(game, move.ply + 1);
    think(connection, game);
}

static void reply(Connection *connection, Game *game) {
    Packed body = pack_move(game_to_relay(game));
    put_frame(connection, &body);
}

static void begin(Connection *connection) {
    for (int i = 0; connection->opens && i < options.games_each; i++) reply(connection, NULL);
}

static size_t take(Connection *connection, Span from) {
    Message message;
    size_t size = take_frame(from, &message);
    if (!size) return 0;
    if (is(message.type, "paired")) {
        connection->opens = message.opens;
        greet(connection);
    } else {
        relayed_move_arrived(connection, message);
    }
    return size;
}

const Dialect RELAY = {"relay", NULL, begin, take, reply};
