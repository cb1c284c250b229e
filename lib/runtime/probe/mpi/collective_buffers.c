/* The memory that a collective reads and fills on this rank. */
#include "probe/mpi/agreement.h"

/* How many ranks' shares each buffer holds. */
struct share_counts {
    int out;
    int in;
};

static struct share_counts share_counts_of(const struct rl_collective *collective)
{
    const int all = collective->group->size, rank = collective->group->rank;
    const bool is_root = rl_is_root(collective);
    const int own = !(is_root && collective->group->is_inter); /* such a root has no share */
    switch (collective->exchange->flow) {
    case RL_FLOW_BROADCAST:
        return (struct share_counts){is_root, !is_root};
    case RL_FLOW_SCATTER:
        return (struct share_counts){is_root ? all : 0, own};
    case RL_FLOW_GATHER:
        return (struct share_counts){own, is_root ? all : 0};
    case RL_FLOW_ALLGATHER:
        return (struct share_counts){1, all};
    case RL_FLOW_ALLTOALL:
        return (struct share_counts){all, all};
    case RL_FLOW_REDUCE:
        return (struct share_counts){own, is_root};
    case RL_FLOW_ALLREDUCE:
        return (struct share_counts){1, 1};
    case RL_FLOW_EXSCAN:
        return (struct share_counts){1, rank > 0};
    case RL_FLOW_REDUCE_SCATTER:
        return (struct share_counts){all, 1};
    default:
        return (struct share_counts){0, 0};
    }
}

void rl_add_shares(struct rl_spans *spans, const struct rl_buffer_args *args, int first, int end)
{
    for (int i = first; i < end; i++) {
        const int count = rl_count_for(args, i);
        MPI_Datatype type = rl_type_for(args, i);
        if (rl_payload(count, type) == 0)
            continue;
        const int64_t unit = args->types != NULL ? 1 : rl_stride_of(type);
        int64_t offset = args->offsets != NULL ? args->offsets[i] : (int64_t)i * count;
        if (args->addresses != NULL)
            offset = args->addresses[i];
        rl_spans_add(spans, (intptr_t)args->buffer + offset * unit, count, type);
    }
}

static void add_buffer(struct rl_spans *spans, const struct rl_buffer_args *args, int shares,
                       int rank)
{
    if (args->buffer == MPI_IN_PLACE)
        return;
    int64_t total = 0;
    for (int i = 0; args->offsets == NULL && i < shares; i++)
        total += rl_count_for(args, shares == 1 ? rank : i);
    if (args->offsets == NULL)
        rl_spans_add(spans, (intptr_t)args->buffer, total, args->type);
    else
        rl_add_shares(spans, args, 0, shares);
}

static void add_buffers(struct rl_watch *watch, const struct rl_collective *collective)
{
    const struct rl_exchange *x = collective->exchange;
    const int rank = collective->group->is_inter ? 0 : collective->group->rank;
    const struct share_counts share_counts = share_counts_of(collective);
    if (x->out.buffer == MPI_IN_PLACE && x->in.buffer != MPI_IN_PLACE && share_counts.in > 0 &&
        (x->flow == RL_FLOW_GATHER || x->flow == RL_FLOW_ALLGATHER)) {
        rl_add_shares(&watch->filled.spans, &x->in, 0, rank);
        rl_add_shares(&watch->read.spans, &x->in, rank, rank + 1);
        rl_add_shares(&watch->filled.spans, &x->in, rank + 1, share_counts.in);
        return;
    }
    add_buffer(&watch->read.spans, &x->out, share_counts.out, rank);
    add_buffer(&watch->filled.spans, &x->in, share_counts.in, rank);
}

static const char *how_to_work_in_place(const struct rl_collective *collective)
{
    if (collective->exchange->flow == RL_FLOW_BROADCAST)
        return "A broadcast always works in place: pass the buffer itself.";
    if (collective->exchange->flow == RL_FLOW_SCATTER)
        return "Use two buffers. To leave the root's share where it is, have the root, and only "
               "the root, pass MPI_IN_PLACE as the buffer to receive into.";
    if (collective->root != MPI_PROC_NULL)
        return "Use two buffers. To work in one, have the root, and only the root, pass "
               "MPI_IN_PLACE as the buffer to send from.";
    return "Use two buffers. To work in one, have every rank pass MPI_IN_PLACE as the buffer to "
           "send from.";
}

__attribute__((noreturn)) static void refuse_one_buffer(const struct rl_collective *collective)
{
    rl_refuse(collective->site, "invalid-argument", how_to_work_in_place(collective),
              "%s is given the same buffer to send from and to receive into", collective->name);
}

