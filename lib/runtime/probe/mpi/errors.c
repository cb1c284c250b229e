/* Replaces MPI's abort text with a finding at the caller's line. */
#include "probe/mpi/explanations.h"
#include "probe/mpi/probe.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>

__thread uint32_t rl_blamed_site;
__thread int rl_named_peer = MPI_PROC_NULL;
__thread struct rl_named rl_named;
__thread enum rl_truncation rl_truncation;
static MPI_Errhandler window_handler;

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
    if (error_class == MPI_ERR_TAG && named->tag < 0 && rl_plain_tag(named->tag) != MPI_ANY_TAG)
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

__attribute__((noreturn)) static void explain(int code, const char *call)
{
    int error_class = code;
    PMPI_Error_class(code, &error_class);
    quote_argument(error_class);
    if (error_class == MPI_ERR_RANK && rl_named_peer == RANKLAB_WILDCARD)
        rl_refuse(rl_blamed_site, "invalid-argument",
                  "To answer a receive from MPI_ANY_SOURCE, take the rank from its status.",
                  "only a receive or a probe may name MPI_ANY_SOURCE");
    if (error_class == MPI_ERR_RANK && rl_named_peer == MPI_ANY_SOURCE)
        rl_refuse(rl_blamed_site, "invalid-argument",
                  "Only a receive may name that. For no partner at all, use MPI_PROC_NULL. In C, "
                  "(0 - 1) % size is -1: add size first.",
                  "there is no rank %d in this communicator: that number is MPI_ANY_SOURCE",
                  rl_named_peer);
    if (error_class == MPI_ERR_RANK)
        rl_refuse(rl_blamed_site, "invalid-argument",
                  "Ranks run from 0 to size - 1. For no partner at all, use MPI_PROC_NULL.",
                  rl_named_peer != MPI_PROC_NULL ? "there is no rank %d in this communicator"
                                                 : "no rank in this communicator has that number",
                  rl_named_peer);
    const struct rl_explanation *known = rl_explanation_of(error_class, call);
    if (known != NULL)
        rl_refuse(rl_blamed_site, known->kind, known->advice, "%s", known->message);
    char text[MPI_MAX_ERROR_STRING];
    int length;
    PMPI_Error_string(code, text, &length);
    rl_refuse(rl_blamed_site, "crash", NULL, "MPI stopped with %s", text);
}

/* Open MPI gives a handler the name of the call as its first extra argument. */
#define NAME_OF_CALL(call, last)                                                                 \
    va_list arguments;                                                                           \
    va_start(arguments, last);                                                                   \
    const char *call = va_arg(arguments, const char *); /* NOLINT(bugprone-macro-parentheses) */ \
    va_end(arguments)

static void on_comm_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    NAME_OF_CALL(call, code);
    if (*code != MPI_ERR_TRUNCATE || rl_truncation != RL_TRUNCATION_CAN_WAIT)
        explain(*code, call);
    rl_truncation = RL_TRUNCATION_HELD;
}

void rl_end_truncation_wait(void)
{
    if (rl_truncation == RL_TRUNCATION_HELD)
        explain(MPI_ERR_TRUNCATE, NULL);
    rl_truncation = RL_TRUNCATION_AT_ONCE;
}

static bool is_starting(void)
{
    const uint32_t flags = rl_own_block->tables.state.flags;
    return !rl_mpi_running && (flags & RL_STATE_INITIALISED) && !(flags & RL_STATE_FINALISED);
}

/*
 * Open MPI's own fatal handler, which any call reaches when MPI is not running, and so does a
 * program that asks for MPI_ERRORS_ARE_FATAL. A build that binds it inside the library keeps its
 * text.
 */
void ompi_mpi_errors_are_fatal_comm_handler(MPI_Comm *comm, int *code, ...);
void ompi_mpi_errors_are_fatal_comm_handler(MPI_Comm *comm, int *code, ...)
{
    NAME_OF_CALL(call, code);
    if (rl_mpi_running && code != NULL)
        explain(*code, call);
    if (rl_recording() && rl_current_call() != NULL && is_starting())
        rl_refuse(rl_current_call()->site, "crash",
                  "Look at any OMPI_MCA_ variables that the program sets before it.",
                  "MPI could not start");
    if (rl_recording() && rl_current_call() == NULL)
        rl_require_mpi_running(0);
    else if (rl_recording() && code == NULL)
        rl_require_mpi_running(rl_current_call()->site);
    MPI_Comm_errhandler_function *fatal = dlsym(RTLD_NEXT, __func__);
    fatal(comm, code, call, NULL);
}

static void on_window_error(MPI_Win *window, int *code, ...)
{
    (void)window;
    NAME_OF_CALL(call, code);
    explain(*code, call);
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
