/* What every back end of lib/reference/comm must do. */
#include "scenario.h"

#include <ranklab/comm.h>

#define OK(call) EXPECT((call) == RL_OK)

static void test_messages(rl_comm *comm)
{
    enum {
        LARGE = 100000
    };
    static int out[LARGE], in[LARGE];
    for (int i = 0; i < LARGE; i++)
        out[i] = i * size + rank;
    int small = -1;
    rl_request *requests[3];
    OK(rl_send(comm, right, 1, out, sizeof out, &requests[0]));
    OK(rl_send(comm, right, RL_MAX_TAG, &rank, sizeof rank, &requests[1]));
    OK(rl_send(comm, right, 2, NULL, 0, &requests[2]));
    OK(rl_recv(comm, left, RL_MAX_TAG, &small, sizeof small, NULL));
    OK(rl_recv(comm, left, 2, NULL, 0, NULL));
    OK(rl_recv(comm, left, 1, in, sizeof in, NULL));
    for (int i = 0; i < 3; i++)
        OK(rl_wait(comm, requests[i]));
    EXPECT(small == left);
    for (int i = 0; i < LARGE; i++)
        EXPECT(in[i] == i * size + left);
    EXPECT(rl_send(comm, size, 0, out, 1, NULL) == RL_ERR_ARGUMENT);
    EXPECT(rl_recv(comm, 0, -1, in, 1, NULL) == RL_ERR_ARGUMENT);
}

static void test_transfers(rl_comm *comm)
{
    rl_region *region;
    OK(rl_region_create(comm, 2 * sizeof(int) + (size_t)rank, &region));
    int *own = rl_region_base(region), fetched = -1;
    EXPECT(own[0] == 0 && own[1] == 0);
    own[1] = 100 + rank;
    OK(rl_region_sync(region));
    OK(rl_put(region, right, 0, &rank, sizeof rank, NULL));
    OK(rl_flush(region, right));
    OK(rl_get(region, right, 0, &fetched, sizeof fetched, NULL));
    EXPECT(fetched == rank);
    rl_request *request;
    OK(rl_get(region, left, sizeof(int), &fetched, sizeof fetched, &request));
    OK(rl_wait(comm, request));
    OK(rl_region_sync(region));
    EXPECT(own[0] == left && fetched == 100 + left);
    EXPECT(rl_put(region, 0, 2 * sizeof(int), &rank, 1, NULL) == RL_ERR_ARGUMENT);
    EXPECT(rl_get(region, 0, SIZE_MAX, &fetched, 2, NULL) == RL_ERR_ARGUMENT);
    rl_region_destroy(region);
}

static void test_flag_after_fence(rl_comm *comm)
{
    enum {
        WORDS = 20000
    };
    static uint64_t data[WORDS];
    const uint64_t raised = 1;
    for (int i = 0; i < WORDS; i++)
        data[i] = (uint64_t)i * size + rank;
    rl_region *region;
    OK(rl_region_create(comm, sizeof data + sizeof raised, &region));
    OK(rl_put(region, right, 0, data, sizeof data, NULL));
    OK(rl_fence(region, right));
    OK(rl_put(region, right, sizeof data, &raised, sizeof raised, NULL));
    OK(rl_flush(region, right));
    const uint64_t *own = rl_region_base(region);
    while (__atomic_load_n(&own[WORDS], __ATOMIC_ACQUIRE) != raised)
        rl_progress(comm);
    for (int i = 0; i < WORDS; i++)
        EXPECT(own[i] == (uint64_t)i * size + left);
    OK(rl_region_sync(region));

    const uint64_t *theirs = rl_region_pointer(region, right);
    EXPECT(rl_region_pointer(region, rank) == own && rl_region_pointer(region, size) == NULL);
    EXPECT(theirs == NULL || theirs[1] == (uint64_t)size + rank);
    if (rank == 0)
        printf("direct pointer: %s\n", theirs != NULL ? "yes" : "no");
    rl_region_destroy(region);
}

static void test_atomics(rl_comm *comm)
{
    enum {
        COUNTER = 0,
        BITS = 8,
        OWNER = 16,
        WINNERS = 24,
        BYTES = 32,
        ADDS = 50
    };
    rl_region *region;
    uint64_t old, bit = UINT64_C(1) << (40 + rank);
    OK(rl_region_create(comm, rank == 0 ? BYTES : 0, &region));
    for (int i = 0; i < ADDS; i++)
        OK(rl_atomic(region, 0, COUNTER, RL_ATOMIC_ADD, 1, NULL));
    OK(rl_atomic(region, 0, BITS, RL_ATOMIC_OR, bit, &old));
    EXPECT(!(old & bit));
    OK(rl_region_sync(region));
    OK(rl_atomic(region, 0, BITS, RL_ATOMIC_AND, ~bit, &old));
    EXPECT(old & bit);
    OK(rl_region_sync(region));
    OK(rl_atomic(region, 0, BITS, RL_ATOMIC_XOR, bit, NULL));
    OK(rl_compare_swap(region, 0, OWNER, 0, bit, &old));
    OK(rl_atomic(region, 0, WINNERS, RL_ATOMIC_ADD, old == 0, NULL));
    OK(rl_region_sync(region));
    if (rank == 0) {
        const uint64_t *words = rl_region_base(region);
        EXPECT(words[BITS / 8] == ((UINT64_C(1) << size) - 1) << 40 && words[WINNERS / 8] == 1);
        OK(rl_atomic(region, 0, COUNTER, RL_ATOMIC_SWAP, 7, &old));
        EXPECT(old == (uint64_t)ADDS * size);
    }
    EXPECT(rl_atomic(region, 0, 4, RL_ATOMIC_ADD, 1, NULL) == RL_ERR_ARGUMENT);
    rl_region_destroy(region);
}

static void test_backend(const rl_backend *backend)
{
    rl_comm *comm;
    OK(rl_comm_open(backend, &comm));
    EXPECT(rl_comm_rank(comm) == rank && rl_comm_size(comm) == size);
    test_messages(comm);
    test_transfers(comm);
    test_flag_after_fence(comm);
    test_atomics(comm);
    OK(rl_comm_barrier(comm));
    rl_comm_close(comm);
}

SCENARIO(mpi)
{
    test_backend(&rl_backend_mpi);
}

SCENARIO(ucp)
{
    test_backend(&rl_backend_ucp);
}

SCENARIO(ofi)
{
    test_backend(&rl_backend_ofi);
}
