/* A checked program is linked with --wrap for these, by which its ranks may signal each other. */
#undef _FORTIFY_SOURCE
#include "hooks/hooks.h"
#include "trace/recorder.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

void (*_Atomic rl_on_stream)(enum rl_ordering_kind kind, const void *code);

static void tell(int fd, enum rl_ordering_kind kind, const void *code)
{
    if (rl_on_stream == NULL || fd <= STDERR_FILENO)
        return;
    const int error = errno;
    rl_on_stream(kind, code);
    errno = error;
}

#define WRITER(type, name, parameters, arguments, fd) \
    type __wrap_##name parameters;                    \
    type __wrap_##name parameters                     \
    {                                                 \
        tell(fd, RL_RELEASES, RL_CALLER());           \
        return name arguments;                        \
    }

#define READER(type, name, parameters, arguments, fd, has_read) \
    type __wrap_##name parameters;                              \
    type __wrap_##name parameters                               \
    {                                                           \
        type result = name arguments;                           \
        if (has_read)                                           \
            tell(fd, RL_ACQUIRES, RL_CALLER());                 \
        return result;                                          \
    }

WRITER(ssize_t, write, (int fd, const void *from, size_t bytes), (fd, from, bytes), fd)
WRITER(ssize_t, send, (int fd, const void *from, size_t bytes, int flags), (fd, from, bytes, flags),
       fd)
READER(ssize_t, read, (int fd, void *to, size_t bytes), (fd, to, bytes), fd, result >= 0)
READER(ssize_t, recv, (int fd, void *to, size_t bytes, int flags), (fd, to, bytes, flags), fd,
       result >= 0)

/* What stdio has buffered is written by one of these, and only a file that exists can be read. */
WRITER(int, fflush, (FILE * file), (file), file != NULL ? fileno(file) : -1)
WRITER(int, fclose, (FILE * file), (file), file != NULL ? fileno(file) : -1)
READER(FILE *, fopen, (const char *path, const char *mode), (path, mode), fileno(result),
       result != NULL && *mode == 'r')
