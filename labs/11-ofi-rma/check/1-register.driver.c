#include "../lab.h"

#include <ranklab/stage.h>

#include "common.h"

/* Writes to the last element on the right, and reads all the others on the left. */
static void try_out(const rl_station *s, const struct remote *all, size_t count)
{
    const int right = (s->rank + 1) % s->size, left = (s->rank + s->size - 1) % s->size;
    const size_t all_but_one = (count - 1) * sizeof(int);
    struct fi_context contexts[2];
    POST(s, fi_write(s->ep, rl_ints("written to the right"), sizeof(int), NULL, s->peers[right],
                     all[right].start + all_but_one, all[right].key, &contexts[0]));
    POST(s, fi_read(s->ep, rl_ints("read from the left"), all_but_one, NULL, s->peers[left],
                    all[left].start, all[left].key, &contexts[1]));
    next_completion(s);
    next_completion(s);
}

static bool all_are_set(const struct remote *all, int size)
{
    bool own = true, everyone[size];
    for (int rank = 0; rank < size; rank++)
        own &= all[rank].start != UINT64_MAX;
    *rl_ints("all is set") = own;
    own &= rl_int("returns a region");
    require(rl_boot_exchange(&own, sizeof own, everyone), "reach the other ranks");
    return memchr(everyone, false, sizeof everyone) == NULL;
}

int main(void)
{
    rl_station s;
    set_up(&s, 0, FI_DELIVERY_COMPLETE);
    while (rl_next_case()) {
        struct remote all[s.size];
        memset(all, 0xff, sizeof all);
        const size_t count = rl_count("memory");
        struct fid_mr *mr =
            share_memory(&s, rl_ints("memory"), count * sizeof(int), fresh_key(&s), all);
        *rl_ints("returns a region") = mr != NULL;
        if (all_are_set(all, s.size))
            try_out(&s, all, count);
        withdraw(mr);
    }
    tear_down(&s);
    return 0;
}
