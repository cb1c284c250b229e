/* Where ranklab's own files are, found from the running program. */
#ifndef RL_LAUNCH_PATHS_H
#define RL_LAUNCH_PATHS_H

/* A path under build/, or under the checkout that holds it. Free the result. */
char *rl_build_path(const char *relative);
char *rl_checkout_path(const char *relative);

/* As a person would write it: relative if it is under the current folder. Free the result. */
char *rl_short_path(const char *path);

#endif
