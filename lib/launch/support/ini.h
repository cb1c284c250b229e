/* Settings as people type them (docs/teaching.md). Every error names its line. */
#ifndef RL_SUPPORT_INI_H
#define RL_SUPPORT_INI_H

#include "support/error.h"

#include <stdint.h>

/* Where a value ends and a remark begins. Quotation marks around a whole value are dropped. */
enum rl_ini_style {
    RL_INI_WORD,     /* at any # or ; */
    RL_INI_LIST,     /* likewise, but not at a ; that stands between items */
    RL_INI_TEXT,     /* at a # or ; between spaces, so that a URL or "C#" is whole */
    RL_INI_VERBATIM, /* nowhere, since it may hold C */
};

/* A key that is not an RL_INI_WORD. An array of them ends with one that has no name. */
struct rl_ini_key {
    const char *name;
    enum rl_ini_style style;
    bool (*is_item)(const char *word); /* of a list */
};

/* Names are in small letters, with single spaces. */
struct rl_ini_entry {
    char *section;
    char *key; /* NULL for the section's heading */
    char *value;
    char *plain_line; /* reads as the same entry, and has no remark */
    unsigned line;
};

typedef struct rl_ini {
    char *path;
    GArray *entries; /* in the file's order */
} rl_ini;

/* Refuses a line that is no heading, entry or comment, and a section or key that is repeated. */
rl_ini *rl_ini_read(const char *path, const struct rl_ini_key *keys, GError **error);
rl_ini *rl_ini_parse(const char *path, const char *text, const struct rl_ini_key *keys,
                     GError **error);
void rl_ini_free(rl_ini *ini);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rl_ini, rl_ini_free)

/* NULL if it is not there, or if `ini` is NULL. With no key, the section's heading. */
const struct rl_ini_entry *rl_ini_find(const rl_ini *ini, const char *section, const char *key);
const char *rl_ini_value(const rl_ini *ini, const char *section, const char *key);

/* Names the key's line, or else its section's. Gives false, to be returned. */
bool rl_ini_refuse(const rl_ini *ini, const char *section, const char *key, const char *problem,
                   GError **error);

/* The items of a list, which commas, semicolons and spaces separate. */
char **rl_ini_items(const char *list);

/* A whole number, or a range of them. */
bool rl_ini_is_number(const char *word);

/* Refuses a list with such as 65,536, which may be two numbers or one of at most `most`. */
bool rl_ini_check_numbers(const rl_ini *ini, const char *section, const char *key, uint64_t most,
                          GError **error);

/* 1 for yes, true, on or 1, in any letter case; 0 for their opposites; otherwise -1. */
int rl_ini_boolean(const char *word);

#endif
