/* Puts, gets and atomics. Each is really made, and flushed, at the moment that it reaches its
 * target. */
#include "machine/mpi/windows.h"

enum action {
    PUT,
    GET,
    ACCUMULATE,
    GET_ACCUMULATE,
    COMPARE_AND_SWAP
};

struct access {
    struct rl_window_access base;
    enum action action;
    struct rl_buffer origin, result, there;
    const void *compared;
    MPI_Aint place;
    MPI_Op op;
    struct rl_modelled_request *request; /* may be NULL */
};

static int issue(const struct access *access, int target, MPI_Win win)
{
    const struct rl_buffer origin = access->origin, result = access->result, there = access->there;
    switch (access->action) {
    case PUT:
        return PMPI_Put(origin.address, origin.count, origin.type, target, access->place,
                        there.count, there.type, win);
    case GET:
        return PMPI_Get(result.address, result.count, result.type, target, access->place,
                        there.count, there.type, win);
    case ACCUMULATE:
        return PMPI_Accumulate(origin.address, origin.count, origin.type, target, access->place,
                               there.count, there.type, access->op, win);
    case GET_ACCUMULATE:
        return PMPI_Get_accumulate(origin.address, origin.count, origin.type, result.address,
                                   result.count, result.type, target, access->place, there.count,
                                   there.type, access->op, win);
    case COMPARE_AND_SWAP:
        break;
    }
    return PMPI_Compare_and_swap(origin.address, access->compared, result.address, origin.type,
                                 target, access->place, win);
}

static void make_really(void *context)
{
    const struct access *access = context;
    if (issue(access, access->base.target, access->base.window->real) == MPI_SUCCESS)
        PMPI_Win_flush(access->base.target, access->base.window->real);
}

static void arrive(struct rl_activity *activity)
{
    struct access *access = (struct access *)activity;
    rl_call_with_peer(make_really, access, access->base.window->team->members[access->base.target]);
}

static void complete(struct rl_window_access *base)
{
    struct access *access = (struct access *)base;
    rl_drop_type(access->origin.type);
    rl_drop_type(access->result.type);
    rl_drop_type(access->there.type);
    if (access->request == NULL)
        return;
    struct rl_activity *awaited = &access->request->state.activity;
    awaited->is_complete = true;
    awaited->completed_at = base->activity.completed_at;
    rl_request_completed(awaited);
}

/* The real library judges the arguments, as for a message. */
static int start(struct access asked, int target, MPI_Win win, MPI_Request *handle)
{
    struct rl_modelled_window *window;
    TRY(rl_window_of(win, &window));
    const bool is_member = target >= 0 && target < window->team->size;
    TRY(issue(&asked, is_member ? MPI_PROC_NULL : target, win));
    if (is_member && !rl_has_epoch(window, target))
        return rl_raise_on(window, MPI_ERR_RMA_SYNC);
    if (handle != NULL)
        *handle = rl_handle_of(asked.request = rl_new_request(MPI_COMM_WORLD));
    if (!is_member) {
        if (asked.request != NULL)
            rl_complete_now(asked.request);
        return MPI_SUCCESS;
    }
    rl_charge_packing(asked.origin);
    rl_charge_packing(asked.result);
    rl_charge_packing(asked.there);
    struct access *access = rl_probe_memory(sizeof *access);
    *access = asked;
    access->base = (struct rl_window_access){.activity = {.on_arrival = arrive},
                                             .window = window,
                                             .target = target,
                                             .on_completion = complete};
    access->origin.type = rl_hold_type(asked.origin.type);
    access->result.type = rl_hold_type(asked.result.type);
    access->there.type = rl_hold_type(asked.there.type);
    rl_start_window_access(&access->base, rl_bytes_of(asked.origin), rl_bytes_of(asked.result));
    return MPI_SUCCESS;
}

#define THERE int target, MPI_Aint place, int there_count, MPI_Datatype there_type
#define AT_TARGET .there = {NULL, there_count, there_type}, .place = place
#define ORIGIN const void *origin, int count, MPI_Datatype type
#define FROM_ORIGIN .origin = {(void *)origin, count, type}
#define RESULT void *result, int result_count, MPI_Datatype result_type
#define TO_RESULT .result = {result, result_count, result_type}

/* Defines a call and its twin that gives a request. */
#define ACCESS(name, with_request, parameters, arguments, ...)                  \
    MODEL(name, (UNWRAP parameters, MPI_Win win), (UNWRAP arguments, win))      \
    {                                                                           \
        return start((struct access){__VA_ARGS__}, target, win, NULL);          \
    }                                                                           \
    MODEL(with_request, (UNWRAP parameters, MPI_Win win, MPI_Request * handle), \
          (UNWRAP arguments, win, handle))                                      \
    {                                                                           \
        return start((struct access){__VA_ARGS__}, target, win, handle);        \
    }

ACCESS(Put, Rput, (ORIGIN, THERE), (origin, count, type, target, place, there_count, there_type),
       .action = PUT, FROM_ORIGIN, AT_TARGET)
ACCESS(Get, Rget, (RESULT, THERE),
       (result, result_count, result_type, target, place, there_count, there_type), .action = GET,
       TO_RESULT, AT_TARGET)
ACCESS(Accumulate, Raccumulate, (ORIGIN, THERE, MPI_Op op),
       (origin, count, type, target, place, there_count, there_type, op), .action = ACCUMULATE,
       FROM_ORIGIN, AT_TARGET, .op = op)
ACCESS(Get_accumulate, Rget_accumulate, (ORIGIN, RESULT, THERE, MPI_Op op),
       (origin, count, type, result, result_count, result_type, target, place, there_count,
        there_type, op),
       .action = GET_ACCUMULATE,
       .origin = {(void *)origin, op != MPI_NO_OP ? count : 0,
                  op != MPI_NO_OP ? type : result_type},
       TO_RESULT, AT_TARGET, .op = op)

MODEL(Fetch_and_op,
      (const void *origin, void *result, MPI_Datatype type, int target, MPI_Aint place, MPI_Op op,
       MPI_Win win),
      (origin, result, type, target, place, op, win))
{
    return model_Get_accumulate(origin, 1, type, result, 1, type, target, place, 1, type, op, win);
}

MODEL(Compare_and_swap,
      (const void *origin, const void *compared, void *result, MPI_Datatype type, int target,
       MPI_Aint place, MPI_Win win),
      (origin, compared, result, type, target, place, win))
{
    return start((struct access){.action = COMPARE_AND_SWAP,
                                 .origin = {(void *)origin, 1, type},
                                 .result = {result, 1, type},
                                 .compared = compared,
                                 .place = place},
                 target, win, NULL);
}
