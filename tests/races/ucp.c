/* Accesses and flags in UCP. */
#include "program.h"

static void choose(void)
{
    program.with_ucp = program.fences = true;
    program.headers = "#include \"ucp_windows.h\"";
    program.start = "start_ucp();";
    program.stop = "stop_ucp();";
    program.progress = "ucp_worker_progress(worker);";
}

static const char *open_nothing(const struct step *step)
{
    (void)step;
    return "";
}

/* For the flags that were not flushed. */
static const char *flush_all(const struct step *step)
{
    (void)step;
    return "for (int peer = 0; peer < RANKS; peer++) flush(peer);";
}

static const char *declare(const struct access *access)
{
    const char *request = text("ucs_status_ptr_t %s_op = NULL;", access->name);
    if (access->kind == FETCH_ADD)
        return text("%s %s_result[1] = {0};\n%s", type_of(access), access->name, request);
    return request;
}

static const char *issue(const struct access *access)
{
    const struct step *step = access->step;
    const char *there = text("THERE(%s_win, %d, %s)", step->memory, step->owner, access->at);
    if (access->kind == PUT || access->kind == GET)
        return text("%s_op = ucp_%s_nbx(to[%d], %s, %d * sizeof(word), %s, &plain);", access->name,
                    access->kind == PUT ? "put" : "get", step->owner, access->buffer, access->count,
                    there);
    const char *type = type_of(access), *how = text("ON(%s)", type);
    if (access->kind == FETCH_ADD)
        how = text("FETCHING(%s, %s_result)", type, access->name);
    return text("%s_op = ucp_atomic_op_nbx(to[%d], UCP_ATOMIC_OP_ADD, %s, 1, %s, %s);",
                access->name, step->owner, access->buffer, there, how);
}

static const char *complete_locally(const struct access *access)
{
    return text("finish(&%s_op);", access->name);
}

static const char *complete(const struct access *access)
{
    if (access->kind == GET || access->kind == FETCH_ADD)
        return complete_locally(access);
    if (access->variant % 3 == 0)
        return text("%s\nwait_until_done(ucp_worker_flush_nbx(worker, &plain));",
                    complete_locally(access));
    return text("%s\nflush(%d);", complete_locally(access), access->step->owner);
}

static const char *raise_flag(const struct hop *hop)
{
    const char *there = text("THERE(%s_win, %d, %s)", hop->step->memory, hop->host, hop->flag);
    const char *flush = hop->flushed ? text("\nflush(%d);", hop->host) : "";
    if (hop->kind == PUT_FLAG)
        return text(
            "wait_until_done(ucp_put_nbx(to[%d], &(word){%s}, sizeof(word), %s, &plain));%s",
            hop->host, hop->turn, there, flush);
    return text(
        "wait_until_done(ucp_atomic_op_nbx(to[%d], UCP_ATOMIC_OP_ADD, &one, 1, %s, ON(word)));%s",
        hop->host, there, flush);
}

const struct api ucp_api = {"ucp", choose,   open_nothing,     flush_all, declare,
                            issue, complete, complete_locally, raise_flag};
