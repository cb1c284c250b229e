#include "probe/mpi/layouts.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_DEPTH = 16,
    MAX_STEPS = 1024, /* by then an array of structs has long been repeating itself */
    TOP_OF_UNSET = 0xfefefe
};

/* A struct that an address is in. */
struct level {
    const struct rl_c_type *type;
    uintptr_t start;
    uintptr_t row_end;                /* of the array that it is in, or else its own end */
    const struct rl_c_member *member; /* NULL in padding */
};

/* What lies at an address. */
struct leaf {
    const struct rl_c_type *type; /* no struct and no array; NULL for padding */
    uintptr_t start;              /* of the one value */
    uintptr_t end;                /* of it and those like it that follow */
    bool is_in_array;
    const struct rl_c_type *container; /* the outermost */
    struct level levels[MAX_DEPTH];
    size_t depth;
};

static uintptr_t least(uintptr_t a, uintptr_t b)
{
    return a < b ? a : b;
}

/* Narrows the leaf from a row of structs to one's member. */
static void enter_struct(struct leaf *leaf, uintptr_t address)
{
    const struct rl_c_type *type = leaf->type;
    const uintptr_t row_end = leaf->end;
    if (!type->is_open && type->size > 0) {
        leaf->start += (address - leaf->start) / type->size * type->size;
        leaf->end = least(leaf->end, leaf->start + type->size);
    }
    const struct rl_c_member *member = NULL, *next = type->members;
    for (; next < type->members + type->member_count && leaf->start + next->offset <= address;
         next++)
        member = next;
    if (next < type->members + type->member_count)
        leaf->end = least(leaf->end, leaf->start + next->offset);
    if (member != NULL && member->type->size > 0 && !member->type->is_open) {
        const uintptr_t end = leaf->start + member->offset + member->type->size;
        if (address < end)
            leaf->end = least(leaf->end, end);
        else
            member = NULL;
    }
    leaf->levels[leaf->depth++] = (struct level){type, leaf->start, row_end, member};
    if (leaf->container == NULL && type->container != NULL)
        leaf->container = type;
    leaf->type = NULL;
    if (member != NULL) {
        leaf->start += member->offset;
        leaf->is_in_array = member->type->kind == RL_C_ARRAY;
        leaf->type = leaf->is_in_array ? member->type->element : member->type;
    }
}

static void find_leaf(struct leaf *leaf, const struct rl_view *view, uintptr_t address)
{
    static const struct rl_c_type too_deep = {.kind = RL_C_OPAQUE};
    *leaf = (struct leaf){view->type, view->start, view->end, .is_in_array = !view->is_single};
    while (leaf->type != NULL && leaf->type->kind == RL_C_STRUCT && leaf->depth < MAX_DEPTH)
        enter_struct(leaf, address);
    if (leaf->type != NULL && leaf->type->kind == RL_C_STRUCT)
        leaf->type = &too_deep;
    if (leaf->type != NULL && leaf->type->size > 0)
        leaf->start += (address - leaf->start) / leaf->type->size * leaf->type->size;
}

static bool is_integer(enum rl_c_kind kind)
{
    return kind == RL_C_SIGNED || kind == RL_C_UNSIGNED;
}

static uintptr_t first_byte(const struct rl_layout *layout)
{
    return layout->base + (uintptr_t)layout->runs->offset;
}

/* Of one element, from its first byte to its last. */
static uint64_t reach_of(const struct rl_layout *layout)
{
    const struct rl_run *last = &layout->runs[layout->run_count - 1];
    return (uint64_t)(last->offset + last->count * last->size - layout->runs->offset);
}

static uint64_t whole_reach(const struct rl_layout *layout)
{
    return (uint64_t)((layout->count - 1) * layout->stride) + reach_of(layout);
}

static bool is_dense(const struct rl_layout *layout)
{
    return layout->run_count == 1 &&
           (layout->count == 1 || (int64_t)reach_of(layout) == layout->stride);
}

/* Programs do send addresses on purpose, as bytes or as integers of their size. */
static bool is_meant_as_address(const struct rl_layout *layout, const struct rl_view *view,
                                const struct leaf *leaf, const struct rl_run *run)
{
    const struct rl_c_type *pointee = leaf->type->element;
    const bool is_lone = view->is_single && leaf->depth == 0;
    if (run->kind == RL_C_OPAQUE || run->kind == RL_C_CHAR) {
        const bool is_text =
            run->kind == RL_C_CHAR && pointee != NULL && pointee->kind == RL_C_CHAR;
        const bool is_whole = !is_lone || whole_reach(layout) == leaf->type->size;
        return is_whole && !(is_text && (leaf->depth == 0 || layout->run_count > 1));
    }
    if (!is_integer(run->kind) || run->size != leaf->type->size)
        return false;
    if (strcmp(run->name, "MPI_AINT") == 0 || pointee == NULL || pointee->kind != run->kind ||
        pointee->size != run->size)
        return true;
    /* It points to just what the call names. A uint64_t * may still be a remote address. */
    return run->kind == RL_C_UNSIGNED && layout->treatment == RL_MOVES &&
           !(is_lone && view->is_parameter && layout->is_filled);
}

