/* Holds a call's datatype to the C type of its buffer, which all ranks may have got wrong alike. */
#include "probe/core/handles.h"
#include "probe/core/held_buffers.h"
#include "probe/core/variables.h"
#include "probe/mpi/buffer_use.h"
#include "probe/mpi/layouts.h"
#include "trace/allocations.h"

#include <ranklab/random.h>
#include <stdlib.h>

enum {
    /*
     * A site stands for one line and the calls that led to it, so its buffers' types hardly ever
     * change. Only its first few different buffers are looked up.
     */
    LOOKS = 4,
    MAX_BASICS = 16,   /* different ones in a datatype */
    MAX_RUNS = 256,    /* of each */
    MAX_VARIABLES = 16 /* that one datatype gathers */
};

static bool is_new(const struct rl_buffer_use *use)
{
    static struct rl_handles sites;
    const struct rl_buffer *buffer = &use->spans.buffer;
    const uintptr_t predefined = rl_is_derived(buffer->type) ? 0 : (uintptr_t)buffer->type;
    const uint64_t shape =
        (uint64_t)use->held.site << 2 | use->held.is_filled << 1 | (buffer->count > 1);
    struct {
        struct rl_handle handle;
        _Atomic uint64_t seen[LOOKS];
    } *site = rl_handle_at(&sites, rl_memory_at(rl_mix(shape, predefined)), sizeof *site);
    const uint64_t key =
        rl_mix(rl_mix((uint64_t)buffer->address, (uint64_t)buffer->count), (uintptr_t)buffer->type);
    for (size_t i = 0; i < LOOKS && site->seen[i] != key; i++) {
        if (site->seen[i] == 0) {
            site->seen[i] = key;
            return true;
        }
    }
    return false;
}

struct basics {
    MPI_Datatype types[MAX_BASICS];
    size_t count;
};

static void list_basics(struct basics *basics, MPI_Datatype type)
{
    struct rl_recipe recipe = rl_recipe_of(type);
    bool is_listed = recipe.combiner != MPI_COMBINER_NAMED || basics->count == MAX_BASICS;
    for (size_t i = 0; i < basics->count; i++)
        is_listed |= basics->types[i] == type;
    if (!is_listed)
        basics->types[basics->count++] = type;
    for (int i = 0; recipe.types != NULL && i < recipe.type_count; i++)
        list_basics(basics, recipe.types[i]);
    rl_recipe_free(&recipe);
}

/* Adds the runs of one predefined type. A pair has two for each value. */
static size_t add_runs(struct rl_run runs[MAX_RUNS], MPI_Datatype whole, MPI_Datatype basic)
{
    struct rl_run parts[2];
    const bool is_pair = rl_parts_of(basic, parts) == 2;
    const int64_t size = (int64_t)rl_payload(1, basic);
    struct rl_spans spans = {.limit = MAX_RUNS, .only = basic};
    rl_spans_add(&spans, 0, 1, whole);
    size_t count = 0;
    for (const struct rl_span *span = spans.items; span < spans.items + spans.count; span++) {
        if (!is_pair) {
            runs[count] = parts[0];
            runs[count].offset = span->start;
            runs[count++].count = (span->end - span->start) / parts->size;
        }
        for (int64_t at = span->start; is_pair && at < span->end && count < MAX_RUNS; at += size) {
            for (size_t i = 0; i < 2; i++) {
                runs[count] = parts[i];
                runs[count++].offset += at;
            }
        }
    }
    rl_spans_free(&spans);
    return count;
}

