#include "support/spelling.h"

#include <glib.h>
#include <stdbool.h>

enum {
    LONGEST_WORD = 40
};

static bool is_alike(char one, char other)
{
    return g_ascii_tolower(one) == g_ascii_tolower(other);
}

/* Letters to add, drop, change or swap with a neighbour. */
static size_t edit_distance(const char *from, const char *to)
{
    const size_t rows = strlen(from), columns = strlen(to);
    if (rows > LONGEST_WORD || columns > LONGEST_WORD)
        return LONGEST_WORD;
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = MIN(cost[i - 1][j - 1] + !is_alike(from[i - 1], to[j - 1]),
                             MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && is_alike(from[i - 1], to[j - 2]) &&
                is_alike(from[i - 2], to[j - 1]))
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *rl_nearest_word(const char *typed, const char *const words[])
{
    const char *nearest = NULL;
    size_t least = strlen(typed) / 3 + 1;
    for (const char *const *word = words; *word != NULL; word++) {
        const size_t distance = edit_distance(typed, *word);
        if (distance < least) {
            least = distance;
            nearest = *word;
        }
    }
    return nearest;
}

char *rl_suggest(const char *typed, const char *const words[])
{
    const char *nearest = rl_nearest_word(typed, words);
    if (nearest != NULL)
        return g_strdup_printf("did you mean `%s`?", nearest);
    g_autofree char *list = g_strjoinv(", ", (char **)words);
    return g_strconcat("the choices are ", list, NULL);
}
