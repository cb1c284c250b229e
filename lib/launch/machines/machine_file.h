/* Machine files (docs/machines.md), the built-in ones, and how a run is placed on a machine. */
#ifndef RL_MACHINES_MACHINE_FILE_H
#define RL_MACHINES_MACHINE_FILE_H

#include "sim/machine.h"
#include "support/error.h"

enum {
    RL_MACHINE_FORMAT = 1
};

/* `path` is for the errors, which name its line. The machine is left with no name. */
bool rl_machine_parse(const char *path, const char *text, struct rl_machine *machine,
                      GError **error);

/* A file with every key and no comments, which reads back as the same machine. Free the result. */
char *rl_machine_text(const struct rl_machine *machine);

/* In alphabetical order. Free the result. */
char **rl_built_in_machines(void);

/* The file that a built-in's name, or a path, stands for. Free the result. */
char *rl_machine_path(const char *name, GError **error);

bool rl_machine_load(const char *name, struct rl_machine *machine, GError **error);

/* As OMP_NUM_THREADS says; 0 if it does not. */
static inline int rl_threads_asked_for(void)
{
    const char *chosen = g_getenv("OMP_NUM_THREADS");
    const gint64 threads = chosen != NULL ? g_ascii_strtoll(chosen, NULL, 10) : 0;
    return (int)CLAMP(threads, 0, G_MAXINT16);
}

/* For those threads, or all that a node has. */
int rl_cores_per_rank(const struct rl_machine *machine);
int rl_most_ranks(const struct rl_machine *machine);
bool rl_machine_holds(const struct rl_machine *machine, int ranks, GError **error);

#endif
