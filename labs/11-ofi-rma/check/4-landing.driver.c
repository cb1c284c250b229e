#include "../lab.h"

#include <ranklab/stage.h>

#include "common.h"

int main(void)
{
    rl_station s;
    set_up(&s, 0, 0);
    while (rl_next_case()) {
        const int count = rl_int("count");
        const size_t bytes = count * sizeof(int);
        struct remote inboxes[MAX_RANKS];
        int *inbox = calloc(1, bytes);
        /* With nothing moving until await_delivery polls, one that does not wait finds zeros. */
        rl_station_serve(NULL);
        struct fid_mr *mr = expose(&s, inbox, bytes, inboxes);
        for (int rank = 1; s.rank == 0 && rank < s.size; rank++)
            deliver(&s, s.peers[rank], inboxes[rank], &rl_ints("data")[(rank - 1) * count], count);
        if (s.rank != 0) {
            await_delivery(&s);
            memcpy(rl_ints("inbox"), inbox, bytes);
        }
        rl_station_serve(&s);
        withdraw(mr);
        free(inbox);
    }
    tear_down(&s);
    return 0;
}
