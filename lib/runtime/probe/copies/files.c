/*
 * The program is run more than once, and this run is to leave the user's files as they are. So
 * a file that is opened for writing is a copy, which all ranks share and which then stands for
 * it. Nothing is removed or renamed but copies.
 */
#undef _FORTIFY_SOURCE
#include "probe/core/next.h"
#include "trace/block.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <ranklab/random.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_under(const char *path, const char *folder)
{
    return folder != NULL && strncmp(path, folder, strlen(folder)) == 0;
}

static void resolve(const char *path, char whole[PATH_MAX])
{
    if (realpath(path, whole) != NULL)
        return;
    const char *slash = strrchr(path, '/');
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", slash != NULL ? (int)(slash + 1 - path) : 0, path);
    const size_t length = realpath(folder, whole) != NULL ? strlen(whole) : 0;
    snprintf(whole + length, PATH_MAX - length, "/%s", slash != NULL ? slash + 1 : path);
}

/* Names the copy. False for a device, a pipe, a folder, and what belongs to the run itself. */
static bool find_copy(const char *path, char copy[PATH_MAX])
{
    const char *folder = getenv(RL_ENV_COPIES);
    struct stat status;
    if (path == NULL || folder == NULL || is_under(path, folder) || is_under(path, "/proc/") ||
        is_under(path, "/sys/") || is_under(path, "/dev/shm/") ||
        is_under(path, getenv(RL_ENV_SHARED)) ||
        (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return false;
    resolve(path, copy);
    uint64_t hash = 0;
    for (const char *at = copy; *at != '\0'; at++)
        hash = rl_mix(hash, (uint64_t)*at);
    snprintf(copy, PATH_MAX, "%s/copy-%016" PRIx64, folder, hash);
    return true;
}

static int open_itself(const char *path, int flags)
{
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0600);
}

/* It appears whole, since another rank may be doing the same. */
static void make_copy(const char *path, const char *copy)
{
    char draft[PATH_MAX + 16];
    snprintf(draft, sizeof draft, "%s.%d", copy, gettid());
    const int from = open_itself(path, O_RDONLY);
    if (from < 0)
        return;
    const int to = open_itself(draft, O_WRONLY | O_CREAT | O_TRUNC);
    while (sendfile(to, from, NULL, INT_MAX) > 0)
        continue;
    close(from);
    close(to);
    syscall(SYS_linkat, AT_FDCWD, draft, AT_FDCWD, copy, 0);
    syscall(SYS_unlinkat, AT_FDCWD, draft, 0);
}

/* What to open in place of `path`. */
static const char *stand_in(const char *path, int flags, char copy[PATH_MAX])
{
    if (!find_copy(path, copy))
        return path;
    if (access(copy, F_OK) == 0)
        return copy;
    if ((flags & O_ACCMODE) == O_RDONLY && !(flags & O_CREAT))
        return path;
    if (!(flags & O_EXCL))
        make_copy((flags & O_TRUNC) && access(path, F_OK) == 0 ? "/dev/null" : path, copy);
    return copy;
}

static int flags_of(const char *mode)
{
    if (*mode == 'w')
        return O_WRONLY | O_TRUNC | (strchr(mode, 'x') != NULL ? O_EXCL : 0);
    return *mode == 'a' || strchr(mode, '+') != NULL ? O_RDWR : O_RDONLY;
}

#define STAND_IN(flags) stand_in(path, flags, (char[PATH_MAX]){0})

#define OPENERS(suffix)                                                              \
    int open##suffix(const char *path, int flags, ...)                               \
    {                                                                                \
        va_list more;                                                                \
        va_start(more, flags);                                                       \
        const bool has_mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE; \
        const mode_t mode = has_mode ? va_arg(more, mode_t) : 0;                     \
        va_end(more);                                                                \
        return RL_NEXT(open##suffix)(STAND_IN(flags), flags, mode);                  \
    }                                                                                \
    int creat##suffix(const char *path, mode_t mode)                                 \
    {                                                                                \
        return open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);                       \
    }                                                                                \
    FILE *fopen##suffix(const char *path, const char *mode)                          \
    {                                                                                \
        return path != NULL ? RL_NEXT(fopen)(STAND_IN(flags_of(mode)), mode) : NULL; \
    }                                                                                \
    FILE *freopen##suffix(const char *path, const char *mode, FILE *file)            \
    {                                                                                \
        return RL_NEXT(freopen)(STAND_IN(flags_of(mode)), mode, file);               \
    }                                                                                \
    int truncate##suffix(const char *path, off##suffix##_t bytes)                    \
    {                                                                                \
        return RL_NEXT(truncate##suffix)(STAND_IN(O_WRONLY), bytes);                 \
    }                                                                                \
    int mkstemp##suffix(char *path)                                                  \
    {                                                                                \
        const int made = RL_NEXT(mkstemp##suffix)(path);                             \
        if (made < 0 || !find_copy(path, (char[PATH_MAX]){0}))                       \
            return made;                                                             \
        close(made);                                                                 \
        RL_NEXT(unlink)(path);                                                       \
        return open(path, O_RDWR | O_CREAT, 0600);                                   \
    }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
OPENERS()
OPENERS(64)

#define REMOVER(name)                   \
    int name(const char *path)          \
    {                                   \
        char copy[PATH_MAX];            \
        if (!find_copy(path, copy))     \
            return RL_NEXT(name)(path); \
        RL_NEXT(name)(copy);            \
        return 0;                       \
    }

REMOVER(unlink)
REMOVER(remove)

int rename(const char *path, const char *new_path)
{
    char new_copy[PATH_MAX];
    if (!find_copy(new_path, new_copy))
        return RL_NEXT(rename)(path, new_path);
    return RL_NEXT(rename)(STAND_IN(O_RDWR), new_copy);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
