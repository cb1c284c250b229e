/* Waiting for descriptors: the wake-up descriptors of the libraries, and poll and its kin. */
#include "machine/core/descriptors.h"

#include "probe/core/next.h"
#include "trace/record.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <sys/timerfd.h>
#include <unistd.h>

#define WAITERS_KEY ((uint64_t)'D' << 56)
#define MILLISECOND (1000 * RL_SIM_MICROSECOND)

static struct wakeup {
    struct wakeup *next;
    int descriptor;
    bool is_readable;
    bool (*is_ready)(void *context);
    void *context;
} * wakeups;

int rl_open_wakeup(bool (*is_ready)(void *context), void *context)
{
    RL_IN_LIBRARY();
    struct wakeup *wakeup = malloc(sizeof *wakeup);
    const int descriptor = wakeup != NULL ? eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC) : -1;
    if (descriptor < 0) {
        free(wakeup);
        return -1;
    }
    *wakeup = (struct wakeup){wakeups, descriptor, false, is_ready, context};
    wakeups = wakeup;
    return descriptor;
}

void rl_close_wakeup(int descriptor)
{
    RL_IN_LIBRARY();
    struct wakeup **link = &wakeups;
    while ((*link)->descriptor != descriptor)
        link = &(*link)->next;
    struct wakeup *wakeup = *link;
    *link = wakeup->next;
    close(descriptor);
    free(wakeup);
}

/* Each is written again while it is ready, for the sake of a program that waits for edges. */
static void refresh_wakeups(void)
{
    for (struct wakeup *wakeup = wakeups; wakeup != NULL; wakeup = wakeup->next) {
        const bool is_ready = wakeup->is_ready(wakeup->context);
        if (is_ready)
            eventfd_write(wakeup->descriptor, 1);
        else if (wakeup->is_readable)
            eventfd_read(wakeup->descriptor, &(eventfd_t){0});
        wakeup->is_readable = is_ready;
    }
}

static rl_time deadline_after(time_t seconds, rl_time rest)
{
    const time_t longest = 1 << 22; /* beyond this the clock would wrap round */
    if (seconds <= 0 && rest == 0)
        return 0;
    if (seconds >= longest)
        return RL_SIM_NEVER;
    rl_spend(0);
    return rl_clock() + (rl_time)seconds * RL_SIM_SECOND + rest;
}

rl_time rl_deadline_in(int milliseconds)
{
    if (milliseconds < 0)
        return RL_SIM_NEVER;
    return deadline_after(milliseconds / 1000, (rl_time)(milliseconds % 1000) * MILLISECOND);
}

static rl_time deadline_of(const struct timespec *limit)
{
    if (limit == NULL)
        return RL_SIM_NEVER;
    return deadline_after(limit->tv_sec, (rl_time)limit->tv_nsec * RL_SIM_NANOSECOND);
}

bool rl_keep_trying(bool (*attempt)(void *context), void *context, const void *what,
                    rl_time deadline)
{
    RL_IN_LIBRARY();
    rl_poll(what);
    while (!attempt(context)) {
        if (deadline == 0 || rl_clock() >= deadline)
            return false;
        rl_await_news(deadline);
    }
    rl_poll_succeeded();
    return true;
}

/* Who is at the other end of a socket is not known, so news goes to all who have tried in vain. */
static bool *waiters(void)
{
    static bool *flags;
    if (flags == NULL)
        flags = rl_shared_object(WAITERS_KEY, RL_MAX_RANKS * sizeof *flags);
    return flags;
}

void rl_descriptors_have_changed(void)
{
    for (int process = 0; process < rl_own_plan->processes; process++) {
        if (waiters()[process])
            rl_give_news(process, 0);
        waiters()[process] = false;
    }
}

struct trial {
    bool (*attempt)(void *context);
    void *context;
};

static bool try_descriptors(void *context)
{
    const struct trial *trial = context;
    refresh_wakeups();
    if (trial->attempt(trial->context))
        return true;
    waiters()[rl_own_rank] = true;
    return false;
}

bool rl_await_descriptors(bool (*attempt)(void *context), void *context, const void *what,
                          rl_time deadline)
{
    return rl_keep_trying(try_descriptors, &(struct trial){attempt, context}, what, deadline);
}

