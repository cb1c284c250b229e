#include "../lab.h"

#include <ranklab/stage_ucp.h>
#include <unistd.h>

static size_t written, read_in;

void write_all(int socket, const void *data, size_t bytes)
{
    rl_rig_write(socket, data, bytes);
    written += bytes;
}

void read_all(int socket, void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes; RL_POLL())
        done += rl_rig_read_some(socket, (char *)data + done, bytes - done);
    read_in += bytes;
}

/* Spare bytes at the end do no harm, and make the lengths differ as they would between hosts. */
static struct address address_of(ucp_worker_h worker, size_t spare)
{
    ucp_address_t *address;
    size_t length;
    ucp_worker_get_address(worker, &address, &length);
    const struct address own = {memcpy(calloc(1, length + spare), address, length), length + spare};
    ucp_worker_release_address(worker, address);
    return own;
}

static ucp_ep_h call_student(const rl_rig *rig, int partner)
{
    const int socket = rl_rig_socket(partner);
    const struct address own = address_of(rig->worker, (size_t)rl_int("spare"));
    char *text;
    size_t length, all[rig->size];
    FILE *report = open_memstream(&text, &length);
    written = read_in = 0;
    ucp_ep_h endpoint = connect_over(socket, rig->worker, own, report);
    fclose(report);
    rl_rig_expect(endpoint != NULL, "connect_over returns no endpoint",
                  "ucp_ep_create reads `address` only if its bit is in `field_mask`.");
    rl_boot_exchange(&written, sizeof written, all);
    rl_rig_expect(read_in == all[partner], "a rank reads fewer bytes than its partner writes",
                  "Addresses differ in length, so each rank must be told its partner's.");
    rl_rig_expect(strstr(text, "lane[") != NULL, "the report does not describe the endpoint",
                  "Give `report` to ucp_ep_print_info.");
    free(text);
    free(own.bytes);
    close(socket);
    return endpoint;
}

int main(void)
{
    rl_rig rig = rl_rig_start();
    rig.context = rl_rig_context(UCP_FEATURE_TAG);
    rig.worker = rl_rig_worker(rig.context);
    while (rl_next_case()) {
        rl_rig_drive(rig.worker);
        ucp_ep_h endpoint = call_student(&rig, rig.rank ^ 1);
        *rl_ints("number heard") = rl_rig_swap(rig.worker, endpoint, 0, rl_int("number sent"));
        rl_boot_barrier();
        rl_rig_wait(rig.worker, ucp_ep_close_nbx(endpoint, NO_OPTIONS));
    }
    rl_rig_close(&rig);
    return 0;
}
