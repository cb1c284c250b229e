/* Point-to-point calls. A modelled tag holds the sender's rank in the communicator, above MPI's. */
#include "machine/mpi/layer.h"

#include <stdlib.h>

enum {
    RANK_SHIFT = 32
};

#define TAG_BITS UINT64_C(0xffffffff)

static bool is_member(const struct rl_team *team, int rank)
{
    return rank >= 0 && rank < team->size;
}

/* The real library judges the arguments, in a call that has no peer and so moves nothing. */
static int prepare_send(struct rl_buffer buffer, int to, int tag, MPI_Comm comm,
                        enum rl_send_mode mode, struct rl_modelled_request **made)
{
    struct rl_team *team;
    TRY(rl_team_of(comm, &team));
    TRY(PMPI_Send(buffer.address, buffer.count, buffer.type,
                  is_member(team, to) ? MPI_PROC_NULL : to, tag, comm));
    struct rl_request_state *send = &(*made = rl_new_request(comm))->state;
    send->buffer = (struct rl_buffer){buffer.address, buffer.count, rl_hold_type(buffer.type)};
    send->mode = mode;
    send->has_no_peer = to == MPI_PROC_NULL;
    if (!send->has_no_peer)
        send->message =
            (struct rl_sim_message){.target = team->members[to],
                                    .channel = team->id,
                                    .tag = (uint64_t)team->rank << RANK_SHIFT | (uint64_t)tag,
                                    .bytes = rl_bytes_of(buffer),
                                    .is_synchronous = mode == RL_SYNCHRONOUS_SEND};
    return MPI_SUCCESS;
}

static int pattern_of(struct rl_buffer buffer, int from, int tag, MPI_Comm comm,
                      struct rl_sim_pattern *pattern)
{
    struct rl_team *team;
    TRY(rl_team_of(comm, &team));
    const bool is_valid = is_member(team, from) || from == MPI_ANY_SOURCE;
    TRY(PMPI_Recv(buffer.address, buffer.count, buffer.type, is_valid ? MPI_PROC_NULL : from, tag,
                  comm, MPI_STATUS_IGNORE));
    *pattern = (struct rl_sim_pattern){.source = is_member(team, from) ? team->members[from]
                                                                       : RL_SIM_ANY_SOURCE,
                                       .channel = team->id,
                                       .tag = (uint64_t)tag,
                                       .ignore = tag == MPI_ANY_TAG ? UINT64_MAX : ~TAG_BITS};
    return MPI_SUCCESS;
}

static void describe(const struct rl_sim_message *message, MPI_Status *status)
{
    status->MPI_SOURCE = (int)(message->tag >> RANK_SHIFT);
    status->MPI_TAG = (int)(message->tag & TAG_BITS);
}

static void take_payload(struct rl_activity *activity)
{
    struct rl_request_state *receive = &RL_REQUEST_OF(activity)->state;
    if (!rl_mpi_is_modelled) /* the program has left it unfinished at MPI_Finalize */
        return;
    PMPI_Status_set_cancelled(&receive->status, activity->is_cancelled);
    if (!activity->is_cancelled) {
        receive->status.MPI_ERROR = rl_receive_payload(receive->buffer, activity->message.source,
                                                       activity->message.label, &receive->status);
        describe(&activity->message, &receive->status);
        rl_charge_packing(receive->buffer);
    }
    rl_request_completed(activity);
}

static struct rl_modelled_request *new_receive(struct rl_buffer buffer, MPI_Comm comm)
{
    struct rl_modelled_request *request = rl_new_request(comm);
    request->state.buffer =
        (struct rl_buffer){buffer.address, buffer.count, rl_hold_type(buffer.type)};
    request->state.activity.on_completion = take_payload;
    return request;
}

static int prepare_receive(struct rl_buffer buffer, int from, int tag, MPI_Comm comm,
                           struct rl_modelled_request **made)
{
    struct rl_sim_pattern pattern;
    TRY(pattern_of(buffer, from, tag, comm, &pattern));
    *made = new_receive(buffer, comm);
    (*made)->state.pattern = pattern;
    (*made)->state.has_no_peer = from == MPI_PROC_NULL;
    return MPI_SUCCESS;
}

