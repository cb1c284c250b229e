/*
 * Open MPI aligns the memory that it allocates to 8 bytes, where malloc gives 16. A program that
 * keeps a `long double` there has done nothing wrong, though UndefinedBehaviorSanitizer objects.
 */
#ifndef RL_PROBE_CORE_ALIGNMENT_H
#define RL_PROBE_CORE_ALIGNMENT_H

#include <stddef.h>

/* `owner` is any address that stands for the allocation, such as its window's. */
void rl_note_library_memory(const void *owner, const void *start, size_t bytes);
void rl_forget_library_memory(const void *owner);

#endif
