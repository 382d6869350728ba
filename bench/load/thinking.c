/* Players that think: each reply waits for a time drawn evenly from 0 to twice the mean. */
#include "load.h"

#include <math.h>
#include <sys/timerfd.h>
#include <time.h>

/* Enough to warm a server soon, and too few to queue, which would bunch the games' endings. */
enum { HURRIED_MOVES_A_SECOND = 8000 };

typedef struct { double due; Connection *connection; Game *game; } Thought;

static Thought *heap; /* from index 1, the earliest first */
static size_t count;
int alarm_clock;
bool hurrying;

static void set_alarm(void) {
    struct itimerspec when = {0};
    double due = count ? heap[1].due : 0; /* 0 stops it */
    when.it_value = (struct timespec){due, (due - (long)due) * 1e9};
    timerfd_settime(alarm_clock, TFD_TIMER_ABSTIME, &when, NULL);
}

void think(Connection *connection, Game *game) {
    if (!options.think_ms) {
        dialect->reply(connection, game);
        return;
    }
    if (!heap) heap = calloc(2 * games_at_once() + 1, sizeof *heap);
    double mean = options.think_ms / 1000.0;
    if (hurrying) mean = fmin(mean, (double)games_at_once() / HURRIED_MOVES_A_SECOND);
    double due = seconds(CLOCK_MONOTONIC) + drand48() * 2 * mean;
    size_t at = ++count;
    for (; at > 1 && heap[at / 2].due > due; at /= 2) heap[at] = heap[at / 2];
    heap[at] = (Thought){due, connection, game};
    if (at == 1) set_alarm();
}

static Thought pop(void) {
    Thought first = heap[1], last = heap[count--];
    size_t at = 1;
    for (size_t child; (child = 2 * at) <= count; at = child) {
        child += child < count && heap[child + 1].due < heap[child].due;
        if (last.due <= heap[child].due) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

void reply_when_due(void) {
    while (count && heap[1].due <= seconds(CLOCK_MONOTONIC)) {
        Thought thought = pop();
        dialect->reply(thought.connection, thought.game);
        flush(thought.connection);
    }
    set_alarm();
}
