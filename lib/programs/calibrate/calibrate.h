/* What `ranklab calibrate` runs. It prints a line "SECTION KEY VALUE" for each key that it
 * measures. */
#ifndef CALIBRATE_H
#define CALIBRATE_H

#include <mpi.h>
#include <stddef.h>

/* Between the two ranks of a communicator, as its rank 0 finds it. */
struct link {
    double one_way;   /* seconds, for a short message */
    double overhead;  /* the part of that which the sender spends in its call */
    double bandwidth; /* bytes a second */
    long eager_limit; /* -1 if no message waits for its receive */
};

struct link measure_link(MPI_Comm comm);

/* Prints the keys of this host's processors and memory. */
void measure_node(void);

/* Ends the run if there is no room. */
void *allocate(size_t bytes);

#endif
