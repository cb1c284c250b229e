#include "text/wildcards.h"

#include <inttypes.h>
#include <unistd.h>

enum {
    SHOWN_LINES = 5,
    SHOWN_CHARACTERS = 200, /* of a line of output */
    RUNS_PER_NOTE = 10      /* where there is no terminal to keep one up to date */
};

/* All ranks' receives at one line. */
struct line {
    const struct rl_site *site;
    struct rl_rank_set ranks, senders;
    uint64_t matches, races;
    bool is_mpi;
};

static bool is_same_place(const struct rl_site *a, const struct rl_site *b)
{
    return a->line == b->line && strcmp(a->file, b->file) == 0 && strcmp(a->name, b->name) == 0;
}

static struct line *line_at(GArray *lines, const struct rl_site *site)
{
    RL_EACH (struct line, line, lines)
        if (is_same_place(line->site, site))
            return line;
    g_array_append_val(lines, (struct line){.site = site});
    return &g_array_index(lines, struct line, lines->len - 1);
}

static int compare_lines(const void *a, const void *b)
{
    const struct rl_site *left = ((const struct line *)a)->site,
                         *right = ((const struct line *)b)->site;
    const int files = strcmp(left->file, right->file);
    return files != 0 ? files : (int)left->line - (int)right->line;
}

static GArray *lines_of(const struct rl_model *model)
{
    GArray *lines = g_array_new(false, false, sizeof(struct line));
    RL_EACH (const struct rl_wildcard_record, wildcard, model->wildcards) {
        const int rank = (int)wildcard->head.process;
        const struct rl_site *site = rl_model_site(model, rank, wildcard->head.site);
        struct line *line = line_at(lines, rl_own_frame(site));
        line->is_mpi |= site->api == RL_API_MPI;
        line->matches += wildcard->matches;
        line->races += wildcard->races;
        rl_rank_set_add(&line->ranks, rank);
        for (size_t i = 0; i < G_N_ELEMENTS(line->senders.words); i++)
            line->senders.words[i] |= wildcard->senders.words[i];
    }
    g_array_sort(lines, compare_lines);
    return lines;
}

static void show_line(const struct line *line)
{
    g_autofree char *ranks = rl_name_ranks(&line->ranks), *senders = rl_name_ranks(&line->senders);
    if (*line->site->file != '\0')
        say(PLAIN, "    %s:%u", line->site->file, line->site->line);
    else
        say(PLAIN, "    in %s", line->site->name);
    say(PLAIN, "    %s, %" PRIu64 " of %" PRIu64 " time%s, among %s\n", ranks, line->races,
        line->matches, rl_plural(line->matches), senders);
}

void show_wildcards(const struct rl_model *model, bool suggests_exploring)
{
    g_autoptr(GArray) lines = lines_of(model);
    if (lines->len == 0)
        return;
    say(HEADING, "\nReceives that could have matched another sender\n");
    bool is_mpi = false;
    for (guint i = 0; i < lines->len; i++) {
        const struct line *line = &g_array_index(lines, struct line, i);
        is_mpi |= line->is_mpi;
        if (i < SHOWN_LINES)
            show_line(line);
    }
    if (lines->len > SHOWN_LINES)
        say(QUIET, "    (and %u more)\n", lines->len - SHOWN_LINES);
    say(QUIET, "  That is no fault if any order will do.%s\n",
        suggests_exploring && is_mpi ? " `ranklab run --explore` tries the others." : "");
}

void show_exploring(const rl_exploration *exploration)
{
    const uint64_t run = exploration->tried + exploration->unreachable + 1;
    if (run == 2)
        say(QUIET, "\nTrying other orders, up to %" PRIu64 " in all, with their output hidden.\n",
            exploration->bound);
    if (run % RUNS_PER_NOTE == 0 && !isatty(STDERR_FILENO))
        say(QUIET, "  order %" PRIu64 " of at least %" PRIu64 "\n", exploration->tried + 1,
            rl_orders_known(exploration));
    fflush(stdout);
    show_activity("order %" PRIu64 " of at least %" PRIu64, exploration->tried + 1,
                  rl_orders_known(exploration));
}

