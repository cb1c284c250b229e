/* The real UCC, and what the wrappers of its teams and of its collectives share. */
#ifndef RL_PROBE_UCC_LIBRARY_H
#define RL_PROBE_UCC_LIBRARY_H

#include "probe/core/findings.h"

#include <dlfcn.h>
#include <ucc/api/ucc.h>

/* Not RTLD_NEXT, which misses a library that an MPI plug-in has loaded for itself. */
static inline void *find_real(void *_Atomic *known, const char *name)
{
    if (*known == NULL) {
        void *library = dlopen("libucc.so.1", RTLD_LAZY);
        *known = library != NULL ? dlsym(library, name) : NULL;
        if (*known == NULL)
            rl_refuse(0, "unsupported", NULL, "the probe cannot find UCC: %s", dlerror());
    }
    return *known;
}

#define REAL(function)                                        \
    __extension__({                                           \
        static void *_Atomic known;                           \
        (__typeof__(function) *)find_real(&known, #function); \
    })

/* False inside MPI, whose own call is the one that counts and that knows how to idle. */
static inline bool is_programs_call(void)
{
    return rl_recording() && rl_current_call() == NULL;
}

#pragma GCC visibility push(hidden)

/* Refuses the call at `site` if the team is known to be still in the making. */
void rl_ucc_require_ready(ucc_team_h team, uint32_t site);

/* In strict mode, a team of all ranks has a channel. Any other gives RL_CHANNEL_UNKNOWN. */
uint64_t rl_ucc_channel_of(ucc_team_h team);

/* The rank that has this place in a team with a channel, or RL_PEER_NONE. */
int rl_ucc_rank_at(uint64_t channel, uint64_t place);

#pragma GCC visibility pop

#endif
