/*
 * A random correct MPI program, or a mutant of one with a single fault: generated SEED [mutant].
 * Every rank draws the same steps, and a mutant's one victim then departs from one of them.
 */
#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define IGNORE MPI_STATUS_IGNORE
#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

enum {
    STEPS = 80,
    MOST = 6,            /* values in a message */
    ROOM = 16 * 4 * MOST /* for 16 ranks' shares, with gaps */
};

enum fault {
    NONE,
    OTHER_TYPE,
    MORE_VALUES,
    OTHER_TAG,
    NO_SUCH_RANK,
    LEFT_OUT,
    BUFFER_REUSED,
    NO_WAIT,
    OTHER_ROOT,
    OTHER_OPERATION,
    SAME_PLACE,
    FAR_PLACE,
};

static const char *const fault_names[] = {
    "none",          "other type", "more values", "other tag",       "no such rank", "left out",
    "buffer reused", "no wait",    "other root",  "other operation", "same place",   "far place"};

static uint64_t state;
static int64_t out[ROOM], in[ROOM];

static int draw(int limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int)(state >> 33) % limit;
}

struct step {
    MPI_Comm comm;
    int rank, size;
    int count, tag, root, shift, form, dice;
    MPI_Datatype type, own_type; /* the second is this rank's, which may be wrong */
    int own_count;
    enum fault fault; /* NONE on all ranks but one */
};

/* The same values as `count` of `type`, in one of several layouts. */
static MPI_Datatype layout(int choice, int count, MPI_Datatype type)
{
    int places[MOST + 1];
    for (int i = 0; i < count; i++)
        places[i] = 2 * (count - 1 - i);
    MPI_Datatype made;
    if (choice % 4 == 0)
        MPI_Type_contiguous(count, type, &made);
    else if (choice % 4 == 1)
        MPI_Type_vector(count, 1, 3, type, &made);
    else if (choice % 4 == 2)
        MPI_Type_create_indexed_block(count, 1, places, type, &made);
    else
        MPI_Type_create_struct(2, (int[]){1, count - 1}, (MPI_Aint[]){0, 16},
                               (MPI_Datatype[]){type, type}, &made);
    MPI_Type_commit(&made);
    return made;
}

static void complete(int form, int count, MPI_Request requests[])
{
    int done = 0, index, indices[2];
    if (form % 6 == 0)
        MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    for (int i = count - 1; form % 6 == 1 && i >= 0; i--)
        MPI_Wait(&requests[i], IGNORE);
    for (int i = 0; form % 6 == 2 && i < count; i++)
        MPI_Waitany(count, requests, &index, IGNORE);
    while (form % 6 == 3 && done != MPI_UNDEFINED)
        MPI_Waitsome(count, requests, &done, indices, MPI_STATUSES_IGNORE);
    while (form % 6 == 4 && !done)
        MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE);
    while (form % 6 == 5 && done != MPI_UNDEFINED)
        MPI_Testsome(count, requests, &done, indices, MPI_STATUSES_IGNORE);
}

