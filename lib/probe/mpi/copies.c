/*
 * A wait for a cancelled send must return, but Open MPI withdraws no send, and --strict has made
 * this one wait for its receiver. So a small message goes from a copy, which lets the program's
 * request end at once, as it would have without --strict, while the real one carries on.
 */
#include "probe/core/handles.h"
#include "probe/mpi/requests.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_COPY = 4096
};

struct rl_copy {
    MPI_Request handle;
    struct rl_copy *next;
    max_align_t bytes[];
};

const void *rl_send_from_copy(struct rl_request *request, const void *buffer, MPI_Datatype type)
{
    const struct rl_op *op = &request->pending.op;
    if (buffer == NULL || buffer == MPI_IN_PLACE || op->peer < 0 || op->bytes > MAX_COPY ||
        (op->flags & RL_OP_STRIDED) || (op->bytes > 0 && rl_is_derived(type)))
        return buffer;
    request->copy = rl_probe_memory(sizeof *request->copy + op->bytes);
    return memcpy(request->copy->bytes, buffer, op->bytes);
}

/* Each new orphan has the two oldest looked at, so the queue keeps up with those that finish. */
MPI_Request rl_orphan_copy(struct rl_request *request)
{
    static struct rl_copy *first, **end = &first;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct rl_copy *copy = request->copy;
    copy->handle = request->handle;
    request->copy = NULL;
    pthread_mutex_lock(&lock);
    for (int looks = 0;; looks++) {
        if (copy != NULL) {
            copy->next = NULL;
            *end = copy;
            end = &copy->next;
        }
        if (looks == 2 || first == NULL || first->next == NULL)
            break;
        copy = first;
        first = copy->next;
        int done = 0;
        PMPI_Test(&copy->handle, &done, MPI_STATUS_IGNORE);
        if (done) {
            free(copy);
            copy = NULL;
        }
    }
    pthread_mutex_unlock(&lock);
    PMPI_Isend(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_SELF, &request->handle);
    return request->handle;
}
