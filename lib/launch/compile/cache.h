/* What builds keep from one run to the next. It has a limit, and any of it may be deleted. */
#ifndef RL_COMPILE_CACHE_H
#define RL_COMPILE_CACHE_H

#include <glib.h>

/* The path of the entry for `key`. Free the result. */
char *rl_cache_entry(const char *key);

/* NULL if there is none. A damaged one reads as empty. */
GVariant *rl_cache_read(const char *entry, const char *type);

/* Takes over a floating `value`. With no room, nothing is kept. */
void rl_cache_write(const char *entry, GVariant *value);

#endif
