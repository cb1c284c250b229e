#include "common.h"

void do_task(int number)
{
    char message[100];
    snprintf(message, sizeof message, "do_task(%d) is called, and total is %zu", number,
             rl_count("done"));
    RL_STEP();
    rl_rig_expect(
        number >= 0 && (size_t)number < rl_count("done"), message,
        "Every rank ends by drawing a number that is too high, and several may draw at once.");
    snprintf(message, sizeof message, "one rank calls do_task(%d) twice", number);
    rl_rig_expect(rl_ints("done")[number]++ == 0, message,
                  "Draw a new number each time. The old value comes back only if "
                  "UCP_OP_ATTR_FIELD_REPLY_BUFFER is in the mask.");
}

int main(void)
{
    rl_rig rig = open_rig();
    while (rl_next_case()) {
        rl_rig_region counter = share_words(&rig, "counter");
        work(rig.worker, remote_of(&rig, &counter, 0), (int)rl_count("done"));
        rl_rig_unmap(&rig, &counter, NULL, 0);
    }
    rl_rig_close(&rig);
    return 0;
}
