/* Correct programs that lean on what the probe sees least of. For four ranks. */
#include "scenario.h"

static int words[64], more[64];

static MPI_Win open_window(int **exposed)
{
    MPI_Win window;
    MPI_Win_allocate(8 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, exposed, &window);
    memset(*exposed, 0, 8 * sizeof(int));
    MPI_Barrier(WORLD);
    return window;
}

static void with_ranks(int (*call)(MPI_Group, int, MPI_Win), MPI_Win window, int count,
                       const int ranks[])
{
    MPI_Group all, some;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, count, ranks, &some);
    call(some, 0, window);
    MPI_Group_free(&some);
    MPI_Group_free(&all);
}

/* A get is over once its origin has completed, though the exposure goes on. */
SCENARIO(get_then_put)
{
    int *exposed;
    MPI_Win window = open_window(&exposed);
    if (rank == 0) {
        with_ranks(MPI_Win_post, window, 2, (int[]){1, 2});
        MPI_Win_wait(window);
    } else if (rank < 3) {
        if (rank == 2)
            MPI_Recv(NULL, 0, MPI_INT, 1, 0, WORLD, IGNORE);
        with_ranks(MPI_Win_start, window, 1, (int[]){0});
        if (rank == 1)
            MPI_Get(words, 4, MPI_INT, 0, 0, 4, MPI_INT, window);
        else
            MPI_Put(words, 4, MPI_INT, 0, 0, 4, MPI_INT, window);
        MPI_Win_complete(window);
        if (rank == 1)
            MPI_Send(NULL, 0, MPI_INT, 2, 0, WORLD);
    }
    MPI_Win_free(&window);
}

static MPI_Comm circle;
static MPI_File file;

static void by_neighbours(void)
{
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, more, 1, MPI_INT, circle);
    EXPECT(more[0] == left && more[1] == right);
}

static void by_a_new_communicator(void)
{
    MPI_Group all;
    MPI_Comm made;
    MPI_Comm_group(WORLD, &all);
    MPI_Comm_create_group(WORLD, all, 0, &made);
    MPI_Comm_free(&made);
    MPI_Group_free(&all);
}

static void by_a_file(void)
{
    MPI_File_write_ordered(file, &rank, 1, MPI_INT, IGNORE);
}

static void put_under_lock(MPI_Win window)
{
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    MPI_Put(words, 4, MPI_INT, 0, 0, 4, MPI_INT, window);
    MPI_Win_unlock(0, window);
}

static void put_in_turn(void (*order)(void))
{
    int *exposed;
    MPI_Win window = open_window(&exposed);
    for (int origin = 1; origin <= 2; origin++) {
        if (rank == origin)
            put_under_lock(window);
        order();
    }
    MPI_Barrier(WORLD);
    MPI_Win_free(&window);
}

static void open_file(void)
{
    MPI_File_open(WORLD, "scratch", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
}

SCENARIO(ordered_by_neighbours)
{
    MPI_Cart_create(WORLD, 1, &size, (int[]){1}, 0, &circle);
    put_in_turn(by_neighbours);
    MPI_Comm_free(&circle);
}

SCENARIO(ordered_by_a_communicator)
{
    put_in_turn(by_a_new_communicator);
}

SCENARIO(ordered_by_a_file)
{
    open_file();
    put_in_turn(by_a_file);
    MPI_File_close(&file);
}

/* Rank 2 has started its half before the barrier, and learns of rank 1's put when that ends. */
SCENARIO(ordered_by_old_requests)
{
    int *exposed;
    MPI_Comm pair;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Win window = open_window(&exposed);
    MPI_Comm_split(WORLD, rank == 1 || rank == 2, 0, &pair);
    for (int form = 0; form < 2; form++) {
        if (rank == 2 && form == 0)
            MPI_Issend(NULL, 0, MPI_INT, 0, 0, pair, &request);
        if (rank == 2 && form == 1)
            MPI_Ibarrier(pair, &request);
        MPI_Barrier(WORLD);
        MPI_Wait(&request, IGNORE);
        if (rank == 1 || rank == 2)
            put_under_lock(window);
        if (rank == 1 && form == 0)
            MPI_Irecv(NULL, 0, MPI_INT, 1, 0, pair, &request);
        if (rank == 1 && form == 1)
            MPI_Ibarrier(pair, &request);
        MPI_Wait(&request, IGNORE);
        MPI_Barrier(WORLD);
    }
    MPI_Comm_free(&pair);
    MPI_Win_free(&window);
}

/* MPI hands out datatypes and requests here, at addresses that the program has freed. */
SCENARIO(file_views)
{
    open_file();
    for (int round = 0; round < 3; round++) {
        MPI_Datatype stripes, unit, layout;
        MPI_Offset start;
        MPI_Request request;
        char representation[MPI_MAX_DATAREP_STRING];
        MPI_Type_vector(4, 1, size, MPI_INT, &stripes);
        MPI_Type_commit(&stripes);
        MPI_File_set_view(file, rank * (int)sizeof(int), MPI_INT, stripes, "native", MPI_INFO_NULL);
        MPI_Type_free(&stripes);
        MPI_File_get_view(file, &start, &unit, &layout, representation);
        MPI_Type_free(&layout);
        MPI_Irecv(more, 1, MPI_INT, left, 0, WORLD, &request);
        MPI_Send(words, 1, MPI_INT, right, 0, WORLD);
        MPI_Wait(&request, IGNORE);
        MPI_File_iwrite_all(file, words, 4, MPI_INT, &request);
        MPI_Wait(&request, IGNORE);
    }
    MPI_File_close(&file);
}

/* In place, a rank's own share is only read. */
SCENARIO(own_share_on_its_way)
{
    MPI_Request request;
    MPI_Isend(&words[rank], 1, MPI_INT, right, 0, WORLD, &request);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_INT, words, 1, MPI_INT, WORLD);
    MPI_Gatherv(rank == 0 ? MPI_IN_PLACE : &rank, 1, MPI_INT, words, (int[]){1, 1, 1, 1},
                (int[]){0, 1, 2, 3}, MPI_INT, 0, WORLD);
    MPI_Recv(more, 1, MPI_INT, left, 0, WORLD, IGNORE);
    MPI_Wait(&request, IGNORE);
}

