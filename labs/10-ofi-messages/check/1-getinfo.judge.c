#include <ranklab/judge.h>

#include "common.h"

static const char *const requests[] = {"\"tcp\" with FI_MSG", "\"shm\" with FI_MSG | FI_TAGGED",
                                       "\"tcp\" with FI_TAGGED | FI_RMA | FI_ATOMIC",
                                       "\"carrier-pigeon\" with FI_MSG"};

enum {
    HOPELESS = 4,
    FLAWS = 4
};

static const struct {
    const char *question;
    const char *message;
    const char *advice;
} flaws[FLAWS] = {
    {"provider", "the list has an entry from another provider",
     "Put a copy of the name in hints->fabric_attr->prov_name."},
    {"type", "the list has an entry that is not a reliable datagram endpoint",
     "Set hints->ep_attr->type. A hint that is left at 0 means \"anything\"."},
    {"caps", "the list has an entry without the capabilities that were asked for",
     "Pass `caps` on in hints->caps. A provider leaves out what nobody asks for."},
    {"mode", "the hints do not offer FI_CONTEXT",
     "It goes in hints->mode. Without it, providers that need a context are left off the list."}};

void rl_judge_prepare(rl_case *c)
{
    rl_describe(c, "%s", requests[c->size - 1]);
    rl_tell_all(c, "request", c->size - 1);
    *(int *)rl_want(c, 0, "found", RL_INT, 1) = c->size != HOPELESS;
    for (int i = 0; i < FLAWS; i++)
        ask(c, 0, flaws[i].question);
}

void rl_judge_assess(rl_case *c)
{
    if (c->size != HOPELESS && !is_so(c, 0, "found"))
        rl_reject(c, RL_WRONG_RESULT, NULL,
                  "Return the list that fi_getinfo makes. If it fails, print "
                  "fi_strerror(-result), and look for a hint that asks for too much.",
                  "find_provider returns no list from fi_getinfo, though there is a match");
    for (int i = 0; i < FLAWS; i++)
        if (!is_so(c, 0, flaws[i].question))
            rl_reject(c, RL_WRONG_RESULT, NULL, flaws[i].advice, "%s", flaws[i].message);
}
