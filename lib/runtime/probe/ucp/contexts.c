/* The making and ending of contexts and workers. */
#include "probe/core/streams.h"
#include "probe/ucp/operations.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pid_t first_process;

static bool is_mpi_library(const void *caller)
{
    static const char *const prefixes[] = {"mca_", "libmca_", "libmpi.", "libopen-pal", "libucc"};
    Dl_info module;
    if (dladdr(caller, &module) == 0)
        return false;
    const char *name = basename(module.dli_fname);
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static void end_worker(struct rl_ucp_worker *worker)
{
    LOCK(worker);
    while (worker->endpoints != NULL)
        rl_ucp_end_endpoint(worker->endpoints);
    rl_ucp_end_requests(worker);
    rl_ucp_check_keys_left(worker);
    rl_ucp_died(&worker->object);
    rl_ucp_endings++;
}

/* A program that fails has other things to mend than what it left open. */
static void check_what_is_left(int status, void *unused)
{
    (void)unused;
    if (getpid() != first_process || status != 0)
        return;
    RL_EACH_HANDLE (struct rl_ucp_worker, worker, &rl_ucp_workers) {
        if (!worker->object.alive || worker->object.nested)
            continue;
        rl_ucp_check_requests_left(worker);
        rl_ucp_check_keys_left(worker);
    }
    rl_ucp_check_mappings_left(NULL);
}

/* Handlers run in reverse, so this one comes after the program's own handlers, which may still tidy
 * up. */
__attribute__((constructor)) static void watch_end(void)
{
    first_process = getpid();
    on_exit(check_what_is_left, NULL);
}

ucs_status_t ucp_config_read(const char *prefix, const char *file, ucp_config_t **made)
{
    rl_ucp_find_library();
    WRAP(config_read, prefix, file, made);
    rl_ucp_note(is_mpi_library(RL_CALLER()));
    return rl_ucp.config_read(prefix, file, made);
}

void ucp_config_release(ucp_config_t *config)
{
    WRAP(config_release, config);
    rl_ucp_note(is_mpi_library(RL_CALLER()));
    rl_ucp.config_release(config);
}

static void describe(struct rl_ucp_context *context, const ucp_params_t *params)
{
    const uint64_t fields = params->field_mask;
    context->features = fields & UCP_PARAM_FIELD_FEATURES ? params->features : 0;
    context->request_size = fields & UCP_PARAM_FIELD_REQUEST_SIZE ? params->request_size : 0;
    context->request_init = fields & UCP_PARAM_FIELD_REQUEST_INIT ? params->request_init : NULL;
    ucp_context_attr_t attributes = {.field_mask = UCP_ATTR_FIELD_MEMORY_TYPES};
    rl_ucp.context_query((ucp_context_h)context->object.handle.address, &attributes);
    context->host_only = (attributes.memory_types & ~UCS_BIT(UCS_MEMORY_TYPE_HOST)) == 0;
}

ucs_status_t ucp_init_version(unsigned major, unsigned minor, const ucp_params_t *params,
                              const ucp_config_t *config, ucp_context_h *made)
{
    rl_ucp_find_library();
    WRAP(init_version, major, minor, params, config, made);
    const bool nested = is_mpi_library(RL_CALLER());
    if (nested)
        rl_mpi_is_layered = true;
    if (!(params->field_mask & UCP_PARAM_FIELD_FEATURES))
        rl_ucp_refuse_mask("UCP_PARAM_FIELD_FEATURES");
    rl_ucp_note(nested);
    const ucs_status_t status = rl_ucp.init_version(major, minor, params, config, made);
    if (status == UCS_OK)
        describe(rl_ucp_born(&rl_ucp_contexts, *made, sizeof(struct rl_ucp_context), nested),
                 params);
    return status;
}

void ucp_cleanup(ucp_context_h handle)
{
    WRAP(cleanup, handle);
    struct rl_ucp_context *context = rl_ucp_living(&rl_ucp_contexts, handle, "context");
    if (context != NULL) {
        rl_ucp_note(context->object.nested);
        RL_EACH_HANDLE (struct rl_ucp_worker, worker, &rl_ucp_workers) {
            if (!worker->object.alive || worker->context != context)
                continue;
            if (!worker->object.nested)
                rl_ucp_leaked(worker->object.made, "worker", "ucp_worker_destroy");
            end_worker(worker);
        }
        rl_ucp_check_mappings_left(context);
        rl_ucp_died(&context->object);
    }
    rl_ucp.cleanup(handle);
}

/* The id is the one thing that every form of a worker's address has in common. */
static void claim_address(ucp_worker_h handle)
{
    ucp_address_t *address;
    size_t length;
    if (rl_ucp.worker_get_address(handle, &address, &length) != UCS_OK)
        return;
    ucp_worker_address_attr_t attributes = {.field_mask = UCP_WORKER_ADDRESS_ATTR_FIELD_UID};
    if (rl_ucp.worker_address_query(address, &attributes) == UCS_OK)
        rl_claim_name(RL_API_UCP, attributes.worker_uid);
    rl_ucp.worker_release_address(handle, address);
}

ucs_status_t ucp_worker_create(ucp_context_h handle, const ucp_worker_params_t *params,
                               ucp_worker_h *made)
{
    WRAP(worker_create, handle, params, made);
    struct rl_ucp_context *context = rl_ucp_living(&rl_ucp_contexts, handle, "context");
    if (context == NULL)
        return rl_ucp.worker_create(handle, params, made);
    const bool nested = context->object.nested, strict = rl_strict() && !nested;
    const bool threaded = (params->field_mask & UCP_WORKER_PARAM_FIELD_THREAD_MODE) &&
                          params->thread_mode == UCS_THREAD_MODE_MULTI;
    if (strict)
        rl_follow_streams();
    rl_ucp_note(nested);
    const ucs_status_t status = rl_ucp.worker_create(handle, params, made);
    if (status != UCS_OK)
        return status;
    struct rl_ucp_worker *worker = rl_ucp_born(&rl_ucp_workers, *made, sizeof *worker, nested);
    worker->context = context;
    worker->strict = strict;
    /* On a modelled machine one thread runs at a time, and a poll may sleep until another acts. */
    worker->locks = threaded && rl_modelled_clock == NULL;
    worker->kept = NULL;
    worker->fenced = worker->flushed = 0;
    worker->lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    if (strict)
        rl_ucp_begin_deferring(worker);
    claim_address(*made);
    return UCS_OK;
}

void ucp_worker_destroy(ucp_worker_h handle)
{
    WRAP(worker_destroy, handle);
    struct rl_ucp_worker *worker = rl_ucp_worker(handle);
    if (worker != NULL) {
        rl_ucp_note(worker->object.nested);
        end_worker(worker);
    }
    rl_ucp.worker_destroy(handle);
}

ucs_status_t ucp_worker_get_address(ucp_worker_h handle, ucp_address_t **address, size_t *length)
{
    WRAP(worker_get_address, handle, address, length);
    const struct rl_ucp_worker *worker = rl_ucp_worker(handle);
    if (worker != NULL)
        rl_ucp_note(worker->object.nested);
    return rl_ucp.worker_get_address(handle, address, length);
}

void ucp_worker_release_address(ucp_worker_h handle, ucp_address_t *address)
{
    WRAP(worker_release_address, handle, address);
    const struct rl_ucp_worker *worker = rl_handle_find(&rl_ucp_workers, handle);
    if (worker != NULL)
        rl_ucp_note(worker->object.nested);
    rl_ucp.worker_release_address(handle, address);
}
