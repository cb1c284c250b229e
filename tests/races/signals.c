/* The ways in which one rank learns that another has got somewhere. None completes an access. */
#include "program.h"

struct hop new_hop(const struct step *step, enum hop_kind kind, int from, int to, const char *turn)
{
    struct hop hop = {.step = step, .kind = kind, .from = from, .to = to, .host = to, .turn = turn};
    hop.tag = ++program.tags;
    hop.variant = draw(1 << 16);
    hop.fence_flag = "0";
    if (kind != PUT_FLAG && kind != ADDED_FLAG && kind != FETCHED_FLAG)
        return hop;
    /* A counter of remote writes would count a flag on the owner too. */
    if (kind == FETCHED_FLAG && !program.counters)
        hop.host = draw(program.ranks);
    /* Writes that nobody flushes could overtake each other, so each round then has its own word. */
    hop.flushed = program.api != &ucp_api || one_in(2);
    if (hop.flushed) {
        hop.flag = text("%d", new_flags(1));
    } else {
        hop.flag = text("%d + round", new_flags(step->rounds));
        hop.turn = "1";
    }
    return hop;
}

static bool is_possible(const struct step *step, enum hop_kind kind)
{
    switch (kind) {
    case MPI_MESSAGE:
        return true;
    case OWN_MESSAGE:
        return program.with_ucp || program.api == &ofi_api;
    case ACTIVE_MESSAGE:
        return program.api == &ucp_api;
    case PUT_FLAG:
        return program.api != &mpi_api;
    case ADDED_FLAG:
        return program.api != &mpi_api && program.atomics;
    case FETCHED_FLAG:
        return program.atomics && step->epoch == ALL_LOCKED;
    case NOTICE:
        break;
    }
    return false;
}

enum hop_kind draw_hop_kind(const struct step *step)
{
    enum hop_kind kind;
    do
        kind = (enum hop_kind)draw(NOTICE);
    while (!is_possible(step, kind));
    return kind;
}

const char *hop_name(const struct hop *hop)
{
    static const char *const names[] = {
        [MPI_MESSAGE] = "an MPI message",          [OWN_MESSAGE] = "a tagged message",
        [ACTIVE_MESSAGE] = "an active message",    [PUT_FLAG] = "a flag",
        [ADDED_FLAG] = "a counter that is loaded", [FETCHED_FLAG] = "a counter that is fetched"};
    if (hop->kind == NOTICE)
        return hop->notice == COUNTED ? "a counter of remote writes" : "remote completion data";
    return names[hop->kind];
}

const char *tell(const struct hop *hop)
{
    switch (hop->kind) {
    case MPI_MESSAGE:
        if (!program.blocking)
            return text("tell_by_mpi(%d, %d);", hop->to, hop->tag);
        return text("MPI_%s(&token, 1, MPI_INT, %d, %d, WORLD);",
                    hop->variant % 4 == 0 ? "Ssend" : "Send", hop->to, hop->tag);
    case OWN_MESSAGE:
        return text("tell(%d, %d);", hop->to, hop->tag);
    case ACTIVE_MESSAGE:
        return text("tell_handler(%d, %d);", hop->to, hop->tag);
    case NOTICE:
        return "";
    default:
        return program.api->raise_flag(hop);
    }
}

const char *hear(const struct hop *hop)
{
    const char *memory = hop->step->memory, *seen;
    switch (hop->kind) {
    case MPI_MESSAGE:
        if (!program.blocking)
            return text("hear_by_mpi(%d, %d);", hop->from, hop->tag);
        return text("MPI_Recv(&token, 1, MPI_INT, %s, %d, WORLD, MPI_STATUS_IGNORE);",
                    hop->variant % 3 == 0 ? "MPI_ANY_SOURCE" : text("%d", hop->from), hop->tag);
    case OWN_MESSAGE:
        return text("hear(%d);", hop->tag);
    case ACTIVE_MESSAGE:
        seen = text("handled[%d]", hop->tag);
        break;
    case NOTICE:
        if (hop->notice == QUEUE_DATA)
            return "await_notice();";
        seen = "fi_cntr_read(arrivals) - arrived";
        break;
    case FETCHED_FLAG:
        seen = text("fetch(&%s_win, %d, %s)", memory, hop->host, hop->flag);
        break;
    default:
        seen = text("%s[%s]", memory, hop->flag);
        if (hop->variant % 3 == 1)
            seen = text("*(volatile word *)&%s", seen);
        else if (hop->variant % 3 == 2)
            seen = text("__atomic_load_n(&%s, __ATOMIC_ACQUIRE)", seen);
    }
    return text("while (%s < (word)(%s)) {\nprogress();\n}", seen, hop->turn);
}

static const char *collective(const char *name, const char *arguments)
{
    if (program.blocking)
        return text("MPI_%c%s(%sWORLD);", name[0] - 'a' + 'A', name + 1, arguments);
    return text("MPI_I%s(%sWORLD, &meeting);\nwait_for(&meeting);", name, arguments);
}

/* Data goes only from the root, or only to it, so another root orders the ranks the other way. */
static const char *root(int right, int wrong, const char *name)
{
    const int mutant = new_mutant(text("the %s has the wrong root", name));
    return text("mutant == %d ? %d : %d", mutant, wrong, right);
}

static void emit_or_leave_out(const char *name, const char *statements)
{
    emit("%s", unless(new_mutant(text("the %s is left out", name)), statements));
}

const char *emit_collective(int from, int to)
{
    static const char sum[] = "&token, tokens, 1, MPI_INT, MPI_MAX, ";
    static const char each[] = "&token, 1, MPI_INT, tokens, 1, MPI_INT, ";
    switch (draw(8)) {
    case 0:
        emit("%s",
             collective("bcast", text("&token, 1, MPI_INT, %s, ", root(from, to, "broadcast"))));
        return "";
    case 1:
        emit("%s", collective("reduce", text("%s%s, ", sum, root(to, from, "reduction"))));
        return "";
    case 2:
        emit("%s", collective("gather", text("%s%s, ", each, root(to, from, "gather"))));
        return "";
    case 3:
        emit_or_leave_out("allreduce", collective("allreduce", sum));
        return "";
    case 4:
        if (from < to)
            emit_or_leave_out("scan", collective("scan", sum));
        else
            emit_or_leave_out("allgather", collective("allgather", each));
        return "";
    case 5: {
        const int late = new_mutant("the non-blocking barrier is waited for too late");
        emit("MPI_Ibarrier(WORLD, &meeting);\n%s", unless(late, "wait_for(&meeting);"));
        return only_in(late, "wait_for(&meeting);");
    }
    default:
        if (program.blocking || one_in(2))
            emit_or_leave_out("barrier", collective("barrier", ""));
        else
            emit_or_leave_out("barrier of boot", "rl_boot_barrier();");
        return "";
    }
}