struct polling {
    struct pollfd *set;
    nfds_t count;
    int result;
};

static bool try_poll(void *context)
{
    struct polling *call = context;
    return (call->result = poll(call->set, call->count, 0)) != 0;
}

static int poll_until(struct pollfd *set, nfds_t count, rl_time deadline)
{
    struct polling call = {set, count, 0};
    rl_await_descriptors(try_poll, &call, set, deadline);
    return call.result;
}

struct selection {
    int count;
    fd_set *sets[3];
    fd_set asked[3];
    int result;
};

static bool try_select(void *context)
{
    struct selection *call = context;
    for (int i = 0; i < 3; i++)
        if (call->sets[i] != NULL)
            *call->sets[i] = call->asked[i];
    call->result =
        select(call->count, call->sets[0], call->sets[1], call->sets[2], &(struct timeval){0});
    return call->result != 0;
}

static int select_until(struct selection call, rl_time deadline)
{
    for (int i = 0; i < 3; i++)
        if (call.sets[i] != NULL)
            call.asked[i] = *call.sets[i];
    rl_await_descriptors(try_select, &call, call.sets[0], deadline);
    return call.result;
}

struct harvest {
    int set;
    struct epoll_event *events;
    int most;
    int result;
};

static bool try_epoll(void *context)
{
    struct harvest *call = context;
    return (call->result = epoll_wait(call->set, call->events, call->most, 0)) != 0;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved
int poll(struct pollfd *set, nfds_t count, int timeout)
{
    if (!rl_is_modelled())
        return RL_NEXT(poll)(set, count, timeout);
    return poll_until(set, count, rl_deadline_in(timeout));
}

/* What a program calls that was built with _FORTIFY_SOURCE. */
int __poll_chk(struct pollfd *set, nfds_t count, int timeout, size_t room);
int __poll_chk(struct pollfd *set, nfds_t count, int timeout, size_t room)
{
    if (!rl_is_modelled() || count > room / sizeof *set)
        return RL_NEXT(__poll_chk)(set, count, timeout, room);
    return poll(set, count, timeout);
}

int ppoll(struct pollfd *set, nfds_t count, const struct timespec *limit, const sigset_t *mask)
{
    if (!rl_is_modelled())
        return RL_NEXT(ppoll)(set, count, limit, mask);
    return poll_until(set, count, deadline_of(limit));
}

int select(int count, fd_set *readable, fd_set *writable, fd_set *failed, struct timeval *limit)
{
    if (!rl_is_modelled())
        return RL_NEXT(select)(count, readable, writable, failed, limit);
    return select_until((struct selection){count, .sets = {readable, writable, failed}},
                        limit != NULL
                            ? deadline_after(limit->tv_sec, limit->tv_usec * RL_SIM_MICROSECOND)
                            : RL_SIM_NEVER);
}

int pselect(int count, fd_set *readable, fd_set *writable, fd_set *failed,
            const struct timespec *limit, const sigset_t *mask)
{
    if (!rl_is_modelled())
        return RL_NEXT(pselect)(count, readable, writable, failed, limit, mask);
    return select_until((struct selection){count, .sets = {readable, writable, failed}},
                        deadline_of(limit));
}

int epoll_wait(int set, struct epoll_event *events, int most, int timeout)
{
    if (!rl_is_modelled())
        return RL_NEXT(epoll_wait)(set, events, most, timeout);
    struct harvest call = {set, events, most, 0};
    rl_await_descriptors(try_epoll, &call, events, rl_deadline_in(timeout));
    return call.result;
}

int epoll_pwait(int set, struct epoll_event *events, int most, int timeout, const sigset_t *mask)
{
    if (!rl_is_modelled())
        return RL_NEXT(epoll_pwait)(set, events, most, timeout, mask);
    return epoll_wait(set, events, most, timeout);
}

int timerfd_create(int clock, int flags)
{
    if (rl_is_modelled())
        rl_cannot_model("Give poll or epoll_wait a time limit instead.",
                        "timerfd_create makes a timer on the real clock, not the modelled one");
    return RL_NEXT(timerfd_create)(clock, flags);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