static void start(struct rl_modelled_request *request)
{
    struct rl_request_state *state = &request->state;
    state->is_active = true;
    if (state->has_no_peer) {
        state->status.MPI_SOURCE = MPI_PROC_NULL;
        rl_complete_now(request);
        return;
    }
    if (state->mode == RL_NO_SEND) {
        rl_start_receive(&state->activity, state->pattern);
        return;
    }
    rl_charge_packing(state->buffer);
    state->message.label = rl_label_of_message();
    rl_send_payload(state->buffer, &state->message.target, 1, state->message.label);
    if (state->mode != RL_BUFFERED_SEND) {
        rl_start_send(&state->activity, state->message);
        return;
    }
    struct rl_modelled_request *buffered = rl_new_request(state->comm);
    rl_start_send(&buffered->state.activity, state->message);
    rl_abandon(buffered);
    rl_complete_now(request);
}

static int hand_out(struct rl_modelled_request *request, bool is_persistent, MPI_Request *handle)
{
    request->state.is_persistent = is_persistent;
    request->state.is_active = false;
    if (!is_persistent)
        start(request);
    *handle = rl_handle_of(request);
    return MPI_SUCCESS;
}

#define SENT const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm
#define PREPARE_SEND(mode)                                                                 \
    struct rl_modelled_request *request;                                                   \
    TRY(prepare_send((struct rl_buffer){(void *)buffer, count, type}, to, tag, comm, mode, \
                     &request))

#define SENDS(blocking, immediate, mode)                                                         \
    MODEL(blocking, (SENT), (buffer, count, type, to, tag, comm))                                \
    {                                                                                            \
        PREPARE_SEND(mode);                                                                      \
        start(request);                                                                          \
        return rl_finish_request(request, MPI_STATUS_IGNORE);                                    \
    }                                                                                            \
    MODEL(immediate, (SENT, MPI_Request * handle), (buffer, count, type, to, tag, comm, handle)) \
    {                                                                                            \
        PREPARE_SEND(mode);                                                                      \
        return hand_out(request, false, handle);                                                 \
    }                                                                                            \
    MODEL(blocking##_init, (SENT, MPI_Request * handle),                                         \
          (buffer, count, type, to, tag, comm, handle))                                          \
    {                                                                                            \
        PREPARE_SEND(mode);                                                                      \
        return hand_out(request, true, handle);                                                  \
    }

SENDS(Send, Isend, RL_STANDARD_SEND)
SENDS(Rsend, Irsend, RL_STANDARD_SEND)
SENDS(Ssend, Issend, RL_SYNCHRONOUS_SEND)
SENDS(Bsend, Ibsend, RL_BUFFERED_SEND)

#define RECEIVED void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm
#define PREPARE_RECEIVE()                \
    struct rl_modelled_request *request; \
    TRY(prepare_receive((struct rl_buffer){buffer, count, type}, from, tag, comm, &request))

MODEL(Recv, (RECEIVED, MPI_Status *status), (buffer, count, type, from, tag, comm, status))
{
    PREPARE_RECEIVE();
    start(request);
    return rl_finish_request(request, status);
}

MODEL(Irecv, (RECEIVED, MPI_Request *handle), (buffer, count, type, from, tag, comm, handle))
{
    PREPARE_RECEIVE();
    return hand_out(request, false, handle);
}

MODEL(Recv_init, (RECEIVED, MPI_Request *handle), (buffer, count, type, from, tag, comm, handle))
{
    PREPARE_RECEIVE();
    return hand_out(request, true, handle);
}

MODEL(Start, (MPI_Request * handle), (handle))
{
    struct rl_modelled_request *request = handle != NULL ? rl_find_request(*handle) : NULL;
    if (request == NULL)
        return PMPI_Start(handle);
    if (!request->state.is_persistent || request->state.is_active)
        return rl_raise(MPI_COMM_WORLD, MPI_ERR_REQUEST);
    start(request);
    return MPI_SUCCESS;
}

MODEL(Startall, (int count, MPI_Request handles[]), (count, handles))
{
    for (int i = 0; i < count; i++)
        TRY(model_Start(&handles[i]));
    return MPI_SUCCESS;
}

MODEL(Sendrecv,
      (const void *sent, int sent_count, MPI_Datatype sent_type, int to, int sent_tag, RECEIVED,
       MPI_Status *status),
      (sent, sent_count, sent_type, to, sent_tag, buffer, count, type, from, tag, comm, status))
{
    struct rl_modelled_request *send;
    PREPARE_RECEIVE();
    TRY(prepare_send((struct rl_buffer){(void *)sent, sent_count, sent_type}, to, sent_tag, comm,
                     RL_STANDARD_SEND, &send));
    start(send);
    start(request);
    rl_await_all((struct rl_activity *[]){&send->state.activity, &request->state.activity}, 2);
    rl_abandon(send);
    return rl_finish_request(request, status);
}

