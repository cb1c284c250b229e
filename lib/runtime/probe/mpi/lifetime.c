/* Start-up, shut-down, and the local calls that a stage's rule may ask about. */
#include "probe/mpi/launcher_link.h"
#include "probe/mpi/probe.h"
#include "trace/stamps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool rl_mpi_running;

static const char REBUILD[] = "Build it with the mpicc that `ranklab doctor` names.";

/* Another MPI's handles are not ours, so nothing else may be called before this. */
static void require_our_mpi(uint32_t site)
{
    static char version[16384]; /* other libraries' limits exceed Open MPI's */
    int length;
    char ours[32];
    PMPI_Get_library_version(version, &length);
    snprintf(ours, sizeof ours, "Open MPI v%d.", OMPI_MAJOR_VERSION);
    if (strncmp(version, ours, strlen(ours)) != 0)
        rl_refuse(site, "unsupported", REBUILD, "the program uses %.*s, and ranklab uses %sx",
                  (int)strcspn(version, ",\n"), version, ours);
}

static struct rl_pending lifetime_barrier(void)
{
    return (struct rl_pending){.op = {.api = RL_API_MPI,
                                      .kind = RL_OP_COLLECTIVE,
                                      .channel = RL_CHANNEL_LIFETIME,
                                      .peer = RL_PEER_NONE,
                                      .flags = RL_OP_NO_DATA}};
}

static struct {
    uint32_t site; /* 0 until the program calls MPI_Finalize */
    struct rl_call call;
    struct rl_pending pending;
} ending;

/*
 * MPI_Finalize first deletes the attributes of MPI_COMM_SELF, and the program's callbacks may still
 * communicate. This one was set first and so goes last: only now does the rank wait for the others.
 */
static int enter_final_barrier(MPI_Comm comm, int key, void *value, void *unused)
{
    (void)comm, (void)key, (void)value, (void)unused;
    ending.pending = lifetime_barrier();
    if (ending.site != 0)
        rl_enter(&ending.call, ending.site, RL_WAIT_ALL, &ending.pending, 1);
    return MPI_SUCCESS;
}

static void begin(uint32_t site)
{
    int size, key;
    PMPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size != rl_own_block->setup.world)
        rl_refuse(site, "unsupported", REBUILD,
                  "MPI made a world of %d where %d ranks were started", size,
                  rl_own_block->setup.world);
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, enter_final_barrier, &key, NULL);
    PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    rl_hasten_launcher_link();
    rl_groups_begin();
    rl_errors_begin();
    rl_threads_begin();
    rl_mpi_running = true;
    rl_stamp(RL_STAMP_WORK_BEGINS);
}

static int initialise(const char *name, const void *caller, int *argc, char ***argv, int required,
                      int *provided)
{
    if (!rl_recording()) {
        fputs("ranklab's probe is loaded outside a run: unset LD_PRELOAD.\n", stderr);
        exit(EXIT_FAILURE);
    }
    const uint32_t site = rl_site(RL_API_MPI, name, caller);
    require_our_mpi(site);
    if (rl_own_block->tables.state.flags & RL_STATE_INITIALISED)
        rl_refuse(site, "call-order",
                  "In a stage that is a function, ranklab has called it for you.",
                  "MPI_Init is called a second time");
    struct rl_rank_set everyone = {0};
    for (int rank = 0; rank < rl_own_block->setup.world; rank++)
        rl_rank_set_add(&everyone, rank);
    rl_open_channel(RL_CHANNEL_LIFETIME, &everyone);
    rl_raise_flags(RL_STATE_INITIALISED);
    rl_look_for_bypass();
    rl_count_threads_before_mpi();

    /* Open MPI 4's default for windows crashes on a compare-and-swap, but is its only one for
     * threads. */
    if (OMPI_MAJOR_VERSION == 4 && required != MPI_THREAD_MULTIPLE)
        setenv("OMPI_MCA_osc_rdma_priority", "1", false);

    struct rl_call call;
    struct rl_pending pending = lifetime_barrier();
    rl_enter(&call, site, RL_WAIT_ALL, &pending, 1);
    const int result =
        provided != NULL ? PMPI_Init_thread(argc, argv, required, provided) : PMPI_Init(argc, argv);
    rl_block_pass(rl_own_block, RL_HELD_IN_INIT);
    rl_leave(&call, &pending, 1);
    if (result == MPI_SUCCESS)
        begin(site);
    return result;
}

int MPI_Init(int *argc, char ***argv)
{
    return initialise(__func__, RL_CALLER(), argc, argv, MPI_THREAD_SINGLE, NULL);
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    return initialise(__func__, RL_CALLER(), argc, argv, required, provided);
}

int MPI_Finalize(void)
{
    rl_stamp(RL_STAMP_WORK_ENDS);
    ending.site = SITE();
    rl_group_of(MPI_COMM_WORLD, ending.site);
    rl_own_block->is_finalising = true;
    const int result = PMPI_Finalize();
    if (ending.call.site != 0)
        rl_leave(&ending.call, &ending.pending, 1);
    rl_mpi_running = false;
    rl_report_leaks(); /* only now, because callbacks may free things inside MPI_Finalize */
    rl_raise_flags(RL_STATE_FINALISED);
    return result;
}

int MPI_Abort(MPI_Comm comm, int code)
{
    (void)comm;
    /* Any thread may give up. */
    rl_refuse(rl_site(RL_API_MPI, __func__, RL_CALLER()), "exit-status", NULL,
              "the program calls MPI_Abort with code %d", code);
}

static int ask(int (*query)(MPI_Comm, int *), uint32_t site, MPI_Comm comm, int *answer)
{
    rl_group_of(comm, site);
    struct rl_call call;
    rl_enter(&call, site, RL_WAIT_NONE, NULL, 0);
    const int result = query(comm, answer);
    rl_leave(&call, NULL, 0);
    return result;
}

int MPI_Comm_rank(MPI_Comm comm, int *rank)
{
    return ask(PMPI_Comm_rank, SITE(), comm, rank);
}

int MPI_Comm_size(MPI_Comm comm, int *size)
{
    return ask(PMPI_Comm_size, SITE(), comm, size);
}
