/*
 * Stage 10.6: refusals and errors. Each rank of a ring sends a burst of `count` readings to
 * `to`, one in each message. The last reading is 0, and no other is. count <= MAX_READINGS.
 *
 * A rank does not know how long the burst from its other side is. So it posts a receive for every
 * place of `in`, and cancels the spare ones when it sees the 0. It returns how many readings came.
 *
 * The starter has two bugs, one behind the other. Mend both. Leave nothing unfinished.
 */
#include "lab.h"

/* Waits for any one operation to end, and returns its context. */
static struct fi_context *next_to_end(rl_station *s)
{
    struct fi_cq_tagged_entry entry;
    while (fi_cq_read(s->cq, &entry, 1) != 1)
        continue;
    return entry.op_context;
}

int pass_readings(rl_station *s, fi_addr_t to, const int *out, int count, int *in)
{
    /* The receives' contexts, and after them the sends'. */
    struct fi_context contexts[2 * MAX_READINGS];
    struct fi_context *receives = contexts, *sends = contexts + MAX_READINGS;

    for (int i = 0; i < MAX_READINGS; i++)
        fi_recv(s->ep, &in[i], sizeof(int), NULL, FI_ADDR_UNSPEC, &receives[i]);
    for (int i = 0; i < count; i++)
        fi_send(s->ep, &out[i], sizeof(int), NULL, to, &sends[i]);

    int arrived = 0;
    for (int pending = MAX_READINGS + count; pending > 0; pending--) {
        const int i = next_to_end(s) - contexts;
        if (arrived == 0 && i < MAX_READINGS && in[i] == 0) {
            arrived = i + 1;
            for (int spare = arrived; spare < MAX_READINGS; spare++)
                fi_cancel(&s->ep->fid, &receives[spare]);
        }
    }
    return arrived;
}
