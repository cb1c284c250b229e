/* The words for a race that lib/analysis/order has found, and for the call that would mend it. */
#include "diagnose/checker.h"

#include <inttypes.h>

static bool writes(struct rl_race_end end)
{
    return end.flags & RL_ACCESS_WRITES;
}

static bool is_atomic(struct rl_race_end end)
{
    return end.flags & RL_ACCESS_ATOMIC;
}

static const char *noun_of(struct rl_race_end end, enum rl_api api)
{
    if (end.flags & RL_ACCESS_BY_CALL)
        return "buffer";
    if (!end.is_remote)
        return writes(end) ? "store" : "load";
    if (is_atomic(end))
        return api == RL_API_MPI && writes(end) && !(end.flags & RL_ACCESS_FETCHES) ? "accumulate"
                                                                                    : "atomic";
    if (api == RL_API_OFI)
        return writes(end) ? "write" : "read";
    return writes(end) ? "put" : "get";
}

static const char *note_on(struct rl_race_end end)
{
    if (writes(end) && is_atomic(end))
        return "updates them";
    return writes(end) ? "writes them" : "reads them";
}

static const char *memory_noun(enum rl_api api)
{
    return api == RL_API_MPI ? "window" : "region";
}

static char *name_bytes(const struct rl_race *race)
{
    const struct rl_range bytes = race->bytes;
    g_autofree char *which =
        bytes.end - bytes.start == 1
            ? g_strdup_printf("byte %" PRIu64, bytes.start)
            : g_strdup_printf("bytes %" PRIu64 " to %" PRIu64, bytes.start, bytes.end - 1);
    /* A dynamic window's bytes are counted from address 0. */
    if (bytes.start > UINT64_C(1) << 40)
        return g_strdup_printf("the same bytes of rank %d's %s", race->owner,
                               memory_noun(race->api));
    return g_strdup_printf("%s of rank %d's %s", which, race->owner, memory_noun(race->api));
}

static const char *how_to_complete(const struct rl_race *race)
{
    if (race->api == RL_API_MPI && (race->first.flags & RL_ACCESS_IN_EPOCH))
        return "An access is complete only at the MPI_Win_fence that ends its epoch, or at the "
               "target's MPI_Win_wait. A barrier or a message does not complete it. Put that call "
               "between the two.";
    if (race->api == RL_API_MPI && writes(race->first))
        return "A write has landed only after MPI_Win_flush or MPI_Win_unlock. A barrier, a "
               "message, MPI_Win_flush_local and a wait on its request do not show that. Flush "
               "first, and then go on or tell the other rank.";
    if (race->api == RL_API_MPI)
        return "A read may happen at any time up to MPI_Win_flush or MPI_Win_unlock. Make that "
               "call first, and then go on or tell the other rank.";
    if (!writes(race->first))
        return "A read may happen at any time until it is complete. Wait for that first, and then "
               "go on or tell the other rank.";
    if (race->api == RL_API_UCP)
        return "Waiting for a write only frees its buffer. Call ucp_ep_flush_nbx or "
               "ucp_worker_flush_nbx, and wait for that, before you tell anyone. ucp_worker_fence "
               "completes nothing: it only keeps this worker's later calls to the same rank behind "
               "the write, which is enough before a flag.";
    return "By default a write's completion only frees its buffer. Use fi_writemsg with "
           "FI_DELIVERY_COMPLETE and read its completion before you tell anyone, or let the target "
           "see the write itself, with fi_writedata. FI_FENCE alone completes nothing.";
}

