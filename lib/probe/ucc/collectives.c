/*
 * UCC's collectives and its progress. The UCP probe leaves alone what UCC does beneath them, so
 * this is where a collective is counted and where a rank that waits for one gives up its core.
 */
#include "probe/core/complaints.h"
#include "probe/core/handles.h"
#include "probe/core/idle.h"

#include <dlfcn.h>
#include <ucc/api/ucc.h>

/* Not RTLD_NEXT, which misses a library that an MPI plug-in has loaded for itself. */
static void *find(void *_Atomic *known, const char *name)
{
    if (*known == NULL) {
        void *library = dlopen("libucc.so.1", RTLD_LAZY);
        if (library == NULL || (*known = dlsym(library, name)) == NULL)
            rl_refuse(0, "unsupported", NULL, "the probe cannot find UCC: %s", dlerror());
    }
    return *known;
}

#define REAL(function)                                   \
    __extension__({                                      \
        static void *_Atomic known;                      \
        (__typeof__(function) *)find(&known, #function); \
    })

struct collective {
    struct rl_handle handle; /* its request */
    const char *name;
    struct rl_pending pending;
    bool posted;
};

static struct rl_handles collectives;
static __thread uint32_t spins;

/* UCC has one call for them all. Traffic takes a collective's name from its site, so each gets one.
 */
static const char *name_of(ucc_coll_type_t type)
{
    static const struct {
        ucc_coll_type_t type;
        const char *name;
    } names[] = {
        {UCC_COLL_TYPE_ALLGATHER, "UCC_allgather"}, {UCC_COLL_TYPE_ALLREDUCE, "UCC_allreduce"},
        {UCC_COLL_TYPE_ALLTOALL, "UCC_alltoall"},   {UCC_COLL_TYPE_BARRIER, "UCC_barrier"},
        {UCC_COLL_TYPE_BCAST, "UCC_bcast"},         {UCC_COLL_TYPE_GATHER, "UCC_gather"},
        {UCC_COLL_TYPE_REDUCE, "UCC_reduce"},       {UCC_COLL_TYPE_SCATTER, "UCC_scatter"},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (names[i].type == type)
            return names[i].name;
    return "UCC_collective";
}

static uint64_t width_of(ucc_datatype_t type)
{
    static const struct {
        ucc_datatype_t type;
        uint64_t bytes;
    } widths[] = {
        {UCC_DT_INT8, 1},    {UCC_DT_UINT8, 1},    {UCC_DT_INT16, 2},  {UCC_DT_UINT16, 2},
        {UCC_DT_FLOAT16, 2}, {UCC_DT_BFLOAT16, 2}, {UCC_DT_INT32, 4},  {UCC_DT_UINT32, 4},
        {UCC_DT_FLOAT32, 4}, {UCC_DT_INT64, 8},    {UCC_DT_UINT64, 8}, {UCC_DT_FLOAT64, 8},
    };
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++)
        if (widths[i].type == type)
            return widths[i].bytes;
    return 0;
}

static bool is_root(const ucc_coll_args_t *args, ucc_team_h team)
{
    ucc_team_attr_t own = {.mask = UCC_TEAM_ATTR_FIELD_EP};
    return REAL(ucc_team_get_attr)(team, &own) == UCC_OK && own.ep == args->root;
}

/* As for MPI, what this rank contributes. Only the three whose buffers have one plain shape. */
static uint64_t payload_of(const ucc_coll_args_t *args, ucc_team_h team)
{
    const bool in_place =
        (args->mask & UCC_COLL_ARGS_FIELD_FLAGS) && (args->flags & UCC_COLL_ARGS_FLAG_IN_PLACE);
    const ucc_coll_buffer_info_t *buffer = NULL;
    if (args->coll_type == UCC_COLL_TYPE_ALLREDUCE)
        buffer = &args->dst.info;
    else if (args->coll_type == UCC_COLL_TYPE_REDUCE)
        buffer = in_place && is_root(args, team) ? &args->dst.info : &args->src.info;
    else if (args->coll_type == UCC_COLL_TYPE_BCAST && is_root(args, team))
        buffer = &args->src.info;
    return buffer != NULL ? buffer->count * width_of(buffer->datatype) : 0;
}

/* True inside MPI, whose own call is the one that counts and that knows how to idle. */
static bool is_nested(void)
{
    return rl_current_call() != NULL;
}

ucc_status_t ucc_collective_init(ucc_coll_args_t *args, ucc_coll_req_h *request, ucc_team_h team)
{
    const ucc_status_t status = REAL(ucc_collective_init)(args, request, team);
    if (status != UCC_OK || !rl_recording())
        return status;
    struct collective *made = rl_handle_at(&collectives, *request, sizeof *made);
    made->name = name_of(args->coll_type);
    made->posted = false;
    made->pending.op = (struct rl_op){.api = RL_API_UCC,
                                      .kind = RL_OP_COLLECTIVE,
                                      .peer = RL_PEER_NONE,
                                      .bytes = payload_of(args, team),
                                      .flags = RL_OP_OPAQUE | (is_nested() ? RL_OP_NESTED : 0)};
    return status;
}

/* ucc_collective_test is inline, so the end shows only when the request is next handed in. */
static void note_end(struct collective *collective, uint32_t site)
{
    if (collective->posted)
        rl_note_finish(site, &collective->pending);
    collective->posted = false;
}

ucc_status_t ucc_collective_post(ucc_coll_req_h request)
{
    struct collective *collective = rl_handle_find(&collectives, request);
    if (collective == NULL)
        return REAL(ucc_collective_post)(request);
    const uint32_t site = rl_site(RL_API_UCC, collective->name, RL_CALLER());
    note_end(collective, site);
    struct rl_call call;
    rl_enter(&call, site, RL_WAIT_NONE, NULL, 0);
    rl_start(&collective->pending);
    const ucc_status_t status = REAL(ucc_collective_post)(request);
    rl_leave(&call, NULL, 0);
    collective->posted = true;
    spins = 0;
    return status;
}

ucc_status_t ucc_collective_finalize(ucc_coll_req_h request)
{
    struct collective *collective = rl_handle_find(&collectives, request);
    if (collective == NULL)
        return REAL(ucc_collective_finalize)(request);
    const uint32_t site = rl_site(RL_API_UCC, __func__, RL_CALLER());
    if (collective->posted && ucc_collective_test(request) == UCC_INPROGRESS && !is_nested())
        rl_refuse(site, "call-order",
                  "Posting only starts a collective. Call ucc_context_progress until "
                  "ucc_collective_test no longer gives UCC_INPROGRESS.",
                  "a collective is finalized while it is still in progress");
    note_end(collective, site);
    rl_note_call(site, NULL, false);
    return REAL(ucc_collective_finalize)(request);
}

/* It does not say whether it found work, so every call is taken for an idle one. */
ucc_status_t ucc_context_progress(ucc_context_h context)
{
    const ucc_status_t status = REAL(ucc_context_progress)(context);
    if (rl_recording() && !is_nested())
        rl_idle(rl_site(RL_API_UCC, __func__, RL_CALLER()), &spins);
    return status;
}

/* A team's calls are noted once each, when they have stopped saying "in progress". */
static ucc_status_t note_team_call(ucc_status_t status, const char *name, const void *caller)
{
    if (!rl_recording() || is_nested())
        return status;
    if (status == UCC_INPROGRESS)
        rl_idle(rl_site(RL_API_UCC, name, caller), &spins);
    else
        rl_note_call(rl_site(RL_API_UCC, name, caller), NULL, false);
    return status;
}

ucc_status_t ucc_team_create_post(ucc_context_h *contexts, uint32_t count,
                                  const ucc_team_params_t *params, ucc_team_h *team)
{
    return note_team_call(REAL(ucc_team_create_post)(contexts, count, params, team), __func__,
                          RL_CALLER());
}

ucc_status_t ucc_team_create_test(ucc_team_h team)
{
    return note_team_call(REAL(ucc_team_create_test)(team), __func__, RL_CALLER());
}

ucc_status_t ucc_team_destroy(ucc_team_h team)
{
    return note_team_call(REAL(ucc_team_destroy)(team), __func__, RL_CALLER());
}
