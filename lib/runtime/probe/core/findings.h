/* How a probe words what it has seen. */
#ifndef RL_PROBE_CORE_FINDINGS_H
#define RL_PROBE_CORE_FINDINGS_H

#include "trace/recorder.h"

/* Reports an error at `site`, or with 0 at this thread's stack, and stops this thread. */
__attribute__((cold, noreturn, format(printf, 4, 5))) void
rl_refuse(uint32_t site, const char *kind, const char *advice, const char *format, ...);

/* The same about the buffer at `address`, so that the finding shows where that comes from. */
__attribute__((cold, noreturn, format(printf, 5, 6))) void
rl_refuse_buffer(uint32_t site, const void *address, const char *kind, const char *advice,
                 const char *format, ...);

/* Formats the report's message. An error stops this thread. A warning is given once a site. */
__attribute__((cold, format(printf, 2, 3))) void rl_reportf(struct rl_report report,
                                                            const char *format, ...);

#endif
