#include "sandbox/scratch.h"

#include "sandbox/sandbox.h"
#include "trace/block.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type;
    /* In bubblewrap the name means a file in the job's own /dev/shm, and not in the machine's. */
    if (g_str_has_prefix(path + walk->base, RL_LEFTOVER_PREFIX) &&
        g_strcmp0(g_getenv(RL_ENV_SANDBOX), RL_BUBBLEWRAP) != 0) {
        char leftover[PATH_MAX];
        snprintf(leftover, sizeof leftover, "/dev/shm/%s",
                 path + walk->base + strlen(RL_LEFTOVER_PREFIX));
        unlink(leftover);
    }
    remove(path);
    return 0;
}

/* A program can take away its own right to a folder, and ours with it. */
static int unlock_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)walk;
    const bool locked =
        (type == FTW_D || type == FTW_DNR) && (status->st_mode & S_IRWXU) != S_IRWXU;
    if (locked && chmod(path, S_IRWXU) == 0)
        rl_remove_tree(path);
    return 0;
}

void rl_remove_tree(const char *path)
{
    nftw(path, unlock_entry, 16, FTW_PHYS | FTW_MOUNT);
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

bool rl_copy_file(const char *from, const char *to, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(from, false, error);
    return file != NULL && g_file_set_contents_full(to, g_mapped_file_get_contents(file),
                                                    (gssize)g_mapped_file_get_length(file),
                                                    G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}

bool rl_overwrite(const char *path, const void *bytes, size_t length, int mode, GError **error)
{
    /* GLib would leave the end of a longer file. A file that is not there is no failure. */
    G_GNUC_UNUSED const int ignored = truncate(path, 0);
    return g_file_set_contents_full(path, bytes, (gssize)length, G_FILE_SET_CONTENTS_NONE, mode,
                                    error);
}

static void add_files(GPtrArray *files, const char *root, const char *within)
{
    g_autofree char *path = g_build_filename(root, within, NULL);
    if (*within != '\0' && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add(files, g_strdup(within));
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
        g_autofree char *whole = g_build_filename(path, name, NULL);
        g_autofree char *inner = g_build_filename(within, name, NULL);
        /* A link to a folder may lead in a circle, or to the solutions. */
        if (!g_file_test(whole, G_FILE_TEST_IS_SYMLINK) || !g_file_test(whole, G_FILE_TEST_IS_DIR))
            add_files(files, root, inner);
    }
}

int rl_by_text(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

GPtrArray *rl_files_under(const char *root, const char *within)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    add_files(files, root, within);
    g_ptr_array_sort(files, rl_by_text);
    return files;
}

void rl_detach(const char *name)
{
    setsid();
    prctl(PR_SET_NAME, name);
    static const int polite[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < G_N_ELEMENTS(polite); i++)
        signal(polite[i], SIG_IGN);
}

/* Those of every scratch in use. A cleanup process that kept another's would stop that one from
 * ending. */
static GSList *cleanup_pipes;

/* Supervisors inherit the pipe's other end, so it closes only after their processes are gone. */
G_GNUC_NORETURN static void run_cleanup(const rl_scratch *scratch, int cleanup_pipe)
{
    rl_detach("rl-cleanup");
    for (const GSList *other = cleanup_pipes; other != NULL; other = other->next)
        close(GPOINTER_TO_INT(other->data));
    char byte;
    while (read(cleanup_pipe, &byte, 1) < 0 && errno == EINTR)
        continue;
    rl_remove_tree(scratch->files);
    rl_remove_tree(scratch->memory);
    _exit(0);
}

static char *make_folder(const char *parent, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(RL_SCRATCH_PREFIX "XXXXXX", parent);
    if (g_mkdtemp(path) != NULL)
        return g_steal_pointer(&path);
    return rl_fail_null(error, RL_EXIT_CANNOT_RUN, "cannot make a temporary folder in %s: %s",
                        parent, g_strerror(errno));
}

static bool start_cleanup(rl_scratch *scratch, GError **error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0 || (scratch->cleanup_pid = fork()) < 0)
        return rl_fail(error, RL_EXIT_CANNOT_RUN, "cannot start a process: %s", g_strerror(errno));
    if (scratch->cleanup_pid == 0) {
        close(ends[1]);
        run_cleanup(scratch, ends[0]);
    }
    close(ends[0]);
    scratch->cleanup_pipe = ends[1];
    cleanup_pipes = g_slist_prepend(cleanup_pipes, GINT_TO_POINTER(ends[1]));
    return true;
}

rl_scratch *rl_scratch_new(GError **error)
{
    g_autofree char *temporary = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    const char *memory = g_getenv(RL_ENV_MEMORY_FOLDER);
    g_autoptr(rl_scratch) scratch = g_new0(rl_scratch, 1);
    if ((scratch->files = make_folder(temporary, error)) == NULL ||
        (scratch->memory = make_folder(memory != NULL ? memory : "/dev/shm", error)) == NULL ||
        !start_cleanup(scratch, error))
        return NULL;
    return g_steal_pointer(&scratch);
}

void rl_scratch_free(rl_scratch *scratch)
{
    if (scratch->cleanup_pid > 0) {
        cleanup_pipes = g_slist_remove(cleanup_pipes, GINT_TO_POINTER(scratch->cleanup_pipe));
        close(scratch->cleanup_pipe);
        while (waitpid(scratch->cleanup_pid, NULL, 0) < 0 && errno == EINTR)
            continue;
    } else if (scratch->files != NULL) {
        rmdir(scratch->files);
        if (scratch->memory != NULL)
            rmdir(scratch->memory);
    }
    g_free(scratch->files);
    g_free(scratch->memory);
    g_free(scratch);
}