static bool has_top_bit_set(uintptr_t address, uintptr_t end, uint32_t size)
{
    for (; size >= sizeof(uint32_t) && address + size <= end; address += size) {
        typedef uint32_t __attribute__((may_alias, aligned(1))) word;
        const uint32_t top = *(const word *)(address + size - sizeof top); // NOLINT(*int-to-ptr)
        if (top >> 31 != 0 && top >> 8 != TOP_OF_UNSET)
            return true;
    }
    return false;
}

/* The run's values from `address` to `end`, of which the first is at the leaf. */
static enum rl_misfit_kind judge(const struct rl_layout *layout, const struct rl_view *view,
                                 const struct leaf *leaf, const struct rl_run *run,
                                 uintptr_t address, uintptr_t end)
{
    const struct rl_c_type *type = leaf->type;
    if (type == NULL)
        return address + run->size <= leaf->end ? RL_FITS : RL_MISPLACED;
    if (type->kind == RL_C_POINTER && leaf->container != NULL)
        return RL_CONTAINER;
    if (type->kind == RL_C_POINTER)
        return is_meant_as_address(layout, view, leaf, run) ? RL_FITS : RL_POINTER;
    if (run->kind == RL_C_OPAQUE || type->kind == RL_C_OPAQUE ||
        (type->kind == RL_C_CHAR && leaf->is_in_array) || (run->size == 1 && type->size == 1))
        return RL_FITS;
    /* MPI_CHAR often stands for bytes. */
    if (run->kind == RL_C_CHAR && (layout->treatment == RL_MOVES || !view->is_declared))
        return address == leaf->start && whole_reach(layout) < type->size ? RL_OTHER_TYPE : RL_FITS;
    const bool is_alike =
        type->kind == run->kind || (is_integer(type->kind) && is_integer(run->kind));
    if (address != leaf->start)
        return RL_MISPLACED;
    if (!is_alike || type->size != run->size)
        return RL_OTHER_TYPE;
    if (type->kind != run->kind && layout->treatment == RL_ORDERS && !layout->is_filled &&
        has_top_bit_set(address, least(end, leaf->end), run->size))
        return RL_OTHER_SIGN;
    return RL_FITS;
}

/* The C++ library's own members start with _M_, and a base class has no name. */
static void name_member(const struct leaf *leaf, size_t depth, char name[RL_NAME_BYTES])
{
    name[0] = '\0';
    for (size_t i = 0; i < depth && leaf->levels[i].type != leaf->container; i++) {
        const struct rl_c_member *member = leaf->levels[i].member;
        const size_t used = strlen(name);
        if (member != NULL && *member->name != '\0' && strncmp(member->name, "_M_", 3) != 0)
            snprintf(name + used, RL_NAME_BYTES - used, "%s%s", used > 0 ? "." : "", member->name);
    }
}

static struct rl_misfit misfit_at(enum rl_misfit_kind kind, const struct leaf *leaf,
                                  const struct rl_run *run, uintptr_t address)
{
    struct rl_misfit misfit = {.kind = kind,
                               .is_harmless = kind == RL_OTHER_SIGN,
                               .address = address,
                               .run = run,
                               .type = kind == RL_CONTAINER ? leaf->container : leaf->type,
                               .offset =
                                   address - (leaf->depth > 0 ? leaf->levels->start : leaf->start)};
    name_member(leaf, leaf->depth, misfit.member);
    return misfit;
}

/* Whether a part of the struct at this level is just one element long. */
static bool has_part_of_size(const struct leaf *leaf, size_t level, uint64_t size)
{
    for (size_t i = level; i < leaf->depth; i++) {
        const struct rl_c_member *member = leaf->levels[i].member;
        if (member != NULL && member->type->kind == RL_C_ARRAY && member->type->size % size == 0)
            return true;
        if (i > level && leaf->levels[i].type->size == size)
            return true;
    }
    return false;
}

/* A datatype for one struct must be as long as the struct, or an array of them is sent askew. */
static struct rl_misfit compare_stride(const struct rl_layout *layout, const struct rl_view *view)
{
    const uintptr_t first = first_byte(layout);
    if (!layout->is_derived || layout->count < 2 || layout->stride <= 0 || first < view->start ||
        first >= view->end)
        return (struct rl_misfit){.kind = RL_FITS};
    const uint64_t stride = (uint64_t)layout->stride;
    struct leaf leaf;
    find_leaf(&leaf, view, first);
    for (size_t i = leaf.depth; i-- > 0;) {
        const struct level *level = &leaf.levels[i];
        const uint64_t size = level->type->size;
        const uintptr_t end = level->start + size;
        if (size == 0 || level->type->is_open || level->row_end < end + size ||
            first + reach_of(layout) > end)
            continue;
        if (stride % size == 0 || first + whole_reach(layout) <= end ||
            (size % stride == 0 && has_part_of_size(&leaf, i, stride)))
            break;
        /* Any one of these could be chance: pairs of doubles may be meant to cover the structs. */
        const int signs = layout->is_struct + (size % stride != 0) +
                          ((level->row_end - level->start) / size == (uint64_t)layout->count);
        if (signs < 2)
            break;
        struct rl_misfit misfit = {
            .kind = RL_OTHER_STRIDE, .address = first, .run = layout->runs, .type = level->type};
        name_member(&leaf, i, misfit.member);
        return misfit;
    }
    return (struct rl_misfit){.kind = RL_FITS};
}

