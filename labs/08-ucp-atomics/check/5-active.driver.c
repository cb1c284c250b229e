#include "common.h"

enum {
    GOODBYE = 31 /* the lesson keeps students' ids below this */
};

static ucs_status_t on_goodbye(void *count, const void *header, size_t header_length, void *data,
                               size_t length, const ucp_am_recv_param_t *param)
{
    (void)header, (void)header_length, (void)data, (void)length, (void)param;
    ++*(int *)count;
    return UCS_OK;
}

/* UCX 1.13 crashes on a message that has no handler. */
static ucs_status_t on_stray(void *id, const void *header, size_t header_length, void *data,
                             size_t length, const ucp_am_recv_param_t *param)
{
    (void)header, (void)header_length, (void)data, (void)length, (void)param;
    char message[100];
    snprintf(message, sizeof message,
             "a message with id %d arrives, and serve_log has set no handler for it",
             (int)(intptr_t)id);
    rl_rig_fail(message, "The send and the handler must have the same id.");
}

static void set_handler(ucp_worker_h worker, unsigned id, ucp_am_recv_callback_t handler,
                        void *argument)
{
    const ucp_am_handler_param_t params = {.field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID |
                                                         UCP_AM_HANDLER_PARAM_FIELD_CB |
                                                         UCP_AM_HANDLER_PARAM_FIELD_ARG,
                                           .id = id,
                                           .cb = handler,
                                           .arg = argument};
    ucp_worker_set_am_recv_handler(worker, &params);
}

/* Short messages on one endpoint stay in order, so the goodbye comes after every entry. */
static void append_all(const rl_rig *rig)
{
    const int count = rl_int("count");
    int entry[MAX_ENTRY];
    for (size_t at = 0; at < rl_count("entries"); at += count) {
        memcpy(entry, rl_ints("entries") + at, count * sizeof(int));
        append(rig->worker, rig->endpoints[0], entry, count);
    }
    memset(entry, 0, sizeof entry);
    wait_for(rig->worker,
             ucp_am_send_nbx(rig->endpoints[0], GOODBYE, NULL, 0, NULL, 0, NO_OPTIONS));
}

int main(void)
{
    static struct log log;
    int goodbyes = 0;
    rl_rig rig = open_rig();
    for (intptr_t id = 0; id < GOODBYE; id++)
        set_handler(rig.worker, id, on_stray, (void *)id);
    set_handler(rig.worker, GOODBYE, on_goodbye, &goodbyes);
    if (rig.rank == 0)
        serve_log(rig.worker, &log);
    while (rl_next_case()) {
        append_all(&rig);
        while (rig.rank == 0 && goodbyes < rig.size)
            ucp_worker_progress(rig.worker);
        if (rig.rank == 0) {
            *rl_ints("log's length") = log.length;
            memcpy(rl_ints("log"), log.values, rl_count("log") * sizeof(int));
            goodbyes = log.length = 0;
        }
    }
    rl_rig_close(&rig);
    return 0;
}
