#include "probe/core/streams.h"

#include "hooks/hooks.h"
#include "probe/core/ordering.h"

/* Who is at a stream's other end is not known. So all are one atomic, in rank 0's null page. */
static const struct rl_range STREAMS = {RL_WORD_BYTES, 2 * (uint64_t)RL_WORD_BYTES};

static void on_stream(enum rl_ordering_kind kind, const void *code)
{
    const uint32_t site = rl_site(RL_API_RANKLAB, "", code);
    struct rl_remote_access access = {.path = (uintptr_t)&STREAMS,
                                      .flags = RL_ACCESS_ATOMIC | RL_ACCESS_ALONE |
                                               (kind == RL_RELEASES ? RL_ACCESS_WRITES : 0)};
    rl_note_remote_access(&access, site, &STREAMS, 1);
    rl_note_ordering(site, (struct rl_ordering){RL_COMPLETES_ONE, RL_PEER_NONE, access.path,
                                                .value = access.id});
    if (kind == RL_ACQUIRES)
        rl_note_seen(access.target);
}

void rl_follow_streams(void)
{
    if (rl_strict())
        rl_on_stream = on_stream;
}
