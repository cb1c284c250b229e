/*
 * MPI's type signatures: the two ends of a transfer must name the same values, whatever their
 * layout. This is part of the format in record.h, so the list of types only grows at its end.
 */
#ifndef RL_TRACE_SIGNATURE_H
#define RL_TRACE_SIGNATURE_H

#include <stdbool.h>
#include <stdint.h>

enum rl_family {
    RL_FAMILY_RAW,
    RL_FAMILY_TEXT,
    RL_FAMILY_SIGNED,
    RL_FAMILY_UNSIGNED,
    RL_FAMILY_REAL,
    RL_FAMILY_COMPLEX,
    RL_FAMILY_TRUTH,
};

/* Any other type, such as MPI_PACKED, matches everything. */
#define RL_BASIC_TYPES(X)                                   \
    X(MPI_INT, SIGNED, int)                                 \
    X(MPI_DOUBLE, REAL, double)                             \
    X(MPI_FLOAT, REAL, float)                               \
    X(MPI_BYTE, RAW, char)                                  \
    X(MPI_CHAR, TEXT, char)                                 \
    X(MPI_LONG, SIGNED, long)                               \
    X(MPI_LONG_LONG, SIGNED, long long)                     \
    X(MPI_SHORT, SIGNED, short)                             \
    X(MPI_SIGNED_CHAR, SIGNED, char)                        \
    X(MPI_UNSIGNED, UNSIGNED, int)                          \
    X(MPI_UNSIGNED_LONG, UNSIGNED, long)                    \
    X(MPI_UNSIGNED_LONG_LONG, UNSIGNED, long long)          \
    X(MPI_UNSIGNED_SHORT, UNSIGNED, short)                  \
    X(MPI_UNSIGNED_CHAR, UNSIGNED, char)                    \
    X(MPI_LONG_DOUBLE, REAL, long double)                   \
    X(MPI_INT8_T, SIGNED, int8_t)                           \
    X(MPI_INT16_T, SIGNED, int16_t)                         \
    X(MPI_INT32_T, SIGNED, int32_t)                         \
    X(MPI_INT64_T, SIGNED, int64_t)                         \
    X(MPI_UINT8_T, UNSIGNED, uint8_t)                       \
    X(MPI_UINT16_T, UNSIGNED, uint16_t)                     \
    X(MPI_UINT32_T, UNSIGNED, uint32_t)                     \
    X(MPI_UINT64_T, UNSIGNED, uint64_t)                     \
    X(MPI_AINT, SIGNED, intptr_t)                           \
    X(MPI_C_BOOL, TRUTH, bool)                              \
    X(MPI_C_FLOAT_COMPLEX, COMPLEX, float[2])               \
    X(MPI_C_DOUBLE_COMPLEX, COMPLEX, double[2])             \
    X(MPI_C_LONG_DOUBLE_COMPLEX, COMPLEX, long double[2])   \
    X(MPI_OFFSET, SIGNED, long long)                        \
    X(MPI_COUNT, SIGNED, long long)                         \
    X(MPI_CXX_BOOL, TRUTH, bool)                            \
    X(MPI_CXX_FLOAT_COMPLEX, COMPLEX, float[2])             \
    X(MPI_CXX_DOUBLE_COMPLEX, COMPLEX, double[2])           \
    X(MPI_CXX_LONG_DOUBLE_COMPLEX, COMPLEX, long double[2]) \
    /* Fortran's, which C programs use by mistake. */       \
    X(MPI_INTEGER, SIGNED, int)                             \
    X(MPI_REAL, REAL, float)                                \
    X(MPI_DOUBLE_PRECISION, REAL, double)

struct rl_basic_type {
    const char *name;
    enum rl_family family;
    uint32_t size;
};

extern const struct rl_basic_type rl_basic_types[];

enum {
    RL_SIGNATURE_RUNS = 8,
    RL_SIGNATURE_TEXT = 256
};

/* Runs of predefined types, repeated to fill `bytes`. With no runs it matches anything. */
struct rl_signature {
    uint64_t bytes;
    uint32_t lengths[RL_SIGNATURE_RUNS];
    uint8_t basics[RL_SIGNATURE_RUNS];
    uint32_t run_count;
    uint32_t reserved;
};

/* For one from an untrusted record. The functions below need it to be. */
bool rl_signature_is_valid(const struct rl_signature *signature);

/* The bytes in one repetition of its runs. */
uint64_t rl_signature_period(const struct rl_signature *signature);

/* "3 MPI_INT", or "2 of (1 MPI_INT, 3 MPI_DOUBLE)". Returns `text`. */
const char *rl_signature_text(const struct rl_signature *signature, char text[RL_SIGNATURE_TEXT]);

/* One end of a transfer. */
struct rl_end {
    int rank; /* in the world */
    uint32_t site;
    struct rl_signature signature;
};

struct rl_type_mismatch {
    bool is_harmless; /* one end names MPI_BYTE */
    const char *advice;
    char message[3 * RL_SIGNATURE_TEXT];
};

/* Whether they differ as far as the shorter one goes. If so, it fills in `mismatch`. */
bool rl_types_differ(const struct rl_end *sender, const struct rl_end *receiver,
                     struct rl_type_mismatch *mismatch);

#endif
