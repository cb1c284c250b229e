/* In strict mode: what the program has made and not freed, and what it has freed and still uses. */
#include "probe/core/handles.h"
#include "probe/mpi/thread_races.h"

#include <string.h>

struct object {
    struct rl_handle handle;
    const char *noun;
    const char *release;
    uint32_t site;             /* 0 unless it should be freed and has not been */
    _Atomic uint32_t end_site; /* 0 unless it is gone */
    uint32_t latest_site;      /* these three are for one that is given out several times */
    uint32_t times_given;
    uint32_t times_freed;
    _Atomic uint64_t generation; /* MPI uses addresses again */
};

static struct rl_handles objects;

void rl_made(const void *handle)
{
    struct object *object = rl_handle_find(&objects, handle);
    if (object == NULL)
        return;
    rl_lock_order();
    object->generation++;
    object->end_site = 0;
    rl_unlock_order();
}

void rl_acquired(const void *handle, uint32_t site, const char *noun, const char *release)
{
    if (!rl_strict())
        return;
    rl_made(handle);
    struct object *object = rl_handle_at(&objects, handle, sizeof *object);
    object->noun = noun;
    object->release = release;
    object->site = site;
}

void rl_acquired_reference(const void *handle, uint32_t site, const char *noun, const char *release)
{
    rl_lock_order();
    struct object *object = rl_handle_at(&objects, handle, sizeof *object);
    if (object->times_given++ == 0)
        rl_acquired(handle, site, noun, release);
    object->latest_site = site;
    rl_unlock_order();
}

void rl_released_reference(const void *handle)
{
    struct object *object = rl_handle_find(&objects, handle);
    rl_lock_order();
    if (object != NULL && object->times_given > 0 && ++object->times_freed == object->times_given)
        object->site = object->times_given = object->times_freed = 0;
    rl_unlock_order();
}

struct rl_ending rl_releasing(const void *handle, const char *noun)
{
    if (!rl_strict())
        return (struct rl_ending){0};
    rl_state_object(handle, noun, true);
    struct object *object = rl_handle_at(&objects, handle, sizeof *object);
    object->site = 0;
    object->noun = noun;
    return (struct rl_ending){object, object->generation};
}

void rl_released(struct rl_ending ending, uint32_t site)
{
    struct object *object = ending.object;
    if (object == NULL || rl_mpi_is_bypassed)
        return;
    rl_lock_order();
    if (object->generation == ending.generation) /* or another thread has the address already */
        object->end_site = site;
    rl_unlock_order();
}

void rl_require_alive(const void *handle, const char *noun, uint32_t site)
{
    const struct object *object = rl_handle_find(&objects, handle);
    if (object != NULL)
        rl_state_object(handle, noun, false);
    if (object == NULL || object->end_site == 0 || strcmp(object->noun, noun) != 0)
        return;
    rl_reportf((struct rl_report){.kind = "invalid-argument",
                                  .advice = "MPI sets only the variable that it is given to null. "
                                            "Any copy of the handle is just as dead.",
                                  .site = site,
                                  .other_site = object->end_site,
                                  .other_note = "ends it here"},
               "this %s no longer exists", noun);
}

static void report_leak(const struct object *object)
{
    struct rl_report report = {
        .kind = "leak",
        .severity = RL_WARNING,
        .advice = "Once this does no harm, but in a loop it slowly uses up the library's memory.",
        .site = object->site};
    if (strcmp(object->noun, "file") == 0)
        report.advice = "Every rank that opens a file must close it before MPI_Finalize. Until "
                        "then, nothing promises that what was written is in the file.";
    if (object->times_given > 1 && object->latest_site != object->site) {
        report.other_site = object->latest_site;
        report.other_note = "is given the same one here";
    }
    /* The handles are equal, so nothing shows which of them was freed. */
    if (object->times_freed > 0)
        rl_reportf(report, "this %s is obtained %u times, but given to %s only %u time%s",
                   object->noun, object->times_given, object->release, object->times_freed,
                   object->times_freed == 1 ? "" : "s");
    else
        rl_reportf(report, "this %s is never given to %s", object->noun, object->release);
}

void rl_report_leaks(void)
{
    if (!rl_strict() || rl_mpi_is_bypassed)
        return;
    rl_report_leaked_requests();
    RL_EACH_HANDLE (const struct object, object, &objects)
        if (object->site != 0)
            report_leak(object);
}
