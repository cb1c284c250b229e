/* The steps in which no signal orders the accesses: ranges, atomics, locks or epochs keep them
 * apart. */
#include "program.h"

static const char *on_others(const struct step *step)
{
    return text("rank != %d", step->owner);
}

/* A rank touches the buffer of its own transfer, once that is complete at the origin. */
void reuse_buffer(struct step *step)
{
    const struct api *api = program.api;
    const enum kind kind = (enum kind)draw(program.atomics ? FETCH_ADD + 1 : GET + 1);
    if (kind == FETCH_ADD || (kind == ADD && api == &ucp_api))
        step->count = 1;
    step->rounds = 1;
    const struct access access = new_access(step, kind, other_rank(step->owner, -1), "own");
    const int word = draw(access.count);
    const char *touch = text("own[%d] = 1;", word), *fault = "a sent buffer is changed too early";
    if (kind == GET || kind == FETCH_ADD) {
        fault = "a result is read too early";
        touch = text("CHECK(%s[%d] == %d + %s);", kind == GET ? "own" : "own_result", word,
                     step->value - step->at + word, access.at);
    }
    const int late = new_mutant(fault);
    const char *complete =
        text("if (rank == %d) {\n%s\n}", access.rank, api->complete_locally(&access));
    if (step->epoch == FENCED)
        complete = text("MPI_Win_fence(0, %s_win);", step->memory);

    begin_step(step, "A buffer is used after its transfer.");
    prepare(&access, "0");
    open_step(step);
    emit("const int round = 0;");
    const int transfer_line = emit_on(access.rank, perform(&access));
    emit("%s", unless(late, complete));
    const int touch_line = emit_on(access.rank, touch);
    emit_on(access.rank, api->complete(&access));
    close_step(step);
    conclude(&access, "0");
    end_step(step, writes(&access));
    racing_lines(text("%d", transfer_line), text("%d", touch_line));
}

/* Every rank writes its own slice of the range, all at once. */
void gather_slices(struct step *step)
{
    const int slice = 1 + draw(8);
    step->count = slice;
    step->rounds = 1;
    struct access put = new_access(step, PUT, 0, "slice");
    struct access store = new_access(step, STORE, step->owner, "own");
    step->count = slice * program.ranks;
    put.at = store.at = text("%d + %d * rank", step->at, slice);

    begin_step(step, "Each rank writes its slice.");
    prepare(&put, "0");
    prepare(&store, "0");
    const int victim = other_rank(step->owner, -1), shifted = new_mutant("two slices overlap");
    put.at = text("%s %c (mutant == %d && rank == %d)", put.at, victim == 0 ? '+' : '-', shifted,
                  victim);
    open_step(step);
    emit("const int round = 0;");
    const int put_line = emit_if(on_others(step), perform(&put));
    const int store_line = emit_on(step->owner, perform(&store));
    emit_if(on_others(step), program.api->complete(&put));
    close_step(step);
    conclude(&put, "0");
    conclude(&store, "0");
    end_step(step, 1);
    racing_lines(text("%d", put_line), text("%d,%d", put_line, store_line));
}

static void emit_departure(const struct access *access, const char *fault, int add_line)
{
    emit("} else if (mutant == %d && rank == %d) {", new_mutant(fault), access->rank);
    const int line = emit("%s", perform(access));
    if (!is_local(access))
        emit("%s", program.api->complete(access));
    racing_lines(text("%d", line), text("%d", add_line));
}

/*
 * Every rank adds to the same words. Only MPI asks that the operation be the same for all. A
 * fence's epoch is not closed between the rounds, so there they cannot share a result buffer.
 */
void count_together(struct step *step)
{
    const enum kind kind = one_in(2) ? ADD : FETCH_ADD;
    if (kind == FETCH_ADD || program.api == &ucp_api)
        step->count = 1;
    if (kind == FETCH_ADD && step->epoch == FENCED)
        step->rounds = 1;
    step->at += step->at % 2; /* for the wider type */
    const struct access add = new_access(step, kind, other_rank(step->owner, -1), "amount");
    struct access retyped = add, other = add, plain = add, store = add;
    retyped.other_type = true;
    retyped.name = retyped.buffer = "retyped";
    retyped.count = 1;
    plain.kind = PUT;
    plain.variant = 1; /* with no request of MPI's, which only an add may have declared */
    store.kind = STORE;
    store.rank = step->owner;

    begin_step(step, "All ranks add.");
    prepare(&add, "0");
    emit("other_word retyped[1] = {%d};\n%s", STRIDE, program.api->declare(&retyped));
    open_step(step);
    emit("for (int round = 0; round < %d; round++) {", step->rounds);
    const int first = next_mutant(), last = first + 2 + (program.api == &mpi_api);
    emit("if (mutant < %d || mutant > %d || rank != (mutant == %d ? %d : %d)) {", first, last,
         first, store.rank, add.rank);
    const int add_line = emit("%s", perform(&add));
    emit("%s", program.api->complete(&add));
    emit_departure(&store, "the owner stores among atomics", add_line);
    emit_departure(&plain, "a put is among atomics", add_line);
    emit_departure(&retyped, "an atomic has another type", add_line);
    if (program.api == &mpi_api) {
        other.other_operation = true;
        emit_departure(&other, "an atomic has another operation", add_line);
    }
    emit("}\n}");
    close_step(step);
    conclude(&add, "0");
    end_step(step, program.ranks * step->rounds);
}

