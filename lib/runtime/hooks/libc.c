/* A checked program is linked with --wrap for these, which touch its memory on its behalf. */
#undef _FORTIFY_SOURCE
#include "hooks/hooks.h"
#include "trace/recorder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define READS(address, bytes) rl_hook_range(address, bytes, 0, RL_CALLER())
#define WRITES(address, bytes) rl_hook_range(address, bytes, RL_ACCESS_WRITES, RL_CALLER())

#define WRAPPER(type, name, parameters, arguments, accesses) \
    type __wrap_##name parameters;                           \
    type __wrap_##name parameters                            \
    {                                                        \
        if (rl_on_access != NULL)                            \
            (void)(accesses);                                \
        return name arguments;                               \
    }

static size_t size_of(const char *text)
{
    return text != NULL ? strlen(text) + 1 : 0;
}

/* Two strings are read only as far as they agree. */
static size_t compared(const char *a, const char *b, size_t most)
{
    size_t count = 0;
    while (count < most && a[count] == b[count] && a[count] != '\0')
        count++;
    return count < most ? count + 1 : most;
}

// NOLINTBEGIN(*insecureAPI*)
WRAPPER(void *, memcpy, (void *to, const void *from, size_t bytes), (to, from, bytes),
        (READS(from, bytes), WRITES(to, bytes)))
WRAPPER(void *, memmove, (void *to, const void *from, size_t bytes), (to, from, bytes),
        (READS(from, bytes), WRITES(to, bytes)))
WRAPPER(void *, memset, (void *to, int value, size_t bytes), (to, value, bytes), WRITES(to, bytes))
WRAPPER(int, memcmp, (const void *a, const void *b, size_t bytes), (a, b, bytes),
        (READS(a, bytes), READS(b, bytes)))
WRAPPER(char *, strcpy, (char *to, const char *from), (to, from),
        (READS(from, size_of(from)), WRITES(to, size_of(from))))
WRAPPER(char *, strncpy, (char *to, const char *from, size_t bytes), (to, from, bytes),
        (READS(from, strnlen(from, bytes)), WRITES(to, bytes)))
WRAPPER(size_t, strlen, (const char *text), (text), READS(text, size_of(text)))
WRAPPER(int, strcmp, (const char *a, const char *b), (a, b),
        (READS(a, compared(a, b, SIZE_MAX)), READS(b, compared(a, b, SIZE_MAX))))
WRAPPER(int, strncmp, (const char *a, const char *b, size_t bytes), (a, b, bytes),
        (READS(a, compared(a, b, bytes)), READS(b, compared(a, b, bytes))))
WRAPPER(int, puts, (const char *text), (text), READS(text, size_of(text)))
WRAPPER(int, fputs, (const char *text, FILE *file), (text, file), READS(text, size_of(text)))
WRAPPER(size_t, fwrite, (const void *from, size_t size, size_t count, FILE *file),
        (from, size, count, file), READS(from, (size * count)))
WRAPPER(size_t, fread, (void *to, size_t size, size_t count, FILE *file), (to, size, count, file),
        WRITES(to, (size * count)))
WRAPPER(void, qsort,
        (void *items, size_t count, size_t size, int (*compare)(const void *, const void *)),
        (items, count, size, compare), WRITES(items, (count * size)))
// NOLINTEND(*insecureAPI*)
