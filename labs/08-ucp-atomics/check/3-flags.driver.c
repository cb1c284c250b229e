#include "common.h"

/* Each step ends with a look at the word, so that a wrong one can be named. */
static void look(const rl_rig_region *word, const char *name)
{
    rl_boot_barrier();
    *(uint64_t *)rl_array(name, RL_INT64) = *(const uint64_t *)word->base;
    rl_boot_barrier();
}

int main(void)
{
    rl_rig rig = open_rig();
    while (rl_next_case()) {
        const uint64_t *flags = rl_array("flags", RL_INT64);
        rl_rig_region region = share_words(&rig, "word");
        const struct remote word = remote_of(&rig, &region, 0);
        set_flags(rig.worker, word, flags[0]);
        look(&region, "set_flags");
        clear_flags(rig.worker, word, flags[1]);
        look(&region, "clear_flags");
        toggle_flags(rig.worker, word, flags[2]);
        look(&region, "toggle_flags");
        for (size_t bit = 0; bit < rl_count("won"); bit++)
            rl_ints("won")[bit] = claim_flag(rig.worker, word, UINT64_C(1) << bit);
        look(&region, "claim_flag");
        rl_rig_unmap(&rig, &region, NULL, 0);
    }
    rl_rig_close(&rig);
    return 0;
}
