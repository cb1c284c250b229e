/* The memory behind a window: what MPI has allocated, and what strict mode watches. */
#include "probe/core/alignment.h"
#include "probe/core/exposed.h"
#include "probe/core/handles.h"
#include "probe/core/variables.h"
#include "probe/mpi/windows.h"

#include <stdlib.h>

struct rl_window_memory {
    const void *base;
    struct rl_exposure *exposure;
    struct rl_window_memory *next;
};

static void keep(struct rl_window *window, const void *base, struct rl_exposure *exposure)
{
    if (exposure == NULL)
        return;
    struct rl_window_memory *memory = rl_probe_memory(sizeof *memory);
    rl_lock_order();
    *memory = (struct rl_window_memory){base, exposure, window->memory};
    window->memory = memory;
    rl_unlock_order();
}

static struct rl_range segment_of(MPI_Win handle, int rank)
{
    const char *base;
    MPI_Aint bytes = 0;
    int unit;
    PMPI_Win_shared_query(handle, rank, &bytes, &unit, &base);
    return rl_range_of(base, (uint64_t)bytes);
}

static int flavour_of(MPI_Win handle)
{
    const int *flavour;
    int found;
    PMPI_Win_get_attr(handle, MPI_WIN_CREATE_FLAVOR, &flavour, &found);
    return *flavour;
}

const void *rl_base_of(MPI_Win handle)
{
    const void *base;
    int found;
    PMPI_Win_get_attr(handle, MPI_WIN_BASE, &base, &found);
    return base;
}

/* Shared segments follow each other, so where each but the first starts is the program's doing. */
static void note_shared_allocation(MPI_Win handle, int ranks)
{
    struct rl_range whole = {0};
    for (int rank = 0; rank < ranks; rank++) {
        const struct rl_range segment = segment_of(handle, rank);
        if (segment.start == segment.end)
            continue;
        if (whole.start == 0 || segment.start < whole.start)
            whole.start = segment.start;
        if (segment.end > whole.end)
            whole.end = segment.end;
    }
    rl_note_library_memory(handle, rl_memory_at(whole.start), whole.end - whole.start);
}

void rl_note_window_allocation(MPI_Win handle, int ranks, size_t own_bytes)
{
    if (flavour_of(handle) == MPI_WIN_FLAVOR_SHARED)
        note_shared_allocation(handle, ranks);
    else if (flavour_of(handle) == MPI_WIN_FLAVOR_ALLOCATE)
        rl_note_library_memory(handle, rl_base_of(handle), own_bytes);
}

void rl_expose_window(struct rl_window *window)
{
    const struct rl_group *group = window->group;
    window->is_shared = flavour_of(window->handle) == MPI_WIN_FLAVOR_SHARED;
    if (!window->is_shared) {
        const struct rl_extent *own = &window->extents[group->rank];
        const struct rl_range range = {(uint64_t)own->base, (uint64_t)(own->base + own->bytes)};
        keep(window, NULL, rl_expose(range, true));
    }
    for (int rank = 0; window->is_shared && rank < group->size; rank++)
        keep(window, NULL,
             rl_expose_shared(segment_of(window->handle, rank), group->world[rank],
                              (uint64_t)window->extents[rank].base));
}

static void withdraw(struct rl_window_memory **link)
{
    struct rl_window_memory *memory = *link;
    *link = memory->next;
    rl_end_exposure(memory->exposure);
    free(memory);
}

void rl_withdraw_window(struct rl_window *window)
{
    while (window->memory != NULL)
        withdraw(&window->memory);
}

int MPI_Win_attach(MPI_Win handle, void *base, MPI_Aint size)
{
    struct rl_window *window = rl_window_of(handle, SITE());
    const int result = PMPI_Win_attach(handle, base, size);
    if (window != NULL && result == MPI_SUCCESS)
        keep(window, base, rl_expose(rl_range_of(base, (uint64_t)size), true));
    return result;
}

int MPI_Win_detach(MPI_Win handle, const void *base)
{
    struct rl_window *window = rl_window_of(handle, SITE());
    if (window != NULL) {
        rl_lock_order();
        struct rl_window_memory **link = &window->memory;
        while (*link != NULL && (*link)->base != base)
            link = &(*link)->next;
        if (*link != NULL)
            withdraw(link);
        rl_unlock_order();
    }
    return PMPI_Win_detach(handle, base);
}

int MPI_Alloc_mem(MPI_Aint size, MPI_Info info, void *base)
{
    const int result = PMPI_Alloc_mem(size, info, base);
    if (result == MPI_SUCCESS && size > 0)
        rl_note_library_memory(*(void **)base, *(void **)base, (size_t)size);
    return result;
}

int MPI_Free_mem(void *base)
{
    rl_forget_library_memory(base);
    return PMPI_Free_mem(base);
}
