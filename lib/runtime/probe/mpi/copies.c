#include "probe/mpi/copies.h"

#include "probe/core/handles.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Large copies are mapped, because AddressSanitizer would hold on to them long after a free. */
enum {
    SMALL_COPY = 4096,
    ALL_LARGE_COPIES = 64 << 20
};

static _Atomic size_t large_bytes;

struct queue {
    struct rl_copy *_Atomic first;
    struct rl_copy *last;
    size_t length;
};

static struct queue sends, receives;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

struct rl_copy *rl_copy_new(size_t size)
{
    struct rl_copy *copy;
    if (size <= SMALL_COPY) {
        copy = rl_probe_memory(sizeof *copy + size);
    } else if (size > ALL_LARGE_COPIES || large_bytes + size > ALL_LARGE_COPIES) {
        return NULL;
    } else {
        copy = mmap(NULL, sizeof *copy + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                    -1, 0);
        if (copy == MAP_FAILED)
            return NULL;
        large_bytes += size;
    }
    copy->size = size;
    return copy;
}

static void destroy(struct rl_copy *copy)
{
    if (copy->size <= SMALL_COPY) {
        free(copy);
    } else {
        large_bytes -= copy->size;
        munmap(copy, sizeof *copy + copy->size);
    }
}

void rl_copy_land(const struct rl_copy *copy, size_t bytes)
{
    memcpy(copy->home, copy->bytes, bytes < copy->size && !copy->lands_whole ? bytes : copy->size);
}

static void append(struct queue *queue, struct rl_copy *copy)
{
    copy->next = NULL;
    if (queue->length++ > 0)
        queue->last->next = copy;
    else
        queue->first = copy;
    queue->last = copy;
}

static void test_oldest(struct queue *queue, size_t count)
{
    for (size_t i = 0; i < count && queue->length > 0; i++) {
        struct rl_copy *copy = queue->first;
        queue->first = copy->next;
        queue->length--;
        MPI_Status status;
        int done = 0, cancelled = 0;
        PMPI_Test(&copy->orphan, &done, &status);
        if (!done) {
            append(queue, copy);
            continue;
        }
        PMPI_Test_cancelled(&status, &cancelled);
        if (copy->home != NULL && !cancelled)
            rl_copy_land(copy, status._ucount);
        destroy(copy);
    }
}

void rl_land_orphans(void)
{
    if (receives.first == NULL)
        return;
    pthread_mutex_lock(&lock);
    test_oldest(&receives, receives.length);
    pthread_mutex_unlock(&lock);
}

void rl_copy_release(struct rl_copy *copy)
{
    if (copy == NULL)
        return;
    if (copy->orphan == NULL) {
        destroy(copy);
        return;
    }
    pthread_mutex_lock(&lock);
    append(copy->home != NULL ? &receives : &sends, copy);
    test_oldest(&sends, 2); /* two for each new one keeps up with those that finish */
    pthread_mutex_unlock(&lock);
    rl_land_orphans();
}
