/* What lab 11's drivers share, and what its judges share. Include it last. */
#ifndef COMMON_H
#define COMMON_H

#ifdef RANKLAB_STAGE_H

static inline void require(rl_status status, const char *what)
{
    if (status == RL_OK)
        return;
    fprintf(stderr, "The check cannot %s: %s. Try `ranklab doctor`.\n", what,
            rl_status_text(status));
    abort();
}

/*
 * A provider with no hardware behind it promises more than a network card's would. The station
 * keeps no order but that of messages, and lets the provider choose keys where it uses addresses.
 */
static inline void set_up(rl_station *s, uint64_t caps, uint64_t default_flags)
{
    require(rl_boot_start(), "start");
    struct fi_info *hints = rl_ofi_hints(FI_MSG | FI_RMA | caps);
    if (hints != NULL)
        hints->tx_attr->op_flags = default_flags;
    require(rl_station_choose(s, hints), "find a provider");
    s->info->tx_attr->msg_order = FI_ORDER_SAS;
    if (s->info->domain_attr->mr_mode & FI_MR_VIRT_ADDR)
        s->info->domain_attr->mr_mode |= FI_MR_PROV_KEY;
    require(rl_station_open(s), "open an endpoint");
    require(rl_station_meet(s), "exchange names");
}

static inline void tear_down(rl_station *s)
{
    rl_station_close(s);
    rl_boot_stop();
}

static inline uint64_t fresh_key(const rl_station *s)
{
    static uint64_t made;
    return 1000 * (uint64_t)(s->rank + 1) + made++;
}

/* Collective. Each rank opens one of its arrays, which may be empty, to the others. */
static inline struct fid_mr *expose(const rl_station *s, void *base, size_t bytes,
                                    struct remote all[MAX_RANKS])
{
    struct fid_mr *mr = NULL;
    struct remote own = {0};
    if (bytes > 0) {
        MUST(fi_mr_reg(s->domain, base, bytes, FI_REMOTE_READ | FI_REMOTE_WRITE, 0, fresh_key(s), 0,
                       &mr, NULL));
        own.start = s->info->domain_attr->mr_mode & FI_MR_VIRT_ADDR ? (uintptr_t)base : 0;
        own.key = fi_mr_key(mr);
    }
    require(rl_boot_exchange(&own, sizeof own, all), "exchange keys");
    return mr;
}

/* Collective. A region must stay open for as long as any rank may use it. */
static inline void withdraw(struct fid_mr *mr)
{
    rl_boot_barrier();
    if (mr != NULL)
        MUST(fi_close(&mr->fid));
}

#else

#include <string.h>

static inline bool is_transfer(const rl_step *step)
{
    return step->kind == RL_STEP_SEND || step->kind == RL_STEP_RECV || step->kind == RL_STEP_PUT ||
           step->kind == RL_STEP_GET || step->kind == RL_STEP_ATOMIC;
}

static inline void require_completions(rl_case *c)
{
    RL_EACH_STEP(c, step)
    if (step->unfinished && is_transfer(step))
        rl_reject(c, RL_LEAK, step,
                  "Call next_completion once for each operation that you start. Until then its "
                  "buffer and context are the provider's.",
                  "rank %d returns without having read the completion of this %s", step->rank,
                  step->name);
}

static inline void require_libfabric(rl_case *c)
{
    const char *advice = "In this lab the data travels by libfabric.";
    rl_require_api(c, "ofi", advice);
    RL_EACH_STEP(c, step)
    if (step->kind == RL_STEP_CALL && rl_is_students(step) &&
        strcmp(step->name, "rl_boot_exchange") == 0)
        rl_reject(c, RL_FORBIDDEN_CALL, step, advice, "%s is not allowed here", step->name);
}

/* `rank` reaches `peer` with one operation of a kind and of exactly `bytes`, or with none for 0. */
static inline void require_one(rl_case *c, rl_step_kind kind, int rank, int peer, uint64_t bytes,
                               const char *advice)
{
    const char *noun = kind == RL_STEP_PUT ? "write" : "read";
    const rl_step *last = NULL;
    int count = 0;
    for (const rl_step *step = rl_steps(c, rank); step->kind != RL_STEP_END; step++) {
        if (step->kind == kind && step->peer == peer) {
            last = step;
            count++;
        }
    }
    const uint64_t moved = rl_bytes_between(c, kind, rank, peer);
    if (count != (bytes > 0))
        rl_reject(c, RL_WRONG_TRAFFIC, last, advice, "rank %d makes %d %s%s at rank %d, not %d",
                  rank, count, noun, count == 1 ? "" : "s", peer, bytes > 0);
    if (moved != bytes)
        rl_reject(c, RL_WRONG_TRAFFIC, last, advice,
                  "rank %d's %s at rank %d has %llu bytes, not %llu", rank, noun, peer,
                  (unsigned long long)moved, (unsigned long long)bytes);
}

#endif
#endif
