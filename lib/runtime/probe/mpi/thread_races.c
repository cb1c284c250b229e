#include "probe/mpi/thread_races.h"

#include "probe/core/variables.h"

#include <ranklab/random.h>
#include <string.h>

const struct rl_race_wording rl_out_of_turn = {
    "call-order",
    RL_ERROR,
    "two threads may call MPI at once, but it was started with MPI_THREAD_SERIALIZED",
    "At this level threads must take turns. Put the calls under `#pragma omp critical`, or ask "
    "for MPI_THREAD_MULTIPLE.",
    "has another thread here",
    true};

static const struct rl_race_wording FINALIZE = {
    "thread-race",
    RL_ERROR,
    "one thread calls MPI_Finalize while another may not have finished with MPI",
    "Call it after the parallel region, or once the other threads are joined. `omp master` waits "
    "for nobody, so inside a region it needs `#pragma omp barrier` ahead of it.",
    "has another thread here",
    true};

static const struct rl_race_wording COLLECTIVE = {
    "thread-race",
    RL_ERROR,
    "two threads make collective calls on one communicator, window or file, in no fixed order",
    "MPI pairs collectives by their order, which here may differ from rank to rank. Let one thread "
    "make them all, put a barrier between them, or give each thread a communicator of its own "
    "with MPI_Comm_dup.",
    "has another thread here",
    true};

static const struct rl_race_wording REQUEST = {
    "thread-race",
    RL_ERROR,
    "two threads use the same request, with nothing to order them",
    "The first to complete it frees it under the other, and a second start overwrites the handle. "
    "Leave each request to one thread, or give each thread an MPI_Request of its own.",
    "has another thread here",
    true};

static const struct rl_race_wording OBJECT = {
    "thread-race",
    RL_ERROR,
    "one thread frees an object of MPI's that another may still use",
    "Free it after the parallel region, or after a barrier or a `taskwait` that all its users have "
    "reached.",
    "has another thread here",
    true};

/* Only the program knows whether the prober goes on to count on that very message. */
static const struct rl_race_wording PROBE = {
    "thread-race",
    RL_WARNING,
    "the message that one thread finds with a probe may be received by another",
    "A probe leaves the message for anyone. MPI_Mprobe and MPI_Mrecv keep it for the thread that "
    "found it.",
    "has another thread here",
    true};

static const struct rl_race_wording PROBE_AND_RECEIVE = {
    "thread-race",
    RL_ERROR,
    "two threads each probe for a message and then receive it, so one may get the other's",
    "A probe leaves the message for anyone. MPI_Mprobe and MPI_Mrecv keep it for the thread that "
    "found it, and so does one lock around both calls.",
    "has another thread here",
    true};

static const struct rl_race_wording BUFFER = {
    "thread-race",
    RL_ERROR,
    "this call's buffer",
    "MPI reads what it sends, and writes what it receives, at any time until the operation is "
    "complete. Put a barrier, a `taskwait` or a join between the call and the other thread's use, "
    "or give each thread a buffer of its own. `master` and `nowait` end with no barrier.",
    NULL,
    false};

/* Each token has a word to itself, since the detector keeps only a few accesses to each. */
static uint64_t library_token, turn_token;
static int level;

static __thread struct {
    const char *name;
    uint32_t site;
} latest;

/* At any lower level, two calls that nothing orders are a finding already. */
static bool may_call_at_once(void)
{
    return rl_detects_races() && level == MPI_THREAD_MULTIPLE;
}

static bool begins_with_any(const char *const prefixes[])
{
    for (; *prefixes != NULL; prefixes++)
        if (strncmp(latest.name + strlen("MPI_"), *prefixes, strlen(*prefixes)) == 0)
            return true;
    return false;
}

/*
 * A message may order two threads of one rank, by way of any other ranks. So whatever a thread did
 * before a call that others can notice is taken to come before whatever follows a later call that
 * hears from others. Below MPI_THREAD_MULTIPLE the program must have ordered those calls itself.
 */
