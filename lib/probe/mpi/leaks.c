/* Under --strict: what the program made and had not freed when MPI_Finalize returned. */
#include "probe/core/handles.h"
#include "probe/mpi/probe.h"

struct object {
    struct rl_handle handle;
    const char *noun;
    const char *release;
    uint32_t site; /* 0 once it is freed */
};

static struct rl_handles objects;

void rl_acquired(const void *handle, uint32_t site, const char *noun, const char *release)
{
    if (!rl_strict())
        return;
    struct object *object = rl_handle_at(&objects, handle, sizeof *object);
    object->noun = noun;
    object->release = release;
    object->site = site;
}

void rl_released(const void *handle)
{
    struct object *object = rl_handle_find(&objects, handle);
    if (object != NULL)
        object->site = 0;
}

void rl_report_leaks(void)
{
    if (!rl_strict() || rl_mpi_has_fortran)
        return;
    rl_report_leaked_requests();
    RL_EACH_HANDLE (const struct object, object, &objects)
        if (object->site != 0)
            rl_complain((struct rl_report){.kind = "leak",
                                           .severity = RL_WARNING,
                                           .advice = "Once this does no harm, but in a loop it "
                                                     "slowly uses up the library's memory.",
                                           .site = object->site},
                        "this %s is never given to %s", object->noun, object->release);
}