MODEL(Sendrecv_replace,
      (void *buffer, int count, MPI_Datatype type, int to, int sent_tag, int from, int tag,
       MPI_Comm comm, MPI_Status *status),
      (buffer, count, type, to, sent_tag, from, tag, comm, status))
{
    return model_Sendrecv(buffer, count, type, to, sent_tag, buffer, count, type, from, tag, comm,
                          status);
}

/* A message that a matched probe has taken. Its address serves as the program's handle. */
struct claim {
    const struct rl_sim_message *message;
    MPI_Comm comm;
};

/* With `found` NULL it waits, and with `claimed` NULL it leaves the message where it is. */
static int probe(int from, int tag, MPI_Comm comm, int *found, MPI_Message *claimed,
                 MPI_Status *status)
{
    struct rl_sim_pattern pattern;
    TRY(pattern_of((struct rl_buffer){.type = MPI_BYTE}, from, tag, comm, &pattern));
    if (from == MPI_PROC_NULL) {
        if (claimed != NULL)
            *claimed = MPI_MESSAGE_NO_PROC;
        return PMPI_Iprobe(from, tag, comm, found != NULL ? found : &(int){0}, status);
    }
    const uint64_t what = rl_mix(pattern.channel + pattern.tag, (uint64_t)pattern.source);
    rl_poll((const void *)(uintptr_t)what); // NOLINT(performance-no-int-to-ptr)
    const struct rl_sim_message *message;
    while ((message = rl_find_message(pattern)) == NULL && found == NULL)
        rl_await_news(RL_SIM_NEVER);
    if (found != NULL)
        *found = message != NULL;
    if (message == NULL)
        return MPI_SUCCESS;
    rl_poll_succeeded();
    if (status != MPI_STATUS_IGNORE) {
        describe(message, status);
        PMPI_Status_set_elements_x(status, MPI_BYTE, (MPI_Count)message->bytes);
        PMPI_Status_set_cancelled(status, false);
    }
    if (claimed != NULL) {
        struct claim *claim = rl_probe_memory(sizeof *claim);
        *claim = (struct claim){message, comm};
        rl_claim_message(message);
        *claimed = (MPI_Message)claim;
    }
    return MPI_SUCCESS;
}

MODEL(Probe, (int from, int tag, MPI_Comm comm, MPI_Status *status), (from, tag, comm, status))
{
    return probe(from, tag, comm, NULL, NULL, status);
}

MODEL(Iprobe, (int from, int tag, MPI_Comm comm, int *found, MPI_Status *status),
      (from, tag, comm, found, status))
{
    return probe(from, tag, comm, found, NULL, status);
}

MODEL(Mprobe, (int from, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status),
      (from, tag, comm, message, status))
{
    return probe(from, tag, comm, NULL, message, status);
}

MODEL(Improbe,
      (int from, int tag, MPI_Comm comm, int *found, MPI_Message *message, MPI_Status *status),
      (from, tag, comm, found, message, status))
{
    return probe(from, tag, comm, found, message, status);
}

MODEL(Imrecv,
      (void *buffer, int count, MPI_Datatype type, MPI_Message *message, MPI_Request *handle),
      (buffer, count, type, message, handle))
{
    if (*message == MPI_MESSAGE_NULL)
        return PMPI_Imrecv(buffer, count, type, message, handle);
    struct claim *claim = *message != MPI_MESSAGE_NO_PROC ? (struct claim *)*message : NULL;
    *message = MPI_MESSAGE_NULL;
    if (claim == NULL)
        return model_Irecv(buffer, count, type, MPI_PROC_NULL, 0, MPI_COMM_WORLD, handle);
    struct rl_modelled_request *request =
        new_receive((struct rl_buffer){buffer, count, type}, claim->comm);
    rl_start_claimed_receive(&request->state.activity, claim->message);
    free(claim);
    *handle = rl_handle_of(request);
    return MPI_SUCCESS;
}

MODEL(Mrecv, (void *buffer, int count, MPI_Datatype type, MPI_Message *message, MPI_Status *status),
      (buffer, count, type, message, status))
{
    MPI_Request handle;
    TRY(model_Imrecv(buffer, count, type, message, &handle));
    return rl_finish_request(rl_find_request(handle), status);
}
