/* Reading and writing files, in all the forms that MPI has. */
#include "probe/mpi/files.h"
#include "probe/mpi/requests.h"

#include <string.h>

enum positioning {
    AT_OFFSET,
    OWN_POINTER,
    SHARED_POINTER, /* where that leads is known only inside the call, so it is not recorded */
    IN_RANK_ORDER,
};

enum {
    NOWHERE = -1
};

struct access {
    const struct rl_file_call *call;
    struct rl_file_data data;
    enum positioning positioning;
    MPI_Offset offset; /* in the view's units, or NOWHERE */
    uint64_t turn;     /* 0 unless it is collective */
    struct rl_pending transfer;
    struct rl_watch *watch; /* only in strict mode */
};

/* Open MPI reports success for both of these, and moves the wrong bytes or none. */
static void require_sound_place(const struct access *access, int64_t bytes)
{
    const int64_t unit = access->call->file->view.unit;
    if (access->positioning == AT_OFFSET && access->offset < 0 && bytes > 0)
        rl_refuse(access->call->site, "invalid-argument",
                  "Compute it as an MPI_Offset: an int overflows at 2 GiB.",
                  "the offset is %lld, and an offset cannot be negative", access->offset);
    if (unit > 0 && bytes % unit != 0)
        rl_refuse(access->call->site, "invalid-argument",
                  "After MPI_File_set_view, each access must move whole elements of its etype. To "
                  "mix types in one file, give the view the etype MPI_BYTE.",
                  "this call moves %lld bytes, but the file's view has an etype of %lld bytes",
                  (long long)bytes, (long long)unit);
}

static struct rl_buffer_use *buffer_of(struct rl_watch *watch, enum rl_op_kind kind)
{
    return kind == RL_OP_FILE_READ ? &watch->filled : &watch->read;
}

static void prepare(struct access *access)
{
    const struct rl_file_call *call = access->call;
    const struct rl_file_data *data = &access->data;
    const uint64_t bytes = rl_payload(data->count, data->type);
    rl_note_file_call(call);
    access->transfer = (struct rl_pending){.op = {.api = RL_API_MPI,
                                                  .kind = call->kind,
                                                  .channel = call->file->channel,
                                                  .peer = RL_PEER_NONE,
                                                  .bytes = bytes}};
    /* With no open file, MPI's refusal comes nearer to the cause than anything about the buffer. */
    if (!rl_strict() || call->handle == MPI_FILE_NULL)
        return;
    require_sound_place(access, (int64_t)bytes);
    access->watch = rl_watch_new(call->site);
    struct rl_buffer_use *use = buffer_of(access->watch, call->kind);
    rl_spans_add(&use->spans, (intptr_t)data->buffer, data->count, data->type);
    use->is_for_file = true;
    rl_buffer_use_check(use);
    if (access->positioning == OWN_POINTER && rl_follows_accesses(call->file) &&
        PMPI_File_get_position(call->handle, &access->offset) != MPI_SUCCESS)
        access->offset = NOWHERE;
}

/* Each rank's share follows the one before. Only rank 0 is sure to see the pointer unmoved. */
static void find_share(struct access *access)
{
    const struct rl_file *file = access->call->file;
    const int64_t units = (int64_t)access->transfer.op.bytes / (file->view.unit ?: 1);
    MPI_Offset start = 0;
    const bool is_lost = file->group->rank == 0 &&
                         PMPI_File_get_position_shared(access->call->handle, &start) != MPI_SUCCESS;
    int64_t sums[] = {start + units, is_lost};
    PMPI_Scan(MPI_IN_PLACE, sums, 2, MPI_INT64_T, MPI_SUM, file->comm);
    access->offset = sums[1] == 0 ? sums[0] - units : NOWHERE;
}

static int record(const struct access *access, int result)
{
    if (result == MPI_SUCCESS && access->offset >= 0 && rl_follows_accesses(access->call->file))
        rl_record_file_access(access->call, access->offset, access->turn, &access->data);
    return rl_file_result(access->call, result);
}

/* `status` is NULL where the call gives none. */
static void finish_transfer(struct access *access, int result, const MPI_Status *status)
{
    struct rl_op *op = &access->transfer.op;
    if (result != MPI_SUCCESS)
        op->flags |= RL_OP_WITHDRAWN;
    else if (op->kind == RL_OP_FILE_READ && status != NULL && status->_ucount < op->bytes)
        op->bytes = status->_ucount;
    rl_finish(&access->transfer);
}

