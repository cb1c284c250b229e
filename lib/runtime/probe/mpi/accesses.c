/*
 * Puts, gets and atomics. MPI lets a put or a get happen at any time up to the call that completes
 * it. Shared memory does it at once, which hides a missing fence; strict mode does it last.
 */
#include "probe/core/conflicts.h"
#include "probe/mpi/windows.h"

#include <pthread.h>
#include <stdlib.h>

struct transfer {
    void *buffer;
    int count;
    MPI_Datatype type;
    int target;
    MPI_Aint offset;
    int target_count;
    MPI_Datatype target_type;
};

struct rl_held_access {
    enum rl_op_kind kind;
    uint32_t site;
    struct transfer transfer;
    struct rl_buffer_use use;
    struct rl_held_access *next;
};

static pthread_mutex_t held_lock = PTHREAD_MUTEX_INITIALIZER;

/* An access, from its call's entry to its return. */
struct access {
    struct rl_call call;
    struct rl_pending pending;
    struct rl_window *window;
};

static void require_epoch(const struct rl_window *window, uint32_t site, int target)
{
    if (window == NULL || target == MPI_PROC_NULL || window->fence_open)
        return;
    if (window->other_epochs == 0)
        rl_refuse(
            site, "call-order",
            "Puts and gets belong between two calls of MPI_Win_fence (or a lock and its unlock).",
            "the window is accessed before a fence has opened it");
    if (target < 0 || target >= window->group->size || window->has_unseen_lock ||
        window->lock_on_all.op.kind != RL_OP_NONE)
        return;
    const struct rl_partner *partner = &window->partners[target];
    if (partner->lock.op.kind == RL_OP_NONE && !partner->epochs[RL_ACCESS].is_open)
        rl_refuse(site, "call-order",
                  "MPI_Win_lock names the target, not the caller, and the group of MPI_Win_start "
                  "must hold every target.",
                  "rank %d's window is accessed, but the open epoch is on another rank's",
                  window->group->world[target]);
}

static void enter(struct access *access, enum rl_op_kind kind, uint32_t site, MPI_Win handle,
                  int target, MPI_Aint offset, uint64_t bytes)
{
    struct rl_window *window = access->window = rl_window_of(handle, site);
    require_epoch(window, site, target);
    access->pending = (struct rl_pending){
        .op = {.api = RL_API_MPI,
               .kind = kind,
               .channel = window != NULL ? window->channel : RL_CHANNEL_UNKNOWN,
               .peer = window != NULL ? rl_world_rank(window->group, target) : RL_PEER_NONE,
               .tag = (uint64_t)offset,
               .bytes = bytes}};
    rl_enter(&access->call, site, RL_WAIT_NONE, &access->pending, 1);
}

static int leave(struct access *access, int result)
{
    if (result != MPI_SUCCESS)
        access->pending.op.flags |= RL_OP_WITHDRAWN;
    rl_leave(&access->call, &access->pending, 1);
    return result;
}

static int issue(enum rl_op_kind kind, const struct transfer *t, MPI_Win handle)
{
    if (kind == RL_OP_PUT)
        return PMPI_Put(t->buffer, t->count, t->type, t->target, t->offset, t->target_count,
                        t->target_type, handle);
    return PMPI_Get(t->buffer, t->count, t->type, t->target, t->offset, t->target_count,
                    t->target_type, handle);
}

static void hold(struct rl_window *window, struct rl_held_access access)
{
    struct rl_held_access *held = malloc(sizeof *held);
    if (held == NULL)
        abort();
    *held = access;
    held->transfer.type = rl_keep_type(access.transfer.type);
    held->transfer.target_type = rl_keep_type(access.transfer.target_type);
    held->use = (struct rl_buffer_use){.site = access.site, .is_filled = access.kind == RL_OP_GET};
    rl_spans_add(&held->use.spans, (intptr_t)access.transfer.buffer, access.transfer.count,
                 access.transfer.type);
    rl_buffer_use_begin(&held->use);
    if (rl_buffer_use_can_seal(&held->use))
        rl_buffer_use_seal(&held->use);
    pthread_mutex_lock(&held_lock);
    *(window->first_held != NULL ? &window->last_held->next : &window->first_held) = held;
    window->last_held = held;
    pthread_mutex_unlock(&held_lock);
}

void rl_issue_held(struct rl_window *window, int target)
{
    pthread_mutex_lock(&held_lock);
    struct rl_held_access **link = &window->first_held;
    for (struct rl_held_access *held; (held = *link) != NULL;) {
        if (target != RL_EVERY_TARGET && held->transfer.target != target) {
            window->last_held = held;
            link = &held->next;
            continue;
        }
        *link = held->next;
        rl_buffer_use_end(&held->use);
        rl_spans_free(&held->use.spans);
        rl_blamed_site = held->site;
        issue(held->kind, &held->transfer, window->handle);
        rl_blamed_site = 0;
        rl_release_type(held->transfer.type);
        rl_release_type(held->transfer.target_type);
        free(held);
    }
    pthread_mutex_unlock(&held_lock);
}

