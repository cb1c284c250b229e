/* printf and its kin, wrapped like the functions in libc.c, for the strings that they print. */
#undef _FORTIFY_SOURCE
#include "hooks/hooks.h"
#include "trace/recorder.h"

#include <printf.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_ARGUMENTS = 64
};

/* With a precision a string need have no end, so then only its first byte is sure to be read. */
static void read_strings(const char *format, va_list arguments, const void *code)
{
    int types[MAX_ARGUMENTS];
    const size_t count = parse_printf_format(format, MAX_ARGUMENTS, types);
    for (size_t i = 0; i < count && i < MAX_ARGUMENTS; i++) {
        // NOLINTBEGIN(bugprone-branch-clone)
        if (types[i] == PA_STRING) {
            const char *text = va_arg(arguments, const char *);
            if (text != NULL)
                rl_hook_range(text, strchr(format, '.') != NULL ? 1 : strlen(text) + 1, 0, code);
        } else if (types[i] == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE)) {
            (void)va_arg(arguments, long double);
        } else if (types[i] == PA_DOUBLE) {
            (void)va_arg(arguments, double);
        } else {
            (void)va_arg(arguments, void *); /* no integer is wider, and none takes less room */
        }
        // NOLINTEND(bugprone-branch-clone)
    }
}

/* `filled` is how many bytes of `to` the call has written. */
#define PRINTER(name, parameters, call, to, filled)                   \
    int __wrap_##name parameters;                                     \
    int __wrap_##name parameters                                      \
    {                                                                 \
        va_list arguments;                                            \
        if (rl_on_access != NULL) {                                   \
            va_start(arguments, format);                              \
            read_strings(format, arguments, RL_CALLER());             \
            va_end(arguments);                                        \
        }                                                             \
        va_start(arguments, format);                                  \
        const int length = call;                                      \
        va_end(arguments);                                            \
        if (length >= 0)                                              \
            rl_hook_range(to, filled, RL_ACCESS_WRITES, RL_CALLER()); \
        return length;                                                \
    }

PRINTER(printf, (const char *format, ...), vprintf(format, arguments), NULL, 0)
PRINTER(fprintf, (FILE * file, const char *format, ...), vfprintf(file, format, arguments), NULL, 0)
PRINTER(sprintf, (char *to, const char *format, ...), vsprintf(to, format, arguments), to,
        (size_t)length + 1)
PRINTER(snprintf, (char *to, size_t room, const char *format, ...),
        vsnprintf(to, room, format, arguments), to,
        (size_t)length < room ? (size_t)length + 1 : room)
