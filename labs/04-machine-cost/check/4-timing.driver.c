/* The graded run is on a simulated network and clock, so that load cannot change the verdict. */
#include "../lab.h"

#include <ranklab/stage.h>

#include "measure.h"
#include "network.h"

#include <limits.h>

#define TICK 1e-6
#define READING 1e-9 /* so that a loop which only watches the clock ends */
#define REAL_SECONDS 0.5

enum {
    ECHO_TAG,
    STOP_TAG,
    TRIPS_PER_LOOK = 16, /* a look at the clock is not free, and the student is timing us */
};

static struct {
    bool is_real;
    long trips;
    double time;     /* simulated */
    struct cost net; /* simulated */
    double deadline; /* real */
    bool gave_up;
} line;

double now(void)
{
    line.time += READING;
    return floor((line.is_real ? PMPI_Wtime() : line.time) / TICK) * TICK;
}

void round_trip(int bytes)
{
    if (!line.is_real) {
        line.time += 2 * (line.net.t_s + bytes * line.net.t_w) + (line.trips++ ? 0 : CONNECTING);
        return;
    }
    line.gave_up |= bytes < 0 || bytes > MOST_BYTES ||
                    (++line.trips % TRIPS_PER_LOOK == 0 && PMPI_Wtime() > line.deadline);
    if (line.gave_up)
        return;
    PMPI_Send(outgoing, bytes, MPI_BYTE, 1, ECHO_TAG, MPI_COMM_WORLD);
    PMPI_Recv(incoming, bytes, MPI_BYTE, 1, ECHO_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void echo(void)
{
    for (;;) {
        MPI_Status status;
        int bytes;
        PMPI_Recv(incoming, MOST_BYTES, MPI_BYTE, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        if (status.MPI_TAG == STOP_TAG)
            return;
        PMPI_Get_count(&status, MPI_BYTE, &bytes);
        PMPI_Send(outgoing, bytes, MPI_BYTE, 0, ECHO_TAG, MPI_COMM_WORLD);
    }
}

static void simulate(int bytes)
{
    memset(&line, 0, sizeof line);
    const double *network = rl_doubles("network");
    line.net = (struct cost){network[T_S], network[T_W]};
    line.time = network[CLOCK];
    *rl_doubles("message_time") = message_time(bytes);
    *rl_ints("trips") = line.trips < INT_MAX ? (int)line.trips : INT_MAX;
}

static void measure(int bytes)
{
    line.is_real = true;
    line.deadline = PMPI_Wtime() + REAL_SECONDS;
    const double seconds = message_time(bytes);
    PMPI_Send(NULL, 0, MPI_BYTE, 1, STOP_TAG, MPI_COMM_WORLD);
    printf("On this machine, %5d bytes: ", bytes);
    if (line.gave_up)
        printf("not measured, as the trips took over %g s\n", REAL_SECONDS);
    else
        printf("%8.2f us, or %.3g GB/s\n", seconds * 1e6, seconds > 0 ? bytes / seconds / 1e9 : 0);
}

int main(void)
{
    while (rl_next_case()) {
        if (own_rank() == 0)
            simulate(rl_int("bytes"));
        MPI_Barrier(MPI_COMM_WORLD);
        if (own_rank() == 0)
            measure(rl_int("bytes"));
        else
            echo();
    }
    return 0;
}
