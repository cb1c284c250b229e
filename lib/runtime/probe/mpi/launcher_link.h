#ifndef RL_PROBE_MPI_LAUNCHER_LINK_H
#define RL_PROBE_MPI_LAUNCHER_LINK_H

/* Once MPI has started: has the rank's messages to mpirun sent at once. */
void rl_hasten_launcher_link(void);

#endif