static void require_place_for_in_place(const struct rl_collective *collective)
{
    const struct rl_exchange *x = collective->exchange;
    if (collective->group->is_inter)
        return; /* there it is never allowed, and MPI refuses it */
    const struct share_counts share_counts = share_counts_of(collective);
    const bool is_out = x->out.buffer == MPI_IN_PLACE && share_counts.out > 0;
    const bool is_in = x->in.buffer == MPI_IN_PLACE && share_counts.in > 0;
    const char *advice = how_to_work_in_place(collective);
    if (x->flow == RL_FLOW_BROADCAST && (is_out || is_in))
        rl_refuse(collective->site, "invalid-argument", advice, "%s cannot take MPI_IN_PLACE",
                  collective->name);
    if (x->flow == RL_FLOW_SCATTER ? is_out : is_in)
        rl_refuse(collective->site, "invalid-argument", advice,
                  "%s is given MPI_IN_PLACE as the buffer to %s", collective->name,
                  x->flow == RL_FLOW_SCATTER ? "send from" : "receive into");
    if ((is_out || is_in) && collective->root != MPI_PROC_NULL && !rl_is_root(collective))
        rl_refuse(collective->site, "invalid-argument", advice,
                  "%s is given MPI_IN_PLACE by a rank that is not the root", collective->name);
}

void rl_require_sound_buffers(const struct rl_collective *collective)
{
    const struct rl_exchange *x = collective->exchange;
    if (collective->group->rank < 0)
        return;
    if (x->out.buffer == MPI_IN_PLACE || x->in.buffer == MPI_IN_PLACE)
        require_place_for_in_place(collective);
    else if (x->op != NULL && x->out.buffer == x->in.buffer && x->out.count > 0 &&
             x->out.buffer != MPI_BOTTOM && share_counts_of(collective).in > 0 &&
             rl_payload(1, x->out.type) > 0)
        refuse_one_buffer(collective);
}

/* A share for a neighbour that is missing goes unused, so only the first one's type is judged. */
static void check_neighbours_types(const struct rl_collective *collective)
{
    const struct rl_exchange *x = collective->exchange;
    const struct rl_degrees degrees = rl_degrees_in(collective->group, x->topology);
    struct rl_buffer_use out = {.held.site = collective->site};
    struct rl_buffer_use in = {.held = {.site = collective->site, .is_filled = true}};
    rl_add_shares(&out.spans, &x->out, 0, degrees.out > 0);
    rl_add_shares(&in.spans, &x->in, 0, degrees.in > 0);
    rl_check_buffer_type(&out);
    rl_check_buffer_type(&in);
    rl_spans_free(&out.spans);
    rl_spans_free(&in.spans);
}

/* With a bad root MPI has the better message. */
static bool has_known_buffers(const struct rl_collective *collective)
{
    const struct rl_group *group = collective->group;
    return !rl_takes_no_part(collective) && group->size > 0 &&
           !(group->is_inter && collective->exchange->flow == RL_FLOW_REDUCE_SCATTER) &&
           (collective->root == MPI_PROC_NULL || rl_is_root(collective) ||
            rl_world_rank(group, collective->root) >= 0);
}

void rl_note_collective_read(const struct rl_collective *collective)
{
    if (!rl_is_one_sided || !has_known_buffers(collective))
        return;
    struct rl_watch *watch = rl_watch_new(collective->site);
    add_buffers(watch, collective);
    rl_buffer_use_note_read(&watch->read);
    rl_watch_free(watch);
}

struct rl_watch *rl_watch_collective(const struct rl_collective *collective)
{
    const struct rl_exchange *x = collective->exchange;
    struct rl_group *group = collective->group;
    struct rl_watch *watch = rl_watch_new(collective->site);
    if (rl_takes_no_part(collective))
        return watch;
    if (x->op != NULL)
        rl_named = (struct rl_named){collective->site, x, x->out.count, x->out.type, 0, x->op};
    if (x->op == MPI_REPLACE || x->op == MPI_NO_OP)
        rl_refuse(collective->site, "invalid-argument", NULL,
                  "%s is only for windows, and %s cannot use it", rl_reduction_name(x->op),
                  collective->name);
    if (!has_known_buffers(collective))
        return watch;
    rl_require_separate_shares(collective, x->topology != NULL
                                               ? rl_degrees_in(group, x->topology).in
                                               : share_counts_of(collective).in);
    if (x->topology != NULL)
        check_neighbours_types(collective);
    add_buffers(watch, collective);
    watch->read.op = watch->filled.op = x->op;
    watch->filled.is_read_first = x->op != NULL && x->out.buffer == MPI_IN_PLACE;
    /* A buffer that is too small runs into its neighbour, and that is not the mistake. */
    rl_buffer_use_check(&watch->read);
    rl_buffer_use_check(&watch->filled);
    if (rl_spans_overlap(&watch->read.spans, &watch->filled.spans))
        refuse_one_buffer(collective);
    return watch;
}