static int by_offset(const void *left, const void *right)
{
    const struct rl_run *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* Whether it is a struct's datatype, perhaps resized. */
static bool is_struct(MPI_Datatype type)
{
    struct rl_recipe recipe = rl_recipe_of(type);
    const bool wraps =
        recipe.combiner == MPI_COMBINER_DUP || recipe.combiner == MPI_COMBINER_RESIZED;
    const bool answer = wraps ? is_struct(recipe.types[0]) : recipe.combiner == MPI_COMBINER_STRUCT;
    rl_recipe_free(&recipe);
    return answer;
}

/* The caller frees its runs. */
static struct rl_layout layout_of(int64_t count, MPI_Datatype type)
{
    struct rl_recipe recipe = rl_recipe_of(type);
    struct rl_layout layout;
    if (recipe.combiner == MPI_COMBINER_CONTIGUOUS && is_struct(recipe.types[0])) {
        layout = layout_of(count * recipe.integers[0], recipe.types[0]);
    } else {
        struct basics basics = {0};
        list_basics(&basics, type);
        struct rl_run *runs = rl_probe_memory(basics.count * MAX_RUNS * sizeof *runs);
        layout = (struct rl_layout){.count = count,
                                    .stride = rl_stride_of(type),
                                    .runs = runs,
                                    .is_derived = rl_is_derived(type),
                                    .is_struct = is_struct(type)};
        for (size_t i = 0; i < basics.count; i++)
            layout.run_count += add_runs(runs + layout.run_count, type, basics.types[i]);
        qsort(runs, layout.run_count, sizeof *runs, by_offset);
    }
    rl_recipe_free(&recipe);
    return layout;
}

enum rl_treatment rl_treatment_of(MPI_Op op)
{
    if (op == MPI_MIN || op == MPI_MAX || op == MPI_MINLOC || op == MPI_MAXLOC)
        return RL_ORDERS;
    if (op == MPI_SUM || op == MPI_PROD || op == MPI_LAND || op == MPI_LOR || op == MPI_LXOR)
        return RL_COMPUTES;
    return RL_MOVES;
}

struct inquiry {
    const struct rl_layout *layout;
    uintptr_t address;
    struct rl_view view;
    struct rl_misfit misfit;
};

/* One pointer of the right type is enough to show that the program means it. */
static bool consider(const struct rl_view *view, void *context)
{
    struct inquiry *inquiry = context;
    const struct rl_misfit misfit = rl_compare_layout(inquiry->layout, view);
    if (misfit.kind == RL_FITS) {
        inquiry->misfit = misfit;
        return true;
    }
    /* Of two arrays in one block, the buffer is in the later. */
    const bool is_nearer = view->start > inquiry->view.start && !inquiry->view.is_declared &&
                           inquiry->misfit.kind != RL_FITS &&
                           inquiry->view.type->kind != RL_C_STRUCT;
    if ((inquiry->misfit.kind == RL_FITS || is_nearer) &&
        rl_view_proves(view, inquiry->layout, inquiry->address, &misfit)) {
        inquiry->view = *view;
        inquiry->misfit = misfit;
    }
    return false;
}

/* Returns where the variable or the allocation at `address` ends. */
static uintptr_t examine(uint32_t site, const struct rl_layout *layout, uintptr_t address)
{
    struct inquiry inquiry = {.layout = layout, .address = address};
    if (rl_first_forbidden(rl_memory_at(address), 1) != NULL)
        return 0;
    const uintptr_t end = rl_search_variables(address, consider, &inquiry).end;
    if (inquiry.misfit.kind != RL_FITS) {
        struct rl_misfit_words words;
        rl_word_misfit(layout, &inquiry.view, &inquiry.misfit, &words);
        rl_reportf(
            (struct rl_report){.kind = "type-mismatch",
                               .severity = inquiry.misfit.is_harmless ? RL_WARNING : RL_ERROR,
                               .advice = words.advice,
                               .site = site,
                               .buffer = rl_origin_of(rl_memory_at(address))},
            "%s", words.message);
    }
    return end;
}

void rl_check_buffer_type(const struct rl_buffer_use *use)
{
    const struct rl_buffer *buffer = &use->spans.buffer;
    if (buffer->type == NULL || !rl_is_checked_build() || !is_new(use))
        return;
    struct rl_layout layout = layout_of(buffer->count, buffer->type);
    layout.base = (uintptr_t)buffer->address;
    layout.is_filled = use->held.is_filled;
    layout.treatment = rl_treatment_of(use->op);
    /* A struct's datatype may gather several variables, by their addresses. */
    uintptr_t done = 0;
    int left = layout.is_struct ? MAX_VARIABLES : 1;
    for (size_t i = 0; i < layout.run_count && left > 0; i++) {
        const uintptr_t address = layout.base + (uintptr_t)layout.runs[i].offset;
        if (address >= done) {
            done = examine(use->held.site, &layout, address);
            left--;
        }
    }
    free((void *)layout.runs);
}
