#include "common.h"

enum {
    KINDS = 3
};

/* All have been sent by now, and the kind that was sent first is asked for last. */
static void collect(const rl_rig *rig, const int *kinds)
{
    const int *names = rl_ints("senders");
    int *values = rl_ints("values received");
    for (int from = rig->size - 1; from >= 0; from--)
        values[from * KINDS + 2] = receive_from(rig->worker, names[from], kinds[2]);
    for (int i = 0; i < rig->size; i++) {
        int sender = -1, from = 0;
        const int value = receive_from_anyone(rig->worker, kinds[1], &sender);
        while (from < rig->size && names[from] != sender)
            from++;
        rl_rig_expect(
            from < rig->size, "receive_from_anyone names a sender that has sent nothing",
            "Take the sender out of the tag that the message really had: info.sender_tag.");
        values[from * KINDS + 1] = value;
    }
    for (int from = 0; from < rig->size; from++)
        values[from * KINDS] = receive_from(rig->worker, names[from], kinds[0]);
}

int main(void)
{
    rl_rig rig = rl_rig_open(UCP_FEATURE_TAG);
    while (rl_next_case()) {
        const int *kinds = rl_ints("kinds");
        void *sends[KINDS] = {NULL};
        for (int turn = 0; turn < rig.size; turn++) {
            for (int i = 0; turn == rig.rank && i < KINDS; i++)
                sends[i] = start_send(rig.endpoints[0], rl_ints("senders")[turn], kinds[i],
                                      &rl_ints("values sent")[i]);
            rl_boot_barrier();
        }
        if (rig.rank == 0)
            collect(&rig, kinds);
        for (int i = 0; i < KINDS; i++)
            wait_for(rig.worker, sends[i]);
    }
    rl_rig_close(&rig);
    return 0;
}
