/*
 * Two conflicting accesses take turns on a range, for some rounds. A link leads from the first to
 * the second, and another back to the next round's first: it completes the earlier access, or
 * orders it, and signals. A mutant puts one part of one link off until after the later access, or
 * weakens it. Nothing else leads from the one access to the other, so they race, and no rank waits
 * for ever.
 */
#include "program.h"

enum way {
    COMPLETED, /* and then signalled */
    ORDERED,   /* before its signal, by a fence or by the order of messages */
    NOTICED    /* the write is its own signal */
};

struct link {
    struct access *earlier;
    const struct access *later;
    const char *turn; /* how many times the link has been passed, with this one */
    enum way way;
    bool collective, faultless;
    struct hop hops[2];
    int hop_count;
    int late_mutant;       /* in which the earlier access is completed too late */
    const char *afterward; /* what follows the later access */
};

static const char *describe(const struct link *link, const char *fault)
{
    static const char *const kinds[] = {"put", "get", "atomic", "fetch", "load", "store"};
    return text("%s, then %s: %s", kinds[link->earlier->kind], kinds[link->later->kind], fault);
}

static int mutant_of(const struct link *link, const char *fault)
{
    return link->faultless ? 0 : new_mutant(describe(link, fault));
}

static void add_hop(struct link *link, enum hop_kind kind, int from, int to)
{
    link->hops[link->hop_count++] = new_hop(link->earlier->step, kind, from, to, link->turn);
}

/* Both orders hold only between one origin and one target. */
static bool plan_order(struct link *link)
{
    const struct access *earlier = link->earlier, *later = link->later;
    const int owner = earlier->step->owner;
    if (!(program.fences || program.message_order) || is_local(earlier) || !writes(earlier))
        return false;
    if (earlier->rank == later->rank)
        return program.api == &ucp_api || program.message_order;
    if (program.api == &ucp_api && (!is_local(later) || one_in(4))) {
        add_hop(link, FETCHED_FLAG, earlier->rank, later->rank);
        link->hops[0].host = owner;
        return true;
    }
    if (!is_local(later))
        return false;
    enum hop_kind kind = PUT_FLAG;
    if (program.api == &ucp_api && one_in(3))
        kind = ADDED_FLAG;
    else if (program.message_order && one_in(2))
        kind = OWN_MESSAGE;
    add_hop(link, kind, earlier->rank, owner);
    return true;
}

static void plan_signal(struct link *link)
{
    const struct step *step = link->earlier->step;
    const int from = link->earlier->rank, to = link->later->rank;
    if (from == to)
        return;
    link->collective = one_in(3);
    if (link->collective)
        return;
    int last = from;
    if (program.ranks > 2 && one_in(3)) {
        last = other_rank(from, to);
        add_hop(link, draw_hop_kind(step), from, last);
    }
    add_hop(link, draw_hop_kind(step), last, to);
}

static bool signals_by_mpi(const struct link *link)
{
    return link->collective || (link->hop_count > 0 && link->hops[0].kind == MPI_MESSAGE);
}

/* `always` is for the link that every round passes. The last round's second access has none. */
static void plan(struct link *link, bool always)
{
    struct access *earlier = link->earlier;
    if (earlier->step->epoch == FENCED)
        return;
    if (always && program.api == &ofi_api && earlier->kind == PUT && is_local(link->later) &&
        one_in(program.counters ? 1 : 3)) {
        link->way = NOTICED;
        add_hop(link, NOTICE, earlier->rank, link->later->rank);
        earlier->notice = link->hops[0].notice = program.counters ? COUNTED : QUEUE_DATA;
        return;
    }
    if (!one_in(3) && plan_order(link)) {
        link->way = ORDERED;
        earlier->unconfirmed = always && program.message_order && link->hop_count > 0;
        return;
    }
    plan_signal(link);
    /* With the order of messages, a signal in libfabric would itself follow the write. */
    if (is_local(earlier) || (program.message_order && !signals_by_mpi(link)))
        return;
    link->late_mutant = mutant_of(link, "it is completed too late");
    if (writes(earlier))
        earlier->local_mutant = mutant_of(link, "it is completed only at its origin");
}

static void put_off(struct link *link, int rank, const char *statements)
{
    if (*statements != '\0')
        link->afterward = text("%sif (rank == %d) {\n%s\n}\n", link->afterward, rank, statements);
}

static void emit_window_fence(const struct link *link)
{
    const char *fence = text("MPI_Win_fence(0, %s_win);", link->earlier->step->memory);
    const char *statements = unless(mutant_of(link, "the fence is left out"), fence);
    if (!is_local(link->earlier)) {
        const int weak = mutant_of(link, "a barrier stands for the fence");
        statements = text("%s\n%s", only_in(weak, "barrier();"), unless(weak, statements));
    }
    emit("%s", statements);
}

