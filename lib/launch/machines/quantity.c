#include "machines/quantity.h"

#include "support/regex.h"
#include "support/spelling.h"

#include <math.h>

#define NUMBER_AND_UNIT "^([-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?)\\s*(.*)$"
#define KIBI 1024.0
#define MEBI (KIBI * KIBI)
#define GIBI (KIBI * MEBI)

struct unit {
    const char *name; /* as it is written out; NULL for one that is only read */
    const char *pattern;
    double size;
};

/* Those with names ascend, and each list ends with an empty row. */
static const struct unit times[] = {{"ps", "ps|(?i)psecs?|picoseconds?", 1e-12},
                                    {"ns", "(?i)ns|nsecs?|nanoseconds?", 1e-9},
                                    {"us", "(?i)(u|µ|μ)(s|secs?)|microseconds?", 1e-6},
                                    {"ms", "ms|(?i)msecs?|milliseconds?", 1e-3},
                                    {"s", "(?i)s|secs?|seconds?", 1},
                                    {0}};

/* Caches and buffers come in powers of two, whichever way their makers spell the unit. */
#define SIZE(prefix) "(?i:" prefix "i?)(B|(?i:bytes?))?"
static const struct unit sizes[] = {{"B", "B|(?i)bytes?", 1},
                                    {"KiB", SIZE("k"), KIBI},
                                    {"MiB", SIZE("m"), MEBI},
                                    {"GiB", SIZE("g"), GIBI},
                                    {0}};

/* A lone b means bits only where the prefix shows that the writer minds capitals. */
#define A_SECOND "(\\s*/\\s*(s|sec|second)|ps)"
#define BYTE_RATE(prefix) "(" prefix "B|(?i:" prefix "bytes?))" A_SECOND
#define BIT_RATE(prefix) "(" prefix "b|(?i:" prefix "bits?))" A_SECOND
static const struct unit rates[] = {
    {"B/s", BYTE_RATE(""), 1},       {"kB/s", BYTE_RATE("[kK]"), 1e3},
    {"MB/s", BYTE_RATE("M"), 1e6},   {"GB/s", BYTE_RATE("G"), 1e9},
    {"TB/s", BYTE_RATE("T"), 1e12},  {NULL, BYTE_RATE("Ki"), KIBI},
    {NULL, BYTE_RATE("Mi"), MEBI},   {NULL, BYTE_RATE("Gi"), GIBI},
    {NULL, BIT_RATE(""), 1 / 8.0},   {NULL, BIT_RATE("[kK]"), 1e3 / 8},
    {NULL, BIT_RATE("M"), 1e6 / 8},  {NULL, BIT_RATE("G"), 1e9 / 8},
    {NULL, BIT_RATE("T"), 1e12 / 8}, {0}};

static const struct unit frequencies[] = {{"Hz", "(?i)hz", 1},
                                          {"kHz", "(?i)khz", 1e3},
                                          {"MHz", "(?i)mhz", 1e6},
                                          {"GHz", "(?i)ghz", 1e9},
                                          {0}};

#define FLOP_RATE(prefix) "(?i)" prefix "flop(s|s?\\s*/\\s*s)"
static const struct unit speeds[] = {{"FLOP/s", FLOP_RATE(""), 1},
                                     {"MFLOP/s", FLOP_RATE("m"), 1e6},
                                     {"GFLOP/s", FLOP_RATE("g"), 1e9},
                                     {"TFLOP/s", FLOP_RATE("t"), 1e12},
                                     {0}};

static const struct {
    const struct unit *units;
    const char *example;
    const char *const *usual;
} dimensions[] = {
    [RL_SECONDS] = {times, "5 us", (const char *const[]){"ns", "us", "ms", "s", NULL}},
    [RL_BYTES] = {sizes, "32 KiB", (const char *const[]){"B", "KiB", "MiB", "GiB", NULL}},
    [RL_BYTES_A_SECOND] = {rates, "8 Gbit/s or 1 GB/s",
                           (const char *const[]){"Mbit/s", "Gbit/s", "MB/s", "GB/s", NULL}},
    [RL_HERTZ] = {frequencies, "2.5 GHz", (const char *const[]){"MHz", "GHz", NULL}},
    [RL_FLOPS] = {speeds, "50 GFLOP/s", (const char *const[]){"MFLOP/s", "GFLOP/s", NULL}},
};

static const struct unit *unit_spelt(const char *typed, enum rl_dimension dimension)
{
    for (const struct unit *unit = dimensions[dimension].units; unit->pattern != NULL; unit++) {
        g_autofree char *whole = g_strconcat("^(?:", unit->pattern, ")$", NULL);
        if (rl_matches(whole, typed, 0))
            return unit;
    }
    return NULL;
}

static char *fault_of_unit(const char *typed, enum rl_dimension dimension)
{
    if (*typed == '\0')
        return g_strdup_printf("needs a unit, as in %s", dimensions[dimension].example);
    if (rl_matches("^[,.'\\s]*\\d", typed, 0))
        return g_strdup("needs one number, with a point for its fraction and no commas or spaces");
    if (dimension == RL_BYTES_A_SECOND && rl_matches("^[kKMGT]i?B$", typed, 0))
        return g_strdup_printf("has \"%s\", which is a size; write %s/s", typed, typed);
    if (dimension == RL_BYTES_A_SECOND && rl_matches("^(?i)[kmgt]b?(/s|ps)?$", typed, 0))
        return g_strdup_printf("has \"%s\", which may be bits or bytes; write %cbit/s or %cB/s",
                               typed, g_ascii_toupper(*typed), g_ascii_toupper(*typed));
    g_autofree char *suggestion = rl_suggest(typed, dimensions[dimension].usual);
    return g_strdup_printf("cannot have the unit \"%s\"; %s", typed, suggestion);
}

char *rl_read_quantity(const char *text, enum rl_dimension dimension, double *value)
{
    g_autoptr(GMatchInfo) match = rl_first_match(NUMBER_AND_UNIT, text, 0);
    if (match == NULL)
        return g_strdup_printf("needs a number and a unit, as in %s, not \"%s\"",
                               dimensions[dimension].example, text);
    g_autofree char *number = g_match_info_fetch(match, 1), *typed = g_match_info_fetch(match, 2);
    *value = g_ascii_strtod(number, NULL);
    if (*value == 0 && *typed == '\0')
        return NULL;
    const struct unit *unit = unit_spelt(typed, dimension);
    if (unit == NULL)
        return fault_of_unit(typed, dimension);
    *value *= unit->size;
    return NULL;
}

char *rl_quantity_text(double value, enum rl_dimension dimension, int digits)
{
    const struct unit *unit = dimensions[dimension].units;
    /* A size is a whole number of bytes, which a fraction of a larger unit would blur. */
    while (unit[1].name != NULL && value >= unit[1].size * (1 - 1e-12) &&
           (dimension != RL_BYTES || fmod(value, unit[1].size) == 0))
        unit++;
    char format[16], number[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(format, sizeof format, "%%.%dg", dimension == RL_BYTES ? 15 : MAX(digits, 4));
    g_ascii_formatd(number, sizeof number, format, value / unit->size);
    return g_strdup_printf("%s %s", number,
                           value == 0 && dimension == RL_SECONDS ? "us" : unit->name);
}
