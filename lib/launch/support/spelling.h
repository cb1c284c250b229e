/* What somebody may have meant to type. */
#ifndef RL_SUPPORT_SPELLING_H
#define RL_SUPPORT_SPELLING_H

/* The word that `typed` is a slip for, or NULL if none is near. `words` ends with NULL. */
const char *rl_nearest_word(const char *typed, const char *const words[]);

/* "did you mean `WORD`?" if one is near, and otherwise the list of them. Free the result. */
char *rl_suggest(const char *typed, const char *const words[]);

#endif
