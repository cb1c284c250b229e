/* Replaces MPI's abort text with a finding at the caller's line. */
#include "probe/mpi/probe.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>

__thread uint32_t rl_blamed_site;
__thread int rl_named_peer = MPI_PROC_NULL;
__thread struct rl_named rl_named;
__thread enum rl_truncation rl_truncation;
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

const char *rl_reduction_name(MPI_Op op)
{
#define NAMED(op) \
    {             \
        op, #op   \
    }
    static const struct {
        MPI_Op op;
        const char *name;
    } names[] = {NAMED(MPI_SUM),     NAMED(MPI_MAX),   NAMED(MPI_MIN),    NAMED(MPI_PROD),
                 NAMED(MPI_LAND),    NAMED(MPI_BAND),  NAMED(MPI_LOR),    NAMED(MPI_BOR),
                 NAMED(MPI_LXOR),    NAMED(MPI_BXOR),  NAMED(MPI_MAXLOC), NAMED(MPI_MINLOC),
                 NAMED(MPI_REPLACE), NAMED(MPI_NO_OP), NAMED(MPI_OP_NULL)};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (names[i].op == op)
            return names[i].name;
    return "an operation of its own";
}

static void quote_operation(const struct rl_named *named)
{
    if (named->op == MPI_OP_NULL)
        rl_refuse(0, "invalid-argument", NULL, "the operation is null, or has been freed");
    char type[MPI_MAX_OBJECT_NAME] = "a derived datatype";
    int length;
    if (!rl_is_derived(named->type))
        PMPI_Type_get_name(named->type, type, &length);
    rl_refuse(0, "invalid-argument",
              "Logical and bitwise operations need integers, MPI_MINLOC and MPI_MAXLOC need a pair "
              "such as MPI_DOUBLE_INT, and a derived datatype needs MPI_Op_create.",
              "%s does not apply to %s", rl_reduction_name(named->op), type);
}

/* Returns unless the current call's arguments are known, and show what MPI has refused. */
static void quote_argument(int error_class)
{
    const struct rl_named *named = &rl_named;
    const char *kind = "invalid-argument";
    if (rl_current_call() == NULL || rl_current_call()->site != named->site)
        return;
    const bool has_type = named->type != NULL && named->type != MPI_DATATYPE_NULL;
    if (error_class == MPI_ERR_TAG && named->tag < 0 && named->tag != MPI_ANY_TAG)
        rl_refuse(0, kind, "A tag cannot be negative.", "the tag %d is not valid", named->tag);
    if (error_class == MPI_ERR_COUNT && named->count < 0)
        rl_refuse(0, kind, NULL, "the count is %d, and a count cannot be negative", named->count);
    if (error_class == MPI_ERR_BUFFER && named->buffer == NULL && named->count > 0)
        rl_refuse(0, kind, "Allocate it on every rank that uses it.",
                  "the buffer is NULL, though the count is %d", named->count);
    if ((error_class == MPI_ERR_TYPE || error_class == MPI_ERR_OP) && !has_type)
        rl_refuse(0, kind, "MPI_Type_free belongs after the last call that names the type.",
                  "the datatype is null: it has been freed, or was never set");
    if (error_class == MPI_ERR_OP)
        quote_operation(named);
}

__attribute__((noreturn)) static void explain(int code)
{
    int error_class = code;
    PMPI_Error_class(code, &error_class);
    quote_argument(error_class);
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
    if (*code != MPI_ERR_TRUNCATE || rl_truncation != RL_TRUNCATION_CAN_WAIT)
        explain(*code);
    rl_truncation = RL_TRUNCATION_HELD;
}

void rl_end_truncation_wait(void)
{
    if (rl_truncation == RL_TRUNCATION_HELD)
        explain(MPI_ERR_TRUNCATE);
    rl_truncation = RL_TRUNCATION_AT_ONCE;
}

/*
 * Open MPI's own fatal handler, which any call reaches when MPI is not running, and so does a
 * program that asks for MPI_ERRORS_ARE_FATAL. A build that binds it inside the library keeps its
 * text.
 */
void ompi_mpi_errors_are_fatal_comm_handler(MPI_Comm *comm, int *code, ...);
void ompi_mpi_errors_are_fatal_comm_handler(MPI_Comm *comm, int *code, ...)
{
    if (rl_mpi_running && code != NULL)
        explain(*code);
    if (rl_recording() && rl_current_call() == NULL)
        rl_require_mpi_running(0);
    else if (rl_recording() && code == NULL)
        rl_require_mpi_running(rl_current_call()->site);
    va_list arguments;
    va_start(arguments, code);
    const char *call = va_arg(arguments, const char *);
    va_end(arguments);
    MPI_Comm_errhandler_function *fatal = dlsym(RTLD_NEXT, __func__);
    fatal(comm, code, call, NULL);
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