#define LOCAL "Comm_rank", "Comm_size", "Type_", "Info_", "Group_", "Op_", "Pack", "Unpack"
static const char *const UNNOTICED[] = {LOCAL, "Probe", "Iprobe", "Wait", "Test", NULL};
static const char *const DEAF[] = {LOCAL,    "Bsend", "Rsend", "Isend",      "Issend", "Ibsend",
                                   "Irsend", "Irecv", "Put",   "Accumulate", "Start",  NULL};
static char messages;

void rl_state_news(void)
{
    if (may_call_at_once())
        rl_detector_acquire(&messages);
}

static void on_leave(void)
{
    if (latest.name != NULL && !begins_with_any(DEAF) && strcmp(latest.name, "MPI_Send") != 0)
        rl_state_news();
}

void rl_thread_races_begin(int granted)
{
    level = granted;
    rl_leave_watcher = on_leave;
}

static void state(const struct rl_race_wording *wording, enum rl_thread_access access,
                  const void *token)
{
    rl_detector_access(latest.site, wording, access, token, 1);
}

void rl_state_call(const char *name, uint32_t site)
{
    latest.name = name;
    latest.site = site;
    if (level == MPI_THREAD_SERIALIZED)
        state(&rl_out_of_turn, RL_THREAD_WRITES, &turn_token);
    if (level != MPI_THREAD_MULTIPLE)
        return;
    if (!begins_with_any(UNNOTICED))
        rl_detector_release(&messages);
    state(&FINALIZE, strcmp(name, "MPI_Finalize") == 0 ? RL_THREAD_WRITES : RL_THREAD_READS,
          &library_token);
}

void rl_state_buffer(const struct rl_buffer_use *use)
{
    const struct rl_spans *spans = &use->spans;
    const bool is_filled = use->held.is_filled;
    if (!rl_detects_races())
        return;
    for (const struct rl_span *span = spans->items; span < spans->items + spans->count; span++)
        rl_detector_access(latest.site, &BUFFER, is_filled ? RL_THREAD_WRITES : RL_THREAD_READS,
                           rl_memory_at(span->start), span->end - span->start);
    /* Whoever gets the data knows that it was read. */
    if (level == MPI_THREAD_MULTIPLE && !is_filled && !begins_with_any(UNNOTICED))
        rl_detector_release(&messages);
}

void rl_state_return(const struct rl_buffer_use *use)
{
    if (use->held.piece_count > 0)
        rl_state_buffer(use);
}

void rl_state_collective(uint64_t channel)
{
    if (may_call_at_once() && channel != RL_CHANNEL_UNKNOWN)
        state(&COLLECTIVE, RL_THREAD_WRITES, rl_token(channel));
}

/* A record or an object is its own token, since the detector forgets what malloc gives out anew. */
void rl_state_request(const MPI_Request *handle, const void *request)
{
    if (!may_call_at_once())
        return;
    state(&REQUEST, *handle != MPI_REQUEST_NULL ? RL_THREAD_WRITES : RL_THREAD_READS, handle);
    if (request != NULL)
        state(&REQUEST, RL_THREAD_WRITES, request);
}

/* MPI pools its requests, and gives one group to several owners. */
void rl_state_object(const void *handle, const char *noun, bool frees)
{
    if (may_call_at_once() && handle != NULL && strcmp(noun, "request") != 0 &&
        strcmp(noun, "group") != 0)
        state(&OBJECT, frees ? RL_THREAD_WRITES : RL_THREAD_READS, handle);
}

/* Neither two receives nor two probes are at odds. */
void rl_state_match(const struct rl_op *op)
{
    static __thread uint64_t probed;
    if (!may_call_at_once() || op->channel == RL_CHANNEL_UNKNOWN)
        return;
    const uint64_t envelope = rl_mix(rl_mix(op->channel, (uint64_t)op->peer), op->tag);
    if (op->kind == RL_OP_RECV && probed == envelope)
        state(&PROBE_AND_RECEIVE, RL_THREAD_WRITES, rl_token(~envelope));
    state(&PROBE, op->kind == RL_OP_PROBE ? RL_THREAD_READS : RL_THREAD_UPDATES,
          rl_token(envelope));
    probed = op->kind == RL_OP_PROBE ? envelope : 0;
}
