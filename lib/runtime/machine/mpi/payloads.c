/*
 * The real bytes. They leave when the program sends them, from a copy, since the model may finish
 * a send long before its receiver runs. They are received when the model says that they have come.
 */
#include "machine/mpi/layer.h"

#include <limits.h>
#include <stdlib.h>

enum {
    LABEL_BITS = 29, /* Open MPI's tags have 31 */
    UNUSED_TAG = 1 << (LABEL_BITS + 1),
    FEW_SENDS = 64,
    FEW_BYTES = 1 << 20
};

struct copy {
    int sends;
    int size;
    char bytes[];
};

static MPI_Comm carrier;

/* Real sends that may be unfinished. They are tested when they have doubled, in count or bytes. */
static struct {
    MPI_Request *requests;
    struct copy **copies;
    int count, room;
    size_t bytes;
    int count_limit;
    size_t byte_limit;
} sent;

static void progress(void)
{
    int found;
    if (rl_mpi_is_modelled)
        PMPI_Iprobe(rl_own_rank, UNUSED_TAG, carrier, &found, MPI_STATUS_IGNORE);
}

void rl_payloads_begin(void)
{
    PMPI_Comm_dup(MPI_COMM_WORLD, &carrier);
    PMPI_Comm_set_errhandler(carrier, MPI_ERRORS_RETURN);
    rl_add_real_progress(progress);
}

uint64_t rl_bytes_of(struct rl_buffer buffer)
{
    MPI_Count size = 0;
    if (buffer.count > 0)
        PMPI_Type_size_x(buffer.type, &size);
    return (uint64_t)size * (uint64_t)buffer.count;
}

bool rl_is_derived_type(MPI_Datatype type)
{
    int integers, addresses, types, combiner = MPI_COMBINER_NAMED;
    if (rl_mpi_is_modelled && type != NULL && type != MPI_DATATYPE_NULL)
        PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
    return combiner != MPI_COMBINER_NAMED;
}

MPI_Datatype rl_hold_type(MPI_Datatype type)
{
    if (rl_is_derived_type(type))
        PMPI_Type_dup(type, &type);
    return type;
}

void rl_drop_type(MPI_Datatype type)
{
    if (rl_is_derived_type(type))
        PMPI_Type_free(&type);
}

static void *resized(void *memory, size_t bytes)
{
    if ((memory = realloc(memory, bytes)) == NULL)
        rl_cannot_model("Use a smaller input.", "there is no memory for a copy of this message");
    return memory;
}

static void free_finished_copies(void)
{
    int finished, *places = resized(NULL, (size_t)(sent.count + 1) * sizeof *places), kept = 0;
    PMPI_Testsome(sent.count, sent.requests, &finished, places, MPI_STATUSES_IGNORE);
    free(places);
    for (int i = 0; i < sent.count; i++) {
        struct copy *copy = sent.copies[i];
        if (sent.requests[i] != MPI_REQUEST_NULL) {
            sent.requests[kept] = sent.requests[i];
            sent.copies[kept++] = copy;
        } else if (--copy->sends == 0) {
            sent.bytes -= (size_t)copy->size;
            free(copy);
        }
    }
    sent.count = kept;
    sent.count_limit = 2 * kept + FEW_SENDS;
    sent.byte_limit = 2 * sent.bytes + FEW_BYTES;
}

void rl_send_payload(struct rl_buffer buffer, const int targets[], int count, uint64_t label)
{
    const uint64_t bytes = rl_bytes_of(buffer);
    if (bytes > INT_MAX)
        rl_cannot_model("Send it in pieces.",
                        "a modelled machine takes no message of 2 GiB or more");
    if (count == 0)
        return;
    if (sent.count + count > sent.count_limit || sent.bytes + bytes > sent.byte_limit)
        free_finished_copies();
    if (sent.count + count > sent.room) {
        sent.room = 2 * (sent.count + count);
        sent.requests = resized(sent.requests, (size_t)sent.room * sizeof(MPI_Request));
        sent.copies = resized(sent.copies, (size_t)sent.room * sizeof(struct copy *));
    }
    struct copy *copy = resized(NULL, sizeof *copy + bytes);
    *copy = (struct copy){.sends = count};
    if (bytes > 0)
        PMPI_Pack(buffer.address, buffer.count, buffer.type, copy->bytes, (int)bytes, &copy->size,
                  carrier);
    sent.bytes += bytes;
    for (int i = 0; i < count; i++) {
        sent.copies[sent.count] = copy;
        PMPI_Isend(copy->bytes, copy->size, MPI_PACKED, targets[i], (int)label, carrier,
                   &sent.requests[sent.count++]);
    }
}

uint64_t rl_label_of_message(void)
{
    static uint64_t count;
    return count++ % (1 << LABEL_BITS);
}

uint64_t rl_label_of_collective(uint64_t key, int slot)
{
    return (key + (uint64_t)slot) % (1 << LABEL_BITS) | 1 << LABEL_BITS;
}

struct arrival {
    MPI_Request request;
    MPI_Status *status;
    int result;
};

static bool has_arrived(void *context)
{
    struct arrival *arrival = context;
    int is_done;
    arrival->result = PMPI_Test(&arrival->request, &is_done, arrival->status);
    return is_done || arrival->result != MPI_SUCCESS;
}

int rl_receive_payload(struct rl_buffer buffer, int source, uint64_t label, MPI_Status *status)
{
    struct arrival arrival = {.status = status};
    TRY(PMPI_Irecv(buffer.address, buffer.count, buffer.type, source, (int)label, carrier,
                   &arrival.request));
    rl_progress_until(has_arrived, &arrival, source);
    return arrival.result;
}
