/* Replaces MPI's abort text with a finding at the caller's line. */
#include "probe/mpi/probe.h"

#include <stdio.h>

__thread uint32_t rl_blamed_site;
__thread int rl_named_peer = MPI_PROC_NULL;
static MPI_Errhandler window_handler;

static const struct explanation {
    int error_class;
    const char *kind;
    const char *message;
    const char *advice;
} explanations[] = {
    {MPI_ERR_TRUNCATE, "truncation", "the message is longer than the receive has room for",
     "A receive's count must be at least the count that was sent."},

    {MPI_ERR_ROOT, "invalid-argument", "the root is not a rank of this communicator", NULL},
    {MPI_ERR_TAG, "invalid-argument", "the tag is not valid",
     "A tag cannot be negative, and only a receive may use MPI_ANY_TAG."},
    {MPI_ERR_COUNT, "invalid-argument", "a count is negative", NULL},
    {MPI_ERR_BUFFER, "invalid-argument", "a buffer is NULL, too small, or used twice in one call",
     NULL},
    {MPI_ERR_TYPE, "invalid-argument", "the datatype is not ready for use",
     "A datatype that you build needs MPI_Type_commit before use, and MPI_Type_free only after."},
    {MPI_ERR_COMM, "invalid-argument", "the communicator is null, freed or was never set", NULL},
    {MPI_ERR_OP, "invalid-argument", "the operation does not apply to this datatype", NULL},
    {MPI_ERR_REQUEST, "invalid-argument", "a request was never set",
     "Give a request that may stay unused the value MPI_REQUEST_NULL."},
    {MPI_ERR_RMA_RANGE, "bad-remote-access", "the access lies outside the target's window",
     "A displacement counts the target's displacement units, and a window's size counts bytes."},
    {MPI_ERR_RMA_SYNC, "call-order", "the window's synchronisation calls are out of order", NULL},
};

__attribute__((noreturn)) static void explain(int code)
{
    int error_class = code;
    PMPI_Error_class(code, &error_class);
    if (error_class == MPI_ERR_RANK)
        rl_refuse(rl_blamed_site, "invalid-argument",
                  "Ranks run from 0 to size - 1. For no partner at all, use MPI_PROC_NULL.",
                  rl_named_peer != MPI_PROC_NULL ? "there is no rank %d in this communicator"
                                                 : "no rank in this communicator has that number",
                  rl_named_peer);
    for (size_t i = 0; i < sizeof explanations / sizeof *explanations; i++) {
        const struct explanation *known = &explanations[i];
        if (known->error_class == error_class)
            rl_refuse(rl_blamed_site, known->kind, known->advice, "%s", known->message);
    }
    char text[MPI_MAX_ERROR_STRING];
    int length;
    PMPI_Error_string(code, text, &length);
    const bool argument = error_class == MPI_ERR_ARG || error_class == MPI_ERR_DISP ||
                          error_class == MPI_ERR_SIZE || error_class == MPI_ERR_DIMS;
    rl_refuse(rl_blamed_site, argument ? "invalid-argument" : "crash", NULL, "MPI stopped with %s",
              text);
}

static void on_comm_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    explain(*code);
}

static void on_window_error(MPI_Win *window, int *code, ...)
{
    (void)window;
    explain(*code);
}

/* New communicators inherit the handler, and a program that sets its own keeps it. */
void rl_errors_begin(void)
{
    MPI_Errhandler handler;
    PMPI_Comm_create_errhandler(on_comm_error, &handler);
    PMPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    PMPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    PMPI_Win_create_errhandler(on_window_error, &window_handler);
}

void rl_errors_watch_window(MPI_Win window)
{
    PMPI_Win_set_errhandler(window, window_handler);
}
