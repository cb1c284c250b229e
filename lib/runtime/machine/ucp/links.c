/* The real library's part: it moves bytes between two workers, while modelled time stands still. */
#include "machine/ucp/objects.h"

#include <stdlib.h>

static const ucp_request_param_t NO_OPTIONS;

struct link *link_to(struct worker *worker, uint32_t peer)
{
    struct link **first = &worker->links[process_of(peer)];
    for (struct link *link = *first; link != NULL; link = link->next)
        if (link->peer == peer)
            return link;
    struct link *link = rl_probe_memory(sizeof *link);
    *link = (struct link){.next = *first, .peer = peer, .shared = shared_worker(peer)};
    return *first = link;
}

ucp_ep_h real_endpoint(struct worker *worker, struct link *link)
{
    if (!link->shared->is_open)
        return NULL;
    const ucp_ep_params_t params = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                                    .address = (const ucp_address_t *)link->shared->real_address};
    if (link->real == NULL && REAL(ep_create)(worker->real, &params, &link->real) != UCS_OK)
        rl_cannot_model("Leave UCX_TLS unset, or give every rank the same.",
                        "UCP has no transport to process %d", process_of(link->peer));
    return link->real;
}

struct transfer {
    void *request;
    const struct shared_worker *peer;
};

static bool is_over(void *context)
{
    const struct transfer *transfer = context;
    return REAL(request_check_status)(transfer->request) != UCS_INPROGRESS ||
           !transfer->peer->is_open;
}

static ucs_status_t finish(const struct shared_worker *peer, int process, ucs_status_ptr_t result)
{
    if (!UCS_PTR_IS_PTR(result))
        return UCS_PTR_RAW_STATUS(result);
    struct transfer transfer = {result, peer};
    if (!is_over(&transfer))
        rl_progress_until(is_over, &transfer, process);
    const ucs_status_t status = REAL(request_check_status)(result);
    REAL(request_free)(result);
    return status == UCS_INPROGRESS ? UCS_ERR_CONNECTION_RESET : status;
}

ucs_status_t finish_really(const struct link *link, ucs_status_ptr_t result)
{
    return finish(link->shared, process_of(link->peer), result);
}

static void require(ucs_status_t status)
{
    if (status != UCS_OK)
        rl_cannot_model("Is there room in /dev/shm?",
                        "UCP cannot carry a message of the modelled machine: its status is %d",
                        status);
}

/* A message to a worker that has gone is lost, as on a network. */
uint64_t send_really(struct worker *worker, struct link *link, const ucp_dt_iov_t *pieces,
                     size_t count)
{
    static const ucp_request_param_t gathered = {.op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE,
                                                 .datatype = UCP_DATATYPE_IOV};
    const uint64_t label = (uint64_t)worker->id << 32 | ++worker->messages_sent;
    if (count == 0 || (count == 1 && pieces->length == 0))
        return label;
    ucp_ep_h real = real_endpoint(worker, link);
    if (real == NULL)
        return label;
    const ucs_status_t status =
        finish_really(link, count == 1 ? REAL(tag_send_nbx)(real, pieces->buffer, pieces->length,
                                                            label, &NO_OPTIONS)
                                       : REAL(tag_send_nbx)(real, pieces, count, label, &gathered));
    if (link->shared->is_open)
        require(status);
    return label;
}

/* The real send is over, so this needs nothing of the sender, who may have gone. */
void receive_really(struct worker *worker, const struct rl_sim_message *message, void *bytes)
{
    if (message->bytes > 0)
        require(finish(worker->shared, rl_own_rank,
                       REAL(tag_recv_nbx)(worker->real, bytes, message->bytes, message->label,
                                          UINT64_MAX, &NO_OPTIONS)));
}

/* UCP would warn of these, though most are active messages or streams, of which it never does. */
static void discard_unreceived(struct worker *worker)
{
    ucp_tag_recv_info_t info;
    while (REAL(worker_progress)(worker->real) > 0)
        continue;
    while (REAL(tag_probe_nb)(worker->real, 0, 0, false, &info) != NULL) {
        void *bytes = rl_probe_memory(info.length);
        receive_really(worker,
                       &(struct rl_sim_message){.bytes = info.length, .label = info.sender_tag},
                       bytes);
        free(bytes);
    }
}

void close_links(struct worker *worker)
{
    for (int process = 0; process < rl_own_plan->processes; process++)
        for (const struct link *link = worker->links[process]; link != NULL; link = link->next)
            if (link->real != NULL && link->shared->is_open)
                finish_really(link, REAL(ep_flush_nbx)(link->real, &NO_OPTIONS));
    discard_unreceived(worker);
}
