#include "../lab.h"

#include <ranklab/stage_ucp.h>

static bool lists(ucp_context_h context, const char *transport)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    ucp_context_print_info(context, stream);
    fclose(stream);
    const bool found = strstr(text, transport) != NULL;
    free(text);
    return found;
}

/* The probe objects if a feature is missing. */
static void try_features(rl_rig *rig)
{
    int word = 0;
    rig->worker = rl_rig_worker(rig->context);
    rl_rig_connect(rig);
    rl_rig_swap(rig->worker, rig->endpoints[rig->rank], 0, 1);
    rl_rig_region region = rl_rig_map(rig, &word, sizeof word, false);
    rl_rig_share(rig, &region);
    rl_rig_wait(rig->worker, ucp_get_nbx(rig->endpoints[rig->rank], &word, sizeof word,
                                         region.parts[rig->rank].address,
                                         region.parts[rig->rank].key, NO_OPTIONS));
    rl_rig_unmap(rig, &region, NULL, 0);
    rl_rig_disconnect(rig);
    ucp_worker_destroy(rig->worker);
}

int main(void)
{
    static const char *const choices[] = {"sm,self", "tcp,self", "pigeon"};
    rl_rig rig = rl_rig_start();
    while (rl_next_case()) {
        const int choice = rl_int("choice");
        rig.context = NULL;
        const ucs_status_t status = make_context(choices[choice], &rig.context);
        if (choice == 2) {
            rl_rig_expect(status != UCS_OK,
                          "make_context returns UCS_OK for a transport that does not exist",
                          "ucp_init fails then. Return its status.");
            continue;
        }
        char message[200];
        snprintf(message, sizeof message, "make_context returns \"%s\"", ucs_status_string(status));
        rl_rig_expect(status == UCS_OK, message, "These transports exist, so it should succeed.");
        rl_rig_expect(rig.context != NULL, "make_context leaves *context unset",
                      "`context` is already the pointer that ucp_init wants, so it needs no &.");
        rl_rig_expect(
            lists(rig.context, "tcp/") == (choice == 1) &&
                (lists(rig.context, "posix/") || lists(rig.context, "sysv/")) == (choice == 0),
            "the context does not have the transports that were asked for",
            "Change \"TLS\" in the configuration, and give that configuration to ucp_init.");
        try_features(&rig);
        ucp_cleanup(rig.context);
    }
    rl_boot_stop();
    return 0;
}
