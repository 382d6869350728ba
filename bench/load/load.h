/* A load generator on epoll: it plays scripted games, at once or after some thought. */
#define _GNU_SOURCE
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* main.c */
typedef struct {
    int connections, games_each, think_ms;
    const char *source; /* the loopback address to connect from */
    bool websocket, tls; /* for our own dialect */
    bool rooms; /* pair neighbours in rooms, and not anybody in the open lobby */
} Options;
extern Options options;
_Noreturn void fail(const char *format, ...);

/* pack.c: the little msgpack that is needed */
typedef struct { const uint8_t *at, *end; } Span;
typedef struct { Span type, text; long game, ply; bool opens; } Message;
typedef struct { uint8_t bytes[128]; size_t size; } Packed;
bool is(Span span, const char *text);
Span read_string(Span *from);
Message read_message(Span from);
void pack_byte(Packed *to, int byte); /* also any number below 128 */
void pack_map(Packed *to, int pairs);
void pack_string(Packed *to, const char *text);
void pack_decimal(Packed *to, long number);

/* connection.c */
typedef struct { uint8_t *bytes; size_t size, room; } Buffer;
typedef struct {
    int index, port, socket, phase;
    int entries; /* in the pair's Redis stream */
    bool greeted, opens, redial;
    Buffer in, out;
    void *tls;
} Connection;
extern int poller, greeted;
void append(Buffer *buffer, const void *bytes, size_t size);
void dial(Connection *connection);
void greet(Connection *connection);
void put(Connection *connection, const void *bytes, size_t size);
void flush(Connection *connection);
void receive(Connection *connection);
void put_frame(Connection *connection, const Packed *body);
size_t take_frame(Span from, Message *message);

/* websocket.c */
enum { BINARY = 2, CLOSE = 8 };
const uint8_t *after(Span span, const char *text);
void put_text(Connection *connection, const char *text);
void put_upgrade(Connection *connection);
void put_websocket(Connection *connection, int opcode, const Packed *body, uint32_t mask);
size_t cut_websocket(Span from, Span *body);

/* tls.c */
void start_tls(Connection *connection);
long send_tls(Connection *connection, const void *bytes, size_t size);
void decrypt(Connection *connection, const void *bytes, size_t size);

/* games.c */
typedef struct { long id; const uint8_t *moves; int length, played; double sent_at; } Game;
extern long dealt; /* games begun so far */
double seconds(clockid_t clock);
long games_at_once(void);
void read_scripts(const char *path);
Game *game_by_id(long id);
void turn_arrived(Game *game, long ply);
int next_move(Game *game);
Packed pack_move(Game *game);
void game_ended(Game *game);
void report(void);

/* thinking.c */
extern int alarm_clock;
extern bool hurrying;
void think(Connection *connection, Game *game);
void reply_when_due(void);

/* relay.c: for servers that know no game */
Game *game_to_relay(Game *game);
void relayed_move_arrived(Connection *connection, Message move);

/* One for each server. `take` handles one whole unit of input and returns its size, or else 0. */
typedef struct {
    const char *name;
    void (*connected)(Connection *);
    void (*begin)(Connection *); /* when all have been greeted */
    size_t (*take)(Connection *, Span);
    void (*reply)(Connection *, Game *); /* to a turn, once it has been thought over */
} Dialect;
extern const Dialect *dialect, OURS, RELAY, REDIS, COLYSEUS;
