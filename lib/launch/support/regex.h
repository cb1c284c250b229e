/*
 * Regular expressions over bytes, which need not be UTF-8. A command tries the same few on
 * thousands of lines and names, so each is compiled once and then kept. For one thread only.
 */
#ifndef RL_SUPPORT_REGEX_H
#define RL_SUPPORT_REGEX_H

#include <glib.h>
#include <stdbool.h>

/* Do not free the result. */
const GRegex *rl_regex(const char *pattern, GRegexCompileFlags flags);

/* The first match, which points into `text`, or NULL. */
GMatchInfo *rl_first_match(const char *pattern, const char *text, GRegexCompileFlags flags);
bool rl_matches(const char *pattern, const char *text, GRegexCompileFlags flags);

/* Replaces every match. `replacement` may name a group, as \1. Free the result. */
char *rl_replace(const char *pattern, const char *text, const char *replacement,
                 GRegexCompileFlags flags);

/* In place, with ^ and $ at each line. */
void rl_replace_in_lines(GString *text, const char *pattern, const char *replacement);

/* Replaces plain text, in a copy. With either NULL it only copies. */
char *rl_substitute(const char *text, const char *old, const char *new);

#endif
