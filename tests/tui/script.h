/* Drives the dashboard with no terminal: a script of keys goes in, and the screen comes out. */
#ifndef RL_TESTS_SCRIPT_H
#define RL_TESTS_SCRIPT_H

#include "dash/dash.h"

typedef struct screen {
    struct dash *dash;
    struct canvas canvas;
    uint64_t clock; /* moves only when a script waits */
    char *text;
} screen;

/* At 80 by 24. */
screen *screen_of(const char *trace);
void screen_free(screen *shown);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(screen, screen_free)

/*
 * Each word is a character, a key such as Enter or Space, "wait:MILLISECONDS", "size:WIDTH,HEIGHT",
 * "click:X,Y" or "wheel:X,Y". Returns the screen's text, which lasts until the next call.
 */
const char *play(screen *shown, const char *script);

#endif
