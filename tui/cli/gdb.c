#include "cli/gdb.h"

#include "base/bundle.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

gdb_session *gdb_session_new(int input)
{
    gdb_session *session = g_new0(gdb_session, 1);
    session->commands = g_strv_builder_new();
    /* GLib closes a child's input if it is given the descriptor 0 for it. */
    session->input = fcntl(input, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    session->output.labelled = true;
    return session;
}

void gdb_session_free(gdb_session *session)
{
    g_strv_builder_unref(session->commands);
    close(session->input);
    g_clear_error(&session->error);
    g_free(session);
}

void gdb_will_run(gdb_session *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add_many(session->commands, "-ex", command, NULL);
}

static void attach(gdb_session *session, pid_t rank)
{
    static const char *const settings[] = {
        "set debuginfod enabled off", "set pagination off", "set confirm off",
        "set print symbol-loading off", "set print thread-events off",
        /* The insides of libc and the sanitizers only crowd a backtrace. */
        "set debug-file-directory"};
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *pid = g_strdup_printf("%d", rank);
    g_strv_builder_add_many(words, "gdb", "-q", "-p", pid, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        g_strv_builder_add_many(words, "-iex", settings[i], NULL);
    g_auto(GStrv) commands = g_strv_builder_end(session->commands);
    g_strv_builder_addv(words, (const char *const *)commands);
    g_auto(GStrv) command = g_strv_builder_end(words);
    fflush(stdout);
    /* From here Ctrl-C is for gdb, which stops the rank with it. */
    if (g_spawn_async_with_fds(NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                               NULL, NULL, &session->pid, session->input, -1, -1, &session->error))
        signal(SIGINT, SIG_IGN);
}

static void attach_and_continue(void *context, pid_t rank)
{
    gdb_will_run(context, "break rl_report");
    gdb_will_run(context, "set var *(int *)&rl_debugger_ready = 1");
    gdb_will_run(context, "continue");
    attach(context, rank);
}

static enum rl_run_action until_gdb_quits(void *context, const struct rl_model *model)
{
    (void)model;
    gdb_session *session = context;
    if (session->pid != 0 && waitpid(session->pid, NULL, WNOHANG) != 0) {
        session->pid = 0;
        return RL_STOP_NOW;
    }
    return session->error != NULL ? RL_STOP_NOW : RL_CONTINUE;
}

static void on_output(void *context, int rank, enum rl_stream stream, const char *bytes,
                      size_t length)
{
    if (bytes[length - 1] == RL_CASE_SEPARATOR[0])
        length--;
    live_output_add(&((gdb_session *)context)->output, rank, stream, bytes, length);
}

struct rl_observer gdb_from_start(gdb_session *session)
{
    return (struct rl_observer){.output = on_output,
                                .sampled = until_gdb_quits,
                                .debuggable = attach_and_continue,
                                .context = session};
}

/*
 * `frame function` fails in a thread that is not in that function, and -s then passes the thread
 * over. Several may be in the same one, but only the thread at fault has been halted.
 */
#define SELECT_PLACE                                                                       \
    "set $ranklab_thread = 1\n"                                                            \
    "define ranklab-look\n  frame function $arg0\n  set $ranklab_thread = $_thread\nend\n" \
    "define ranklab-place\n  frame function %s\n  set $ranklab_thread = $_thread\nend\n"   \
    "pipe thread apply all -s -q ranklab-place | cat >/dev/null\n"                         \
    "pipe thread apply all -s -q ranklab-look rl_halt | cat >/dev/null\n"                  \
    "pipe thread $ranklab_thread | cat >/dev/null\n"                                       \
    "ranklab-place\n"

void gdb_inspect(gdb_session *session, pid_t rank, const struct rl_place *place,
                 const rl_scratch *scratch)
{
    g_autofree char *path = g_build_filename(scratch->files, "place.gdb", NULL);
    g_autofree char *where = place != NULL && place->line > 0 ? gdb_line_of(place) : NULL;
    g_autofree char *script = where != NULL ? g_strdup_printf(SELECT_PLACE, where) : NULL;
    if (script != NULL && g_file_set_contents(path, script, -1, NULL))
        g_strv_builder_add_many(session->commands, "-x", path, NULL);
    else
        gdb_will_run(session, "backtrace");
    attach(session, rank);
    while (session->pid != 0 && waitpid(session->pid, NULL, 0) < 0 && errno == EINTR &&
           !rl_interrupted)
        continue;
    if (!rl_interrupted)
        session->pid = 0;
}

/* A file's name is the user's text, and may hold nothing that gdb would take for a command. */
char *gdb_line_of(const struct rl_place *place)
{
    g_autofree char *name = g_path_get_basename(place->file);
    return g_strdup_printf("'%s':%d", g_strdelimit(name, "'\n\r", '?'), place->line);
}

bool gdb_finish(gdb_session *session, GError **error)
{
    live_output_end(&session->output);
    if (session->pid != 0) {
        kill(session->pid, SIGTERM);
        waitpid(session->pid, NULL, 0);
    }
    if (session->error == NULL)
        return true;
    if (*error == NULL)
        g_propagate_error(error, g_steal_pointer(&session->error));
    return false;
}
