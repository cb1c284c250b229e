/*
 * Stage 7.5: a flag. Each rank has a `struct mailbox` (see lab.h). `post` puts a letter into
 * another rank's, and then raises its flag. `collect` waits for the flag, and reads the letter.
 *
 * This works on a laptop nearly every time. It has two faults. Find them.
 * The rule: no messages.
 */
#include "lab.h"

#include <stddef.h>

/* `length` is at least 1. */
void post(ucp_worker_h worker, struct remote mailbox, const int *letter, int length)
{
    const uint64_t flag = length;
    const uint64_t letter_at = mailbox.address + offsetof(struct mailbox, letter);
    const uint64_t flag_at = mailbox.address + offsetof(struct mailbox, flag);

    wait_for(worker, ucp_put_nbx(mailbox.endpoint, letter, length * sizeof(int), letter_at,
                                 mailbox.key, NO_OPTIONS));
    wait_for(worker,
             ucp_put_nbx(mailbox.endpoint, &flag, sizeof flag, flag_at, mailbox.key, NO_OPTIONS));
    wait_for(worker, ucp_ep_flush_nbx(mailbox.endpoint, NO_OPTIONS));
}

/* Returns the letter's length. */
int collect(ucp_worker_h worker, struct mailbox *own, int *letter)
{
    /* An atomic load makes the compiler look again each time, and keeps the reads below after it.
     */
    uint64_t length;
    while ((length = __atomic_load_n(&own->flag, __ATOMIC_ACQUIRE)) == 0) {
        /* Not yet. */
    }
    memcpy(letter, own->letter, length * sizeof(int));
    return (int)length;
}
