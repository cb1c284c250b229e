/*
 * Stage 6.6: teardown. A server always keeps a receive posted for the next customer, so at the
 * end one is left over, and no message will ever come for it.
 *
 * This function is meant to take everything down cleanly. It has several faults. Find them all.
 * Every rank calls it. wait_for and meet_others are supplied.
 */
#include "lab.h"

void shut_down(struct session *session)
{
    ucp_request_free(session->spare_receive);

    for (int i = 0; i < session->endpoint_count; i++)
        ucp_ep_close_nbx(session->endpoints[i], NO_OPTIONS);

    ucp_cleanup(session->context);
    ucp_worker_destroy(session->worker);
}