/* Nobody knows who will send: a barrier that is only started tells when all is delivered. */
SCENARIO(sparse_exchange)
{
    for (int round = 0; round < 20; round++) {
        MPI_Request sent = MPI_REQUEST_NULL, barrier = MPI_REQUEST_NULL;
        if ((rank + round) % 3 != 0)
            MPI_Issend(&round, 1, MPI_INT, rank * round % size, round % 2, WORLD, &sent);
        for (int done = 0, found; !done;) {
            MPI_Status status;
            MPI_Iprobe(MPI_ANY_SOURCE, round % 2, WORLD, &found, &status);
            if (found)
                MPI_Recv(more, 1, MPI_INT, status.MPI_SOURCE, round % 2, WORLD, IGNORE);
            EXPECT(!found || more[0] == round);
            if (barrier != MPI_REQUEST_NULL) {
                MPI_Test(&barrier, &done, IGNORE);
                continue;
            }
            MPI_Test(&sent, &found, IGNORE);
            if (found)
                MPI_Ibarrier(WORLD, &barrier);
        }
    }
}

/* Buffers that are smaller than the sanitizer's unit, side by side with live data. */
SCENARIO(neighbouring_bytes)
{
    char bytes[24] = {0};
    MPI_Request requests[8];
    for (int i = 0; i < 8; i++)
        MPI_Irecv(bytes + 3 * i + 1, 2, MPI_CHAR, left, i, WORLD, &requests[i]);
    for (int i = 0; i < 8; i++) {
        const int next = i * 3 % 8;
        MPI_Send("ab", 1 + i % 2, MPI_CHAR, right, next, WORLD);
        MPI_Wait(&requests[next], IGNORE);
        EXPECT(bytes[3 * next + 1] == 'a' && bytes[3 * next + 2] == (i % 2 ? 'b' : 0));
        for (int k = 0; k < 8; k++)
            bytes[3 * k]++;
    }
}