static void emit_completion(struct link *link)
{
    const struct access *earlier = link->earlier;
    const char *complete = program.api->complete(earlier);
    emit_on(earlier->rank, unless(link->late_mutant, unless(earlier->local_mutant, complete)));
    put_off(link, earlier->rank, only_in(link->late_mutant, complete));
    if (earlier->local_mutant == 0)
        return;
    const char *weak = program.api->complete_locally(earlier);
    if (program.api == &ucp_api && signals_by_mpi(link) && one_in(2))
        weak = text("%s\nucp_worker_fence(worker);", weak);
    else if (program.api == &ucp_api && one_in(2))
        weak = text("%s\nflush(%d);", weak, other_rank(earlier->step->owner, -1));
    emit_on(earlier->rank, only_in(earlier->local_mutant, weak));
    put_off(link, earlier->rank, only_in(earlier->local_mutant, complete));
}

static void emit_order(struct link *link)
{
    if (link->way == ORDERED && program.fences) {
        const int missing = mutant_of(link, "the fence is left out");
        if (program.api == &ucp_api)
            emit_on(link->earlier->rank, unless(missing, "ucp_worker_fence(worker);"));
        else
            link->hops[0].fence_flag = text("mutant == %d ? 0 : FI_FENCE", missing);
    }
    put_off(link, link->earlier->rank, program.api->complete(link->earlier));
}

static void emit_link(struct link *link)
{
    link->afterward = "";
    if (link->earlier->step->epoch == FENCED) {
        emit_window_fence(link);
        return;
    }
    if (link->way != COMPLETED)
        emit_order(link);
    else if (!is_local(link->earlier))
        emit_completion(link);
    if (link->collective) {
        const char *late = emit_collective(link->earlier->rank, link->later->rank);
        link->afterward = text("%s%s", link->afterward, late);
    }
    for (int h = 0; h < link->hop_count; h++) {
        const struct hop *hop = &link->hops[h];
        const int late = mutant_of(link, text("%s is waited for too late", hop_name(hop)));
        emit_on(hop->from, tell(hop));
        emit_on(hop->to, unless(late, hear(hop)));
        put_off(link, hop->to, only_in(late, hear(hop)));
    }
}

static void draw_pair(struct step *step, struct access *first, struct access *second)
{
    static const enum kind pairs[][2] = {
        {PUT, LOAD},  {PUT, LOAD}, {PUT, LOAD},  {PUT, LOAD}, {PUT, STORE}, {PUT, GET},
        {PUT, PUT},   {GET, PUT},  {GET, STORE}, {LOAD, PUT}, {STORE, GET}, {STORE, GET},
        {STORE, PUT}, {ADD, LOAD}, {ADD, GET},   {PUT, ADD},  {STORE, ADD}};
    const enum kind *kinds;
    do
        kinds = pairs[draw(sizeof pairs / sizeof *pairs)];
    while (!program.atomics && (kinds[0] == ADD || kinds[1] == ADD));
    if (program.api == &ucp_api && (kinds[0] == ADD || kinds[1] == ADD))
        step->count = 1;
    *first = new_access(step, kinds[0], step->owner, "first");
    *second = new_access(step, kinds[1], step->owner, "second");
    if (!is_local(first))
        first->rank = other_rank(step->owner, -1);
    if (!is_local(second))
        second->rank = other_rank(step->owner, -1);
    /* A rank cannot hold two locks on one target, and two exclusive ones would prevent the race. */
    if (step->epoch == LOCKED && first->rank == second->rank)
        step->epoch = ALL_LOCKED;
    first->exclusive = second->exclusive = (is_local(first) || is_local(second)) && one_in(2);
}

void hand_over(struct step *step)
{
    struct access first, second;
    draw_pair(step, &first, &second);
    struct link there = {.earlier = &first, .later = &second, .turn = "round + 1"};
    struct link back = {.earlier = &second, .later = &first, .turn = "round"};
    plan(&there, true);
    /* The flush that follows an ordered link would complete the same rank's second access too. */
    back.faultless = there.way == ORDERED && first.rank == second.rank;
    if (step->rounds > 1)
        plan(&back, false);

    const int each_round = writes(&first) + writes(&second);
    const char *before_first = text("%d * round", each_round);
    const char *before_second = text("%s + %d", before_first, writes(&first));
    begin_step(step, "Two accesses take turns.");
    prepare(&first, before_first);
    prepare(&second, before_second);
    if (first.notice == COUNTED)
        emit("const uint64_t arrived = fi_cntr_read(arrivals);");
    open_step(step);
    emit("for (int round = 0; round < %d; round++) {", step->rounds);
    if (step->rounds > 1) {
        emit("if (round > 0) {");
        emit_link(&back);
        emit("}");
    }
    const int first_line = emit_on(first.rank, perform(&first));
    if (step->rounds > 1)
        emit_if("round > 0", back.afterward);
    if (one_in(2))
        emit_on(step->owner, text("%s[%d] = %s[%d] = round; // beside the range", step->memory,
                                  step->at - 1, step->memory, step->at + step->count));
    emit_link(&there);
    const int second_line = emit_on(second.rank, perform(&second));
    emit("%s", there.afterward);
    emit("}");
    if (!is_local(&second))
        emit_on(second.rank, program.api->complete(&second));
    close_step(step);
    conclude(&first, before_first);
    conclude(&second, before_second);
    end_step(step, each_round * step->rounds);
    racing_lines(text("%d", first_line), text("%d", second_line));
}
