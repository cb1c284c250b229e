/* Compares the values that a call names with the C types of its buffer. This needs no MPI. */
#ifndef RL_PROBE_MPI_LAYOUTS_H
#define RL_PROBE_MPI_LAYOUTS_H

#include "probe/core/c_types.h"

#pragma GCC visibility push(hidden)

/* Values of one predefined datatype, side by side. A complex one counts as two. */
struct rl_run {
    int64_t offset;
    int64_t count;
    enum rl_c_kind kind; /* RL_C_OPAQUE for bytes */
    uint32_t size;
    const char *name;
};

enum rl_treatment {
    RL_MOVES,    /* or combines bit by bit, or by a function of the program's */
    RL_COMPUTES, /* a sum, say */
    RL_ORDERS,   /* a minimum or a maximum */
};

/* A call's buffer, count and datatype. */
struct rl_layout {
    uintptr_t base;
    int64_t count;
    int64_t stride;
    const struct rl_run *runs; /* of one element, in order */
    size_t run_count;
    bool is_derived;
    bool is_struct; /* from MPI_Type_create_struct */
    bool is_filled;
    enum rl_treatment treatment;
};

enum rl_misfit_kind {
    RL_FITS,
    RL_OTHER_TYPE,
    RL_OTHER_SIGN, /* and a value that it matters for */
    RL_MISPLACED,  /* a value starts in padding, or inside a member */
    RL_POINTER,
    RL_CONTAINER,
    RL_OTHER_STRIDE,
};

struct rl_misfit {
    enum rl_misfit_kind kind;
    bool is_harmless; /* the bytes may well arrive as they should */
    uintptr_t address;
    const struct rl_run *run;
    const struct rl_c_type *type; /* what is there: for a stride, the struct; NULL for padding */
    uint64_t offset;              /* of `address` in the view's element */
    char member[RL_NAME_BYTES];   /* such as "position.x", if that is a struct */
};

/* The first mistake among the values that lie in the view. */
struct rl_misfit rl_compare_layout(const struct rl_layout *layout, const struct rl_view *view);

/*
 * A pointer's type may be true of only the start of a block. This says whether it can be trusted
 * as far as the misfit, in a buffer that starts at `address`.
 */
bool rl_view_proves(const struct rl_view *view, const struct rl_layout *layout, uintptr_t address,
                    const struct rl_misfit *misfit);

enum {
    RL_MISFIT_BYTES = 768
};

struct rl_misfit_words {
    char message[RL_MISFIT_BYTES];
    char advice[RL_MISFIT_BYTES];
};

void rl_word_misfit(const struct rl_layout *layout, const struct rl_view *view,
                    const struct rl_misfit *misfit, struct rl_misfit_words *words);

#pragma GCC visibility pop

#endif