uint32_t rl_held_site(const struct rl_window *window)
{
    return window->first_held != NULL ? window->first_held->site : 0;
}

static void check_bounds(uint32_t site, const struct transfer *t, const struct rl_window *window)
{
    const struct rl_extent *extent = &window->extents[t->target];
    MPI_Count lower, stride, span;
    PMPI_Type_get_extent_x(t->target_type, &lower, &stride);
    PMPI_Type_get_true_extent_x(t->target_type, &lower, &span);
    const long long first = t->offset * extent->unit + lower;
    const long long end = first + (t->target_count - 1) * stride + span;
    if (extent->unit != 0 && stride > 0 && (first < 0 || end > extent->bytes))
        rl_refuse(site, "bad-remote-access",
                  "Check the count, the displacement, and the size in bytes that the window was "
                  "made with.",
                  "this reaches bytes %lld to %lld of rank %d's window, which has %lld (count %d, "
                  "displacement %lld, unit %lld)",
                  first, end - 1, window->group->world[t->target], (long long)extent->bytes,
                  t->target_count, (long long)t->offset, (long long)extent->unit);
}

static void check_ends(enum rl_op_kind kind, uint32_t site, const struct transfer *t, int peer)
{
    const struct rl_end origin = {rl_own_block->setup.rank, site,
                                  rl_signature_of(t->count, t->type)};
    const struct rl_end target = {peer, 0, rl_signature_of(t->target_count, t->target_type)};
    const struct rl_end *from = kind == RL_OP_GET ? &target : &origin;
    const struct rl_end *to = kind == RL_OP_GET ? &origin : &target;
    rl_require_same_types(from, to);
    char sent[RL_SIGNATURE_TEXT], room[RL_SIGNATURE_TEXT];
    if (from->signature.bytes > to->signature.bytes)
        rl_refuse(site, "truncation", "The origin's count and the target's should be the same.",
                  "this moves %s into room for only %s", rl_signature_text(&from->signature, sent),
                  rl_signature_text(&to->signature, room));
}

/* False if the access moves nothing, or MPI is about to refuse it. */
static bool check(const struct access *access, const struct transfer *t, bool ends_at_flush)
{
    const struct rl_op *op = &access->pending.op;
    const uint64_t target_bytes = rl_payload(t->target_count, t->target_type);
    if (op->peer < 0 || op->bytes == 0 || target_bytes == 0)
        return false;
    check_bounds(op->site, t, access->window);
    if (!rl_strict())
        return true;
    check_ends(op->kind, op->site, t, op->peer);
    if (!ends_at_flush || op->bytes < target_bytes)
        return true;
    const int64_t unit = access->window->extents[t->target].unit;
    struct rl_spans spans = {0};
    rl_spans_add(&spans, t->offset * (unit != 0 ? unit : 1), t->target_count, t->target_type);
    rl_touch(access->window, op->kind, op->site, t->target, &spans);
    rl_spans_free(&spans);
    return true;
}

/* Under shared locks, other ranks' accesses may conflict. */
static void note_reach(enum rl_op_kind kind, uint32_t site, const struct transfer *t,
                       MPI_Win handle)
{
    const struct rl_window *window = rl_window_of(handle, site);
    const uint64_t bytes = rl_payload(t->target_count, t->target_type);
    if (window == NULL || window->other_epochs == 0 || window->has_excluded ||
        window->channel == RL_CHANNEL_UNKNOWN || t->target < 0 ||
        t->target >= window->group->size || bytes == 0 || bytes != rl_payload(t->count, t->type) ||
        rl_is_derived(t->target_type))
        return;
    const int64_t unit = window->extents[t->target].unit;
    rl_note_remote_access(
        (struct rl_remote_access){window->channel, (uint64_t)(t->offset * (unit != 0 ? unit : 1)),
                                  bytes, window->group->world[t->target], kind, site});
}

static int move(enum rl_op_kind kind, uint32_t site, struct transfer transfer, MPI_Win handle)
{
    struct access access;
    const uint64_t bytes = rl_payload(transfer.count, transfer.type);
    if (rl_strict())
        note_reach(kind, site, &transfer, handle);
    enter(&access, kind, site, handle, transfer.target, transfer.offset, bytes);
    if (!check(&access, &transfer, true) || !rl_strict())
        return leave(&access, issue(kind, &transfer, handle));
    hold(access.window, (struct rl_held_access){.kind = kind, .site = site, .transfer = transfer});
    return leave(&access, MPI_SUCCESS);
}

#define ORIGIN int count, MPI_Datatype type
#define TARGET int target, MPI_Aint offset, int target_count, MPI_Datatype target_type
#define TRANSFER count, type, target, offset, target_count, target_type

