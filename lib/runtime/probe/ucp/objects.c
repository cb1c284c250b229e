#include "probe/ucp/objects.h"

#include <string.h>

struct rl_handles rl_ucp_contexts, rl_ucp_workers, rl_ucp_endpoints, rl_ucp_keys;
_Atomic uint64_t rl_ucp_endings;

void *rl_ucp_born(struct rl_handles *table, const void *handle, size_t size, bool nested)
{
    struct rl_ucp_object *object = rl_handle_at(table, handle, size);
    object->alive = true;
    object->nested = nested;
    object->made = rl_ucp_self.site;
    return object;
}

void rl_ucp_died(struct rl_ucp_object *object)
{
    object->alive = false;
    object->ended = rl_ucp_self.site;
}

void *rl_ucp_unusable(const struct rl_ucp_object *object, const void *handle, const char *what)
{
    if (handle == NULL)
        REFUSE("invalid-argument", "Check the status of the call that should have made it.",
               "the %s is NULL", what);
    const char *advice =
        strcmp(what, "request") == 0
            ? "A request is freed once, and not used after that. A helper that waits for one "
              "usually frees it too."
            : "Take things down in the reverse order of their making: requests and keys, then "
              "endpoints, the worker, mapped memory and the context.";
    if (object != NULL && !object->nested)
        rl_reportf((struct rl_report){.kind = "call-order",
                                      .advice = advice,
                                      .other_site = object->ended,
                                      .other_note = "has ended it here"},
                   "the %s is used after its end", what);
    return NULL;
}

void rl_ucp_lacks(uint64_t feature)
{
    static const char *const names[] = {"TAG", "RMA", "AMO32", "AMO64", "WAKEUP", "STREAM", "AM"};
    REFUSE("missing-feature",
           "A context can do only what ucp_params_t.features asked for when ucp_init made it, and "
           "that field counts only if UCP_PARAM_FIELD_FEATURES is in field_mask.",
           "this call needs UCP_FEATURE_%s, and its context was made without it",
           names[__builtin_ctzll(feature)]);
}

void rl_ucp_refuse_mask(const char *lacks)
{
    REFUSE("invalid-argument",
           "UCP reads only the fields whose bits are set in the mask, however "
           "the others are filled in.",
           "`field_mask` lacks %s", lacks);
}

void rl_ucp_leaked(uint32_t site, const char *what, const char *release)
{
    rl_reportf((struct rl_report){.kind = "leak",
                                  .severity = RL_WARNING,
                                  .advice = "UCP takes nothing back by itself, not even a request "
                                            "that is complete. In a long run each of these uses "
                                            "up more memory, often memory that is pinned.",
                                  .site = site},
               "the %s from this call is never given to %s", what, release);
}
