/* The plots of ranklab scale in a terminal: side by side, or one under another if it is narrow. */
#include "cli/scale.h"

#include "dash/curve.h"
#include "text/text.h"

#include <sys/ioctl.h>
#include <unistd.h>

/* In cells. */
enum {
    PANEL_WIDTH = 26,
    PANEL_HEIGHT = 16,
    LABEL_WIDTH = 8,
    IDEAL_SPACING = 4,
};

struct plot {
    struct canvas *canvas;
    const struct scaling *scaling;
    enum quantity quantity;
    struct axes axes;
    struct rect area;
};

static void draw_axes(const struct plot *plot)
{
    struct canvas *canvas = plot->canvas;
    const struct rect area = plot->area;
    fill(canvas, (struct rect){area.x - 1, area.y, 1, area.height}, U'│', INK_FRAME);
    fill(canvas, (struct rect){area.x, area.y + area.height, area.width, 1}, U'─', INK_FRAME);
    put_letter(canvas, (struct point){area.x - 1, area.y + area.height}, U'└', INK_FRAME);
    for (int tick = 0; tick <= plot->axes.values.intervals; tick++) {
        const double value = axis_tick(plot->axes.values, tick);
        const int y = plot_point(plot->axes, area, plot->axes.ranks.low, value).y;
        put_letter(canvas, (struct point){area.x - 1, y}, U'┤', INK_FRAME);
        put_right(canvas, &(struct rect){area.x - 1 - LABEL_WIDTH, y, LABEL_WIDTH, 1}, INK_QUIET,
                  quantity_label(plot->quantity, value).text);
    }
}

/* From the right, where the counts are furthest apart, leaving out those with no room. */
static void label_ranks(const struct plot *plot)
{
    const struct rect area = plot->area;
    int limit = area.x + area.width;
    for (int i = plot->scaling->count - 1; i >= 0; i--) {
        const int ranks = plot->scaling->series[0].rows[i].ranks;
        const int end = plot_point(plot->axes, area, ranks, plot->axes.values.low).x + 1;
        if (!is_plotted(plot->scaling, i) || end > limit)
            continue;
        struct rect line = {0, area.y + area.height + 1, end, 1};
        put_right(plot->canvas, &line, INK_QUIET, label_of("%d", ranks).text);
        limit = line.width - 1;
    }
}

/* With no series, the ideal. */
static void draw_line(const struct plot *plot, const struct series *series)
{
    const struct scaling *scaling = plot->scaling;
    struct curve curve = {0};
    for (int i = 0, points = 0; i < scaling->count; i++) {
        const struct scale_row *row = &(series != NULL ? series : scaling->first)->rows[i];
        if (series != NULL ? row->failed : !is_plotted(scaling, i))
            continue;
        curve.from = curve.to;
        curve.to = plot_point(plot->axes, plot->area, row->ranks,
                              series != NULL ? row->values[plot->quantity]
                                             : ideal_value(scaling, plot->quantity, row->ranks));
        if (points++ > 0)
            draw_curve(plot->canvas, curve, series != NULL ? 1 : IDEAL_SPACING,
                       series != NULL ? INK_LIT : INK_QUIET);
    }
}

/* A cell where several programs meet gets the plain mark. */
static void draw_points(const struct plot *plot)
{
    const struct scaling *scaling = plot->scaling;
    for (int i = 0; i < scaling->count; i++) {
        bool is_taken[PANEL_HEIGHT] = {false};
        EACH_SERIES (series, scaling) {
            const struct scale_row *row = &series->rows[i];
            if (row->failed)
                continue;
            const struct point at =
                plot_point(plot->axes, plot->area, row->ranks, row->values[plot->quantity]);
            const bool is_named = scaling->programs > 1 && !is_taken[at.y % PANEL_HEIGHT];
            put_letter(plot->canvas, at, is_named ? (gunichar)series_letter(scaling, series) : U'●',
                       INK_LIT);
            is_taken[at.y % PANEL_HEIGHT] = true;
        }
    }
}

static void draw_panel(struct canvas *canvas, const struct scaling *scaling, enum quantity quantity,
                       struct rect panel)
{
    cut_left(&panel, LABEL_WIDTH + 1);
    struct rect title = cut_top(&panel, 1);
    cut_bottom(&panel, 2);
    put_text(canvas, &title, INK_HEADING, quantity_name(scaling, quantity));
    const struct plot plot = {canvas, scaling, quantity, axes_for(scaling, quantity, 2), panel};
    draw_axes(&plot);
    label_ranks(&plot);
    draw_line(&plot, NULL);
    EACH_SERIES (series, scaling)
        draw_line(&plot, series);
    draw_points(&plot);
}

static void show_key(const struct scaling *scaling)
{
    const bool is_log = axes_for(scaling, TIME, 1).ranks.is_log;
    say(QUIET, "%*sranks along the bottom%s; ", LABEL_WIDTH + 1, "", is_log ? " (log scale)" : "");
    if (scaling->programs > 1)
        say(QUIET, "%s where programs meet, dots ideal\n", symbol("●", "O"));
    else
        say(QUIET, "%s %s, dots ideal\n", symbol("●", "O"),
            scaling->machine != NULL ? "modelled" : "measured");
}

void show_scaling_plot(const struct scaling *scaling)
{
    struct winsize size;
    const bool is_narrow = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 &&
                           size.ws_col < QUANTITIES * PANEL_WIDTH;
    const int across = is_narrow ? 1 : QUANTITIES;
    struct canvas canvas = {0};
    canvas_reset(&canvas, across * PANEL_WIDTH, QUANTITIES / across * PANEL_HEIGHT);
    for (int i = 0; i < QUANTITIES; i++)
        draw_panel(&canvas, scaling, (enum quantity)i,
                   (struct rect){i % across * PANEL_WIDTH, i / across * PANEL_HEIGHT, PANEL_WIDTH,
                                 PANEL_HEIGHT});
    g_autofree char *text = canvas_text(&canvas, !g_get_charset(NULL));
    canvas_clear(&canvas);
    say(PLAIN, "\n%s", text);
    show_key(scaling);
}