static void enter_alone(struct access *access, struct rl_call *entry)
{
    prepare(access);
    rl_enter(entry, access->call->site, RL_WAIT_NONE, &access->transfer, 1);
}

static int leave_alone(struct access *access, struct rl_call *entry, int result,
                       const MPI_Status *status)
{
    finish_transfer(access, result, status);
    rl_leave(entry, NULL, 0);
    rl_watch_free(access->watch);
    return record(access, result);
}

static void enter_together(struct access *access, struct rl_collective *collective)
{
    struct rl_file *file = access->call->file;
    rl_require_no_split_access(access->call);
    prepare(access);
    access->turn = file->turns;
    rl_file_collective_enter(collective, access->call, NULL);
    if (access->positioning == IN_RANK_ORDER && rl_follows_accesses(file))
        find_share(access);
    rl_start(&access->transfer);
}

static int leave_together(struct access *access, struct rl_collective *collective, int result,
                          const MPI_Status *status)
{
    finish_transfer(access, result, status);
    rl_collective_leave(collective, result);
    rl_watch_free(access->watch);
    return record(access, result);
}

/* The file keeps the watch on the buffer until the call named `end`. */
static int leave_begun(struct access *access, struct rl_collective *collective, const char *end,
                       int result)
{
    const struct rl_file_call *call = access->call;
    if (result == MPI_SUCCESS && call->file->name != NULL) {
        call->file->split = (struct rl_split_access){call->site, end, access->watch};
        if (access->watch != NULL)
            rl_buffer_use_begin(buffer_of(access->watch, call->kind));
        access->watch = NULL;
    }
    return leave_together(access, collective, result, NULL);
}

static void enter_end(const struct rl_file_call *call, struct rl_collective *collective)
{
    const struct rl_split_access *split = &call->file->split;
    if (split->site == 0 && call->file->name != NULL && rl_strict())
        rl_refuse(call->site, "call-order", "Each _end needs its own _begin, on every rank.",
                  "%s is called with no access begun on the file", call->name);
    if (split->site != 0 && strcmp(split->end, call->name) != 0)
        rl_require_no_split_access(call);
    rl_file_collective_enter(collective, call, NULL);
}

static int leave_end(const struct rl_file_call *call, struct rl_collective *collective, int result)
{
    struct rl_watch *watch = call->file->split.watch;
    if (watch != NULL)
        rl_return_buffer(&buffer_of(watch, call->kind)->held, UINT64_MAX, call->site);
    rl_watch_free(watch);
    call->file->split = (struct rl_split_access){0};
    return rl_file_result(call, rl_collective_leave(collective, result));
}

static struct rl_pending take_turn(struct access *access)
{
    struct rl_file *file = access->call->file;
    rl_require_no_split_access(access->call);
    access->turn = file->turns;
    rl_record_file_call(access->call, NULL, 0);
    const struct rl_collective collective = {
        .group = file->group, .root = MPI_PROC_NULL, .flags = RL_OP_NO_DATA | RL_OP_MAY_BUFFER};
    return rl_collective_op(&collective, file->channel);
}

/* A collective request stands for its turn, and then the transfer is counted as it starts. */
static struct rl_request *enter_started(struct access *access, struct rl_call *entry,
                                        bool is_collective, const MPI_Request *handle)
{
    const struct rl_file_call *call = access->call;
    if (handle == NULL)
        rl_refuse_null_request(call->site);
    prepare(access);
    struct rl_request *request =
        rl_request_new(call->file->group, is_collective ? take_turn(access) : access->transfer);
    request->watch = access->watch;
    call->file->has_had_requests = true;
    rl_request_enter(entry, call->site, request);
    if (is_collective)
        rl_start(&access->transfer);
    return request;
}

static int leave_started(struct access *access, struct rl_call *entry, struct rl_request *request,
                         int result, const MPI_Request *handle)
{
    if (request->pending.op.kind == RL_OP_COLLECTIVE)
        finish_transfer(access, result, NULL);
    return record(access, rl_request_leave(entry, request, result, handle));
}

