/* A generated program's memory, in MPI's windows. */
#ifndef RACES_MPI_WINDOWS_H
#define RACES_MPI_WINDOWS_H

#include "world.h"

#define WORD (WORD_BITS == 32 ? MPI_UINT32_T : MPI_UINT64_T)
#define OTHER_WORD (WORD_BITS == 32 ? MPI_UINT64_T : MPI_UINT32_T)

typedef MPI_Win window;

static inline window open_window(word *memory)
{
    window win;
    MPI_Win_create(memory, WORDS * sizeof(word), sizeof(word), MPI_INFO_NULL, WORLD, &win);
    return win;
}

static inline window allocate_window(word **memory)
{
    window win;
    MPI_Win_allocate(WORDS * sizeof(word), sizeof(word), MPI_INFO_NULL, WORLD, memory, &win);
    memset(*memory, 0, WORDS * sizeof(word));
    return win;
}

static inline void close_window(window *win)
{
    MPI_Win_free(win);
}

static inline word fetch(const window *win, int peer, int at)
{
    word value;
    MPI_Fetch_and_op(NULL, &value, WORD, peer, at, MPI_NO_OP, *win);
    MPI_Win_flush(peer, *win);
    return value;
}

static inline MPI_Group group_of(int peer, int other)
{
    MPI_Group all, group;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, peer == other ? 1 : 2, (int[]){peer, other}, &group);
    MPI_Group_free(&all);
    return group;
}

static inline void post(int origin, int other, window win)
{
    MPI_Group group = group_of(origin, other);
    MPI_Win_post(group, 0, win);
    MPI_Group_free(&group);
}

static inline void start(int target, window win)
{
    MPI_Group group = group_of(target, target);
    MPI_Win_start(group, 0, win);
    MPI_Group_free(&group);
}

#endif
