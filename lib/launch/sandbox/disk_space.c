#include "sandbox/disk_space.h"

#include "sandbox/job.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* MPI and UCX take 4 MiB at a time, and one that is refused leaves less than this behind. */
#define NEARLY_FULL (5 * RL_MEBIBYTE)
/* libfabric's shm provider wants 16 MiB for every core of the machine. */
#define TIGHT (4096 * RL_MEBIBYTE)
enum {
    FEWEST_INODES = 8,
    FOLDERS = 2
};

struct folder {
    const char *path;
    const char *cure;
};

static struct folder folder_at(const rl_scratch *scratch, int index)
{
    if (index == 0)
        return (struct folder){scratch->files, "Free some, or set TMPDIR to another folder."};
    return (struct folder){scratch->memory, "Free some, or give a container more, as with "
                                            "`docker run --shm-size=1g`."};
}

/* Users know the folder that ours were made in, and under grading ours are nested. */
static char *name_of(const char *path)
{
    const char *ours = strstr(path, "/" RL_SCRATCH_PREFIX);
    return ours != NULL && ours > path ? g_strndup(path, (size_t)(ours - path)) : g_strdup(path);
}

static uint64_t free_bytes_in(const char *path)
{
    struct statvfs system;
    /* A file system with no limit, such as ramfs, gives its size as 0. */
    if (statvfs(path, &system) != 0 || system.f_blocks == 0)
        return UINT64_MAX;
    if (system.f_files > 0 && system.f_favail < FEWEST_INODES)
        return 0;
    return (uint64_t)(geteuid() == 0 ? system.f_bfree : system.f_bavail) * system.f_frsize;
}

static bool refuse(struct folder folder, const char *how, GError **error)
{
    g_autofree char *name = name_of(folder.path);
    return rl_fail(error, RL_EXIT_CANNOT_RUN,
                   "%s ran out of space (%s), so there is no verdict on the program.\n%s", name,
                   how, folder.cure);
}

bool rl_has_disk_space(const rl_scratch *scratch, GError **error)
{
    for (int i = 0; i < FOLDERS; i++) {
        const struct folder folder = folder_at(scratch, i);
        const uint64_t room = free_bytes_in(folder.path);
        if (room >= NEARLY_FULL)
            continue;
        g_autofree char *how = g_strdup_printf("%.1f MiB were left", (double)room / RL_MEBIBYTE);
        return refuse(folder, how, error);
    }
    return true;
}

/* Returns an errno, or 0. */
static int try_to_take(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "room-XXXXXX", NULL);
    const int file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (file < 0)
        return errno;
    unlink(path);
    const int refusal = posix_fallocate(file, 0, NEARLY_FULL);
    close(file);
    return refusal;
}

bool rl_has_disk_quota(const rl_scratch *scratch, GError **error)
{
    if (!rl_has_disk_space(scratch, error))
        return false;
    for (int i = 0; i < FOLDERS; i++) {
        const int refusal = try_to_take(folder_at(scratch, i).path);
        if (refusal == ENOSPC || refusal == EDQUOT || refusal == EFBIG)
            return refuse(folder_at(scratch, i), g_strerror(refusal), error);
    }
    return true;
}

uint64_t rl_free_bytes(const rl_scratch *scratch)
{
    const uint64_t files = free_bytes_in(scratch->files), memory = free_bytes_in(scratch->memory);
    return MIN(files, memory);
}

char *rl_disk_space_warning(const rl_scratch *scratch)
{
    const int least = free_bytes_in(scratch->files) < free_bytes_in(scratch->memory) ? 0 : 1;
    const struct folder folder = folder_at(scratch, least);
    const uint64_t room = free_bytes_in(folder.path);
    g_autofree char *name = name_of(folder.path);
    if (room >= TIGHT)
        return NULL;
    return g_strdup_printf("%s has only %.0f MiB of free space. %s", name,
                           (double)room / RL_MEBIBYTE, folder.cure);
}
