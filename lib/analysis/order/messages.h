/* Pairs sends with receives. The files that do so share this. */
#ifndef RL_ORDER_MESSAGES_H
#define RL_ORDER_MESSAGES_H

#include "order/state.h"

/* Where no receive names its source, `from` is RL_PEER_ANY. */
struct rl_route {
    uint64_t channel;
    uint64_t tag;
    int32_t from;
    int32_t to;
};

/* All that is outstanding on one route. Messages on it never overtake each other. */
struct rl_mailbox {
    struct rl_route route;
    unsigned references;
    uint64_t sent;
    uint64_t numbered;
    GQueue messages;   /* that have been sent and not yet taken */
    GQueue unnumbered; /* receives, in the order of their posting */
    GQueue receives;   /* that know which message is theirs */
    bool has_rivals;   /* several senders' messages have waited in it at once */
    bool is_held_up;   /* by a wildcard that was posted earlier, and whose outcome is not known */
};

struct rl_message {
    GList link;
    struct rl_mailbox *mailbox;
    unsigned references;
    uint64_t number;
    uint64_t content;
    uint64_t bytes_left; /* of a stream's */
    struct rl_message_end send;
    struct rl_timestamp posted; /* its receive's START, once it is taken */
    bool is_taken;
    GArray *landings;         /* struct rl_landing; may be NULL */
    struct rl_access *notice; /* the access that it is a notice of, or NULL */
};

struct rl_receive {
    uint64_t id;
    GList link;
    GQueue *queue;              /* that it is in, or NULL */
    struct rl_mailbox *mailbox; /* NULL while that is not known */
    struct rl_message_end end;
    bool is_finished;  /* its FINISH has come, though it may not have had its turn */
    bool is_cancelled; /* the program has asked for that, so it may take none */
    uint64_t number;   /* of its message; 0 until that is known */
    GList unfinished;  /* in its post's queue of that name, while its data is set */
};

struct rl_post {
    GHashTable *receives;    /* by id */
    GHashTable *synchronous; /* sends in progress, by id */
    GQueue wildcards;        /* unfinished, in the order of their posting */
    GPtrArray *held_up;      /* mailboxes */
    GQueue unfinished;       /* MPI's receives */
    uint16_t first_thread;   /* of those */
    bool has_threads;        /* those have been from more than one at once */
    GHashTable *doubted;     /* the channels on which its pairs are guesses; may be NULL */
};

struct rl_messages {
    rl_order *order;
    bool has_stopped;
    bool has_doubts;
    GHashTable *mailboxes;
    struct rl_post posts[]; /* by process */
};

struct rl_messages *rl_messages_new(rl_order *order);
void rl_messages_free(struct rl_messages *messages);

/* For when there is no room left. */
void rl_forget_landings(struct rl_messages *messages);
void rl_stop_pairing(struct rl_messages *messages);

/* mailboxes.c. Each one that is opened must be closed. */
struct rl_mailbox *rl_mailbox_open(struct rl_messages *messages, struct rl_route route);
void rl_mailbox_close(struct rl_messages *messages, struct rl_mailbox *mailbox);
struct rl_message *rl_message_new(struct rl_messages *messages, struct rl_route route);
void rl_message_take(struct rl_messages *messages, struct rl_message *message);
void rl_message_release(struct rl_messages *messages, struct rl_message *message);
void rl_receive_free(struct rl_messages *messages, struct rl_receive *receive);

/* receives.c: which of its route's messages a receive takes, from its own process's records. */
void rl_foresee_receive(struct rl_messages *messages, const struct rl_op_record *record);
void rl_number_regardless(struct rl_messages *messages, struct rl_receive *receive);

/* doubts.c: where that cannot be known. */
void rl_list_unfinished(struct rl_messages *messages, struct rl_receive *receive);
void rl_unlist_unfinished(struct rl_messages *messages, struct rl_receive *receive);
void rl_foresee_doubt(struct rl_messages *messages, const struct rl_doubt_record *record);
void rl_doubt_all(struct rl_messages *messages, int process, uint64_t channel);

/* messages.c */
enum rl_progress rl_take_message_step(const struct rl_step *step);
enum rl_progress rl_take_notice(const struct rl_step *step);

#endif
