#include "sandbox/process_tree.h"

#include "base/clock.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char *read_entry(pid_t pid, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_steal_pointer(&text) : NULL;
}

/* "PID (NAME) STATE PARENT ...", where the name may hold brackets of its own. */
static const char *state_in(const char *stat)
{
    const char *name_end = stat != NULL ? strrchr(stat, ')') : NULL;
    return name_end != NULL && strlen(name_end) > 4 ? name_end + 2 : "S 0";
}

static pid_t parent_of(pid_t pid)
{
    g_autofree char *stat = read_entry(pid, "stat");
    return (pid_t)strtol(state_in(stat) + 2, NULL, 10);
}

struct parent_link {
    pid_t pid;
    pid_t parent;
};

/* Parents come before their children. */
static GArray *descendants(pid_t parent)
{
    g_autoptr(GArray) everyone = g_array_new(false, false, sizeof(struct parent_link));
    g_autoptr(GDir) proc = g_dir_open("/proc", 0, NULL);
    /* Most of a quiet machine's processes are the kernel's, which have no session. */
    const bool has_session = getsid(parent) > 0;
    for (const char *name; proc != NULL && (name = g_dir_read_name(proc)) != NULL;) {
        const pid_t pid = (pid_t)strtol(name, NULL, 10);
        if (pid > 0 && !(has_session && getsid(pid) == 0))
            g_array_append_vals(everyone, &(struct parent_link){pid, parent_of(pid)}, 1);
    }
    GArray *tree = g_array_new(false, false, sizeof(pid_t));
    for (guint next = 0;; parent = g_array_index(tree, pid_t, next++)) {
        for (guint i = 0; i < everyone->len; i++) {
            struct parent_link *entry = &g_array_index(everyone, struct parent_link, i);
            if (entry->parent == parent) {
                g_array_append_val(tree, entry->pid);
                entry->parent = 0;
            }
        }
        if (next == tree->len)
            return tree;
    }
}

static uint64_t number_in(const char *status, const char *field)
{
    const char *line = status != NULL ? strstr(status, field) : NULL;
    return line != NULL ? strtoull(line + strlen(field), NULL, 10) : 0;
}

/* `seen` holds the inodes, because ranks share their memory through such files. */
static uint64_t unnamed_files_of(pid_t pid, GHashTable *seen)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d/fd", pid);
    g_autoptr(GDir) open_files = g_dir_open(folder, 0, NULL);
    uint64_t bytes = 0;
    for (const char *name; open_files != NULL && (name = g_dir_read_name(open_files)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat file;
        if (stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_nlink == 0 &&
            g_hash_table_add(seen, g_memdup2(&(gint64){(gint64)file.st_ino}, sizeof(gint64))))
            bytes += (uint64_t)file.st_blocks * 512;
    }
    return bytes;
}

struct rl_usage rl_process_tree_usage(bool with_files)
{
    g_autoptr(GArray) tree = descendants(getpid());
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    struct rl_usage usage = {.processes = tree->len};
    for (guint i = 0; i < tree->len; i++) {
        const pid_t pid = g_array_index(tree, pid_t, i);
        g_autofree char *status = read_entry(pid, "status");
        usage.threads += (unsigned)number_in(status, "\nThreads:");
        usage.memory += 1024 * (number_in(status, "\nRssAnon:") + number_in(status, "\nRssShmem:"));
        usage.unnamed_files += with_files ? unnamed_files_of(pid, seen) : 0;
    }
    return usage;
}

uint64_t rl_process_tree_distinct_memory(void)
{
    g_autoptr(GArray) tree = descendants(getpid());
    uint64_t kibibytes = 0;
    for (guint i = 0; i < tree->len; i++) {
        const pid_t pid = g_array_index(tree, pid_t, i);
        g_autofree char *status = read_entry(pid, "status");
        g_autofree char *shares = read_entry(pid, "smaps_rollup");
        /* An old kernel does not tell, and nor does a process that has made itself private. */
        const bool is_told = shares != NULL && strstr(shares, "\nPss_Shmem:") != NULL;
        kibibytes += number_in(status, "\nRssAnon:") + (is_told ? number_in(shares, "\nPss_Shmem:")
                                                                : number_in(status, "\nRssShmem:"));
    }
    return 1024 * kibibytes;
}

pid_t rl_process_tree_find(pid_t ancestor, pid_t claimed)
{
    g_autoptr(GArray) tree = descendants(ancestor);
    g_autofree char *pattern = g_strdup_printf("^NSpid:.*\t%d$", claimed);
    for (guint i = tree->len; i-- > 0;) {
        const pid_t pid = g_array_index(tree, pid_t, i);
        g_autofree char *status = read_entry(pid, "status");
        /* A kernel with no pid namespaces has no such line. */
        if (status != NULL && strstr(status, "\nNSpid:") != NULL
                ? g_regex_match_simple(pattern, status, G_REGEX_MULTILINE | G_REGEX_RAW, 0)
                : pid == claimed)
            return pid;
    }
    return 0;
}

static enum rl_readiness readiness_of(pid_t pid)
{
    g_autofree char *stat = read_entry(pid, "stat");
    switch (*state_in(stat)) {
    case 'R':
        return RL_RUNNABLE;
    case 'D':
        return RL_AWAITS_DISK;
    case 'T':
        return RL_STOPPED;
    default:
        return RL_ASLEEP;
    }
}

struct rl_cpu_use rl_cpu_use_of(pid_t pid)
{
    clockid_t clock;
    struct timespec used;
    if (pid <= 0 || clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return (struct rl_cpu_use){0};
    return (struct rl_cpu_use){(double)used.tv_sec + (double)used.tv_nsec / RL_SECOND,
                               readiness_of(pid)};
}

void rl_process_tree_kill(void)
{
    for (;;) {
        /* All are frozen first, or a rank would notice mpirun die and leave the call it is stuck
         * in. */
        g_autoptr(GArray) tree = descendants(getpid());
        for (guint i = 0; i < tree->len; i++)
            kill(g_array_index(tree, pid_t, i), SIGSTOP);
        for (guint i = 0; i < tree->len; i++)
            kill(g_array_index(tree, pid_t, i), SIGKILL);
        for (int patience = 20; patience > 0; patience--) {
            pid_t reaped;
            while ((reaped = waitpid(-1, NULL, WNOHANG)) > 0)
                continue;
            if (reaped < 0 && errno == ECHILD)
                return;
            rl_sleep(RL_MILLISECOND);
        }
    }
}
