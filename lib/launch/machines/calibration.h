/* From what lib/programs/calibrate prints, and a hostfile, to a machine file. */
#ifndef RL_MACHINES_CALIBRATION_H
#define RL_MACHINES_CALIBRATION_H

#include "support/error.h"

#define RL_CALIBRATED_MARK "# Made by `ranklab calibrate`.\n"

/* What a list of hosts says of them. */
struct rl_host_count {
    int nodes;
    int slots; /* the fewest that any has; 0 if it does not say */
};

/* `sample` gets a hostfile of the first two hosts, which is enough to measure. Free that. */
struct rl_host_count rl_count_hosts(const char *hostfile, char **sample);

/* Every key says where its value came from. NULL if the figures make no machine. */
char *rl_calibrated_file(const char *measurements, struct rl_host_count hosts, GError **error);

#endif
