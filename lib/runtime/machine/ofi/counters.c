/* Counters. To read one is a poll, which finds something if it has moved. */
#include "machine/core/descriptors.h"
#include "machine/ofi/notices.h"

static uint64_t poll_value(const uint64_t *value, uint64_t *seen)
{
    RL_IN_LIBRARY();
    rl_poll(value);
    take_notices(RL_SIM_NEVER);
    if (*value != *seen)
        rl_poll_succeeded();
    return *seen = *value;
}

static uint64_t read_value(struct fid_cntr *fid)
{
    struct counter *counter = (struct counter *)fid;
    return poll_value(&counter->value, &counter->value_seen);
}

static uint64_t read_errors(struct fid_cntr *fid)
{
    struct counter *counter = (struct counter *)fid;
    return poll_value(&counter->errors, &counter->errors_seen);
}

/* What has happened by now is counted first. Another thread may be waiting for the result. */
static int change(uint64_t *value, uint64_t operand, bool adds)
{
    RL_IN_LIBRARY();
    rl_poll(value);
    rl_poll_succeeded();
    take_notices(RL_SIM_NEVER);
    *value = operand + (adds ? *value : 0);
    rl_give_news(rl_own_rank, 0);
    return 0;
}

static int add_value(struct fid_cntr *fid, uint64_t operand)
{
    return change(&((struct counter *)fid)->value, operand, true);
}

static int set_value(struct fid_cntr *fid, uint64_t operand)
{
    return change(&((struct counter *)fid)->value, operand, false);
}

static int add_errors(struct fid_cntr *fid, uint64_t operand)
{
    return change(&((struct counter *)fid)->errors, operand, true);
}

static int set_errors(struct fid_cntr *fid, uint64_t operand)
{
    return change(&((struct counter *)fid)->errors, operand, false);
}

struct goal {
    const struct counter *counter;
    uint64_t threshold;
};

static bool is_reached(void *context)
{
    const struct goal *goal = context;
    take_notices(RL_SIM_NEVER);
    return goal->counter->value >= goal->threshold ||
           goal->counter->errors != goal->counter->errors_seen;
}

static int await_value(struct fid_cntr *fid, uint64_t threshold, int timeout)
{
    RL_IN_LIBRARY();
    struct counter *counter = (struct counter *)fid;
    if (!counter->waitable.can_wait)
        return -FI_EINVAL;
    if (!rl_keep_trying(is_reached, &(struct goal){counter, threshold}, counter,
                        rl_deadline_in(timeout)))
        return -FI_ETIMEDOUT;
    counter->value_seen = counter->value;
    return counter->value >= threshold ? 0 : -FI_EAVAIL;
}

static bool has_moved(void *object)
{
    const struct counter *counter = object;
    take_notices(RL_SIM_NEVER);
    return counter->value != counter->value_seen || counter->errors != counter->errors_seen;
}

static int control_counter(struct fid *fid, int command, void *argument)
{
    return control_waitable(&((struct counter *)fid)->waitable, fid, command, argument);
}

static int close_counter(struct fid *fid)
{
    return close_waitable(&((struct counter *)fid)->waitable);
}

int open_counter(struct fid_domain *domain, struct fi_cntr_attr *attr, struct fid_cntr **made,
                 void *context)
{
    static struct fi_ops object_ops = OBJECT_OPS(close_counter, not_implemented, control_counter);
    static struct fi_ops_cntr ops = {.size = sizeof ops,
                                     .read = read_value,
                                     .readerr = read_errors,
                                     .add = add_value,
                                     .set = set_value,
                                     .wait = await_value,
                                     .adderr = add_errors,
                                     .seterr = set_errors};
    if (attr == NULL)
        return -FI_EINVAL;
    if (attr->events != FI_CNTR_EVENTS_COMP)
        refuse("counters of anything but completions");
    struct counter *counter = rl_probe_memory(sizeof *counter);
    counter->fid = (struct fid_cntr){{FI_CLASS_CNTR, context, &object_ops}, &ops};
    counter->waitable = new_waitable(&((struct domain *)domain)->users, attr->wait_obj, has_moved);
    *made = &counter->fid;
    return 0;
}
