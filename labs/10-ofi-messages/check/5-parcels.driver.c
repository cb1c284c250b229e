#include "../lab.h"

#include <ranklab/stage.h>

#include "common.h"

static void pack(struct parcel *parcels, int count)
{
    const int *items = rl_ints("items sent");
    for (int i = 0; i < count; items += parcels[i++].length) {
        parcels[i].length = rl_ints("lengths sent")[i];
        memcpy(parcels[i].items, items, parcels[i].length * sizeof *items);
    }
}

/* Whole, so that a wrong length does not shift the rest. */
static void unpack(const struct parcel *parcels, int count)
{
    for (int i = 0; i < count; i++) {
        rl_ints("length of in")[i] = parcels[i].length;
        memcpy(&rl_ints("items of in")[i * PARCEL_ITEMS], parcels[i].items,
               sizeof parcels[i].items);
    }
}

int main(void)
{
    rl_station s;
    set_up(&s, FI_MSG);
    while (rl_next_case()) {
        const int count = (int)rl_count("lengths sent");
        /* Never freed, since an unfinished operation may still use them. */
        struct parcel *out = calloc(count, sizeof *out), *in = calloc(count, sizeof *in);
        pack(out, count);
        pass_parcels(&s, s.peers[(s.rank + 1) % s.size], out, in, count);
        unpack(in, count);
    }
    tear_down(&s);
    return 0;
}