/* Everyone sends to the rank `shift` places on. Each step has a tag of its own. */
static void shift(const struct step *s)
{
    const int to = s->fault == NO_SUCH_RANK ? s->size : (s->rank + s->shift) % s->size;
    const int from = s->dice % 5 == 0 ? MPI_ANY_SOURCE : (s->rank + s->size - s->shift) % s->size;
    const int tag = s->tag + (s->fault == OTHER_TAG ? STEPS : 0);
    MPI_Datatype sent = layout(s->dice, s->own_count, s->own_type);
    MPI_Datatype taken = layout(s->dice / 4 + s->rank, s->count, s->type);
    MPI_Request requests[] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    const bool persistent = s->form % 3 == 0 && getenv("NO_PERSISTENT") == NULL;
    if (persistent) {
        MPI_Send_init(out, 1, sent, to, tag, s->comm, &requests[0]);
        if (s->fault != LEFT_OUT)
            MPI_Start(&requests[0]);
    } else if (s->fault != LEFT_OUT) {
        (s->form % 3 == 1 ? MPI_Isend : MPI_Issend)(out, 1, sent, to, tag, s->comm, &requests[0]);
    }
    out[0] += s->fault == BUFFER_REUSED;
    if (s->form / 3 % 3 == 0)
        MPI_Probe(from, s->tag, s->comm, IGNORE);
    if (s->form / 3 % 3 == 1)
        MPI_Irecv(in, 1, taken, from, s->tag, s->comm, &requests[1]);
    else
        MPI_Recv(in, 1, taken, from, s->tag, s->comm, IGNORE);
    MPI_Type_free(&sent);
    MPI_Type_free(&taken);
    if (s->fault == NO_WAIT)
        return;
    complete(s->form / 9, 2, requests);
    if (persistent)
        MPI_Request_free(&requests[0]);
}

#define EITHER(blocking, started, ...) \
    (s->dice % 2 ? blocking(__VA_ARGS__, s->comm) : started(__VA_ARGS__, s->comm, &request))

static void deal(const struct step *s)
{
    const int root = (s->root + (s->fault == OTHER_ROOT)) % s->size, n = s->own_count;
    MPI_Datatype type = s->own_type;
    MPI_Request request = MPI_REQUEST_NULL;
    int counts[16], places[16];
    for (int i = 0; i < s->size; i++) {
        counts[i] = n;
        places[i] = (s->size - 1 - i) * (MOST + 1);
    }
    if (s->fault == LEFT_OUT)
        return;
    if (s->form % 5 == 0)
        EITHER(MPI_Bcast, MPI_Ibcast, in, n, type, root);
    else if (s->form % 5 == 1)
        EITHER(MPI_Scatter, MPI_Iscatter, out, n, type, in, n, type, root);
    else if (s->form % 5 == 2)
        EITHER(MPI_Scatterv, MPI_Iscatterv, out, counts, places, type, in, n, type, root);
    else if (s->form % 5 == 3)
        EITHER(MPI_Gather, MPI_Igather, s->rank == root ? MPI_IN_PLACE : out, n, type, in, n, type,
               root);
    else
        EITHER(MPI_Gatherv, MPI_Igatherv, out, n, type, in, counts, places, type, root);
    complete(s->form / 5 % 4, 1, &request);
}

static void share(const struct step *s)
{
    const void *from = s->dice % 3 == 0 ? MPI_IN_PLACE : out;
    const int n = s->own_count;
    MPI_Datatype type = s->own_type;
    MPI_Request request = MPI_REQUEST_NULL;
    if (s->fault == LEFT_OUT)
        return;
    if (s->form % 2 == 0)
        EITHER(MPI_Allgather, MPI_Iallgather, from, n, type, in, n, type);
    else
        EITHER(MPI_Alltoall, MPI_Ialltoall, from, n, type, in, n, type);
    complete(s->form / 2 % 4, 1, &request);
}

static void reduce(const struct step *s)
{
    MPI_Op op = s->fault == OTHER_OPERATION ? MPI_MIN : MPI_MAX;
    const int n = s->own_count;
    MPI_Request request = MPI_REQUEST_NULL;
    if (s->fault == LEFT_OUT)
        return;
    if (s->form % 4 == 0)
        EITHER(MPI_Reduce, MPI_Ireduce, out, in, n, s->own_type, op, s->root);
    else if (s->form % 4 == 1)
        EITHER(MPI_Allreduce, MPI_Iallreduce, MPI_IN_PLACE, in, n, s->own_type, op);
    else if (s->form % 4 == 2)
        EITHER(MPI_Scan, MPI_Iscan, out, in, n, s->own_type, op);
    else
        EITHER(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, out, in, n, s->own_type, op);
    complete(s->form / 4 % 4, 1, &request);
}

