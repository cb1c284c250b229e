/*
 * MPI on a modelled machine. These wrappers take the PMPI_ names, so they lie beneath the probe,
 * and see what goes past it too. The machine matches messages and times them, and the real library
 * carries each one's bytes, under a tag of its own, on a communicator that nobody else uses.
 */
#ifndef RL_MACHINE_MPI_LAYER_H
#define RL_MACHINE_MPI_LAYER_H

#include "machine/core/activities.h"
#include "probe/core/handles.h"
#include "probe/core/next.h"

#include <mpi.h>
#include <ranklab/random.h>

/* Both names of a call. */
#define EXPORT(name, parameters)                                     \
    int MPI_##name parameters __attribute__((alias("PMPI_" #name))); \
    int PMPI_##name parameters

/* Opens the model of a call. Within it, a call by a PMPI_ name reaches the real library. */
#define MODEL(name, parameters, arguments)            \
    static int model_##name parameters;               \
    EXPORT(name, parameters)                          \
    {                                                 \
        if (!rl_is_modelled() || !rl_mpi_is_modelled) \
            return RL_NEXT(PMPI_##name) arguments;    \
        RL_IN_LIBRARY();                              \
        return model_##name arguments;                \
    }                                                 \
    static int model_##name parameters

#define UNWRAP(...) __VA_ARGS__

#define TRY(call)                   \
    do {                            \
        const int failure = (call); \
        if (failure != MPI_SUCCESS) \
            return failure;         \
    } while (0)

#pragma GCC visibility push(hidden)

/* From the end of MPI_Init until MPI_Finalize has met the others. */
extern bool rl_mpi_is_modelled;

/* communicators.c ---------------------------------------------------------------------------- */

struct rl_team {
    uint64_t id; /* the same in all its members */
    uint64_t collectives;
    int size;
    int rank;
    int members[]; /* in the world */
};

void rl_teams_begin(void);

/* Fails as MPI does for a handle that is no communicator. */
int rl_team_of(MPI_Comm comm, struct rl_team **team);

/* A copy with an id of its own, for something that all of `parent` has just made. Free it. */
struct rl_team *rl_child_team(const struct rl_team *parent);

/* The team's next collective, but for its sizes. */
struct rl_sim_collective rl_next_collective(struct rl_team *team, enum rl_sim_collective_kind kind,
                                            int root);

/* A call that makes or frees an object together costs a barrier. */
void rl_meet(struct rl_meeting *meeting, struct rl_team *team);

/* Calls the communicator's error handler, and returns `error`. */
int rl_raise(MPI_Comm comm, int error);

/* payloads.c --------------------------------------------------------------------------------- */

struct rl_buffer {
    void *address;
    int count;
    MPI_Datatype type;
};

void rl_payloads_begin(void);
uint64_t rl_bytes_of(struct rl_buffer buffer);
bool rl_is_derived_type(MPI_Datatype type);

/* packing.c: the time to gather it from its pieces, or to spread it out. */
void rl_charge_packing(struct rl_buffer buffer);

/* The program may free its datatype as soon as a call returns. */
MPI_Datatype rl_hold_type(MPI_Datatype type);
void rl_drop_type(MPI_Datatype type);

/* Really sends a copy, so the buffer is free at once. The labels of messages and collectives
 * differ. */
void rl_send_payload(struct rl_buffer buffer, const int targets[], int count, uint64_t label);
uint64_t rl_label_of_message(void);
uint64_t rl_label_of_collective(uint64_t key, int slot);

/* Waits in real time for one that has been sent. */
int rl_receive_payload(struct rl_buffer buffer, int source, uint64_t label, MPI_Status *status);

/* requests.c --------------------------------------------------------------------------------- */

enum rl_send_mode {
    RL_NO_SEND,
    RL_STANDARD_SEND,
    RL_SYNCHRONOUS_SEND,
    RL_BUFFERED_SEND,
};

struct rl_modelled_request {
    struct rl_handle link; /* by its handle, which it keeps when it is used again */
    struct rl_modelled_request *next_spare;

    struct rl_request_state {
        struct rl_activity activity;
        MPI_Comm comm; /* whose handler hears of an error */
        MPI_Status status;
        bool is_active;
        bool is_persistent;
        bool is_abandoned; /* the program has freed it, or never had it */

        /* Of a send or a receive. */
        struct rl_buffer buffer;
        enum rl_send_mode mode;
        bool has_no_peer;
        struct rl_sim_message message;
        struct rl_sim_pattern pattern;

        void *collective;
    } state;
};

#define RL_REQUEST_OF(its_activity)                                          \
    ((struct rl_modelled_request *)(void *)((char *)(its_activity)-offsetof( \
        struct rl_modelled_request, state.activity)))

/* Active, with an empty status. */
struct rl_modelled_request *rl_new_request(MPI_Comm comm);
struct rl_modelled_request *rl_find_request(MPI_Request handle); /* NULL for the library's own */
MPI_Request rl_handle_of(const struct rl_modelled_request *request);

/* For one that needs no more of the machine. */
void rl_complete_now(struct rl_modelled_request *request);

/* Each on_completion of a request ends with this. */
void rl_request_completed(struct rl_activity *activity);
void rl_abandon(struct rl_modelled_request *request);

/* Waits for a request that the program never sees, and frees it. */
int rl_finish_request(struct rl_modelled_request *request, MPI_Status *status);

#pragma GCC visibility pop

#endif
