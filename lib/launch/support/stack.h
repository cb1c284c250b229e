/* The libraries that ranklab was built against, and keeping others out. See docs/installing.md. */
#ifndef RL_SUPPORT_STACK_H
#define RL_SUPPORT_STACK_H

#include <glib.h>
#include <stdbool.h>

bool rl_stack_is_conda(void);

/* Puts the conda stack's programs first on the PATH, as make does. Other stacks need nothing. */
void rl_stack_enter(void);

/* Where the user's own shell would find a program, or NULL. Free the result. */
char *rl_users_program(const char *name);

/* Fails, naming both, if the environment would give the ranks a part of another stack. */
bool rl_stack_is_unmixed(GError **error);

/* LLVM's OpenMP runtime, and its tool for races. Both are NULL unless both are there. */
struct rl_archer {
    const char *runtime;
    const char *tool;
};
struct rl_archer rl_find_archer(void);

/* How to call make so that it works on this stack. */
const char *rl_make_command(void);

/* The command that installs something for this stack. `packages` are Debian's. */
const char *rl_install_command(const char *packages);

/* NULL if `program` is on the PATH. Otherwise what needs it, and how to get it. */
const char *rl_missing_program(const char *program, const char *package, const char *needed_for);

#endif
