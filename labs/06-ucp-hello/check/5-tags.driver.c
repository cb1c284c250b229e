#include "common.h"

enum {
    ASKED_LAST,
    FROM_ANYONE,
    ASKED_FIRST,
    KINDS
};

static void *send_own(const rl_rig *rig, int which)
{
    return start_send(rig->endpoints[0], rl_ints("senders")[rig->rank], rl_ints("kinds")[which],
                      &rl_ints("values sent")[which]);
}

static void take_from_each(const rl_rig *rig, int which)
{
    for (int from = rig->size - 1; rig->rank == 0 && from >= 0; from--)
        rl_ints("values received")[from * KINDS + which] =
            receive_from(rig->worker, rl_ints("senders")[from], rl_ints("kinds")[which]);
}

static void take_from_anyone(const rl_rig *rig)
{
    int sender = -1, from = 0;
    const int value = receive_from_anyone(rig->worker, rl_ints("kinds")[FROM_ANYONE], &sender);
    while (from < rig->size && rl_ints("senders")[from] != sender)
        from++;
    rl_rig_expect(
        from < rig->size, "receive_from_anyone names a sender that has sent nothing",
        "Take the sender out of info.sender_tag, which is set only once a probe has found "
        "a message.");
    rl_ints("values received")[from * KINDS + FROM_ANYONE] = value;
}

int main(void)
{
    rl_rig rig = rl_rig_open(UCP_FEATURE_TAG);
    while (rl_next_case()) {
        void *sends[KINDS] = {NULL};
        for (int turn = 0; turn < rig.size; turn++) {
            if (turn == rig.rank) {
                sends[ASKED_LAST] = send_own(&rig, ASKED_LAST);
                sends[ASKED_FIRST] = send_own(&rig, ASKED_FIRST);
            }
            rl_boot_barrier();
        }
        take_from_each(&rig, ASKED_FIRST);

        /* From here only the student's code makes progress on rank 0, so nothing has come early. */
        rl_rig_drive(rig.rank == 0 ? NULL : rig.worker);
        rl_boot_barrier();
        rl_rig_drive(rig.worker);
        for (int i = 1; rig.rank == 0 && i < rig.size; i++)
            take_from_anyone(&rig);
        sends[FROM_ANYONE] = send_own(&rig, FROM_ANYONE);
        if (rig.rank == 0)
            take_from_anyone(&rig);

        take_from_each(&rig, ASKED_LAST);
        for (int i = 0; i < KINDS; i++)
            wait_for(rig.worker, sends[i]);
    }
    rl_rig_close(&rig);
    return 0;
}
