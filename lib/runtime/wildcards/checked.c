/* Where checked code's calls arrive. From there a -1 is no wildcard, and none may be returned. */
#include "wildcards/wildcards.h"

#include "wildcards/calls.h"

__thread const void *rl_checked_caller;

__attribute__((cold, noreturn)) static void refuse(const char *call, const void *caller,
                                                   bool is_source)
{
    struct rl_report report = {.kind = "invalid-argument",
                               .severity = RL_ERROR,
                               .site = rl_site(RL_API_MPI, call, caller)};
    if (is_source) {
        report.message = "the source is -1, which is no rank";
        report.advice = "In C, (0 - 1) % size is -1: add size first. For no partner at all, write "
                        "MPI_PROC_NULL, and for any, MPI_ANY_SOURCE. Open MPI happens to take -1 "
                        "for any rank and MPICH for none, so it may seem to work.";
    } else {
        report.message = "the tag is -1, and a tag cannot be negative";
        report.advice =
            "Check how it is computed. To accept any tag, write MPI_ANY_TAG. Open MPI "
            "happens to take -1 for that, so a message with the wrong tag gets through.";
    }
    rl_report(&report);
    rl_halt();
}

/* With no partner there is nothing that a tag could wrongly match. */
static void require_no_minus_one(const char *call, const void *caller, int source, int tag)
{
    if ((source == MPI_ANY_SOURCE || (tag == MPI_ANY_TAG && source != MPI_PROC_NULL)) &&
        rl_recording() && rl_strict())
        refuse(call, caller, source == MPI_ANY_SOURCE);
}

/* A status holds wildcards after MPI_PROC_NULL, or a request that is null or inactive. */
static void translate_statuses(MPI_Status statuses[], int count)
{
    for (int i = 0; statuses != MPI_STATUSES_IGNORE && i < count; i++) {
        if (statuses[i].MPI_SOURCE == MPI_ANY_SOURCE)
            statuses[i].MPI_SOURCE = RANKLAB_WILDCARD;
        if (statuses[i].MPI_TAG == MPI_ANY_TAG)
            statuses[i].MPI_TAG = RANKLAB_WILDCARD;
    }
}

#define FORWARD(function, parameters, arguments, before, after)   \
    RL_WEAK(function)                                             \
    int rl_checked_##function parameters;                         \
    int rl_checked_##function parameters                          \
    {                                                             \
        before;                                                   \
        rl_checked_caller = RL_CALLER();                          \
        const int result = function arguments;                    \
        rl_checked_caller = NULL;                                 \
        if (result == MPI_SUCCESS || result == MPI_ERR_IN_STATUS) \
            after;                                                \
        return result;                                            \
    }

#define BOTH_NAMES(name, parameters, arguments, before, after) \
    FORWARD(MPI_##name, parameters, arguments, before, after)  \
    FORWARD(PMPI_##name, parameters, arguments, before, after)

#define TRANSLATE_WILDCARDS(name)                                 \
    require_no_minus_one("MPI_" #name, RL_CALLER(), source, tag); \
    source = rl_plain_source(source);                             \
    tag = rl_plain_tag(tag)

#define WITH_STATUS(name, parameters, arguments, filled)               \
    BOTH_NAMES(name, parameters, arguments, TRANSLATE_WILDCARDS(name), \
               translate_statuses(status, filled))
#define WITH_REQUEST(name, parameters, arguments) \
    BOTH_NAMES(name, parameters, arguments, TRANSLATE_WILDCARDS(name), (void)0)

RL_RECEIVING_CALLS(WITH_STATUS, WITH_REQUEST)

#define COMPLETING(name, parameters, arguments, filled) \
    BOTH_NAMES(name, parameters, arguments, (void)0, translate_statuses(status, filled))

COMPLETING(Mrecv, (RL_INTO, MPI_Message *message, MPI_Status *status),
           (buffer, count, type, message, status), 1)
COMPLETING(Wait, (MPI_Request * request, MPI_Status *status), (request, status), 1)
COMPLETING(Waitall, (int count, MPI_Request requests[], MPI_Status status[]),
           (count, requests, status), count)
COMPLETING(Waitany, (int count, MPI_Request requests[], int *index, MPI_Status *status),
           (count, requests, index, status), 1)
COMPLETING(Waitsome,
           (int count, MPI_Request requests[], int *done, int indices[], MPI_Status status[]),
           (count, requests, done, indices, status), *done)
COMPLETING(Test, (MPI_Request * request, int *done, MPI_Status *status), (request, done, status),
           *done != 0)
COMPLETING(Testall, (int count, MPI_Request requests[], int *done, MPI_Status status[]),
           (count, requests, done, status), *done ? count : 0)
COMPLETING(Testany, (int count, MPI_Request requests[], int *index, int *done, MPI_Status *status),
           (count, requests, index, done, status), *done != 0)
COMPLETING(Testsome,
           (int count, MPI_Request requests[], int *done, int indices[], MPI_Status status[]),
           (count, requests, done, indices, status), *done)
COMPLETING(Request_get_status, (MPI_Request request, int *done, MPI_Status *status),
           (request, done, status), *done != 0)
