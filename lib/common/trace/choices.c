#include "trace/choices.h"

#include <stdlib.h>
#include <string.h>

const char *rl_choices_of(const char *choices, int rank)
{
    while (choices != NULL) {
        char *end;
        if (strtol(choices, &end, 10) == rank && *end == ':')
            return end + 1;
        const char *comma = strchr(choices, ',');
        choices = comma != NULL ? comma + 1 : NULL;
    }
    return NULL;
}

int rl_next_choice(const char **list)
{
    const char *choice = *list;
    if (choice == NULL)
        return RL_FREE_CHOICE;
    const char *end = choice + strcspn(choice, ".,");
    *list = *end == '.' ? end + 1 : NULL;
    return *choice == 'x' ? RL_FREE_CHOICE : (int)strtol(choice, NULL, 10);
}
