/* A real transfer may need both of its ends to progress. They do so by turns, so that neither
 * spins. */
#include "machine/core/actors.h"

enum {
    MOST_LIBRARIES = 8,
    TRIES_WITH_PEER = 64
};

static void (*progress_functions[MOST_LIBRARIES])(void);

static __thread struct real_wait {
    bool is_on;
    bool is_blocking; /* in a real call, which shows that it waits only by yielding */
    int peer;
    uint64_t tries;
} real_wait __attribute__((tls_model("initial-exec")));

static __thread bool is_progressing __attribute__((tls_model("initial-exec")));

void rl_add_real_progress(void (*progress)(void))
{
    size_t i = 0;
    while (progress_functions[i] != NULL && progress_functions[i] != progress)
        i++;
    progress_functions[i] = progress;
}

void rl_make_real_progress(void)
{
    is_progressing = true;
    for (size_t i = 0; progress_functions[i] != NULL; i++)
        progress_functions[i]();
    is_progressing = false;
}

static void let_peer_progress(void)
{
    /* The peer may be short of buffers that hold its messages to others. */
    const uint64_t tries = ++real_wait.tries;
    const bool needs_all = tries >= TRIES_WITH_PEER && (tries & (tries - 1)) == 0;
    rl_have_peers_progress(needs_all ? RL_ALL_PEERS : real_wait.peer);
}

void rl_progress_until(bool (*is_done)(void *context), void *context, int peer)
{
    RL_IN_LIBRARY();
    const struct real_wait outer = real_wait;
    real_wait = (struct real_wait){.is_on = true, .peer = peer};
    for (bool is_first = true; !is_done(context); is_first = false) {
        if (!is_first)
            let_peer_progress();
        rl_make_real_progress();
    }
    real_wait = outer;
}

void rl_call_with_peer(void (*call)(void *context), void *context, int peer)
{
    RL_IN_LIBRARY();
    real_wait = (struct real_wait){.is_on = true, .is_blocking = true, .peer = peer};
    call(context);
    real_wait = (struct real_wait){0};
}

/* Outside a meeting, no other process is awake for a library to yield to. */
bool rl_stand_in_for_yield(void)
{
    if (real_wait.is_blocking && !is_progressing)
        let_peer_progress();
    if (rl_is_in_meeting())
        return rl_nap_in_real_call();
    return rl_modelled_self.actor != NULL && (real_wait.is_on || is_progressing);
}
