/* What the probe knows of contexts, workers, endpoints and keys. */
#ifndef RL_PROBE_UCP_OBJECTS_H
#define RL_PROBE_UCP_OBJECTS_H

#include "probe/core/directory.h"
#include "probe/core/exposed.h"
#include "probe/core/handles.h"
#include "probe/ucp/library.h"

#include <pthread.h>

#pragma GCC visibility push(hidden)

/* The start of each record below. */
struct rl_ucp_object {
    struct rl_handle handle;
    bool alive;
    bool nested;   /* an MPI library's own, so it is recorded but never judged */
    uint32_t made; /* sites */
    uint32_t ended;
};

struct rl_ucp_context {
    struct rl_ucp_object object;
    uint64_t features;
    size_t request_size;
    ucp_request_init_callback_t request_init;
    bool host_only; /* every buffer is one that the probe may read */
};

struct rl_ucp_worker {
    struct rl_ucp_object object;
    struct rl_ucp_context *context;
    bool strict;
    bool locks; /* more than one thread may be in it */
    pthread_mutex_t lock;
    uint32_t spins;
    struct rl_ucp_endpoint *endpoints;
    struct rl_ucp_op *spare_ops;
    /* The rest is for strict mode. */
    struct rl_ucp_deferral *deferral;
    struct rl_ucp_copy *kept; /* of active messages' data that the program has not given back */
    uint64_t fenced;          /* the latest access before its latest fence */
    uint64_t flushed;         /* and before its latest flush of all endpoints that is complete */
};

struct rl_ucp_endpoint {
    struct rl_ucp_object object;
    struct rl_ucp_worker *worker;
    struct rl_ucp_endpoint *next; /* among its worker's open ones */
    int peer;
    bool invited_replies;
    bool has_written; /* in strict mode */
};

struct rl_ucp_key {
    struct rl_ucp_object object;
    struct rl_ucp_worker *worker;
    int peer;
    uint32_t serial; /* of its region: for certain if `exact`, else the one last reached */
    bool exact;
    const struct rl_open_region *region;
    struct rl_exposure *direct; /* what ucp_rkey_ptr has shown of that */
};

extern struct rl_handles rl_ucp_contexts, rl_ucp_workers, rl_ucp_endpoints, rl_ucp_keys;

/* Moves whenever a worker, an endpoint or a key ends. */
extern _Atomic uint64_t rl_ucp_endings;

/* The record of an object that the current call has made. The rest of it is as it was left. */
void *rl_ucp_born(struct rl_handles *table, const void *handle, size_t size, bool nested);
void rl_ucp_died(struct rl_ucp_object *object);

/* Returns only if the handle is one whose making the probe did not see. */
void *rl_ucp_unusable(const struct rl_ucp_object *object, const void *handle, const char *what);

/* NULL for a handle that is not known. One that is NULL or destroyed stops the rank. */
static inline void *rl_ucp_living(const struct rl_handles *table, const void *handle,
                                  const char *what)
{
    struct rl_ucp_object *object = rl_handle_find(table, handle);
    return object != NULL && object->alive ? object : rl_ucp_unusable(object, handle, what);
}

static inline struct rl_ucp_worker *rl_ucp_worker(ucp_worker_h handle)
{
    return rl_ucp_living(&rl_ucp_workers, handle, "worker");
}

static inline struct rl_ucp_endpoint *rl_ucp_endpoint(ucp_ep_h handle)
{
    return rl_ucp_living(&rl_ucp_endpoints, handle, "endpoint");
}

static inline struct rl_ucp_worker *rl_ucp_lock(struct rl_ucp_worker *worker)
{
    if (worker->locks)
        pthread_mutex_lock(&worker->lock);
    return worker;
}

static inline void rl_ucp_unlock(struct rl_ucp_worker *const *worker)
{
    if ((*worker)->locks)
        pthread_mutex_unlock(&(*worker)->lock);
}

/* Holds a worker for the rest of the block. */
#define LOCK(worker)                                                               \
    __attribute__((cleanup(rl_ucp_unlock), unused)) struct rl_ucp_worker *locked = \
        rl_ucp_lock(worker)

__attribute__((noreturn)) void rl_ucp_lacks(uint64_t feature);

static inline void rl_ucp_require(const struct rl_ucp_worker *worker, uint64_t feature)
{
    if (!(worker->context->features & feature) && !worker->object.nested)
        rl_ucp_lacks(feature);
}

/* Beneath MPI, a call is recorded only as the child of one that the program made. */
static inline bool rl_ucp_is_shown(bool nested)
{
    return !nested || rl_current_call() != NULL;
}

/* Records the current call, which starts no operation. */
static inline void rl_ucp_note(bool nested)
{
    if (rl_ucp_is_shown(nested))
        rl_note_call(rl_ucp_self.site, NULL, false);
}

/* Stops the rank, whose struct leaves out of its mask a field that the call cannot do without. */
__attribute__((noreturn)) void rl_ucp_refuse_mask(const char *lacks);

/* Warns that the program never gave back what the call at `site` gave it. */
void rl_ucp_leaked(uint32_t site, const char *what, const char *release);

/* An endpoint that UCP has made by itself, and hands to a callback. */
struct rl_ucp_endpoint *rl_ucp_adopt_endpoint(struct rl_ucp_worker *worker, ucp_ep_h handle,
                                              int peer);
void rl_ucp_end_endpoint(struct rl_ucp_endpoint *endpoint);

/* Names in the directory, other than workers' ids. */
static inline uint64_t rl_ucp_reply_name(int target)
{
    return UINT64_C(1) << 32 | (uint64_t)target;
}

/* What is left when a worker or a context ends, or with NULL the program. */
void rl_ucp_check_keys_left(const struct rl_ucp_worker *worker);
void rl_ucp_check_mappings_left(const struct rl_ucp_context *context);

/* Stops the rank unless the target allows this access. Returns its offset in the region. */
uint64_t rl_ucp_check_access(struct rl_ucp_key *key, const struct rl_ucp_endpoint *endpoint,
                             uint64_t address, uint64_t bytes, enum rl_access access);

#define RL_UCP_KEY_MAGIC UINT32_C(0x79656b52)

/* In strict mode a packed key starts with this, so that it names one region on any transport. */
struct rl_ucp_key_label {
    uint32_t magic;
    uint32_t serial;
    uint16_t owner;
    uint16_t length; /* of UCP's own bytes, which follow */
    uint32_t sum;
};

/* The label for a key of this rank's, or the one that bytes from `owner` should have. */
struct rl_ucp_key_label rl_ucp_label(uint32_t serial, int owner, const void *packed, size_t length);

#pragma GCC visibility pop

#endif
