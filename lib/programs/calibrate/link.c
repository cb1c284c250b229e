/* Ping-pong between two ranks. Rank 0 keeps the time, and tells rank 1 what comes next. */
#include "calibrate.h"

#include <stdbool.h>
#include <stdlib.h>

#define LONG_ENOUGH_SECONDS 0.2 /* for one way, so that latency and bursts weigh little */
#define RALLIES_SECONDS 1.0

enum {
    LARGEST = 32 << 20,
    MOST_RALLIES = 2000,
    LONG_RALLIES = 3,
    SETTLING_RALLIES = 4,
};

enum tag {
    PING,
    UNRECEIVED
};

struct pair {
    MPI_Comm comm;
    bool leads;
    char *buffer;
};

struct rally {
    double one_way;
    double sending;
};

static struct rally rally(const struct pair *pair, int bytes)
{
    const int peer = pair->leads;
    if (!pair->leads)
        MPI_Recv(pair->buffer, bytes, MPI_BYTE, peer, PING, pair->comm, MPI_STATUS_IGNORE);
    const double start = MPI_Wtime();
    MPI_Send(pair->buffer, bytes, MPI_BYTE, peer, PING, pair->comm);
    const double sent = MPI_Wtime();
    if (pair->leads)
        MPI_Recv(pair->buffer, bytes, MPI_BYTE, peer, PING, pair->comm, MPI_STATUS_IGNORE);
    return (struct rally){(MPI_Wtime() - start) / 2, sent - start};
}

static bool leader_says(const struct pair *pair, int answer)
{
    MPI_Bcast(&answer, 1, MPI_INT, 0, pair->comm);
    return answer;
}

static int by_value(const void *one, const void *other)
{
    const double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

/* Other work on a host only ever adds time, and the very least may be a fluke. */
static double lower_quartile(double values[], int count)
{
    qsort(values, (size_t)count, sizeof *values, by_value);
    return values[count / 4];
}

static void time_short_messages(const struct pair *pair, struct link *link)
{
    enum {
        BATCH = 20
    };
    static double one_way[MOST_RALLIES], sending[MOST_RALLIES];
    const double end = MPI_Wtime() + RALLIES_SECONDS;
    int count = 0;
    do {
        for (int i = 0; i < BATCH; i++, count++) {
            const struct rally times = rally(pair, 1);
            one_way[count] = times.one_way;
            sending[count] = times.sending;
        }
    } while (leader_says(pair, count + BATCH <= MOST_RALLIES && MPI_Wtime() < end));
    link->one_way = lower_quartile(one_way, count);
    link->overhead = lower_quartile(sending, count);
    if (link->overhead > link->one_way)
        link->overhead = link->one_way;
}

static double least_time(const struct pair *pair, int bytes)
{
    double least = rally(pair, bytes).one_way;
    for (int i = 1; i < LONG_RALLIES; i++) {
        const double time = rally(pair, bytes).one_way;
        least = time < least ? time : least;
    }
    return least;
}

/* From the difference between two sizes, in which the handshake and the latency cancel. */
static double time_long_messages(const struct pair *pair)
{
    int bytes = 1 << 16;
    while (leader_says(pair, least_time(pair, bytes) < LONG_ENOUGH_SECONDS && bytes < LARGEST))
        bytes *= 2;
    const int fewer = bytes / 4;
    const double shorter = least_time(pair, fewer), longer = least_time(pair, bytes);
    /* A cache can make the smaller size the faster for each byte, or noise the slower in all. */
    return longer > 2 * shorter ? (bytes - fewer) / (longer - shorter) : bytes / longer;
}

/* The rallies let both libraries do all that they can, so no clock decides this. */
static bool is_eager(const struct pair *pair, int bytes)
{
    MPI_Request send = MPI_REQUEST_NULL;
    char *payload = pair->buffer + 1;
    if (pair->leads)
        MPI_Isend(payload, bytes, MPI_BYTE, 1, UNRECEIVED, pair->comm, &send);
    for (int i = 0; i < SETTLING_RALLIES; i++)
        rally(pair, 1);
    int is_complete;
    MPI_Request_get_status(send, &is_complete, MPI_STATUS_IGNORE);
    const bool answer = leader_says(pair, is_complete);
    if (pair->leads)
        MPI_Wait(&send, MPI_STATUS_IGNORE);
    else
        MPI_Recv(payload, bytes, MPI_BYTE, 0, UNRECEIVED, pair->comm, MPI_STATUS_IGNORE);
    return answer;
}

static long find_eager_limit(const struct pair *pair)
{
    int eager = 0, waits = 1;
    for (; is_eager(pair, waits); waits *= 2) {
        eager = waits;
        if (2 * eager >= LARGEST)
            return -1;
    }
    while (waits - eager > 1) {
        const int middle = (eager + waits) / 2;
        *(is_eager(pair, middle) ? &eager : &waits) = middle;
    }
    return eager;
}

struct link measure_link(MPI_Comm comm)
{
    int rank;
    MPI_Comm_rank(comm, &rank);
    const struct pair pair = {comm, rank == 0, allocate(LARGEST)};
    struct link link;
    rally(&pair, 1); /* this one connects them */
    time_short_messages(&pair, &link);
    link.bandwidth = time_long_messages(&pair);
    link.eager_limit = find_eager_limit(&pair);
    free(pair.buffer);
    return link;
}
