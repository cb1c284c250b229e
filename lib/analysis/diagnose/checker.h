/*
 * Findings that take the order of a strict run's records. Each becomes a REPORT record as it is
 * found, so a replay has them with no work, and however much of the history its trace left out.
 */
#ifndef RL_DIAGNOSE_CHECKER_H
#define RL_DIAGNOSE_CHECKER_H

#include "model/model.h"
#include "order/order.h"
#include "trace/ring.h"

struct rl_checker;

/* The model must have begun its run, and be given each record first. */
struct rl_checker *rl_checker_new(const struct rl_model *model, rl_record_sink *sink,
                                  void *context);
void rl_checker_free(struct rl_checker *checker);

void rl_checker_add(struct rl_checker *checker, const union rl_any_record *record);

/* After each batch of records, and after the last. */
void rl_checker_advance(struct rl_checker *checker);
void rl_checker_finish(struct rl_checker *checker);

/* The rest is shared inside lib/analysis/diagnose. */

struct rl_cited_site {
    int process;
    uint32_t site;
    const char *note; /* may be NULL */
};

struct rl_latent_fault {
    const char *kind;
    enum rl_severity severity;
    const char *message;
    const char *advice;
    struct rl_cited_site sites[2];
    struct {
        uint32_t site; /* of the first one's process; 0 if no buffer is involved */
        enum rl_storage storage;
        uint64_t bytes;
        const char *name;
    } buffer;
};

void rl_checker_report(struct rl_checker *checker, const struct rl_latent_fault *fault);
bool rl_is_half_of_unset_data(const char *kind);
void rl_explain_race(struct rl_checker *checker, const struct rl_race *race);

#endif
