/* The table of ranklab scale, for a terminal and as CSV. */
#include "cli/scale.h"

#include "text/text.h"
#include "text/units.h"

/* In cells. */
enum {
    FIGURE_WIDTH = 10
};

static int width_of(const struct scaling *scaling, enum quantity quantity)
{
    return MAX((int)strlen(quantity_name(scaling, quantity)) + 1, FIGURE_WIDTH);
}

static void say_figure(enum role role, int width, struct label figure)
{
    say(role, " %*s", width, figure.text);
}

static bool shows_extremes(const struct scaling *scaling)
{
    return scaling->machine == NULL || scaling->first->base->runs > 1;
}

static void show_row(const struct scaling *scaling, const struct series *series, int number)
{
    const struct scale_row *row = &series->rows[number], *first = &scaling->series[0].rows[number];
    say(PLAIN, "  %5d", row->ranks);
    if (scaling->programs > 1)
        say(PLAIN, " %8c", series_letter(scaling, series));
    if (row->failed) {
        say(BAD, " %*s\n", width_of(scaling, TIME), "failed");
        return;
    }
    say_figure(PLAIN, width_of(scaling, TIME),
               seconds_label(row->values[TIME], scaling->machine != NULL ? MODELLED_DIGITS : 3));
    say_figure(PLAIN, width_of(scaling, SPEED_UP), label_of("%.2f", row->values[SPEED_UP]));
    say_figure(PLAIN, width_of(scaling, EFFICIENCY),
               quantity_label(EFFICIENCY, row->values[EFFICIENCY]));
    if (scaling->programs > 1)
        say_figure(PLAIN, FIGURE_WIDTH,
                   first->failed ? label_of("-")
                                 : label_of("%.2f", row->values[TIME] / first->values[TIME]));
    if (shows_extremes(scaling)) {
        say_figure(QUIET, FIGURE_WIDTH, quantity_label(TIME, row->seconds[0]));
        say_figure(QUIET, FIGURE_WIDTH, quantity_label(TIME, row->seconds[row->runs - 1]));
    }
    if (is_crowded(scaling, row))
        say(CAUTION, "   shares cores");
    say(PLAIN, "\n");
}

static void show_heading(const struct scaling *scaling)
{
    EACH_SERIES (series, scaling) {
        if (scaling->programs > 1)
            say(HEADING, "%c: ", series_letter(scaling, series));
        say(HEADING, "%s\n", series->title);
    }
    g_autoptr(GPtrArray) notes = scaling_notes(scaling);
    for (guint i = 0; i < notes->len; i++)
        say(QUIET, "%s\n", (const char *)notes->pdata[i]);
    say(HEADING, "\n  ranks%s", scaling->programs > 1 ? "  program" : "");
    for (enum quantity quantity = TIME; quantity < QUANTITIES; quantity++)
        say(HEADING, " %*s", width_of(scaling, quantity), quantity_name(scaling, quantity));
    if (scaling->programs > 1)
        say(HEADING, " %*s", FIGURE_WIDTH, "time/A's");
    if (shows_extremes(scaling))
        say(HEADING, " %*s %*s", FIGURE_WIDTH, "fastest", FIGURE_WIDTH, "slowest");
    say(PLAIN, "\n");
}

void show_scaling(const struct scaling *scaling)
{
    show_heading(scaling);
    int plotted = 0;
    for (int i = 0; i < scaling->count; i++) {
        EACH_SERIES (series, scaling)
            show_row(scaling, series, i);
        plotted += is_plotted(scaling, i);
    }
    if (plotted > 1)
        show_scaling_plot(scaling);
    g_autoptr(GPtrArray) warnings = scaling_warnings(scaling);
    for (guint i = 0; i < warnings->len; i++) {
        g_autofree char *text = g_strconcat("warning: ", warnings->pdata[i], NULL);
        say(PLAIN, "\n");
        say_wrapped(CAUTION, 0, text);
    }
}

/* One real program in strong scaling needs no more than its figures. */
static bool has_more_columns(const struct scaling *scaling)
{
    return scaling->programs > 1 || scaling->is_weak || scaling->machine != NULL;
}

static void write_more_columns(const struct scaling *scaling, const struct series *series,
                               FILE *out)
{
    g_autofree char *program = rl_csv_cell(series->title);
    g_autofree char *machine = rl_csv_cell(scaling->machine != NULL ? scaling->machine : "");
    fprintf(out, ",%s,%s,%s,", program, scaling->is_weak ? "weak" : "strong", machine);
    if (scaling->machine != NULL && series->base != NULL)
        fputs(series->is_measured ? "measured" : "counted", out);
}

static void write_row(const struct scaling *scaling, const struct series *series,
                      const struct scale_row *row, FILE *out)
{
    const int places = scaling->machine != NULL ? 12 : 9;
    if (row->failed)
        fprintf(out, "%d,failed,,,,,,,", row->ranks);
    else
        fprintf(out, "%d,passed,%.*f,%.6g,%.6g,%.*f,%.*f,%d,", row->ranks, places,
                row->values[TIME], row->values[SPEED_UP], row->values[EFFICIENCY], places,
                row->seconds[0], places, row->seconds[row->runs - 1], row->runs);
    fprintf(out, "%d", is_crowded(scaling, row));
    if (has_more_columns(scaling))
        write_more_columns(scaling, series, out);
    fputc('\n', out);
}

void write_scaling_csv(const struct scaling *scaling, FILE *out)
{
    fprintf(out, "ranks,status,seconds,speedup,efficiency,fastest,slowest,runs,shares_cores%s\n",
            has_more_columns(scaling) ? ",program,scaling,modelled_on,compute" : "");
    EACH_SERIES (series, scaling)
        for (int i = 0; i < scaling->count; i++)
            write_row(scaling, series, &series->rows[i], out);
}