static void show_command(const char *seed, const char *rest)
{
    say(PLAIN, "%s run --seed %s %s\n", program_name(), seed, rest);
}

static void show_output_line(const char *label, const char *line, const char *seed,
                             const char *rest)
{
    say(QUIET, "    %s  ", label);
    if (line == NULL) {
        say(QUIET, "(its output has ended)\n");
    } else {
        const glong length = g_utf8_strlen(line, -1);
        g_autofree char *start = g_utf8_substring(line, 0, MIN(length, SHOWN_CHARACTERS));
        say(HEADING, "%s%s\n", start, length > SHOWN_CHARACTERS ? "..." : "");
    }
    say(QUIET, "    again:  ");
    show_command(seed, rest);
}

static void show_difference(const rl_exploration *exploration, const char *rest)
{
    const struct rl_output_difference *difference = &exploration->difference;
    say(CAUTION, "\nThe output differs");
    say(HEADING, " in %" PRIu64 " other order%s. Line %u of rank %d's:\n\n", exploration->differing,
        rl_plural(exploration->differing), difference->line, exploration->differing_rank);
    show_output_line("first:", difference->first, exploration->first_seed, rest);
    say(PLAIN, "\n");
    show_output_line("other:", difference->other, exploration->differing_seed, rest);
    say(PLAIN, "\n");
    say_wrapped(PLAIN, 2,
                "That is harmless if it only tells who came first. If it is a result, name the "
                "source in the receive, or file each message by its status.MPI_SOURCE.");
}

static void show_count(const rl_exploration *exploration)
{
    const uint64_t tried = exploration->tried, known = rl_orders_known(exploration);
    say(PLAIN, "\n");
    if (exploration->unreachable > 0) {
        g_autofree char *text = g_strdup_printf(
            "%" PRIu64 " more run%s could not be brought to the order meant. Such an order needs "
            "MPI to buffer a send, which strict mode never does, or hangs on when a poll is made.",
            exploration->unreachable, rl_plural(exploration->unreachable));
        say_wrapped(QUIET, 0, text);
    }
    if (known > tried)
        say(CAUTION, "Tried %" PRIu64 " of at least %" PRIu64 " orders", tried, known);
    else if (exploration->gaps->len > 0)
        say(CAUTION, "Tried %" PRIu64 " order%s, and can choose no other", tried, rl_plural(tried));
    else if (tried == 1)
        say(GOOD, "Tried the only order");
    else
        say(GOOD, "Tried all %" PRIu64 " orders", tried);
    if (exploration->left > 0 && exploration->failed_seed != NULL)
        say(PLAIN, ", and stopped at the first error");
    else if (exploration->left > 0 && tried + exploration->unreachable == exploration->bound)
        say(PLAIN, ". For more, raise --explore=%" PRIu64 " or give it less to do",
            exploration->bound);
    say(PLAIN, ".");
    for (guint i = 0; i < exploration->gaps->len; i++) {
        say(CAUTION, "%s", i == 0 ? " Not explored:" : "");
        say(PLAIN, " %s%s", (const char *)exploration->gaps->pdata[i],
            i + 1 < exploration->gaps->len ? ";" : ".");
    }
    say(PLAIN, "\n");
}

void show_exploration(const rl_exploration *exploration, const char *rest)
{
    if (exploration->failed_seed != NULL) {
        say(PLAIN, "\n  %s:\n    ",
            exploration->may_not_repeat
                ? "This may repeat it, though it cannot name every wildcard's sender"
                : "This repeats it, with the same sender for each wildcard");
        show_command(exploration->failed_seed, rest);
    }
    if (exploration->differing > 0)
        show_difference(exploration, rest);
    show_count(exploration);
}
