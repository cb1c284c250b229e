#include "../lab.h"

#include <ranklab/stage_ucp.h>

static void compare(ucp_worker_h worker, struct address copy)
{
    ucp_address_t *address;
    size_t length;
    ucp_worker_get_address(worker, &address, &length);
    rl_rig_expect(
        copy.bytes != NULL && copy.length == length, "the copy is not as long as the address",
        "ucp_worker_get_address gives the length. The size of a pointer is something else.");
    rl_rig_expect(memcmp(copy.bytes, address, length) == 0, "the copy differs from the address",
                  "Copy all of the bytes that the pointer leads to, before you release them.");
    ucp_worker_release_address(worker, address);
}

int main(void)
{
    rl_rig rig = rl_rig_start();
    rig.context = rl_rig_context(UCP_FEATURE_TAG);
    while (rl_next_case()) {
        ucp_worker_h worker = NULL;
        const struct address copy = make_worker(rig.context, &worker);
        rl_rig_expect(
            worker != NULL, "make_worker leaves *worker unset",
            "`worker` is already the pointer that ucp_worker_create wants, so it needs no &.");
        ucp_worker_attr_t made = {.field_mask = UCP_WORKER_ATTR_FIELD_THREAD_MODE};
        ucp_worker_query(worker, &made);
        rl_rig_expect(made.thread_mode != UCS_THREAD_MODE_MULTI,
                      "the worker is made for many threads",
                      "It would take a lock in every call. One thread needs none.");
        compare(worker, copy);
        free(copy.bytes);
        ucp_worker_destroy(worker);
    }
    rl_rig_close(&rig);
    return 0;
}