static char *how_to_order(const struct rl_race *race)
{
    const struct rl_race_end first = race->first, second = race->second;
    if (race->api == RL_API_MPI && ((first.flags | second.flags) & RL_ACCESS_IN_EPOCH))
        return g_strdup(
            second.is_remote
                ? "MPI may carry out the accesses of one epoch in any order. Put an MPI_Win_fence "
                  "between them, or give each its own place. To combine values, make both "
                  "MPI_Accumulate."
                : "Within an epoch, another rank's access may happen at any moment. Put an "
                  "MPI_Win_fence between the two; or use these bytes only before MPI_Win_post or "
                  "after MPI_Win_wait. Any other thread must wait for the one that makes that "
                  "call.");
    if (!first.is_remote)
        return g_strdup("Either may come first. Put MPI_Win_sync, MPI_Barrier and MPI_Win_sync "
                        "between them, or make both under MPI_Win_lock with MPI_LOCK_EXCLUSIVE.");
    const char *completion = "MPI_Win_flush";
    if (race->api == RL_API_UCP)
        completion = "ucp_ep_flush_nbx and its wait";
    else if (race->api == RL_API_OFI)
        completion = "FI_DELIVERY_COMPLETE and its completion";
    const char *otherwise = "";
    if (is_atomic(first) != is_atomic(second))
        otherwise = " Or make both atomic: an atomic is safe only against another.";
    else if (race->api == RL_API_MPI)
        otherwise = " Or make both under MPI_Win_lock with MPI_LOCK_EXCLUSIVE.";
    else if (second.is_remote)
        otherwise = " Or give each its own place; to update one value, use an atomic.";
    return g_strdup_printf(
        "Either may come first. The one that should must be complete (for a write, by %s), and "
        "then a barrier, a message or a polled flag must tell the other rank to go on. In a loop, "
        "the next step's write must also wait for this step's reads.%s",
        completion, otherwise);
}

static char *advice_on(const struct rl_race *race)
{
    switch (race->kind) {
    case RL_UNLIKE_TYPES:
        return g_strdup("Two atomics are atomic together only if their elements have one type and "
                        "line up. Use one datatype for these bytes, or complete one of the two and "
                        "tell the other rank before it starts.");
    case RL_UNLIKE_OPERATIONS:
        return g_strdup(
            "MPI makes two accumulates atomic together only if they have one operation, "
            "or one has MPI_NO_OP. Use the same, or put MPI_Win_fence, or "
            "MPI_Win_flush and a barrier, between them.");
    case RL_UNORDERED:
        return how_to_order(race);
    default:
        return g_strdup(how_to_complete(race));
    }
}

static const char *lack_of(const struct rl_race *race)
{
    switch (race->kind) {
    case RL_UNLIKE_TYPES:
        return "as different types, and nothing orders them";
    case RL_UNLIKE_OPERATIONS:
        return "with different operations, and nothing orders them";
    case RL_INCOMPLETE:
        return "and the first may not be complete";
    default:
        return race->is_certain ? "and nothing orders them" : "and nothing seems to order them";
    }
}

static char *whose(const struct rl_race *race)
{
    if (race->first.process != race->second.process)
        return g_strdup_printf("rank %d's", race->second.process);
    const bool is_alike =
        strcmp(noun_of(race->first, race->api), noun_of(race->second, race->api)) == 0;
    return g_strdup(is_alike ? "its other" : "its own");
}

static bool lacks_flush(const struct rl_race *race)
{
    return race->api != RL_API_MPI && writes(race->first) &&
           (race->kind == RL_INCOMPLETE || race->kind == RL_TOLD_TOO_SOON);
}

static char *message_on(const struct rl_race *race)
{
    g_autofree char *bytes = name_bytes(race), *second = whose(race);
    const char *noun = noun_of(race->first, race->api), *other = noun_of(race->second, race->api);
    if (race->kind == RL_TOLD_TOO_SOON)
        return g_strdup_printf("a write to rank %d may still be on the way when that rank is told "
                               "to go on",
                               race->owner);
    if (lacks_flush(race))
        return g_strdup_printf("rank %d's %s to %s may still be on the way when %s %s reaches them",
                               race->first.process, noun, bytes, second, other);
    return g_strdup_printf("rank %d's %s and %s %s both reach %s, %s", race->first.process, noun,
                           second, other, bytes, lack_of(race));
}

void rl_explain_race(struct rl_checker *checker, const struct rl_race *race)
{
    g_autofree char *message = message_on(race), *advice = advice_on(race);
    const bool is_told = race->kind == RL_TOLD_TOO_SOON;
    rl_checker_report(checker, &(struct rl_latent_fault){
                                   .kind = lacks_flush(race) ? "missing-flush" : "rma-race",
                                   .severity = race->is_certain ? RL_ERROR : RL_WARNING,
                                   .message = message,
                                   .advice = advice,
                                   .sites = {{race->first.process, race->first.site,
                                              is_told ? NULL : note_on(race->first)},
                                             {race->second.process, race->second.site,
                                              is_told ? "is told here" : note_on(race->second)}}});
}
