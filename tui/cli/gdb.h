/* gdb, attached to one rank. */
#ifndef RL_CLI_GDB_H
#define RL_CLI_GDB_H

#include "ranks/plan.h"
#include "text/report.h"

typedef struct {
    GStrvBuilder *commands; /* for gdb, as it starts */
    int input;              /* where the user types */
    struct live_output output;
    GPid pid; /* 0 unless it is running */
    GError *error;
} gdb_session;

gdb_session *gdb_session_new(int input);
void gdb_session_free(gdb_session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gdb_session, gdb_session_free)

G_GNUC_PRINTF(2, 3)
void gdb_will_run(gdb_session *session, const char *format, ...);

/* As a breakpoint names it. Free the result. */
char *gdb_line_of(const struct rl_place *place);

/* For a launch that `debugs`: the rank runs on to the breakpoints, and all ends when gdb does. */
struct rl_observer gdb_from_start(gdb_session *session);

/* For a rank that stands still. Shows the thread that is at `place`, and returns once gdb quits. */
void gdb_inspect(gdb_session *session, pid_t rank, const struct rl_place *place,
                 const rl_scratch *scratch);

/* Fails if gdb could not be started. */
bool gdb_finish(gdb_session *session, GError **error);

#endif
