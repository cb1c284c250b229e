#include "probe/mpi/copies.h"

#include "probe/core/handles.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Large copies are mapped, because AddressSanitizer would hold on to them long after a free. */
enum {
    SMALL_COPY = 4096,
    ALL_LARGE_COPIES = 64 << 20
};

static _Atomic size_t large_bytes;

/* Those whose orphans may not have finished, the oldest first. */
static struct rl_copy *first, **last = &first;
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

static void append(struct rl_copy *copy)
{
    copy->next = NULL;
    *last = copy;
    last = &copy->next;
}

static void test_oldest(void)
{
    struct rl_copy *copy = first;
    if (copy == NULL)
        return;
    if ((first = copy->next) == NULL)
        last = &first;
    int done = 0;
    PMPI_Test(&copy->orphan, &done, MPI_STATUS_IGNORE);
    (done ? destroy : append)(copy);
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
    append(copy);
    test_oldest(); /* two for each new one keeps up with those that finish */
    test_oldest();
    pthread_mutex_unlock(&lock);
}
