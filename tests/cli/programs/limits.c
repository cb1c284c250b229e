/* Programs that run away. Each stops by itself in the end, in case ranklab fails to stop it. */
#include "scenario.h"

#include <signal.h>
#include <time.h>

enum {
    LAST_RESORT_SECONDS = 50
};

static void begin(void)
{
    alarm(LAST_RESORT_SECONDS);
    MPI_Barrier(WORLD);
    if (rank != 0)
        return;
    FILE *note = fopen("shared-folder", "w");
    fputs(getenv("RANKLAB_SHARED_DIR"), note);
    fclose(note);
    printf("started as %d\n", getpid());
}

SCENARIO(endless)
{
    begin();
    // clang-format off
    for (volatile unsigned turns = 0; rank == 0; turns++) {} /* <endless> */
    // clang-format on
}

SCENARIO(flood)
{
    begin();
    for (int i = 0; i < 1000000; i++)
        printf("%0100d\n", i);
}

/* 512 processes, which leave the session and ignore polite signals. */
SCENARIO(forks)
{
    begin();
    for (int i = 0; rank == 0 && i < 9; i++) {
        if (fork() == 0) {
            setsid();
            signal(SIGTERM, SIG_IGN);
        }
    }
    sleep(LAST_RESORT_SECONDS);
    _exit(0);
}

SCENARIO(hoard)
{
    static void *blocks[600];
    begin();
    for (int i = 0; rank == 0 && i < 600; i++)
        blocks[i] = memset(malloc(1 << 20), 1, 1 << 20);
    sleep(LAST_RESORT_SECONDS);
    free(blocks[0]);
}

SCENARIO(idle)
{
    begin();
    sleep(LAST_RESORT_SECONDS);
}