SCENARIO(odd_layouts)
{
    MPI_Datatype backwards, absolute, empty;
    MPI_Request requests[2];
    MPI_Aint place;
    MPI_Get_address(&rank, &place);
    MPI_Type_create_indexed_block(3, 1, (int[]){2, 1, 0}, MPI_INT, &backwards);
    MPI_Type_create_hindexed_block(1, 1, &place, MPI_INT, &absolute);
    MPI_Type_contiguous(0, MPI_DOUBLE, &empty);
    MPI_Type_commit(&backwards);
    MPI_Type_commit(&absolute);
    MPI_Type_commit(&empty);
    MPI_Irecv(more, 1, backwards, left, 0, WORLD, &requests[0]);
    MPI_Isend(MPI_BOTTOM, 1, absolute, right, 0, WORLD, &requests[1]);
    MPI_Type_free(&backwards);
    MPI_Type_free(&absolute);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    EXPECT(more[2] == left && more[0] == 0);
    for (int count = 0; count < 2; count++) {
        MPI_Irecv(NULL, count, count ? empty : MPI_INT, left, 0, WORLD, &requests[0]);
        MPI_Isend(NULL, count, count ? empty : MPI_FLOAT, right, 0, WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Type_free(&empty);
}

/* The sender is in MPI_Finalize long before the receive begins. */
SCENARIO(sent_and_forgotten)
{
    static int block[200000];
    MPI_Request request;
    for (int tag = 0; rank == 0 && tag < 2; tag++) {
        MPI_Isend(block, tag ? 200000 : 1, MPI_INT, 1, tag, WORLD, &request);
        MPI_Request_free(&request);
    }
    if (rank == 1)
        usleep(300000);
    for (int tag = 0; rank == 1 && tag < 2; tag++)
        MPI_Recv(block, 200000, MPI_INT, 0, tag, WORLD, IGNORE);
}

static int describe(void *state, MPI_Status *status)
{
    (void)state;
    return MPI_Status_set_cancelled(status, 0);
}

static int release(void *state)
{
    return MPI_Comm_free(state);
}

static int cancel(void *state, int is_complete)
{
    (void)state, (void)is_complete;
    return MPI_SUCCESS;
}

static int part(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)state;
    MPI_Barrier(*(MPI_Comm *)value);
    return release(value);
}

/* MPI calls the program, which calls MPI: inside a wait, and inside MPI_Finalize. */
SCENARIO(callbacks)
{
    static MPI_Comm early, late;
    MPI_Request requests[2];
    int key, index;
    MPI_Comm_dup(WORLD, &early);
    MPI_Comm_dup(WORLD, &late);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, part, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, &late);
    MPI_Irecv(more, 1, MPI_INT, left, 0, WORLD, &requests[0]);
    MPI_Grequest_start(describe, release, cancel, &early, &requests[1]);
    MPI_Grequest_complete(requests[1]);
    MPI_Waitany(2, requests, &index, IGNORE);
    MPI_Send(words, 1, MPI_INT, right, 0, WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

/* MPI_Finalize first runs a callback, which here takes its time and then receives. */
static int dawdle(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    usleep(300000);
    return MPI_Recv(more, 1, MPI_INT, 1, 0, WORLD, IGNORE);
}

SCENARIO(received_at_the_end)
{
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, dawdle, &key, NULL);
    if (rank == 0)
        MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    if (rank == 1)
        MPI_Send(words, 1, MPI_INT, 0, 0, WORLD);
}

/* A spin lock from atomics, and a counter behind it that is read and written back. */
SCENARIO(own_mutex)
{
    int *exposed, zero = 0, one = 1, count;
    MPI_Win window = open_window(&exposed);
    MPI_Win_lock_all(0, window);
    for (int old = 1; old != 0; MPI_Win_flush(0, window))
        MPI_Compare_and_swap(&one, &zero, &old, MPI_INT, 0, 0, window);
    MPI_Get(&count, 1, MPI_INT, 0, 1, 1, MPI_INT, window);
    MPI_Win_flush_local(0, window);
    count++;
    MPI_Put(&count, 1, MPI_INT, 0, 1, 1, MPI_INT, window);
    MPI_Win_flush(0, window);
    MPI_Accumulate(&zero, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_REPLACE, window);
    MPI_Win_unlock_all(window);
    MPI_Barrier(WORLD);
    EXPECT(rank != 0 || exposed[1] == size);
    MPI_Win_free(&window);
}

/* A put that is complete at its origin, by its request, leaves its buffer free. */
SCENARIO(requests_on_windows)
{
    int *exposed;
    MPI_Request request;
    MPI_Win window = open_window(&exposed);
    MPI_Win_lock_all(0, window);
    for (int i = 0; i < 4; i++) {
        MPI_Rget(words, 1, MPI_INT, right, i, 1, MPI_INT, window, &request);
        MPI_Wait(&request, IGNORE);
        words[0] += i;
        MPI_Rput(words, 1, MPI_INT, right, i, 1, MPI_INT, window, &request);
        MPI_Wait(&request, IGNORE);
    }
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

/* Ranks 0 and 1 against 2 and 3. The test asks for threads on only some of them. */
SCENARIO(two_halves)
{
    MPI_Comm half, both, merged;
    MPI_Comm_split(WORLD, rank / 2, 0, &half);
    MPI_Intercomm_create(half, 0, WORLD, rank < 2 ? 2 : 0, 0, &both);
    MPI_Sendrecv(&rank, 1, MPI_INT, rank % 2, 0, more, 1, MPI_INT, rank % 2, 0, both, IGNORE);
    MPI_Intercomm_merge(both, rank / 2, &merged);
    MPI_Allreduce(&rank, more, 1, MPI_INT, MPI_SUM, merged);
    EXPECT(more[0] == 6);
    MPI_Comm_free(&merged);
    MPI_Comm_free(&both);
    MPI_Comm_free(&half);
}

SCENARIO(dup_during_idups)
{
    enum {
        PENDING = 5
    };
    MPI_Comm late[PENDING], now;
    MPI_Request requests[PENDING];
    for (int round = 0; round < 20; round++) {
        MPI_Comm_dup(WORLD, &now);
        MPI_Comm_free(&now);
        for (int i = 0; i < PENDING; i++)
            MPI_Comm_idup(WORLD, &late[i], &requests[i]);
        MPI_Comm_dup(WORLD, &now);
        MPI_Waitall(PENDING, requests, MPI_STATUSES_IGNORE);
        MPI_Comm_free(&now);
        for (int i = 0; i < PENDING; i++)
            MPI_Comm_free(&late[i]);
    }
}
