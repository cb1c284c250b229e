/*
 * -FI_EAGAIN means that a call did nothing. A program may retry whenever it likes, so a refusal
 * is held against it only when the endpoint closes, or when no rank has anything left to do.
 */
#include "base/clock.h"
#include "probe/ofi/transfers.h"

#include <pthread.h>
#include <ranklab/random.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_REFUSALS = 64,
    COUNTED_SITES = 4096,
    ONE_IN = 8,
    COMPARED_BYTES = 64,
    STILL_SAMPLES = 4
};

#define SAMPLE_INTERVAL (250 * RL_MILLISECOND)

static struct refusal {
    const struct endpoint *endpoint;
    enum rl_op_kind kind;
    uint32_t site;
    fi_addr_t address;
    const void *buffer;
    uint64_t content;
    uint64_t polls; /* the rank's, at the time */
} refusals[MAX_REFUSALS];
_Atomic size_t refusal_count;
static _Atomic uint64_t refusals_ever;
_Atomic unsigned timed_waits;

/* Tells apart the messages that pass through one buffer. 0 where there are none to read. */
static uint64_t content_of(const struct transfer *transfer, const struct attempt *attempt)
{
    if (transfer->data.count != 1 || transfer->only_reads || attempt->buffer == NULL ||
        (transfer->endpoint->caps & FI_HMEM))
        return 0;
    uint64_t sum =
        rl_mix(attempt->bytes, transfer->targets != NULL ? attempt->offset : transfer->tag);
    for (size_t i = 0; i < attempt->bytes && i < COMPARED_BYTES; i++)
        sum = rl_mix(sum, ((const unsigned char *)attempt->buffer)[i]);
    return sum;
}

/* A retry may come from a copy of the data or, after a poll, with fresher data. */
static struct refusal *retried_by(const struct transfer *transfer, const struct attempt *attempt)
{
    const uint64_t content = content_of(transfer, attempt);
    for (struct refusal *refusal = refusals; refusal < refusals + refusal_count; refusal++) {
        if (refusal->endpoint != transfer->endpoint || refusal->kind != transfer->kind ||
            refusal->address != transfer->address)
            continue;
        const bool has_polled = rl_own_block->tables.state.polls > refusal->polls;
        if (content != 0
                ? content == refusal->content || (has_polled && refusal->buffer == attempt->buffer)
                : refusal->buffer == attempt->buffer)
            return refusal;
    }
    return NULL;
}

/* Few providers refuse a receive before their queue is full, so only a lesson on that asks for it.
 */
static bool refuses_receives(void)
{
    return getenv("RANKLAB_OFI_REFUSE_RECEIVES") != NULL;
}

/* Posting receives until the provider has had enough is otherwise a way of filling its queue. */
static bool needs_retry(const struct refusal *refusal)
{
    return refusal->kind != RL_OP_RECV || refuses_receives();
}

/*
 * As a provider might: the first transfer to each peer, which needs a connection, and some of those
 * in a loop, which fill a queue. Each line's second call is among them, so that luck plays no part.
 * A retry is let through, so that every retry loop ends.
 */
bool should_refuse(const struct transfer *transfer, const struct attempt *attempt)
{
    static uint8_t calls_at[COUNTED_SITES];
    static uint64_t draws;
    static bool refused_last;
    const bool is_receive = transfer->kind == RL_OP_RECV;
    if (is_receive ? !refuses_receives() : attempt->peer == NULL)
        return false;
    const bool is_retry = refused_last || retried_by(transfer, attempt) != NULL;
    refused_last = false;
    if (is_retry)
        return false;
    const struct rl_block_setup *setup = &rl_own_block->setup;
    const uint64_t luck = rl_mix(rl_mix(setup->chance, (uint64_t)setup->rank), draws++);
    uint8_t *calls = &calls_at[attempt->site % COUNTED_SITES];
    *calls += *calls < UINT8_MAX;
    const bool is_first = is_receive ? *calls == 1 : !attempt->peer->has_been_tried;
    refused_last = is_first || *calls == 2 || (*calls > 2 && luck % ONE_IN == 0);
    if (!is_receive)
        attempt->peer->has_been_tried = true;
    return refused_last;
}

