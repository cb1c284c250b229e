#include "base/await.h"

#include "base/clock.h"

#include <dirent.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A thread that spins never sleeps. This is of its processor time, so load changes nothing. */
#define SPINNING (100 * RL_MILLISECOND)
#define LOOK_INTERVAL (200 * RL_MICROSECOND)

enum {
    QUIET_LOOKS = 3 /* one look can miss a thread that wakes another and then sleeps */
};

static bool is_awake(long thread)
{
    char text[512];
    snprintf(text, sizeof text, "/proc/self/task/%ld/stat", thread);
    FILE *file = fopen(text, "re");
    if (file == NULL)
        return false;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    const char *name_end = strrchr(text, ')');
    return name_end != NULL && (name_end[2] == 'R' || name_end[2] == 'D');
}

static bool others_sleep(void)
{
    DIR *threads = opendir("/proc/self/task");
    if (threads == NULL)
        return false;
    bool awake = false;
    for (const struct dirent *entry; !awake && (entry = readdir(threads)) != NULL;) {
        const long thread = strtol(entry->d_name, NULL, 10);
        awake = thread != 0 && thread != gettid() && is_awake(thread);
    }
    closedir(threads);
    return !awake;
}

static int64_t time_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * (int64_t)RL_SECOND + time.tv_nsec;
}

bool rl_await_count(_Atomic uint32_t *counter, uint32_t seen)
{
    const int64_t start = time_on(CLOCK_PROCESS_CPUTIME_ID);
    for (int quiet = 0; *counter == seen; quiet = others_sleep() ? quiet + 1 : 0) {
        if (quiet == QUIET_LOOKS || time_on(CLOCK_PROCESS_CPUTIME_ID) - start > (int64_t)SPINNING)
            return false;
        syscall(SYS_futex, counter, FUTEX_WAIT_PRIVATE, seen,
                &(struct timespec){.tv_nsec = LOOK_INTERVAL}, NULL, 0);
    }
    return true;
}

void rl_advance_count(_Atomic uint32_t *counter)
{
    ++*counter;
    syscall(SYS_futex, counter, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}
