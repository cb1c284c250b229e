/*
 * A fast path for small messages, whose checks would cost as much as the transfer. Outside strict
 * mode those depend only on the endpoint, the form of call and the peer. So once one call has
 * passed them, the next of its form is only recorded. If the provider refuses it, that answer is
 * recorded in the usual way.
 */
#ifndef RL_PROBE_OFI_FAST_PATH_H
#define RL_PROBE_OFI_FAST_PATH_H

#include "probe/ofi/transfers.h"

/* The provider must be given `context` as begin_fast_path leaves it. */
struct fast_path {
    struct endpoint *endpoint;
    enum rl_op_kind kind;
    enum form form;
    uint64_t feature;
    fi_addr_t address;
    uint64_t bytes;
    uint64_t tag;
    uint64_t ignore;
    void *context;
    struct peer *peer;
    ssize_t refusal; /* the provider's answer, or 0 if it has not been asked */
};

/* True if `call` was made and has succeeded. */
#define FAST_PATH(fast, site, call) \
    (begin_fast_path(&(fast), site) && end_fast_path(&(fast), site, IN_PROVIDER(call)))

/* What follows a FAST_PATH that was false. The provider is asked once for each call. */
#define RELAY_AFTER(fast, transfer, site, call) \
    RELAY_FROM(transfer, site, (fast).refusal != 0 ? (fast).refusal : (call))

__attribute__((always_inline, flatten)) static inline bool begin_fast_path(struct fast_path *fast,
                                                                           uint32_t site)
{
    struct endpoint *endpoint = fast->endpoint;
    if (site == 0 || !(endpoint->fast_forms & form_bit(fast->feature, fast->kind, fast->form)))
        return false;
    lock_records();
    const bool has_peer = names_peer(endpoint, fast->kind, fast->address);
    fast->peer = has_peer ? peer_at(endpoint, fast->address) : NULL;
    if ((has_peer && (fast->peer == NULL || fast->peer->rank < 0)) ||
        (fast->form != INJECTS &&
         (fast->context = new_operation(endpoint, fast->kind, fast->context)) == NULL)) {
        unlock_records();
        return false;
    }
    return true;
}

__attribute__((always_inline, flatten)) static inline bool
end_fast_path(struct fast_path *fast, uint32_t site, ssize_t result)
{
    struct operation *operation = fast->form != INJECTS ? fast->context : NULL;
    if (result == 0) {
        struct rl_pending whole, *pending = operation != NULL ? &operation->pending : &whole;
        pending->op = (struct rl_op){.api = RL_API_OFI,
                                     .kind = fast->kind,
                                     .channel = channel_for(fast->feature),
                                     .peer = fast->peer != NULL ? fast->peer->rank : RL_PEER_ANY,
                                     .tag = fast->tag,
                                     .ignore = fast->ignore,
                                     .bytes = fast->bytes};
        rl_note_call(site, pending, operation == NULL);
    } else if (operation != NULL) {
        free_operation(operation);
    }
    unlock_records();
    fast->refusal = result;
    return result == 0;
}

#endif
