/* Finds two ranks on different hosts and two on the same, and has each pair measure in turn. */
#include "calibrate.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum {
    HUGE_PAGE = 2 << 20
};

void *allocate(size_t bytes)
{
    void *memory = aligned_alloc(HUGE_PAGE, (bytes / HUGE_PAGE + 1) * HUGE_PAGE);
    if (memory == NULL) {
        fprintf(stderr, "there is no room for %zu bytes\n", bytes);
        exit(1);
    }
    /* With small pages, a miss in the cache would be a miss in the TLB as well. */
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memset(memory, 0, bytes);
}

/* A rank that spun in a barrier would take a core from those that measure. */
static void sleep_until_all_are_done(void)
{
    MPI_Request barrier;
    MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    for (int done = 0; MPI_Test(&barrier, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;)
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
}

/* Each rank's host, as the lowest rank on it. */
static int *find_hosts(int rank, int ranks)
{
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    int *hosts = allocate((size_t)ranks * sizeof *hosts), lowest = rank;
    MPI_Bcast(&lowest, 1, MPI_INT, 0, node);
    MPI_Allgather(&lowest, 1, MPI_INT, hosts, 1, MPI_INT, MPI_COMM_WORLD);
    MPI_Comm_free(&node);
    return hosts;
}

/* True in the rank that has the result. With `second` at 0 there is no such pair. */
static bool measure_pair(int rank, int first, int second, struct link *link)
{
    MPI_Comm pair;
    const bool is_member = second != 0 && (rank == first || rank == second);
    MPI_Comm_split(MPI_COMM_WORLD, is_member ? 0 : MPI_UNDEFINED, rank, &pair);
    if (is_member) {
        *link = measure_link(pair);
        MPI_Comm_free(&pair);
    }
    sleep_until_all_are_done();
    return is_member && rank == first;
}

static void print_network(struct link link)
{
    printf("network latency %.9f s\n", link.one_way - link.overhead);
    printf("network overhead %.9f s\n", link.overhead);
    printf("network bandwidth %.0f B/s\n", link.bandwidth);
    if (link.eager_limit >= 0)
        printf("network eager_limit %ld B\n", link.eager_limit);
    else
        puts("network eager_limit unlimited");
}

int main(int argc, char **argv)
{
    int rank, ranks, provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int *hosts = find_hosts(rank, ranks), stranger = 0, neighbour = 0;
    for (int other = ranks - 1; other > 0; other--) {
        if (hosts[other] != 0)
            stranger = other;
        if (hosts[other] != other)
            neighbour = other;
    }

    struct link link;
    if (measure_pair(rank, 0, stranger, &link))
        print_network(link);
    if (measure_pair(rank, hosts[neighbour], neighbour, &link)) {
        printf("memory message_latency %.10f s\n", link.one_way);
        printf("memory message_bandwidth %.0f B/s\n", link.bandwidth);
    }
    if (rank == 0)
        measure_node();
    fflush(stdout);
    sleep_until_all_are_done();
    free(hosts);
    MPI_Finalize();
    return 0;
}