/* Each form below names its place by one of these: parameters, arguments, and the offset. */
#define PLACE_AT_OFFSET(part) part((MPI_Offset offset, ), (offset, ), offset)
#define PLACE_OWN_POINTER(part) part((), (), NOWHERE)
#define PLACE_SHARED_POINTER(part) part((), (), NOWHERE)
#define PLACE_IN_RANK_ORDER(part) part((), (), NOWHERE)
#define ITS_PARAMETERS(parameters, arguments, offset) UNWRAP parameters
#define ITS_ARGUMENTS(parameters, arguments, offset) UNWRAP arguments
#define ITS_OFFSET(parameters, arguments, offset) offset

#define BUFFER_READ void *
#define BUFFER_WRITE const void *

#define PARAMETERS(way, place) \
    MPI_File handle, PLACE_##place(ITS_PARAMETERS) BUFFER_##way buffer, int count, MPI_Datatype type
#define ARGUMENTS(place) handle, PLACE_##place(ITS_ARGUMENTS) access.data.buffer, count, type

#define DESCRIBE(way, place)                                       \
    FILE_CALL(handle);                                             \
    call.kind = RL_OP_FILE_##way;                                  \
    struct access access = {.call = &call,                         \
                            .data = {(void *)buffer, count, type}, \
                            .positioning = (place),                \
                            .offset = PLACE_##place(ITS_OFFSET)}

#define BLOCKING(name, way, place, company, entry_type)                \
    int MPI_File_##name(PARAMETERS(way, place), MPI_Status *status)    \
    {                                                                  \
        DESCRIBE(way, place);                                          \
        MPI_Status spare = {._ucount = SIZE_MAX};                      \
        if (status == MPI_STATUS_IGNORE)                               \
            status = &spare;                                           \
        entry_type entry;                                              \
        enter_##company(&access, &entry);                              \
        const int result = PMPI_File_##name(ARGUMENTS(place), status); \
        return leave_##company(&access, &entry, result, status);       \
    }

#define STARTED(name, way, place, is_collective)                                          \
    int MPI_File_##name(PARAMETERS(way, place), MPI_Request *made)                        \
    {                                                                                     \
        DESCRIBE(way, place);                                                             \
        struct rl_call entry;                                                             \
        struct rl_request *request = enter_started(&access, &entry, is_collective, made); \
        const int result = PMPI_File_##name(ARGUMENTS(place), made);                      \
        return leave_started(&access, &entry, request, result, made);                     \
    }

#define SPLIT(name, way, place)                                                               \
    int MPI_File_##name##_begin(PARAMETERS(way, place))                                       \
    {                                                                                         \
        DESCRIBE(way, place);                                                                 \
        struct rl_collective collective;                                                      \
        enter_together(&access, &collective);                                                 \
        const int result = PMPI_File_##name##_begin(ARGUMENTS(place));                        \
        return leave_begun(&access, &collective, "MPI_File_" #name "_end", result);           \
    }                                                                                         \
    int MPI_File_##name##_end(MPI_File handle, BUFFER_##way buffer, MPI_Status *status)       \
    {                                                                                         \
        FILE_CALL(handle);                                                                    \
        call.kind = RL_OP_FILE_##way;                                                         \
        struct rl_collective collective;                                                      \
        enter_end(&call, &collective);                                                        \
        return leave_end(&call, &collective, PMPI_File_##name##_end(handle, buffer, status)); \
    }

#define ALONE(name, way, place)                       \
    BLOCKING(name, way, place, alone, struct rl_call) \
    STARTED(i##name, way, place, false)

#define TOGETHER(name, way, place)                             \
    BLOCKING(name, way, place, together, struct rl_collective) \
    SPLIT(name, way, place)

#define EVERY_FORM(verb, way)                      \
    ALONE(verb, way, OWN_POINTER)                  \
    ALONE(verb##_at, way, AT_OFFSET)               \
    ALONE(verb##_shared, way, SHARED_POINTER)      \
    TOGETHER(verb##_all, way, OWN_POINTER)         \
    TOGETHER(verb##_at_all, way, AT_OFFSET)        \
    TOGETHER(verb##_ordered, way, IN_RANK_ORDER)   \
    STARTED(i##verb##_all, way, OWN_POINTER, true) \
    STARTED(i##verb##_at_all, way, AT_OFFSET, true)

EVERY_FORM(read, READ)
EVERY_FORM(write, WRITE)
