/* The imagined machines of stages 4.1 and 4.2. A judge knows them by arithmetic, not from hwloc. */
#ifndef MACHINES_H
#define MACHINES_H

#include <stdio.h>
#include <string.h>

/* The answers for one CPU against every other. A few CPUs have such a row. */
#define CACHE_ROW "shared_cache[%d]"

#ifdef RANKLAB_JUDGE_H
/* Three ways in which real systems number their CPUs. */
enum numbering {
    IN_ORDER,
    FIRST_THREADS_FIRST,
    PACKAGES_TAKE_TURNS,
};

/* Each NUMA node has one L3 cache, and each core one L2. */
struct machine {
    int packages;
    int nodes;
    int cores;
    int threads; /* of one core */
    enum numbering numbering;
    bool has_l1;   /* of 32 KiB, which makes the tree deeper */
    bool has_gaps; /* the system numbers its three packages and nodes 0, 2 and 4 */
    int l2_kib;
    int l3_kib;
};

static inline int cpu_number(const struct machine *machine, int core, int thread)
{
    const int each = machine->cores / machine->packages;
    if (machine->numbering == IN_ORDER)
        return core * machine->threads + thread;
    if (machine->numbering == PACKAGES_TAKE_TURNS)
        core = core % each * machine->packages + core / each;
    return thread * machine->cores + core;
}

static inline int node_of(const struct machine *machine, int core)
{
    return core / (machine->cores / machine->nodes);
}

/* Picks the case's machine, and gives the driver its description. */
static inline struct machine give_machine(rl_case *c)
{
    static const struct machine shapes[] = {
        {.packages = 1, .nodes = 1, .threads = 1, .numbering = IN_ORDER},
        {.packages = 2, .nodes = 2, .threads = 2, .numbering = FIRST_THREADS_FIRST},
        {.packages = 2, .nodes = 4, .threads = 2, .numbering = PACKAGES_TAKE_TURNS, .has_l1 = true},
        {.packages = 3, .nodes = 3, .threads = 4, .numbering = IN_ORDER, .has_gaps = true}};
    static const char *const indexes[] = {[IN_ORDER] = "",
                                          [FIRST_THREADS_FIRST] = "(indexes=core)",
                                          [PACKAGES_TAKE_TURNS] = "(indexes=pack:core)"};
    const int last = sizeof shapes / sizeof *shapes - 1;
    struct machine machine = shapes[c->size < last ? c->size : last];
    machine.cores = machine.nodes * rl_random_int(&c->random, 2, 4);
    machine.l2_kib = 256 * rl_random_int(&c->random, 1, 8);
    machine.l3_kib = 1024 * rl_random_int(&c->random, 8, 64);

    char text[200];
    const char *gaps = machine.has_gaps ? "(indexes=0,2,4)" : "";
    snprintf(text, sizeof text, "pack:%d%s l3:%d(size=%d) [numa%s] l2:%d(size=%d) %score:1 pu:%d%s",
             machine.packages, gaps, machine.nodes / machine.packages, machine.l3_kib * 1024, gaps,
             machine.cores / machine.nodes, machine.l2_kib * 1024,
             machine.has_l1 ? "l1:1(size=32768) " : "", machine.threads,
             indexes[machine.numbering]);
    rl_describe(c, "on the machine of lstopo -i \"%s\"", text);
    memcpy(rl_give(c, 0, "machine", RL_BYTE, strlen(text) + 1), text, strlen(text) + 1);
    rl_hide(c, "machine");
    rl_tell_all(c, "is_last", c->size >= last);
    return machine;
}
#endif

#ifdef RANKLAB_STAGE_H
#include <ranklab/topo.h>
#include <stdlib.h>

static inline rl_topo *open_machine(const char *description)
{
    rl_topo *topo;
    const rl_status status = rl_topo_open(description, &topo);
    if (status != RL_OK) {
        fprintf(stderr, "hwloc cannot load the machine: %s\n", rl_status_text(status));
        abort();
    }
    return topo;
}

/* This machine, or NULL if it is unlike those that the student was promised. */
static inline rl_topo *open_own_machine(void)
{
    rl_topo *topo = open_machine(NULL);
    hwloc_topology_t topology = rl_topo_hwloc(topo);
    const rl_parts parts = rl_topo_parts(topo);
    bool is_regular = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PACKAGE) == parts.packages &&
                      hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE) == parts.cores;
    for (int i = 0; i < parts.nodes; i++) {
        hwloc_cpuset_t near = hwloc_get_obj_by_type(topology, HWLOC_OBJ_NUMANODE, i)->cpuset;
        const int cores = hwloc_get_nbobjs_inside_cpuset_by_type(topology, near, HWLOC_OBJ_CORE);
        is_regular &= cores * parts.nodes == parts.cores;
    }
    if (is_regular)
        return topo;
    puts("This machine's parts are uneven, so your code was tried only on imagined ones.");
    rl_topo_close(topo);
    return NULL;
}
#endif

#endif
