/* Any order of adding is right, so the sums are held only to each other, and to a rounding error.
 */
#include <ranklab/judge.h>

#include "common.h"

#include <stdio.h>

enum {
    ROUNDS = 4
};

/* In order, backwards, and two rotations. */
static int sender_at(const rl_case *c, int round, int turn)
{
    return round == 0 ? turn : round == 1 ? c->hosts - 1 - turn : (turn + round - 1) % c->hosts;
}

/* In every second element, two hosts' huge values cancel, and swallow what comes between them. */
static double value_at(rl_case *c, int host, int i)
{
    const double small = rl_random_int(&c->random, 1, 999) / 10.0;
    if (i % 2 == 1 || host > 1)
        return small;
    return (host == 0 ? 1 : -1) * (i % 4 == 0 ? 1e16 : 1e40);
}

void rl_judge_prepare(rl_case *c)
{
    rl_describe(c, "count = %d", c->size);
    give_places(c);
    rl_hide(c, "orders");
    rl_hide(c, "sums");
    for (int rank = 0; rank < c->ranks; rank++) {
        int *orders = rl_give(c, rank, "orders", RL_INT, (size_t)ROUNDS * c->hosts);
        for (int i = 0; i < ROUNDS * c->hosts; i++)
            orders[i] = sender_at(c, i / c->hosts, i % c->hosts);
        rl_give(c, rank, "sums", RL_DOUBLE, (size_t)ROUNDS * c->size);
    }
    for (int host = 0; host < c->hosts; host++) {
        double *data = rl_give(c, host, "data", RL_DOUBLE, c->size);
        for (int i = 0; i < c->size; i++)
            data[i] = value_at(c, host, i);
    }
}

static const char *order_text(rl_case *c, int round)
{
    char *text = rl_room(c, c->hosts, sizeof " 63"), *end = text;
    for (int turn = 0; turn < c->hosts; turn++)
        end += sprintf(end, " %d", sender_at(c, round, turn));
    return text + 1;
}

static void require_close(rl_case *c, int host, int i, double got)
{
    double sum = 0, scale = 0;
    for (int other = 0; other < c->hosts; other++) {
        const double *data = rl_answer(c, other, "data");
        sum += data != NULL ? data[i] : NAN;
        scale += data != NULL ? fabs(data[i]) : 0;
    }
    if (!(fabs(got - sum) <= 1e-13 * scale))
        rl_reject(c, RL_WRONG_RESULT, NULL,
                  "That is more than rounding can explain. Add every child's vector, once.",
                  "host %d gets %.12g for element %d, and the sum is %.12g", host, got, i, sum);
}

static void require_same(rl_case *c, const double *first, const double *sums, int round, int i)
{
    const double *again = &sums[round * c->size + i];
    if (*again != first[i])
        rl_reject(c, RL_WRONG_RESULT, rl_first_step(c, c->hosts, RL_STEP_MARK, "receive_any"),
                  "The vectors were the same both times. Each addition rounds its result.",
                  "element %d sums to %.17g when the hosts arrive in the order %s, and to %.17g "
                  "in the order %s",
                  i, first[i], order_text(c, 0), *again, order_text(c, round));
}

void rl_judge_assess(rl_case *c)
{
    rl_require_api(c, "ucp", "Use send_down.");
    const double *first = rl_answer(c, 0, "sums");
    for (int host = 0; host < c->hosts; host++) {
        const double *sums = rl_answer(c, host, "sums");
        if (first == NULL || sums == NULL) {
            rl_reject(c, RL_WRONG_RESULT, NULL, NULL, "host %d gave back no sums", host);
            return;
        }
        for (int at = 0; at < ROUNDS * c->size; at++)
            require_close(c, host, at % c->size, sums[at]);
        for (int at = 0; at < ROUNDS * c->size; at++)
            require_same(c, first, sums, at / c->size, at % c->size);
    }
}
