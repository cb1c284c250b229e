#include "machine/mpi/exchange.h"

#include <stdlib.h>
#include <string.h>

enum {
    SLOT_OF_WHOLE = 1
};

int rl_exchange_begin(struct rl_modelled_exchange *exchange, MPI_Comm comm,
                      enum rl_sim_collective_kind kind, int root)
{
    TRY(rl_team_of(comm, &exchange->team));
    if (root < 0 || root >= exchange->team->size)
        return rl_raise(comm, MPI_ERR_ROOT);
    exchange->comm = comm;
    exchange->error = MPI_SUCCESS;
    exchange->timing = rl_next_collective(exchange->team, kind, root);
    exchange->timing.gives = exchange->gives;
    exchange->timing.takes = exchange->takes;
    for (int peer = 0; peer < exchange->team->size; peer++)
        exchange->gives[peer] = exchange->takes[peer] = RL_SIM_NO_MESSAGE;
    exchange->takings = (struct rl_takings){.key = exchange->timing.key};
    return MPI_SUCCESS;
}

struct rl_buffer rl_part_of(const void *address, MPI_Aint index, int count, MPI_Datatype type)
{
    MPI_Aint lower, extent = 0;
    if (index != 0)
        PMPI_Type_get_extent(type, &lower, &extent);
    return (struct rl_buffer){(char *)address + index * extent, count, type};
}

/* The real library judges it, as for a message. */
static bool is_valid(struct rl_modelled_exchange *exchange, struct rl_buffer buffer)
{
    if (exchange->error == MPI_SUCCESS)
        exchange->error = buffer.address == MPI_IN_PLACE
                              ? rl_raise(exchange->comm, MPI_ERR_ARG)
                              : PMPI_Send(buffer.address, buffer.count, buffer.type, MPI_PROC_NULL,
                                          0, exchange->comm);
    return exchange->error == MPI_SUCCESS;
}

/* In the v forms an empty share is no message. */
static void add_bytes(uint64_t *total, struct rl_buffer buffer)
{
    const uint64_t bytes = rl_bytes_of(buffer);
    if (bytes > 0)
        *total = *total != RL_SIM_NO_MESSAGE ? *total + bytes : bytes;
}

void rl_give(struct rl_modelled_exchange *exchange, struct rl_buffer buffer, int first, int last,
             int slot)
{
    if (!is_valid(exchange, buffer) || rl_bytes_of(buffer) == 0)
        return;
    rl_charge_packing(buffer);
    for (int peer = first; peer <= last; peer++)
        add_bytes(&exchange->gives[peer], buffer);
    rl_send_payload(buffer, &exchange->team->members[first], last - first + 1,
                    rl_label_of_collective(exchange->timing.key, slot));
}

static void expect(struct rl_modelled_exchange *exchange, struct rl_buffer buffer, int from,
                   int slot)
{
    add_bytes(&exchange->takes[from], buffer);
    struct rl_takings *takings = &exchange->takings;
    if (takings->count == takings->room) {
        takings->room += exchange->team->size;
        struct rl_share *shares = rl_probe_memory((size_t)takings->room * sizeof *shares);
        if (takings->shares != NULL)
            memcpy(shares, takings->shares, (size_t)takings->count * sizeof *shares);
        free(takings->shares);
        takings->shares = shares;
    }
    buffer.type = rl_hold_type(buffer.type);
    takings->shares[takings->count++] =
        (struct rl_share){buffer, exchange->team->members[from], slot};
}

void rl_take(struct rl_modelled_exchange *exchange, struct rl_buffer buffer, int from, int slot)
{
    if (!is_valid(exchange, buffer) || rl_bytes_of(buffer) == 0)
        return;
    if (exchange->takings.op == NULL || exchange->takings.count == 0)
        rl_charge_packing(buffer);
    expect(exchange, buffer, from, slot);
}

void rl_combine(struct rl_modelled_exchange *exchange, struct rl_buffer buffer, MPI_Op op)
{
    char in = 0, out = 0;
    if (exchange->error == MPI_SUCCESS)
        exchange->error = PMPI_Reduce_local(&in, &out, 0, buffer.type, op);
    exchange->takings.op = op;
    if (exchange->error == MPI_SUCCESS)
        exchange->timing.bytes = rl_bytes_of(buffer);
    /* SHARP has no product, and cannot run the program's own operation. */
    const MPI_Op of_switches[] = {MPI_SUM,  MPI_MIN, MPI_MAX, MPI_MINLOC, MPI_MAXLOC, MPI_LAND,
                                  MPI_BAND, MPI_LOR, MPI_BOR, MPI_LXOR,   MPI_BXOR};
    exchange->timing.needs_hosts = true;
    for (size_t i = 0; i < sizeof of_switches / sizeof(MPI_Op); i++)
        exchange->timing.needs_hosts &= op != of_switches[i];
}

