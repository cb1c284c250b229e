/*
 * Transfers whose times on ../round.ini follow from arithmetic, over the back end that the
 * argument names. Prints "NAME<TAB>EXPECTED<TAB>MODELLED" for each, in seconds.
 */
#include <ranklab/comm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LATENCY 10e-6
#define OVERHEAD 1e-6
#define BANDWIDTH 1e9
#define WORD_TIME (sizeof(uint64_t) / BANDWIDTH)
#define LONG_TIME (LONG_BYTES / BANDWIDTH)
#define TASK_TIME 100e-6

enum {
    LONG_BYTES = 200000,
    ROUNDS = 50,
    MOST_RANKS = 256,
    FLAG = LONG_BYTES, /* offsets in the region */
    NEXT_TASK = FLAG + sizeof(uint64_t),
    REGION_BYTES = NEXT_TASK + sizeof(uint64_t)
};

static const char *api;
static rl_comm *comm;
static rl_region *region;
static int rank, ranks;
static char data[LONG_BYTES];
static double began;

static void require(rl_status status)
{
    if (status != RL_OK)
        abort();
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void work_for(double seconds)
{
    for (const double end = now() + seconds; now() < end;)
        continue;
}

/* All ranks have one clock, so they can start at one moment, which a barrier would not give. */
static void begin(void)
{
    static struct timespec start = {.tv_sec = 1};
    require(rl_comm_barrier(comm));
    start.tv_sec++;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &start, NULL);
    began = (double)start.tv_sec;
}

static void show(const char *name, double expected)
{
    printf("%s %s\t%.9f\t%.9f\n", api, name, expected, now() - began);
}

static void send_to(int peer, size_t bytes)
{
    rl_request *request;
    require(rl_send(comm, peer, 0, data, bytes, &request));
    require(rl_wait(comm, request));
}

static rl_request *expect_from(int peer, void *room, size_t bytes)
{
    rl_request *request;
    require(rl_recv(comm, peer, 0, room, bytes, &request));
    return request;
}

/* Every receive is posted beforehand, so that its overhead is not in the way. */
static void ping_pong(const char *name, size_t bytes, double one_way)
{
    static char room[LONG_BYTES];
    rl_request *receives[ROUNDS] = {NULL};
    for (int i = 0; rank < 2 && i < ROUNDS; i++)
        receives[i] = expect_from(1 - rank, room, bytes);
    begin();
    for (int i = 0; rank < 2 && i < ROUNDS; i++) {
        if (rank == 0)
            send_to(1, bytes);
        require(rl_wait(comm, receives[i]));
        if (rank == 1)
            send_to(0, bytes);
    }
    if (rank == 0)
        show(name, 2 * ROUNDS * one_way);
}

static void incast(void)
{
    rl_request *receives[MOST_RANKS] = {NULL};
    char *room = rank == 0 ? malloc((size_t)ranks * LONG_BYTES) : NULL;
    for (int peer = 1; rank == 0 && peer < ranks; peer++)
        receives[peer] = expect_from(peer, room + (size_t)peer * LONG_BYTES, LONG_BYTES);
    begin();
    if (rank > 0)
        send_to(0, LONG_BYTES);
    for (int peer = 1; rank == 0 && peer < ranks; peer++)
        require(rl_wait(comm, receives[peer]));
    if (rank == 0)
        show("incast", OVERHEAD + 3 * LATENCY + (ranks - 1) * LONG_TIME);
    free(room);
}

/* Neither end calls the library while the get is under way. */
static void get_during_work(const char *name, double work)
{
    const double alone = 2 * LATENCY + LONG_TIME;
    rl_request *request = NULL;
    begin();
    if (rank == 0)
        require(rl_get(region, 1, 0, data, LONG_BYTES, &request));
    if (rank < 2)
        work_for(rank == 0 ? work : 2 * alone);
    require(rl_wait(comm, request));
    if (rank == 0)
        show(name, OVERHEAD + (work > alone ? work : alone));
}

static void put_and_flush(void)
{
    rl_request *request;
    begin();
    if (rank != 0)
        return;
    require(rl_put(region, 1, 0, data, LONG_BYTES, &request));
    require(rl_flush(region, 1));
    show("put and flush", OVERHEAD + 2 * LATENCY + LONG_TIME);
    require(rl_wait(comm, request));
}

static void flag_in_memory(void)
{
    const volatile uint64_t *flag = (uint64_t *)((char *)rl_region_base(region) + FLAG);
    rl_request *request = NULL;
    begin();
    if (rank == 0) {
        work_for(TASK_TIME);
        require(rl_put(region, 1, FLAG, &(uint64_t){1}, sizeof(uint64_t), &request));
        require(rl_wait(comm, request));
    }
    while (rank == 1 && *flag == 0)
        continue;
    if (rank == 1)
        show("flag in memory", TASK_TIME + OVERHEAD + LATENCY + WORD_TIME);
}

/* The workers keep step, so their words share a link. Each asks once more than it gets a task. */
static void work_pool(void)
{
    const double fetch = OVERHEAD + 2 * (LATENCY + (ranks - 1) * WORD_TIME);
    begin();
    for (uint64_t task; rank > 0; work_for(TASK_TIME)) {
        require(rl_atomic(region, 0, NEXT_TASK, RL_ATOMIC_ADD, 1, &task));
        if (task >= (uint64_t)(ranks - 1) * ROUNDS)
            break;
    }
    if (rank == ranks - 1)
        show("work pool", ROUNDS * (fetch + TASK_TIME) + fetch);
}

int main(int argc, char **argv)
{
    api = argc > 1 ? argv[1] : "ucp";
    require(rl_comm_open(strcmp(api, "ofi") == 0 ? &rl_backend_ofi : &rl_backend_ucp, &comm));
    rank = rl_comm_rank(comm);
    ranks = rl_comm_size(comm);
    require(rl_region_create(comm, REGION_BYTES, &region));
    ping_pong("short ping-pong", sizeof(uint64_t), OVERHEAD + LATENCY + WORD_TIME);
    ping_pong("long ping-pong", LONG_BYTES, OVERHEAD + 3 * LATENCY + LONG_TIME);
    incast();
    get_during_work("get during short work", LONG_TIME / 2);
    get_during_work("get during long work", 2 * LONG_TIME);
    put_and_flush();
    flag_in_memory();
    work_pool();
    rl_region_destroy(region);
    rl_comm_close(comm);
    return 0;
}
