/*
 * Stage 8.1: the lost update. `tally` is an array of uint64_t on rank 0, one for each candidate.
 * Every rank calls this at the same time with its own votes, each the number of a candidate.
 *
 * Every step below is waited for and flushed, and still votes go missing. Mend it.
 * When the function returns, its votes must have landed.
 */
#include "lab.h"

void count_votes(ucp_worker_h worker, struct remote tally, const int *votes, int count)
{
    for (int i = 0; i < count; i++) {
        const uint64_t address = tally.address + votes[i] * sizeof(uint64_t);
        uint64_t total;
        wait_for(worker, ucp_get_nbx(tally.endpoint, &total, 8, address, tally.key, NO_OPTIONS));
        total++;
        wait_for(worker, ucp_put_nbx(tally.endpoint, &total, 8, address, tally.key, NO_OPTIONS));
        wait_for(worker, ucp_ep_flush_nbx(tally.endpoint, NO_OPTIONS));
    }
}
