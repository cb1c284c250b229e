/* A C or C++ type as far as its layout goes, and what a program's variables say of some memory. */
#ifndef RL_PROBE_CORE_C_TYPES_H
#define RL_PROBE_CORE_C_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum rl_c_kind {
    RL_C_OPAQUE, /* may hold anything: a union, a bit-field, or a type that is not described */
    RL_C_CHAR,   /* any integer of one byte. An array of them may hold anything too. */
    RL_C_BOOL,
    RL_C_SIGNED,
    RL_C_UNSIGNED,
    RL_C_REAL,
    RL_C_POINTER,
    RL_C_ARRAY, /* with all its dimensions in one. A complex number is one of two. */
    RL_C_STRUCT,
};

struct rl_c_member {
    const char *name; /* empty for a base class */
    uint64_t offset;
    const struct rl_c_type *type;
};

struct rl_c_type {
    enum rl_c_kind kind;
    const char *name; /* as the program wrote it */
    uint64_t size;    /* 0 if it is not fixed, or not known */
    /* Of an array, and never itself one. Of a pointer too, but there NULL for a struct or void. */
    const struct rl_c_type *element;
    const struct rl_c_member *members; /* in the order of their offsets */
    size_t member_count;
    const char *container; /* such as "std::vector", for a class that keeps its data elsewhere */
    bool has_pointers;
    bool is_open;    /* a struct that ends in a flexible array */
    bool is_complex; /* an array that stands for one */
};

enum {
    RL_NAME_BYTES = 96
};

/* Memory as one variable sees it: its own storage, or what it points to. */
struct rl_view {
    char name[RL_NAME_BYTES];     /* such as "grid.cells" */
    const struct rl_c_type *type; /* of each element; never an array */
    uintptr_t start;
    uintptr_t end;
    uintptr_t block;   /* where the whole variable or allocation starts; 0 if that is not known */
    bool is_declared;  /* else the type is only what a pointer takes it for */
    bool is_single;    /* it names one value, and not several */
    bool is_parameter; /* of a function */
};

#endif
