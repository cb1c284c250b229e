/* The checker's parts. Each hears of records from order, so a cause comes before its effects. */
#ifndef RL_DIAGNOSE_CHECKS_H
#define RL_DIAGNOSE_CHECKS_H

#include "diagnose/checker.h"
#include "order/wildcards.h"

/*
 * An error at `event` that stops the run. The ranks have gone on meanwhile, so it hides all other
 * findings, and is itself left out if such an error comes before it.
 */
void rl_checker_report_cause(struct rl_checker *checker, const struct rl_latent_fault *fault,
                             const struct rl_timestamp *event);

/* As a rank would have. */
void rl_checker_warn(struct rl_checker *checker, const struct rl_latent_fault *fault);

/* Another rank's part in one that has been reported. */
void rl_checker_mark_cause(struct rl_checker *checker, const struct rl_timestamp *event);

/* Reports any difference, at the receiver's `event`. True if it is an error. */
bool rl_checker_compare_types(struct rl_checker *checker, const struct rl_end *sender,
                              const struct rl_end *receiver, const struct rl_timestamp *event);

/* So far, nothing can have ordered two events without their timestamps' showing it. */
bool rl_checker_knows_order(const struct rl_checker *checker);

/* `text` is "WHAT, since WHY". Only a run's first is kept. */
void rl_checker_tell_of_gap(struct rl_checker *checker, const char *text);

static inline struct rl_latent_fault rl_fault_between(const struct rl_end *sender,
                                                      const struct rl_end *receiver,
                                                      const char *kind, const char *message,
                                                      const char *advice)
{
    return (struct rl_latent_fault){kind, RL_ERROR, message, advice,
                                    .sites = {{receiver->rank, receiver->site, NULL},
                                              {sender->rank, sender->site, "sends it"}}};
}

/* message_check.c */
struct rl_message_check *rl_message_check_new(struct rl_checker *checker, const rl_order *order);
void rl_message_check_free(struct rl_message_check *check);
void rl_check_message_event(struct rl_message_check *check, const union rl_any_record *record,
                            const struct rl_timestamp *now);
void rl_check_message(struct rl_message_check *check, const struct rl_message_end *send,
                      const struct rl_message_end *receive);
void rl_finish_message_check(struct rl_message_check *check);

/* unset_check.c. `parts` are those of a turn. */
struct rl_unset_check *rl_unset_check_new(struct rl_checker *checker);
void rl_unset_check_free(struct rl_unset_check *check);
void rl_note_unset_half(struct rl_unset_check *check, const union rl_any_record *report);
void rl_route_message(struct rl_unset_check *check, const struct rl_message_end *send,
                      const struct rl_message_end *receive);
void rl_route_collective(struct rl_unset_check *check, GArray *parts);
void rl_finish_unset_check(struct rl_unset_check *check);

/* collective_check.c */
struct rl_collective_check *rl_collective_check_new(struct rl_checker *checker,
                                                    struct rl_unset_check *unset);
void rl_collective_check_free(struct rl_collective_check *check);
void rl_check_collective_event(struct rl_collective_check *check, const union rl_any_record *record,
                               const struct rl_timestamp *now);
void rl_finish_collective_check(struct rl_collective_check *check);

/* One rank's call in a turn. Its texts are interned, so equal ones have one address. */
struct rl_collective_part {
    int rank;
    uint32_t site;
    int root;
    uint32_t flags;
    const char *call;
    const char *operation;
    GArray *shares; /* struct rl_share_record; may be NULL */
    struct rl_timestamp event;
};

/* agreement.c. There is at most one part for each rank, and it sorts them. */
void rl_compare_parts(struct rl_checker *checker, GArray *parts);

/* wildcards.c: a struct rl_wildcard_record for each site of each process. */
GPtrArray *rl_sum_up_wildcards(const GArray *matches);

/* file_races.c */
struct rl_file_check *rl_file_check_new(struct rl_checker *checker, const struct rl_model *model);
void rl_file_check_free(struct rl_file_check *check);
void rl_check_file_access(struct rl_file_check *check, const union rl_any_record *record,
                          const struct rl_timestamp *now);
void rl_finish_file_check(struct rl_file_check *check);

#endif
