/* Ranks that use UCP or libfabric often meet through sockets or files of their own. */
#ifndef RL_PROBE_CORE_STREAMS_H
#define RL_PROBE_CORE_STREAMS_H

/* From now on, in strict mode, whatever reads a stream comes after every write that it could see.
 */
void rl_follow_streams(void);

#endif
