#include "../lab.h"

#include <ranklab/stage_ucp.h>

static void on_done(void *request, ucs_status_t status, const ucp_tag_recv_info_t *info, void *done)
{
    (void)request, (void)status, (void)info;
    *(bool *)done = true;
}

static void *start_receive(ucp_worker_h worker, int *buffer, size_t count, ucp_tag_t tag,
                           bool *done)
{
    const ucp_request_param_t param = {.op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK |
                                                       UCP_OP_ATTR_FIELD_USER_DATA |
                                                       UCP_OP_ATTR_FLAG_NO_IMM_CMPL,
                                       .cb.recv = on_done,
                                       .user_data = done};
    return ucp_tag_recv_nbx(worker, buffer, count * sizeof(int), tag, UINT64_MAX, &param);
}

/* Each rank but the first sends only when it has received, so one progress cannot be enough. */
static void pass_round(const rl_rig *rig)
{
    bool done = false;
    const size_t count = rl_count("sent");
    void *receive = start_receive(rig->worker, rl_ints("received"), count, 1, &done);
    ucp_ep_h right = rig->endpoints[(rig->rank + 1) % rig->size];
    void *send = rig->rank == 0
                     ? ucp_tag_send_nbx(right, rl_ints("sent"), count * sizeof(int), 1, NO_OPTIONS)
                     : NULL;
    const ucs_status_t status = wait_for(rig->worker, receive);
    rl_rig_expect(done, "wait_for returns while a receive is still in progress",
                  "One call of ucp_worker_progress does only what is ready. Keep calling it until "
                  "the request's status is no longer UCS_INPROGRESS.");
    rl_rig_expect(status == UCS_OK, "wait_for does not return UCS_OK for a receive that succeeded",
                  NULL);
    if (rig->rank != 0)
        send = ucp_tag_send_nbx(right, rl_ints("sent"), count * sizeof(int), 1, NO_OPTIONS);
    wait_for(rig->worker, send);
}

static void try_failures(ucp_worker_h worker)
{
    rl_rig_expect(wait_for(worker, NULL) == UCS_OK, "wait_for(worker, NULL) does not return UCS_OK",
                  "NULL means that the operation has already succeeded.");
    rl_rig_expect(wait_for(worker, UCS_STATUS_PTR(UCS_ERR_UNREACHABLE)) == UCS_ERR_UNREACHABLE,
                  "wait_for does not return the error that a call gave it",
                  "UCS_PTR_STATUS takes the status out of such a result.");
    bool done = false;
    int nothing;
    void *request = start_receive(worker, &nothing, 1, 2, &done);
    ucp_request_cancel(worker, request);
    rl_rig_expect(wait_for(worker, request) == UCS_ERR_CANCELED,
                  "wait_for does not return the error that a request ended with",
                  "A request can fail too. Return the last status that it gave.");
}

int main(void)
{
    rl_rig rig = rl_rig_open(UCP_FEATURE_TAG);
    while (rl_next_case()) {
        pass_round(&rig);
        try_failures(rig.worker);
    }
    rl_rig_close(&rig);
    return 0;
}
