/* Accesses and flags in MPI's windows. */
#include "program.h"

static void choose(void)
{
    program.with_ucp = one_in(4);
    program.blocking = !program.with_ucp;
    program.headers = "#include \"mpi_windows.h\"";
    program.progress =
        "int found;\nMPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &found, MPI_STATUS_IGNORE);";
    program.start = program.stop = "";
    if (program.with_ucp) {
        program.start = "start_ucp();";
        program.stop = "stop_ucp();";
        program.headers = text("%s\n#include \"ucp_messages.h\"", program.headers);
        program.progress = text("%s\nucp_worker_progress(worker);", program.progress);
    }
}

static const char *open_epoch(const struct step *step)
{
    if (step->epoch == FENCED)
        return text("MPI_Win_fence(%s, %s_win);", one_in(2) ? "0" : "MPI_MODE_NOPRECEDE",
                    step->memory);
    if (step->epoch == ALL_LOCKED)
        return text("MPI_Win_lock_all(0, %s_win);", step->memory);
    return "";
}

static const char *close_epoch(const struct step *step)
{
    if (step->epoch == FENCED)
        return text("MPI_Win_fence(MPI_MODE_NOSUCCEED, %s_win);", step->memory);
    if (step->epoch == ALL_LOCKED)
        return text("MPI_Win_unlock_all(%s_win);", step->memory);
    return "";
}

/* Requests are for passive targets alone. */
static bool has_request(const struct access *access)
{
    return access->step->epoch != FENCED && access->kind != FETCH_ADD && access->variant % 3 == 0;
}

static const char *declare(const struct access *access)
{
    if (access->kind == FETCH_ADD)
        return text("%s %s_result[1] = {0};", type_of(access), access->name);
    return has_request(access) ? text("MPI_Request %s_op = MPI_REQUEST_NULL;", access->name) : "";
}

static const char *issue(const struct access *access)
{
    static const char *const calls[][2] = {
        [PUT] = {"Put", "Rput"}, [GET] = {"Get", "Rget"}, [ADD] = {"Accumulate", "Raccumulate"}};
    const struct step *step = access->step;
    const char *type = access->other_type ? "OTHER_WORD" : "WORD", *lock = "", *operation = "";
    if (access->kind == ADD || access->kind == FETCH_ADD)
        operation = access->other_operation ? "MPI_MAX, " : "MPI_SUM, ";
    if (step->epoch == LOCKED)
        lock = text("MPI_Win_lock(MPI_LOCK_%s, %d, 0, %s_win);\n",
                    access->exclusive ? "EXCLUSIVE" : "SHARED", step->owner, step->memory);
    const char *target = text("%d, %s", step->owner, access->at);
    if (access->kind == FETCH_ADD && access->variant % 2 == 0)
        return text("%sMPI_Fetch_and_op(%s, %s_result, %s, %s, %s%s_win);", lock, access->buffer,
                    access->name, type, target, operation, step->memory);
    const char *shape = text("%d, %s", access->count, type);
    if (access->kind == FETCH_ADD)
        return text("%sMPI_Get_accumulate(%s, %s, %s_result, %s, %s, %s, %s%s_win);", lock,
                    access->buffer, shape, access->name, shape, target, shape, operation,
                    step->memory);
    return text("%sMPI_%s(%s, %s, %s, %s, %s%s_win%s);", lock,
                calls[access->kind][has_request(access)], access->buffer, shape, target, shape,
                operation, step->memory, has_request(access) ? text(", &%s_op", access->name) : "");
}

static const char *flush(const struct access *access, const char *how)
{
    if (access->variant / 3 % 3 == 0)
        return text("MPI_Win_flush%s_all(%s_win);", how, access->step->memory);
    return text("MPI_Win_flush%s(%d, %s_win);", how, access->step->owner, access->step->memory);
}

static const char *complete_locally(const struct access *access)
{
    if (has_request(access))
        return text("MPI_Wait(&%s_op, MPI_STATUS_IGNORE);", access->name);
    return flush(access, "_local");
}

static const char *complete(const struct access *access)
{
    const struct step *step = access->step;
    if (step->epoch == FENCED)
        return "";
    /* A get that has brought its data has read it. */
    if (step->epoch == ALL_LOCKED && access->kind == GET && access->variant / 9 % 2 == 0)
        return complete_locally(access);
    const char *wait = has_request(access) ? text("%s\n", complete_locally(access)) : "";
    if (step->epoch == LOCKED)
        return text("%sMPI_Win_unlock(%d, %s_win);", wait, step->owner, step->memory);
    return text("%s%s", wait, flush(access, ""));
}

static const char *raise_flag(const struct hop *hop)
{
    const char *window = text("%s_win", hop->step->memory);
    return text(
        "MPI_Accumulate(&one, 1, WORD, %d, %s, 1, WORD, MPI_SUM, %s);\nMPI_Win_flush(%d, %s);",
        hop->host, hop->flag, window, hop->host, window);
}

const struct api mpi_api = {"mpi", choose,   open_epoch,       close_epoch, declare,
                            issue, complete, complete_locally, raise_flag};
