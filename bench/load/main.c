/* load DIALECT SCRIPTS CONNECTIONS GAMES_EACH lobby|rooms THINK_MS tcp|websocket|tls SOURCE PORT...

   Connections take the loopback ports in turn. It prints "ready" when all games are under way, and
   stops when stdin ends. For each "?" on stdin it prints a line of JSON. After a "!", players hurry
   until the next "?". */
#include "load.h"

#include <stdarg.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { FIRST_PORT = 9, DIALS_AT_ONCE = 100, EVENTS = 256 };

Options options;
const Dialect *dialect;

_Noreturn void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("load: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    exit(1);
}

static void read_command(void) {
    char byte;
    if (read(STDIN_FILENO, &byte, 1) != 1) exit(0);
    hurrying = byte == '!';
    if (!hurrying) report();
}

static void serve_events(void) {
    struct epoll_event events[EVENTS];
    int count = epoll_wait(poller, events, EVENTS, -1);
    for (int i = 0; i < count; i++) {
        if (events[i].data.ptr == &alarm_clock) reply_when_due();
        else if (events[i].data.ptr) receive(events[i].data.ptr);
        else read_command();
    }
}

int main(int argc, char **argv) {
    if (argc <= FIRST_PORT) fail("too few arguments");
    const Dialect *dialects[] = {&OURS, &RELAY, &REDIS, &COLYSEUS};
    for (size_t i = 0; i < sizeof dialects / sizeof *dialects; i++)
        if (!strcmp(argv[1], dialects[i]->name)) dialect = dialects[i];
    if (!dialect) fail("unknown dialect %s", argv[1]);
    read_scripts(argv[2]);
    options = (Options){.connections = atoi(argv[3]),
                        .games_each = atoi(argv[4]),
                        .rooms = !strcmp(argv[5], "rooms"),
                        .think_ms = atoi(argv[6]),
                        .websocket = !strcmp(argv[7], "websocket"),
                        .tls = !strcmp(argv[7], "tls"),
                        .source = argv[8]};

    poller = epoll_create1(0);
    epoll_ctl(poller, EPOLL_CTL_ADD, STDIN_FILENO, &(struct epoll_event){.events = EPOLLIN});
    alarm_clock = timerfd_create(CLOCK_MONOTONIC, 0);
    Connection *all = calloc(options.connections, sizeof *all);
    for (int i = 0; i < options.connections; i++) {
        while (i - greeted >= DIALS_AT_ONCE) serve_events();
        all[i].index = i;
        all[i].port = atoi(argv[FIRST_PORT + i % (argc - FIRST_PORT)]);
        dial(&all[i]);
    }
    while (greeted < options.connections) serve_events();
    /* Only now: a server that is busy with the first games may never let the last players in. */
    epoll_ctl(poller, EPOLL_CTL_ADD, alarm_clock, &(struct epoll_event){EPOLLIN, {&alarm_clock}});
    for (int i = 0; dialect->begin && i < options.connections; i++) {
        dialect->begin(&all[i]);
        flush(&all[i]);
    }
    while (dealt < games_at_once()) serve_events();
    puts("ready");
    fflush(stdout);
    for (;;) serve_events();
}
