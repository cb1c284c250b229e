#include "probe/mpi/open_accesses.h"

#include "probe/core/ordering.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void rl_list_access(struct rl_open_access *access)
{
    struct rl_window *window = access->window;
    pthread_mutex_lock(&lock);
    access->earlier = window->last_open;
    *(access->earlier != NULL ? &access->earlier->later : &window->first_open) = access;
    window->last_open = access;
    if (access->request != NULL)
        access->request->access = access;
    pthread_mutex_unlock(&lock);
}

static void discard(struct rl_open_access *access)
{
    struct rl_window *window = access->window;
    *(access->earlier != NULL ? &access->earlier->later : &window->first_open) = access->later;
    *(access->later != NULL ? &access->later->earlier : &window->last_open) = access->earlier;
    if (access->request != NULL)
        access->request->access = NULL;
    for (size_t i = 0; i < RL_MAX_OPERANDS; i++) {
        rl_drop_buffer(&access->operands[i].held);
        rl_spans_free(&access->operands[i].spans);
    }
    free(access);
}

static void return_buffers(struct rl_open_access *access, uint32_t site)
{
    for (size_t i = 0; i < RL_MAX_OPERANDS; i++)
        rl_return_buffer(&access->operands[i].held, UINT64_MAX, site);
}

static bool is_to(const struct rl_open_access *access, int target)
{
    return target == RL_EVERY_TARGET || access->transfer.target == target;
}

static bool exists(const struct rl_window *window, int target)
{
    return target == RL_EVERY_TARGET || (target >= 0 && target < window->group->size);
}

void rl_complete_accesses(struct rl_window *window, int target, enum rl_ordering_kind how,
                          uint32_t site)
{
    if (!rl_strict() || !exists(window, target))
        return;
    pthread_mutex_lock(&lock);
    for (struct rl_open_access *access = window->first_open; access != NULL;
         access = access->later) {
        if (!is_to(access, target))
            continue;
        return_buffers(access, site);
        window->partners[access->transfer.target].has_been_read |= access->reads;
    }
    const int peer = target == RL_EVERY_TARGET ? RL_PEER_ANY : window->group->world[target];
    rl_note_ordering(
        site, (struct rl_ordering){how, peer, window->channel, .value = rl_latest_remote_access()});
    pthread_mutex_unlock(&lock);
}

int rl_issue(enum rl_op_kind kind, const struct rl_transfer *t, MPI_Win handle)
{
    if (kind == RL_OP_PUT)
        return PMPI_Put(t->buffer, t->count, t->type, t->target, t->offset, t->target_count,
                        t->target_type, handle);
    return PMPI_Get(t->buffer, t->count, t->type, t->target, t->offset, t->target_count,
                    t->target_type, handle);
}

void rl_issue_withheld(struct rl_window *window, int target)
{
    pthread_mutex_lock(&lock);
    for (struct rl_open_access *access = window->first_open, *next; access != NULL; access = next) {
        next = access->later;
        if (!is_to(access, target))
            continue;
        if (access->is_withheld) {
            rl_blamed_site = access->site;
            rl_issue(access->kind, &access->transfer, window->handle);
            rl_blamed_site = 0;
            rl_release_type(access->transfer.type);
            rl_release_type(access->transfer.target_type);
        }
        discard(access);
    }
    pthread_mutex_unlock(&lock);
}

void rl_note_what_was_read(struct rl_window *window, int target)
{
    if (!rl_strict() || !exists(window, target))
        return;
    const int end = target == RL_EVERY_TARGET ? window->group->size : target + 1;
    for (int rank = target == RL_EVERY_TARGET ? 0 : target; rank < end; rank++) {
        if (window->partners[rank].has_been_read)
            rl_note_seen(window->group->world[rank]);
        /* Another thread's flush may be waiting for data of its own. */
        window->partners[rank].has_been_read &= rl_mpi_is_threaded;
    }
}

void rl_end_access_of(struct rl_request *request, uint32_t site)
{
    pthread_mutex_lock(&lock);
    struct rl_open_access *access = request->access;
    if (access != NULL && site == 0) {
        access->request = NULL;
        request->access = NULL;
    } else if (access != NULL) {
        return_buffers(access, site);
        if (access->reads) {
            rl_note_ordering(
                site, (struct rl_ordering){RL_COMPLETES_ONE, RL_PEER_NONE, .value = access->id});
            rl_note_seen(access->window->group->world[access->transfer.target]);
        }
        discard(access);
    }
    pthread_mutex_unlock(&lock);
}