static void report(const struct refusal *refusal, enum rl_severity severity)
{
    rl_reportf((struct rl_report){.kind = "ignored-eagain",
                                  .severity = severity,
                                  .advice = "It means \"not now\": nothing was started, and no "
                                            "completion will come. Read the completion queue, "
                                            "which lets the provider catch up, and make the same "
                                            "call again until it returns 0.",
                                  .site = refusal->site},
               "this call returned -FI_EAGAIN and was not tried again%s",
               severity == RL_ERROR ? ", and now every rank is waiting" : "");
}

/* A program that has come to its end had no more need of a refused receive. */
void report_refusals(const struct endpoint *endpoint, enum rl_severity severity)
{
    lock_records();
    size_t kept = 0;
    for (size_t i = 0; i < refusal_count; i++) {
        if (endpoint != NULL && refusals[i].endpoint != endpoint)
            refusals[kept++] = refusals[i];
        else if (severity == RL_ERROR ? needs_retry(&refusals[i]) : refusals[i].kind != RL_OP_RECV)
            report(&refusals[i], severity);
    }
    refusal_count = kept;
    unlock_records();
}

/* Whether nothing is on its way whose end could be what the retry waits for. */
static bool is_stuck(void)
{
    bool stuck = false;
    lock_records();
    for (size_t i = 0; i < refusal_count; i++)
        stuck |= needs_retry(&refusals[i]);
    EACH_OPERATION (operation)
        stuck &= operation->endpoint == NULL || operation->pending.op.kind == RL_OP_RECV;
    unlock_records();
    return stuck && timed_waits == 0;
}

/* Whether, since the last sample, every rank has only waited and this one has tried nothing. */
static bool all_stand_still(void)
{
    static uint64_t polls[RL_MAX_RANKS], earlier_activity;
    uint64_t activity = refusals_ever;
    bool waiting = true;
    for (int rank = 0; rank < rl_own_block->setup.ranks; rank++) {
        const volatile struct rl_block *block = rl_block_of(rank);
        const uint64_t now = block->tables.state.polls;
        waiting &= block->exited || now != polls[rank] || block->tables.threads[0].site != 0;
        polls[rank] = now;
        activity += block->tables.state.progress;
    }
    waiting &= activity == earlier_activity;
    earlier_activity = activity;
    return waiting;
}

/* A thread of its own, because the program may by now be waiting in another library. */
static void *keep_watch(void *unused)
{
    for (int still = 0; still < STILL_SAMPLES;) {
        rl_sleep(SAMPLE_INTERVAL);
        /* In this order, a healthy run never has its lock taken by a second thread. */
        still = refusal_count > 0 && all_stand_still() && is_stuck() ? still + 1 : 0;
    }
    report_refusals(NULL, RL_ERROR);
    return unused;
}

static void start_watch(void)
{
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&thread, NULL, keep_watch, NULL) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void note_answer(const struct transfer *transfer, const struct attempt *attempt, ssize_t result)
{
    if (refusal_count == 0 && result != -FI_EAGAIN)
        return;
    struct refusal *earlier = retried_by(transfer, attempt);
    if (earlier != NULL)
        memmove(earlier, earlier + 1,
                (size_t)(refusals + --refusal_count - earlier) * sizeof *earlier);
    if (result != -FI_EAGAIN)
        return;
    if (refusals_ever++ == 0)
        start_watch();
    if (refusal_count < MAX_REFUSALS)
        refusals[refusal_count++] = (struct refusal){.endpoint = transfer->endpoint,
                                                     .kind = transfer->kind,
                                                     .site = attempt->site,
                                                     .address = transfer->address,
                                                     .buffer = attempt->buffer,
                                                     .content = content_of(transfer, attempt),
                                                     .polls = rl_own_block->tables.state.polls +
                                                              1}; /* a refusal counts as one */
}
