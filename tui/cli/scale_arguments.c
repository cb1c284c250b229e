/* Arguments that grow with the ranks, for weak scaling: {ranks}, {1000*ranks}, {512*sqrt(ranks)}.
 */
#include "cli/scale.h"

#include "support/regex.h"

#include <math.h>

/* A shell's ${ranks} is left alone. */
#define PLACEHOLDER "(?<!\\$)\\{([-\\w\\s.*/+^()]*\\branks\\b[-\\w\\s.*/+^()]*)\\}"
#define FACTOR "\\d+(?:\\.\\d+)?(?:e\\d+)?"
#define PRODUCT "^(?:(" FACTOR ")\\*)?(ranks|sqrt\\(ranks\\)|cbrt\\(ranks\\))(?:\\*(" FACTOR "))?$"
#define LARGEST_EXACT 9e15

struct filling {
    int ranks;
    GError *error;
};

static double factor_in(const GMatchInfo *product, int group)
{
    g_autofree char *text = g_match_info_fetch(product, group);
    return text != NULL && *text != '\0' ? g_ascii_strtod(text, NULL) : 1;
}

/* NAN if it is not such a product. */
static double value_of(const char *typed, int ranks)
{
    g_autofree char *plain = rl_replace("\\s", typed, "", 0);
    g_autoptr(GMatchInfo) product = rl_first_match(PRODUCT, plain, 0);
    if (product == NULL)
        return NAN;
    double growth = ranks;
    if (strstr(plain, "sqrt") != NULL)
        growth = sqrt(ranks);
    else if (strstr(plain, "cbrt") != NULL)
        growth = cbrt(ranks);
    return round(factor_in(product, 1) * growth * factor_in(product, 3));
}

static gboolean fill_in(const GMatchInfo *match, GString *result, void *context)
{
    struct filling *filling = context;
    g_autofree char *typed = g_match_info_fetch(match, 1);
    const double value = value_of(typed, filling->ranks);
    if (value <= LARGEST_EXACT)
        g_string_append_printf(result, "%.0f", value);
    else
        (void)rl_fail(&filling->error, RL_EXIT_BAD_INPUT,
                      "cannot work out {%s}; write it as {ranks}, {1000*ranks}, "
                      "{1000*sqrt(ranks)} or {1000*cbrt(ranks)}",
                      typed);
    return filling->error != NULL;
}

char *argument_for(const char *typed, int ranks, GError **error)
{
    struct filling filling = {.ranks = ranks};
    g_autofree char *filled =
        g_regex_replace_eval(rl_regex(PLACEHOLDER, 0), typed, -1, 0, 0, fill_in, &filling, NULL);
    if (filling.error == NULL)
        return g_steal_pointer(&filled);
    g_propagate_error(error, filling.error);
    return NULL;
}