/* Each rank has a place of its own at the root, which it writes in one epoch and reads in the next.
 */
static void reach(const struct step *s)
{
    const int place =
        s->fault == FAR_PLACE ? s->size : (s->rank + (s->fault == SAME_PLACE)) % s->size;
    void *base;
    MPI_Win window;
    MPI_Win_allocate(8L * MOST * s->size, 8 * MOST, MPI_INFO_NULL, s->comm, &base, &window);
    MPI_Win_fence(0, window);
    MPI_Put(out, s->own_count, s->own_type, s->root, place, s->count, s->type, window);
    out[0] += s->fault == BUFFER_REUSED;
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    MPI_Win_lock(MPI_LOCK_SHARED, s->root, 0, window);
    MPI_Get(in, s->count, s->type, s->root, s->shift, s->count, s->type, window);
    MPI_Win_unlock(s->root, window);
    MPI_Win_free(&window);
}

static const struct pattern {
    void (*run)(const struct step *);
    int fault_count;
    enum fault faults[7];
} patterns[] = {
    {shift,
     7,
     {OTHER_TYPE, MORE_VALUES, OTHER_TAG, NO_SUCH_RANK, LEFT_OUT, BUFFER_REUSED, NO_WAIT}},
    {deal, 4, {OTHER_TYPE, MORE_VALUES, LEFT_OUT, OTHER_ROOT}},
    {share, 3, {OTHER_TYPE, MORE_VALUES, LEFT_OUT}},
    {reduce, 4, {OTHER_TYPE, MORE_VALUES, LEFT_OUT, OTHER_OPERATION}},
    {reach, 5, {OTHER_TYPE, MORE_VALUES, BUFFER_REUSED, SAME_PLACE, FAR_PLACE}},
};

static void take_step(MPI_Comm comm, int number, bool is_mutated, bool is_victim)
{
    /* The members of a pair have the same size, which makes the wrong one hard to see. */
    const MPI_Datatype types[] = {MPI_INT, MPI_FLOAT, MPI_DOUBLE, MPI_INT64_T};
    const int choice = draw(LENGTH(patterns) + 3), type = draw(LENGTH(types));
    const struct pattern *pattern = &patterns[choice < LENGTH(patterns) ? choice : 0];
    const enum fault fault = pattern->faults[draw(pattern->fault_count)];
    struct step s = {.comm = comm, .tag = number, .fault = is_mutated && is_victim ? fault : NONE};
    MPI_Comm_rank(comm, &s.rank);
    MPI_Comm_size(comm, &s.size);
    s.count = 1 + draw(MOST);
    s.root = draw(s.size);
    s.shift = draw(s.size);
    s.form = draw(5400);
    s.dice = draw(4800);
    s.type = types[type];
    s.own_type = types[type ^ (s.fault == OTHER_TYPE)];
    s.own_count = s.count + (s.fault == MORE_VALUES);
    if (s.fault != NONE)
        printf("fault: %s, in pattern %d at step %d\n", fault_names[fault],
               (int)(pattern - patterns), number);
    pattern->run(&s);
}

/* For 4 to 16 ranks. */
int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    state = strtoull(argv[1], NULL, 10) * 0x9e3779b97f4a7c15U;
    MPI_Comm comms[4] = {MPI_COMM_WORLD};
    MPI_Comm_dup(MPI_COMM_WORLD, &comms[1]);
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &comms[2]);
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, (int[]){1}, 0, &comms[3]);
    const int mutated = draw(STEPS), victim = draw(size);
    for (int i = 0; i < STEPS; i++)
        take_step(comms[draw(LENGTH(comms))], i, argc > 2 && i == mutated, rank == victim);
    for (int i = 1; i < LENGTH(comms); i++)
        MPI_Comm_free(&comms[i]);
    MPI_Finalize();
    return 0;
}
