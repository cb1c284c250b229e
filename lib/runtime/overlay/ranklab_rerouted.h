/* The calls that take or return a wildcard. g++ heeds these only ahead of their declarations. */
#ifndef RANKLAB_OVERLAY_REROUTED_H
#define RANKLAB_OVERLAY_REROUTED_H

/* Unlike a macro, this also serves a pointer to the function, or the program's own wrapper. */
#define RANKLAB_PRAGMA(text) _Pragma(#text)
#define RANKLAB_REROUTE(name)                                         \
    RANKLAB_PRAGMA(redefine_extname MPI_##name rl_checked_MPI_##name) \
    RANKLAB_PRAGMA(redefine_extname PMPI_##name rl_checked_PMPI_##name)

RANKLAB_REROUTE(Recv)
RANKLAB_REROUTE(Irecv)
RANKLAB_REROUTE(Recv_init)
RANKLAB_REROUTE(Probe)
RANKLAB_REROUTE(Iprobe)
RANKLAB_REROUTE(Mprobe)
RANKLAB_REROUTE(Improbe)
RANKLAB_REROUTE(Sendrecv)
RANKLAB_REROUTE(Sendrecv_replace)
RANKLAB_REROUTE(Isendrecv)
RANKLAB_REROUTE(Isendrecv_replace)
RANKLAB_REROUTE(Mrecv)
RANKLAB_REROUTE(Wait)
RANKLAB_REROUTE(Waitall)
RANKLAB_REROUTE(Waitany)
RANKLAB_REROUTE(Waitsome)
RANKLAB_REROUTE(Test)
RANKLAB_REROUTE(Testall)
RANKLAB_REROUTE(Testany)
RANKLAB_REROUTE(Testsome)
RANKLAB_REROUTE(Request_get_status)

#endif
