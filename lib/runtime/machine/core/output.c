/* Each rank prints into pipes of its own, which the collector would read in no certain order. */
#include "base/clock.h"
#include "machine/core/actors.h"
#include "trace/recorder.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define READER_PATIENCE (20 * RL_MICROSECOND)

static bool has_unread_bytes(int descriptor)
{
    int bytes = 0;
    return ioctl(descriptor, FIONREAD, &bytes) == 0 && bytes > 0;
}

/* The program may have sent its output elsewhere, to a reader that is in no hurry. */
static bool leads_to_collector(int descriptor, enum rl_stream stream)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, RL_PIPE_PATH, getenv(RL_ENV_SHARED), (int)stream, rl_own_rank);
    struct stat own, open;
    return stat(path, &own) == 0 && fstat(descriptor, &open) == 0 && own.st_dev == open.st_dev &&
           own.st_ino == open.st_ino;
}

static void await_reader(int descriptor, enum rl_stream stream)
{
    if (has_unread_bytes(descriptor) && leads_to_collector(descriptor, stream))
        while (has_unread_bytes(descriptor))
            rl_sleep(READER_PATIENCE);
}

void rl_await_output(void)
{
    const int programs_errno = errno;
    await_reader(STDOUT_FILENO, RL_STDOUT);
    await_reader(STDERR_FILENO, RL_STDERR);
    errno = programs_errno;
}
