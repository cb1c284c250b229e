#include "probe/mpi/buffer_use.h"

#include "probe/mpi/thread_races.h"

enum {
    NULL_PAGE = 4096
};

static void require_each_byte_once(const struct rl_buffer_use *use)
{
    const struct rl_span *spans = use->spans.items;
    for (size_t i = 1; i < use->spans.count; i++)
        if (spans[i].start < spans[i - 1].end)
            rl_refuse(use->held.site, "invalid-argument",
                      "Only a datatype that is sent may name a byte twice. Check that no block is "
                      "longer than the stride, that no two displacements are the same, and any "
                      "extent that you set with MPI_Type_create_resized.",
                      "the datatype overlaps itself, so this call would fill byte %lld of its "
                      "buffer twice",
                      (long long)(spans[i].start - spans->start));
}

static void check(struct rl_buffer_use *use, bool holds)
{
    rl_spans_sort(&use->spans);
    if (use->spans.count == 0)
        return;
    if (use->spans.items->start == (intptr_t)MPI_IN_PLACE)
        rl_refuse(use->held.site, "invalid-argument", "Pass the buffer itself.",
                  "MPI_IN_PLACE is only for collectives");
    if (use->spans.items->start >= NULL_PAGE)
        rl_state_buffer(use);
    /* This comes first, since a wrong type is why many a buffer seems too small. */
    if (use->spans.items->start >= NULL_PAGE)
        rl_check_buffer_type(use);
    if (use->held.is_filled)
        require_each_byte_once(use);
    if (holds)
        rl_hold_buffer(&use->held, rl_ranges_of(&use->spans), use->spans.count);
    else
        rl_check_buffer(&use->held, rl_ranges_of(&use->spans), use->spans.count);
    rl_check_values_set(use);
}

void rl_buffer_use_check(struct rl_buffer_use *use)
{
    check(use, false);
}

void rl_buffer_use_begin(struct rl_buffer_use *use)
{
    check(use, !rl_mpi_is_bypassed); /* or it could be completed unseen */
}

void rl_buffer_use_outlive_type(struct rl_buffer_use *use)
{
    rl_check_buffer_type(use);
    if (use->spans.buffer.type != NULL && rl_is_derived(use->spans.buffer.type))
        use->spans.buffer.type = NULL;
}

void rl_buffer_use_note_read(const struct rl_buffer_use *use)
{
    rl_note_read(use->held.site, rl_ranges_of(&use->spans), use->spans.count);
}

void rl_buffer_use_note_filled(const struct rl_buffer_use *use, uint64_t bytes)
{
    rl_note_filled(use->held.site, rl_ranges_of(&use->spans), use->spans.count, bytes);
}