/* Every rank reads, changes and writes the range under a lock: MPI's, or a word that is swapped. */
void take_turns(struct step *step)
{
    const struct api *api = program.api;
    const char *memory = step->memory, *lock, *unlock;
    const int turns = 1 + draw(3), owner = step->owner;
    step->rounds = 1;
    step->epoch = ALL_LOCKED; /* for its calls, which flush and do not lock */
    struct access put = new_access(step, PUT, 0, "copy");
    struct access get = put;
    get.kind = GET;
    const int victim = api == &mpi_api ? owner : draw(program.ranks);
    const char *locks =
        text("mutant != %d || rank != %d", new_mutant("a rank takes no lock"), victim);
    int early = 0;
    if (api == &mpi_api) {
        lock = text(
            "MPI_Win_lock(mutant == %d ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE, %d, 0, %s_win);",
            new_mutant("the lock is shared"), owner, memory);
        unlock = text("MPI_Win_unlock(%d, %s_win);", owner, memory);
    } else {
        const char *word = text("&%s_win, %d, %d", memory, owner, new_flags(1));
        lock = text("while (compare_swap(%s, 0, 1) != 0) {\nprogress();\n}", word);
        unlock = text(one_in(2) ? "compare_swap(%s, 1, 0);" : "swap(%s, 0);", word);
        /* With one origin alone, its turns might all come last. */
        if (program.ranks > 2)
            early = new_mutant("the lock is given up before the put is complete");
    }

    begin_step(step, "Ranks take turns under a lock.");
    prepare(&put, "0");
    emit("barrier();\nfor (int turn = 0, round = 0; turn < %d; turn++) {", turns);
    emit_if(locks, lock);
    const char *loop = text("for (int i = 0; i < %d; i++)", step->count);
    const int own_line =
        emit_on(owner, text("%s %s[%d + i] += %d;", loop, memory, step->at, STRIDE));
    emit("if (%s) {", on_others(step));
    const int get_line = emit("%s", perform(&get));
    emit("%s\n%s copy[i] += %d;", api->complete(&get), loop, STRIDE);
    const int put_line = emit("%s", perform(&put));
    emit("%s\n}", unless(early, api->complete(&put)));
    emit_if(locks, unlock);
    emit_if(on_others(step), only_in(early, api->complete(&put)));
    emit("}\nbarrier();");
    conclude(&put, "0");
    end_step(step, program.ranks * turns);
    racing_lines(text("%d,%d", own_line, put_line), text("%d,%d,%d", own_line, put_line, get_line));
}

static int emit_access_epoch(const struct access *access)
{
    const char *memory = access->step->memory;
    emit("if (rank == %d) {\nstart(%d, %s_win);", access->rank, access->step->owner, memory);
    const int line = emit("%s", perform(access));
    emit("MPI_Win_complete(%s_win);\n}", memory);
    return line;
}

/* MPI's owner stores, lets one rank write and then perhaps another read, and loads. */
void expose_to_groups(struct step *step)
{
    const int owner = step->owner, writer = other_rank(owner, -1);
    const bool has_reader = program.ranks > 2 && one_in(2);
    const int reader = has_reader ? other_rank(owner, writer) : writer;
    step->epoch = FENCED; /* for its calls, which have no request and take no lock */
    const struct access store = new_access(step, STORE, owner, "fresh");
    const struct access write = new_access(step, one_in(3) ? ADD : PUT, writer, "sent");
    const struct access get = new_access(step, GET, reader, "fetched");
    const struct access load = new_access(step, LOAD, owner, "seen");
    const char *window = text("%s_win", step->memory);
    const char *wait = text("MPI_Win_wait(%s);", window);
    const char *post = text("post(%d, %d, %s);", writer, writer, window);

    begin_step(step, "The owner posts its window.");
    prepare(&store, "2 * round");
    prepare(&write, "2 * round + 1");
    prepare(&load, "");
    if (has_reader)
        prepare(&get, "");
    emit("barrier();\nfor (int round = 0; round < %d; round++) {", step->rounds);
    const char *write_line = text("%d", emit_access_epoch(&write));
    int merged = 0;
    if (has_reader) {
        merged = new_mutant("a writer and a reader share an exposure epoch");
        racing_lines(write_line, text("%d", emit_access_epoch(&get)));
        post =
            text("post(%d, mutant == %d ? %d : %d, %s);", writer, merged, reader, writer, window);
    }
    const int early = new_mutant("the window is posted before the owner's store");
    emit("if (rank == %d) {\n%s", owner, only_in(early, post));
    racing_lines(write_line, text("%d", emit("%s", perform(&store))));
    emit("%s", unless(early, post));
    const int late = new_mutant("the owner loads before its wait");
    emit("%s", unless(late, wait));
    racing_lines(write_line, text("%d", emit("%s", perform(&load))));
    emit("%s", only_in(late, wait));
    if (has_reader)
        emit("%s", unless(merged, text("post(%d, %d, %s);\n%s", reader, reader, window, wait)));
    emit("}\n}\nbarrier();");
    conclude(&store, "");
    conclude(&write, "");
    conclude(&load, "2 * round + 2");
    if (has_reader)
        conclude(&get, "2 * round + 2");
    end_step(step, 2 * step->rounds);
}
