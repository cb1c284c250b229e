/*
 * A generated program is a row of steps with barriers between them. A step takes a range of one
 * rank's memory, has ranks reach it in some correct way, and checks every value. Steps reuse each
 * other's memory. A mutant changes one thing in one step.
 */
#ifndef RACES_PROGRAM_H
#define RACES_PROGRAM_H

#include "source.h"

enum {
    DATA_WORDS = 256, /* flags and locks follow them, each used by one step */
    FLAG_WORDS = 1024,
    STRIDE = 7 /* each write to a range leaves its words greater by this */
};

/* How MPI opens a window for a step. The other APIs' memory is always open. */
enum epoch {
    ALL_LOCKED,
    LOCKED,
    FENCED
};

struct step {
    const char *memory; /* the array's name; its window's is that with "_win" */
    int owner, at, count;
    int value; /* of the range's first word, at the start */
    int rounds;
    enum epoch epoch;
};

enum kind {
    PUT,
    GET,
    ADD,
    FETCH_ADD,
    LOAD,
    STORE
};

/* What a libfabric write tells its target. */
enum notice {
    NO_NOTICE,
    QUEUE_DATA,
    COUNTED
};

struct access {
    const struct step *step;
    enum kind kind;
    int rank;
    const char *name;   /* of its buffer, and with "_op" of its request */
    const char *buffer; /* expressions, for the buffer's address and the target's word */
    const char *at;
    int count;
    int variant; /* a random number, for the choice among equivalent calls */
    bool exclusive, other_type, other_operation;
    bool unconfirmed; /* its own completion need not say that it has landed */
    enum notice notice;
    int local_mutant; /* in which it is completed only at its origin */
};

enum hop_kind {
    MPI_MESSAGE,
    OWN_MESSAGE, /* tagged, in UCP or libfabric */
    ACTIVE_MESSAGE,
    PUT_FLAG,     /* polled by loads */
    ADDED_FLAG,   /* an atomic counter, polled by loads */
    FETCHED_FLAG, /* an atomic counter, polled by fetching atomics */
    NOTICE
};

/* One rank tells another to go on. */
struct hop {
    const struct step *step;
    enum hop_kind kind;
    int from, to, tag, variant;
    int host;         /* of the flag */
    const char *flag; /* expressions, for its word and for the value that is awaited there */
    const char *turn;
    const char *fence_flag; /* for libfabric's write of a flag */
    bool flushed;
    enum notice notice;
};

/* Each function gives statements. The last line of an access's is the one that races. */
struct api {
    const char *name;
    void (*choose)(void); /* fills in what `program` says of the API */
    const char *(*open)(const struct step *step);
    const char *(*close)(const struct step *step);
    const char *(*declare)(const struct access *access);
    const char *(*issue)(const struct access *access);
    const char *(*complete)(const struct access *access);
    const char *(*complete_locally)(const struct access *access);
    const char *(*raise_flag)(const struct hop *hop);
};

extern const struct api mpi_api, ucp_api, ofi_api;

extern struct program {
    const struct api *api;
    int ranks;
    const char *headers, *progress, *start, *stop;
    bool blocking; /* no other library needs progress, so MPI's calls may block */
    bool with_ucp; /* for messages at least */
    bool atomics;
    bool fences;        /* ucp_worker_fence, or FI_FENCE */
    bool message_order; /* libfabric's: writes, reads and sends follow writes */
    bool counters;
    int tags, flags; /* used so far */
} program;

/* access.c */
bool is_local(const struct access *access);
bool writes(const struct access *access);
const char *type_of(const struct access *access);
int other_rank(int one, int another);
int new_flags(int count);
struct access new_access(const struct step *step, enum kind kind, int rank, const char *name);
/* `done` is an expression in `round`: how many writes to the range come before this access. */
void prepare(const struct access *access, const char *done);
const char *perform(const struct access *access);
void conclude(const struct access *access, const char *done);
void begin_step(const struct step *step, const char *title);
void open_step(const struct step *step);
void close_step(const struct step *step);
void end_step(const struct step *step, int writes_done);

/* signals.c */
struct hop new_hop(const struct step *step, enum hop_kind kind, int from, int to, const char *turn);
enum hop_kind draw_hop_kind(const struct step *step);
const char *hop_name(const struct hop *hop);
const char *tell(const struct hop *hop);
const char *hear(const struct hop *hop);
/* Emits a collective that puts `to` after `from`. Gives what must follow the later access. */
const char *emit_collective(int from, int to);

/* The kinds of step */
void hand_over(struct step *step);
void reuse_buffer(struct step *step);
void gather_slices(struct step *step);
void count_together(struct step *step);
void take_turns(struct step *step);
void expose_to_groups(struct step *step);

#endif
