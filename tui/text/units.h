/* Quantities as short text. */
#ifndef RL_TEXT_UNITS_H
#define RL_TEXT_UNITS_H

#include "model/model.h"
#include "text/layout.h"

struct label bytes_label(double bytes); /* "1.5 KiB" */
struct label count_label(double count); /* "1.5k" */
struct label time_label(double nanoseconds);

enum {
    MODELLED_DIGITS = 6
};

/* With at most so many digits, which are 3 or more. */
struct label seconds_label(double seconds, int digits); /* "1.5 ms" */

/* A time with enough digits to tell it from one that is `step` later. */
struct label instant_label(uint64_t time, uint64_t step);

/* "Rank 3", or "Software switch 9". */
struct label process_label(const struct rl_model *model, int rank);

/* "4 ranks", or "4 ranks, 3 software switches". */
struct label processes_label(const struct rl_model *model);

/* "ring.c:18", or else the function or the module. Empty if nothing is known. */
struct label place_label(const struct rl_site *site);

/* The smallest of 1, 2, 5, 10, 20 and so on, above and below 1, that is at least `value`. */
double round_number(double value);

#endif
