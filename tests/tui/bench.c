/* Writes a trace of so many events, then times opening it and seeking in it, in processor time. */
#include "base/clock.h"
#include "fixture.h"
#include "script.h"

#include <ranklab/random.h>
#include <sys/resource.h>

enum {
    RANKS = 64,
    EVENTS_IN_CALL = 4,
    CHECKPOINT_BYTES = 4 << 20, /* as the collector spaces them */
    LAPS_IN_DRAIN = 16,
    SEEKS = 101,
    OPENINGS = 5,
};

static void write_trace(const char *path, long events)
{
    g_autoptr(fixture) run = fixture_at(path, RANKS);
    for (long lap = 1; lap * RANKS * EVENTS_IN_CALL <= events; lap++) {
        fixture_lap(run, 1024);
        if (lap % LAPS_IN_DRAIN == 0)
            fixture_drain(run);
        if (run->writer.size - run->writer.checkpoint >= CHECKPOINT_BYTES)
            fixture_checkpoint(run);
    }
    fixture_end(run);
}

static double milliseconds_used(void)
{
    return 1000.0 * (double)clock() / CLOCKS_PER_SEC;
}

static int ascending(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double time_opening(const char *path)
{
    double times[OPENINGS];
    for (int i = 0; i < OPENINGS; i++) {
        const double start = milliseconds_used();
        screen_free(screen_of(path));
        times[i] = milliseconds_used() - start;
    }
    qsort(times, OPENINGS, sizeof *times, ascending);
    return times[OPENINGS / 2];
}

/* Each seek includes drawing the screen that follows it. */
static void time_seeks(screen *shown, const char *name)
{
    rl_random random = {1};
    double times[SEEKS];
    for (int i = 0; i < SEEKS; i++) {
        const double start = milliseconds_used();
        player_seek(&shown->dash->player, rl_random_unit(&random));
        play(shown, "wait:0");
        times[i] = milliseconds_used() - start;
    }
    qsort(times, SEEKS, sizeof *times, ascending);
    printf("  seek, %s: median %.1f ms, slowest %.1f ms\n", name, times[SEEKS / 2],
           times[SEEKS - 1]);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        g_error("usage: tui-bench EVENTS FILE");
    write_trace(argv[2], strtol(argv[1], NULL, 10));
    printf("%s events on %d ranks\n  open: %.0f ms\n", argv[1], RANKS, time_opening(argv[2]));
    g_autoptr(screen) shown = screen_of(argv[2]);
    time_seeks(shown, "matrix");
    play(shown, "3 + + + + +");
    time_seeks(shown, "timeline zoomed 32 times");
    play(shown, "+ + + + + + +");
    time_seeks(shown, "timeline zoomed 4096 times");
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("  peak memory: %.1f MiB\n", (double)usage.ru_maxrss / 1024);
    return 0;
}