int MPI_Put(const void *buffer, ORIGIN, TARGET, MPI_Win handle)
{
    return move(RL_OP_PUT, SITE(), (struct transfer){(void *)buffer, TRANSFER}, handle);
}

int MPI_Get(void *buffer, ORIGIN, TARGET, MPI_Win handle)
{
    return move(RL_OP_GET, SITE(), (struct transfer){buffer, TRANSFER}, handle);
}

/* Memory of the origin's that an access reads or fills. */
struct operand {
    const void *buffer;
    int count;
    MPI_Datatype type;
    bool is_filled;
    MPI_Op op; /* that combines it with the target's, or NULL */
};

static void check_operands(uint32_t site, const struct operand operands[], size_t count)
{
    for (const struct operand *each = operands; each < operands + count; each++) {
        if (rl_payload(each->count, each->type) == 0)
            continue;
        struct rl_buffer_use use = {.site = site, .is_filled = each->is_filled, .op = each->op};
        rl_spans_add(&use.spans, (intptr_t)each->buffer, each->count, each->type);
        rl_buffer_use_check(&use);
        rl_spans_free(&use.spans);
    }
}

/* These are ordered among themselves or have a request, so they are counted but never held. */
#define COUNTED(name, kind, parameters, arguments, shape, ends_at_flush, ...)              \
    int MPI_##name parameters                                                              \
    {                                                                                      \
        struct access access;                                                              \
        const struct transfer t = {NULL, shape};                                           \
        const struct operand operands[] = {__VA_ARGS__};                                   \
        if (rl_strict())                                                                   \
            note_reach(kind, SITE(), &t, handle);                                          \
        enter(&access, kind, SITE(), handle, target, offset, rl_payload(t.count, t.type)); \
        if (check(&access, &t, ends_at_flush) && rl_strict())                              \
            check_operands(SITE(), operands, sizeof operands / sizeof *operands);          \
        return leave(&access, PMPI_##name arguments);                                      \
    }

#define AS_AT_TARGET target_count, target_type, target, offset, target_count, target_type
#define ONE_VALUE 1, type, target, offset, 1, type
#define WRITES (op != MPI_NO_OP)
#define RESULT void *result, int result_count, MPI_Datatype result_type
#define FETCHING count, type, result, result_count, result_type, target, offset, target_count
#define READS(buffer, count) ((struct operand){buffer, count, type, false, NULL})
#define COMBINES(count) ((struct operand){buffer, WRITES ? count : 0, type, false, op})
#define FILLS(buffer, count, type) ((struct operand){buffer, count, type, true, NULL})

COUNTED(Rput, RL_OP_PUT, (const void *buffer, ORIGIN, TARGET, MPI_Win handle, MPI_Request *request),
        (buffer, TRANSFER, handle, request), TRANSFER, true, READS(buffer, count))
COUNTED(Rget, RL_OP_GET, (void *buffer, ORIGIN, TARGET, MPI_Win handle, MPI_Request *request),
        (buffer, TRANSFER, handle, request), TRANSFER, false, FILLS(buffer, count, type))
COUNTED(Accumulate, RL_OP_ATOMIC, (const void *buffer, ORIGIN, TARGET, MPI_Op op, MPI_Win handle),
        (buffer, TRANSFER, op, handle), TRANSFER, true, COMBINES(count))
COUNTED(Raccumulate, RL_OP_ATOMIC,
        (const void *buffer, ORIGIN, TARGET, MPI_Op op, MPI_Win handle, MPI_Request *request),
        (buffer, TRANSFER, op, handle, request), TRANSFER, true, COMBINES(count))
COUNTED(Get_accumulate, RL_OP_ATOMIC,
        (const void *buffer, ORIGIN, RESULT, TARGET, MPI_Op op, MPI_Win handle),
        (buffer, FETCHING, target_type, op, handle), AS_AT_TARGET, WRITES, COMBINES(count),
        FILLS(result, result_count, result_type))
COUNTED(Rget_accumulate, RL_OP_ATOMIC,
        (const void *buffer, ORIGIN, RESULT, TARGET, MPI_Op op, MPI_Win handle,
         MPI_Request *request),
        (buffer, FETCHING, target_type, op, handle, request), AS_AT_TARGET, false, COMBINES(count),
        FILLS(result, result_count, result_type))
COUNTED(Fetch_and_op, RL_OP_ATOMIC,
        (const void *buffer, void *result, MPI_Datatype type, int target, MPI_Aint offset,
         MPI_Op op, MPI_Win handle),
        (buffer, result, type, target, offset, op, handle), ONE_VALUE, WRITES, COMBINES(1),
        FILLS(result, 1, type))
COUNTED(Compare_and_swap, RL_OP_ATOMIC,
        (const void *buffer, const void *expected, void *result, MPI_Datatype type, int target,
         MPI_Aint offset, MPI_Win handle),
        (buffer, expected, result, type, target, offset, handle), ONE_VALUE, true, READS(buffer, 1),
        READS(expected, 1), FILLS(result, 1, type))
