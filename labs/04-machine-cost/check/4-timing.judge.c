#include <ranklab/judge.h>

#include "network.h"

#include <math.h>

#define TOLERANCE 0.02

void rl_judge_prepare(rl_case *c)
{
    /* A short round trip takes about a tick and a half, so no whole number of ticks is near. */
    const double network[NUMBERS] = {[T_S] = rl_random_int(&c->random, 650, 850) * 1e-9,
                                     [T_W] = rl_random_int(&c->random, 40, 100) * 1e-12,
                                     [CLOCK] = 10 + rl_random_unit(&c->random)};
    rl_describe(c, "%d bytes on a simulated network", c->size);
    rl_tell_all(c, "bytes", c->size);
    rl_tell_all(c, "trips", 0);
    rl_give_doubles(c, 0, "network", network, NUMBERS);
    rl_give_doubles(c, 0, "message_time", &(double){0}, 1);
    rl_hide(c, "network");
    rl_hide(c, "message_time");
}

static const char *advice_for(double got, double truth, int trips)
{
    if (trips == 0)
        return "Call round_trip between two readings of now().";
    if (fabs(got / truth - 2) < 2 * TOLERANCE)
        return "That is twice as long: a round trip is two messages.";
    /* Spread over all the trips, or over all the messages. */
    const double excess = (got - truth) * trips / CONNECTING;
    if (excess > 0.45 && excess < 1.6)
        return "The first trip is far slower than the rest. Is it among those that you time?";
    if (trips < 100)
        return "The clock ticks only once a microsecond. Time many trips together.";
    return "Time all the trips together, and divide by the number of messages in them.";
}

void rl_judge_assess(rl_case *c)
{
    const double *network = rl_answer(c, 0, "network"), *got = rl_answer(c, 0, "message_time");
    const int *trips = rl_answer(c, 0, "trips");
    if (network == NULL || got == NULL || trips == NULL) {
        rl_reject(c, RL_WRONG_RESULT, NULL, NULL, "message_time gave no answer");
        return;
    }
    const double truth = network[T_S] + c->size * network[T_W];
    if (!(fabs(*got / truth - 1) <= TOLERANCE))
        rl_reject(c, RL_WRONG_RESULT, NULL, advice_for(*got, truth, *trips),
                  "message_time gives %.3g s, where a message takes %.3g s", *got, truth);
}
