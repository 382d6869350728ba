/* The scripted games, and the figures. Every server is dealt the scripts in the same order. */
#include "load.h"

#include <math.h>
#include <time.h>

enum { MOST_SCRIPTS = 4096, SLOTS = 1 << 20, STEPS_PER_E = 100, BUCKETS = 2000 };

static struct { uint8_t length, moves[81]; } scripts[MOST_SCRIPTS];
static size_t script_count;
static Game slots[SLOTS];
long dealt;

/* Since the last report. Latencies are counted in buckets that are 1 % wide. */
static struct { long moves, games, turns, latencies[BUCKETS]; double worst_us, since, cpu; } tally;

double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

void read_scripts(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file || !(script_count = fread(scripts, sizeof *scripts, MOST_SCRIPTS, file)))
        fail("no scripts in %s", path);
    fclose(file);
}

long games_at_once(void) { return (long)options.connections * options.games_each / 2; }

Game *game_by_id(long id) {
    Game *game = &slots[id % SLOTS];
    if (game->id == id) return game;
    size_t script = dealt % script_count;
    *game = (Game){.id = id, .moves = scripts[script].moves, .length = scripts[script].length};
    /* The first games are resigned at scattered plies. Otherwise thousands would run in step,
       and a short measurement would hold no endings and no matchmaking. */
    if (++dealt <= games_at_once())
        game->length = 2 + dealt * 7919 % (game->length - 1);
    return game;
}

void turn_arrived(Game *game, long ply) {
    if (ply != game->played) fail("game %ld is at ply %d, not %ld", game->id, game->played, ply);
    if (!ply) return;
    double us = (seconds(CLOCK_MONOTONIC) - game->sent_at) * 1e6;
    tally.latencies[(int)fmin(log(fmax(us, 1)) * STEPS_PER_E, BUCKETS - 1)]++;
    tally.worst_us = fmax(tally.worst_us, us);
    tally.turns++;
}

int next_move(Game *game) {
    tally.moves++;
    game->sent_at = seconds(CLOCK_MONOTONIC);
    return game->moves[game->played++];
}

Packed pack_move(Game *game) {
    Packed body = {0};
    pack_map(&body, 4);
    pack_string(&body, "type"), pack_string(&body, "move");
    pack_string(&body, "game"), pack_decimal(&body, game->id);
    pack_string(&body, "ply"), pack_byte(&body, game->played);
    pack_string(&body, "move"), pack_byte(&body, next_move(game));
    return body;
}

/* Both players may call this. */
void game_ended(Game *game) {
    if (game->played != game->length)
        fail("game %ld ended after %d of its %d moves", game->id, game->played, game->length);
    tally.games += game->moves != NULL;
    game->moves = NULL;
}

static double percentile_us(double share) {
    long seen = 0;
    for (int bucket = 0; tally.turns && bucket < BUCKETS; bucket++)
        if ((seen += tally.latencies[bucket]) >= share * tally.turns)
            return exp((bucket + 0.5) / STEPS_PER_E);
    return 0;
}

void report(void) {
    double now = seconds(CLOCK_MONOTONIC), cpu = seconds(CLOCK_PROCESS_CPUTIME_ID);
    printf("{\"seconds\": %f, \"cpu_seconds\": %f, \"moves\": %ld, \"games\": %ld, "
           "\"p50_us\": %f, \"p99_us\": %f, \"worst_us\": %f}\n",
           now - tally.since, cpu - tally.cpu, tally.moves, tally.games,
           percentile_us(0.5), percentile_us(0.99), tally.worst_us);
    fflush(stdout);
    memset(&tally, 0, sizeof tally);
    tally.since = now;
    tally.cpu = cpu;
}