/* Whole structs as so many of their commonest member do arrive, whatever the others are. */
static bool covers_whole_structs(const struct rl_layout *layout, const struct rl_view *view)
{
    return view->type->kind == RL_C_STRUCT && view->type->size > 0 && is_dense(layout) &&
           !layout->is_struct && layout->treatment == RL_MOVES &&
           (first_byte(layout) - view->start) % view->type->size == 0 &&
           whole_reach(layout) % view->type->size == 0;
}

struct comparison {
    const struct rl_layout *layout;
    const struct rl_view *view;
    int steps_left;
    bool has_fit; /* some value is just what the call names */
    struct rl_misfit first;
    struct rl_misfit pointer;
};

static void compare_run(struct comparison *comparison, const struct rl_run *run, uintptr_t address,
                        uint64_t bytes)
{
    const struct rl_view *view = comparison->view;
    const uintptr_t end = least(address + bytes, view->end);
    while (address >= view->start && address < end && comparison->steps_left-- > 0) {
        struct leaf leaf;
        find_leaf(&leaf, view, address);
        const enum rl_misfit_kind kind = judge(comparison->layout, view, &leaf, run, address, end);
        comparison->has_fit |= kind == RL_FITS && leaf.type != NULL;
        if (kind != RL_FITS && comparison->first.kind == RL_FITS)
            comparison->first = misfit_at(kind, &leaf, run, address);
        if ((kind == RL_POINTER || kind == RL_CONTAINER) && comparison->pointer.kind == RL_FITS)
            comparison->pointer = misfit_at(kind, &leaf, run, address);
        const uint64_t alike = (leaf.end - address) / run->size;
        address += (alike > 0 ? alike : 1) * run->size;
    }
}

static void compare_elements(struct comparison *comparison, int64_t from, int64_t to)
{
    const struct rl_layout *layout = comparison->layout;
    for (int64_t i = from; i < to && comparison->steps_left-- > 0; i++)
        for (const struct rl_run *run = layout->runs; run < layout->runs + layout->run_count; run++)
            compare_run(comparison, run,
                        layout->base + (uintptr_t)(i * layout->stride + run->offset),
                        (uint64_t)run->count * run->size);
}

struct rl_misfit rl_compare_layout(const struct rl_layout *layout, const struct rl_view *view)
{
    struct comparison comparison = {.layout = layout, .view = view, .steps_left = MAX_STEPS};
    /* A wrong stride puts every later element out of place, and is then the cause. */
    compare_elements(&comparison, 0, 1);
    const struct rl_misfit stride = compare_stride(layout, view);
    if (comparison.first.kind == RL_FITS && stride.kind != RL_FITS)
        return stride;
    if (is_dense(layout))
        compare_run(&comparison, layout->runs, first_byte(layout), whole_reach(layout));
    else
        compare_elements(&comparison, 1, layout->count);
    if (comparison.first.kind == RL_FITS || !comparison.has_fit ||
        !covers_whole_structs(layout, view))
        return comparison.first;
    comparison.first.is_harmless = true;
    return comparison.pointer.kind != RL_FITS ? comparison.pointer : comparison.first;
}

bool rl_view_proves(const struct rl_view *view, const struct rl_layout *layout, uintptr_t address,
                    const struct rl_misfit *misfit)
{
    const struct rl_c_type *type = view->type;
    if (view->is_declared)
        return true;
    if (type->size == 0 || (type->kind == RL_C_STRUCT && type->member_count == 0) ||
        (view->start != address && view->start != view->block))
        return false;
    if (type->is_open)
        return true;
    /* Beyond the element in which the buffer starts there may be a payload, or other members. */
    const uint64_t index = (address - view->start) / type->size;
    if ((misfit->address - view->start) / type->size != index)
        return false;
    if (index == 0)
        return type->kind == RL_C_STRUCT || address == view->start;
    /* Further in, a cast may have carved an array of another type out of the rest of the block. */
    if ((view->end - view->start) % type->size != 0 || address + whole_reach(layout) == view->end)
        return misfit->kind == RL_OTHER_STRIDE;
    return type->kind == RL_C_STRUCT ? layout->is_struct
                                     : (address - view->start) % type->size == 0;
}
