/* Starting and ending MPI take no modelled time, but all ranks leave them together. */
#include "machine/mpi/layer.h"
#include "trace/record.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool rl_mpi_is_modelled;
static int granted_level;
static struct rl_meeting last_meeting;

static void meet_world(struct rl_meeting *meeting, const char *occasion)
{
    int members[RL_MAX_RANKS];
    for (int rank = 0; rank < rl_own_plan->ranks; rank++)
        members[rank] = rank;
    rl_begin_meeting(meeting, &(struct rl_sim_collective){.kind = RL_SIM_START_OR_END,
                                                          .key = rl_mix(0, (uint64_t)*occasion),
                                                          .size = rl_own_plan->ranks,
                                                          .rank = rl_own_rank,
                                                          .members = members});
}

/* This attribute was set first and so goes last, when the program's callbacks have had their say.
 */
static int enter_last_meeting(MPI_Comm comm, int key, void *value, void *unused)
{
    (void)comm, (void)key, (void)value, (void)unused;
    if (!rl_is_modelled())
        return MPI_SUCCESS;
    rl_change_library_depth(1);
    meet_world(&last_meeting, "end");
    rl_mpi_is_modelled = false;
    return MPI_SUCCESS;
}

static int initialise(int *argc, char ***argv, int required)
{
    RL_IN_LIBRARY();
    /* Open MPI 4's default for windows crashes on a compare-and-swap. */
    if (OMPI_MAJOR_VERSION == 4)
        setenv("OMPI_MCA_osc_rdma_priority", "1", false);
    struct rl_meeting meeting;
    meet_world(&meeting, "start");
    /* Threads take turns, so the real library never has two at once. */
    int provided, key;
    const int result = RL_NEXT(PMPI_Init_thread)(
        argc, argv, required < MPI_THREAD_SERIALIZED ? required : MPI_THREAD_SERIALIZED, &provided);
    if (result == MPI_SUCCESS) {
        granted_level = required;
        PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, enter_last_meeting, &key, NULL);
        PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
        rl_teams_begin();
        rl_payloads_begin();
        rl_mpi_is_modelled = true;
    }
    rl_end_meeting(&meeting);
    rl_note_mpi_begins();
    return result;
}

static bool starts_model(void)
{
    int initialised;
    rl_join_machine_late();
    PMPI_Initialized(&initialised);
    return rl_is_modelled() && !initialised;
}

EXPORT(Init, (int *argc, char ***argv))
{
    return starts_model() ? initialise(argc, argv, MPI_THREAD_SINGLE)
                          : RL_NEXT(PMPI_Init)(argc, argv);
}

EXPORT(Init_thread, (int *argc, char ***argv, int required, int *provided))
{
    if (!starts_model())
        return RL_NEXT(PMPI_Init_thread)(argc, argv, required, provided);
    *provided = required;
    return initialise(argc, argv, required);
}

EXPORT(Finalize, (void))
{
    if (!rl_is_modelled() || !rl_mpi_is_modelled)
        return RL_NEXT(PMPI_Finalize)();
    {
        RL_IN_LIBRARY();
        rl_note_mpi_ends();
    }
    RL_IN_PROGRAM();
    const int result = RL_NEXT(PMPI_Finalize)();
    if (!rl_mpi_is_modelled)
        rl_end_meeting(&last_meeting);
    return result;
}

MODEL(Query_thread, (int *level), (level))
{
    *level = granted_level;
    return MPI_SUCCESS;
}

EXPORT(Get_processor_name, (char *name, int *length))
{
    if (!rl_is_modelled())
        return RL_NEXT(PMPI_Get_processor_name)(name, length);
    gethostname(name, MPI_MAX_PROCESSOR_NAME);
    *length = snprintf(NULL, 0, "%s", name);
    return MPI_SUCCESS;
}

double MPI_Wtime(void) __attribute__((alias("PMPI_Wtime")));
double PMPI_Wtime(void)
{
    return rl_is_modelled() ? rl_seconds_of(rl_read_clock()) : RL_NEXT(PMPI_Wtime)();
}