/* Room for a second buffer of the same shape. Free `*memory`. */
static struct rl_buffer twin_of(struct rl_buffer buffer, void **memory)
{
    MPI_Aint lower, extent, first, span;
    PMPI_Type_get_extent(buffer.type, &lower, &extent);
    PMPI_Type_get_true_extent(buffer.type, &first, &span);
    *memory = rl_probe_memory((size_t)((buffer.count - 1) * extent + span + extent));
    return (struct rl_buffer){(char *)*memory - first, buffer.count, buffer.type};
}

/* MPI_Reduce_local keeps its right operand, so the shares are combined from the last. */
static int receive_shares(struct rl_takings *takings)
{
    int result = MPI_SUCCESS;
    void *memory = NULL;
    const struct rl_buffer operand = takings->op != NULL && takings->count > 1
                                         ? twin_of(takings->shares[0].buffer, &memory)
                                         : (struct rl_buffer){0};
    for (int i = 0; i < takings->count; i++) {
        const struct rl_share *share =
            &takings->shares[memory != NULL ? takings->count - 1 - i : i];
        const bool is_operand = memory != NULL && i > 0;
        const int error = rl_receive_payload(is_operand ? operand : share->buffer, share->source,
                                             rl_label_of_collective(takings->key, share->slot),
                                             MPI_STATUS_IGNORE);
        if (error != MPI_SUCCESS)
            result = error;
        else if (is_operand)
            PMPI_Reduce_local(operand.address, share->buffer.address, operand.count, operand.type,
                              takings->op);
    }
    for (int i = 0; i < takings->count; i++)
        rl_drop_type(takings->shares[i].buffer.type);
    free(takings->shares);
    free(memory);
    return result;
}

/* The first member's job, once all have given. */
struct relay {
    struct rl_activity activity;
    struct rl_takings takings;
    struct rl_buffer whole;
    MPI_Comm comm;
    int count;
    int others[RL_MAX_RANKS];
};

struct givers {
    int count;
    struct rl_sim_op *relay;
};

static void relay_whole(struct rl_activity *activity)
{
    struct relay *relay = (struct relay *)activity;
    const int result = receive_shares(&relay->takings);
    if (result != MPI_SUCCESS)
        rl_raise(relay->comm, result);
    rl_send_payload(relay->whole, relay->others, relay->count,
                    rl_label_of_collective(relay->takings.key, SLOT_OF_WHOLE));
    rl_drop_type(relay->whole.type);
}

static void free_relay(struct rl_activity *activity)
{
    free(activity);
}

static struct rl_sim_op *prepare_relay(struct rl_modelled_exchange *exchange,
                                       struct rl_buffer whole)
{
    struct relay *relay = rl_probe_memory(sizeof *relay);
    relay->activity = (struct rl_activity){.on_arrival = relay_whole, .on_completion = free_relay};
    relay->takings = exchange->takings;
    relay->whole = (struct rl_buffer){whole.address, whole.count, rl_hold_type(whole.type)};
    relay->comm = exchange->comm;
    relay->count = exchange->team->size - 1;
    memcpy(relay->others, &exchange->team->members[1], (size_t)relay->count * sizeof(int));
    exchange->takings = (struct rl_takings){0};
    return rl_expect_interrupt(&relay->activity);
}

/* No member can be through before the last has entered, so the relay is always in time. */
void rl_pass_on(struct rl_modelled_exchange *exchange, struct rl_buffer whole)
{
    if (!is_valid(exchange, whole) || rl_bytes_of(whole) == 0)
        return;
    struct givers *givers = rl_shared_object(exchange->timing.key, sizeof *givers);
    if (exchange->team->rank == 0)
        givers->relay = prepare_relay(exchange, whole);
    else
        expect(exchange, whole, 0, SLOT_OF_WHOLE);
    if (++givers->count < exchange->team->size)
        return;
    rl_interrupt(givers->relay);
    rl_forget_shared_object(exchange->timing.key);
}

static void take_shares(struct rl_activity *activity)
{
    struct rl_request_state *state = &RL_REQUEST_OF(activity)->state;
    state->status.MPI_ERROR = receive_shares(state->collective);
    free(state->collective);
    rl_request_completed(activity);
}

int rl_exchange_start(struct rl_modelled_exchange *exchange, MPI_Request *handle)
{
    if (exchange->error != MPI_SUCCESS) {
        free(exchange->takings.shares);
        return exchange->error;
    }
    struct rl_modelled_request *request = rl_new_request(exchange->comm);
    request->state.collective = memcpy(rl_probe_memory(sizeof exchange->takings),
                                       &exchange->takings, sizeof exchange->takings);
    request->state.activity.on_completion = take_shares;
    rl_start_collective(&request->state.activity, &exchange->timing);
    if (handle == NULL)
        return rl_finish_request(request, MPI_STATUS_IGNORE);
    rl_spend(rl_own_plan->machine.network.overhead);
    *handle = rl_handle_of(request);
    return MPI_SUCCESS;
}
