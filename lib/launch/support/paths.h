/* Where ranklab's own files are, found from the running program. */
#ifndef RL_SUPPORT_PATHS_H
#define RL_SUPPORT_PATHS_H

#include <stdbool.h>

/*
 * A path under build/, or under the checkout that holds it. In an installation these two are
 * PREFIX/lib/ranklab and PREFIX/share/ranklab. Free the result.
 */
char *rl_build_path(const char *relative);
char *rl_checkout_path(const char *relative);
bool rl_is_installed(void);

/* In build/cache if that is the user's to write, else in ~/.cache/ranklab. Free the result. */
char *rl_cache_path(const char *name);

/* As a person would write it: relative if it is under the current folder. Free the result. */
char *rl_short_path(const char *path);

/* In place of the one that it has, if any. Free the result. */
char *rl_with_suffix(const char *path, const char *suffix);

/* With a slash at its end, `name` must be a folder. */
bool rl_folder_has(const char *folder, const char *name);

#endif
