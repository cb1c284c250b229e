/* Lab 4: the functions that you write, and those that are supplied. */
#ifndef LAB_H
#define LAB_H

#include <math.h>
#include <stddef.h>
#include <string.h>

/* Only the first two stages need hwloc, so the others build without it. */
#if __has_include(<hwloc.h>)
#include <hwloc.h>

struct parts {
    int packages;
    int nodes; /* NUMA nodes */
    int cores;
    int cpus; /* hardware threads */
};

struct parts count_parts(hwloc_topology_t topology);
int package_of(hwloc_topology_t topology, int cpu);
size_t shared_cache(hwloc_topology_t topology, int cpu, int other_cpu);

int packed_cpu(hwloc_topology_t topology, int rank);
int spread_cpu(hwloc_topology_t topology, int rank);
int local_node(hwloc_topology_t topology, int cpu);
#endif

/* Supplied: what cell i of the field holds at the start. */
double first_value(int i);

/* Supplied: takes one cell forward by one time step. */
void advance_cell(double *cell);

void set_up(double *field, int n);
void advance(double *field, int n);

/* Supplied: the time in seconds since some moment in the past. It ticks once a microsecond. */
double now(void);

/* Supplied: sends `bytes` to the other rank, and returns when as many have come back. */
void round_trip(int bytes);

double message_time(int bytes);

/* How long one message took. */
struct sample {
    double bytes;
    double seconds;
};

/* A message of m bytes takes t_s + m * t_w. */
struct cost {
    double t_s; /* seconds */
    double t_w; /* seconds for each byte */
};

struct cost fit_cost(const struct sample *samples, int count);

double swap_time(struct cost cost, int bytes, int pieces);
double broadcast_time(struct cost cost, int bytes, int ranks);
double strips_time(struct cost cost, int n);
double blocks_time(struct cost cost, int n, int side);

#endif
