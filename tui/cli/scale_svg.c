/* The plots of ranklab scale, on white, for a lab report. */
#include "cli/scale.h"

#include "export/svg.h"

/* In pixels. */
enum {
    PANEL_WIDTH = 330,
    LEFT_MARGIN = 75,
    FIRST_TITLE = 26,
    ABOVE_PLOT = 44, /* from the last title */
    BELOW_PLOT = 65, /* to the first note */
    PLOT_WIDTH = 235,
    PLOT_HEIGHT = 220,
    LINE_HEIGHT = 18,
    LABEL_SPACING = 24,
    GRID_LINES = 4,
};

#define WHITE 0xffffff
#define BLACK 0x000000
#define GREY 0x555555
#define FAINT 0xdddddd

/* These stay apart for the colour-blind, and each line ends in its program's letter too. */
static const unsigned colours[MOST_PROGRAMS] = {0x1f5fbf, 0xd55e00, 0x009e73,
                                                0xcc79a7, 0x000000, 0xe69f00};

struct plot {
    FILE *out;
    const struct scaling *scaling;
    enum quantity quantity;
    struct axes axes;
    struct rect area;
};

static void draw_axes(const struct plot *plot)
{
    FILE *out = plot->out;
    const struct rect area = plot->area;
    const struct axes axes = plot->axes;
    for (int tick = 0; tick <= axes.values.intervals; tick++) {
        const double value = axis_tick(axes.values, tick);
        const int y = plot_point(axes, area, axes.ranks.low, value).y;
        svg_box(out, (struct rect){area.x, y, area.width, 1}, tick == 0 ? GREY : FAINT);
        svg_text(out, (struct point){area.x - 10, y + 4}, "end", GREY,
                 quantity_label(plot->quantity, value).text);
    }
    const int middle = area.x + area.width / 2, bottom = area.y + area.height;
    for (int i = 0, free_from = 0; i < plot->scaling->count; i++) {
        const int ranks = plot->scaling->series[0].rows[i].ranks;
        const int x = plot_point(axes, area, ranks, axes.values.low).x;
        if (!is_plotted(plot->scaling, i) || x < free_from)
            continue;
        svg_text(out, (struct point){x, bottom + LINE_HEIGHT}, "middle", GREY,
                 label_of("%d", ranks).text);
        free_from = x + LABEL_SPACING;
    }
    svg_text(out, (struct point){middle, area.y - 14}, "middle", BLACK,
             label_of("%s%s", quantity_name(plot->scaling, plot->quantity),
                      axes.values.is_log ? " (log scale)" : "")
                 .text);
    svg_text(out, (struct point){middle, bottom + 2 * LINE_HEIGHT}, "middle", GREY,
             axes.ranks.is_log ? "ranks (log scale)" : "ranks");
}

static void draw_ideal(const struct plot *plot)
{
    fprintf(plot->out,
            "<polyline fill=\"none\" stroke=\"#%06x\" stroke-dasharray=\"4 4\" points=\"", GREY);
    for (int i = 0, points = 0; i < plot->scaling->count; i++) {
        const int ranks = plot->scaling->series[0].rows[i].ranks;
        if (!is_plotted(plot->scaling, i))
            continue;
        const struct point at = plot_point(plot->axes, plot->area, ranks,
                                           ideal_value(plot->scaling, plot->quantity, ranks));
        fprintf(plot->out, "%s%d,%d", points++ > 0 ? " " : "", at.x, at.y);
    }
    fputs("\"/>\n", plot->out);
}

static struct point point_of(const struct plot *plot, const struct scale_row *row)
{
    return plot_point(plot->axes, plot->area, row->ranks, row->values[plot->quantity]);
}

static void draw_series(const struct plot *plot, const struct series *series)
{
    const struct scaling *scaling = plot->scaling;
    const unsigned colour = colours[series - scaling->series];
    fprintf(plot->out, "<polyline fill=\"none\" stroke=\"#%06x\" stroke-width=\"2\" points=\"",
            colour);
    struct point at = {0};
    EACH_RESULT (row, series, scaling) {
        at = point_of(plot, row);
        fprintf(plot->out, "%s%d,%d", row == series->base ? "" : " ", at.x, at.y);
    }
    fputs("\"/>\n", plot->out);
    EACH_RESULT (row, series, scaling) {
        at = point_of(plot, row);
        fprintf(plot->out,
                "<circle cx=\"%d\" cy=\"%d\" r=\"4\" fill=\"#%06x\" stroke=\"#%06x\"/>\n", at.x,
                at.y, is_crowded(scaling, row) ? WHITE : colour, colour);
    }
    if (scaling->programs > 1)
        svg_text(plot->out, (struct point){at.x + 8, at.y + 4}, "start", colour,
                 label_of("%c", series_letter(scaling, series)).text);
}

static void draw_panel(FILE *out, const struct scaling *scaling, enum quantity quantity, int top)
{
    const struct plot plot = {
        out,
        scaling,
        quantity,
        axes_for(scaling, quantity, GRID_LINES),
        {(int)quantity * PANEL_WIDTH + LEFT_MARGIN, top, PLOT_WIDTH, PLOT_HEIGHT}};
    draw_axes(&plot);
    draw_ideal(&plot);
    EACH_SERIES (series, scaling)
        if (series->base != NULL)
            draw_series(&plot, series);
}

static char *title_of(const struct scaling *scaling, const struct series *series)
{
    if (scaling->programs == 1)
        return g_strdup(series->title);
    return g_strdup_printf("%c: %s", series_letter(scaling, series), series->title);
}

static GPtrArray *notes_of(const struct scaling *scaling)
{
    GPtrArray *notes = scaling_notes(scaling);
    g_ptr_array_add(notes,
                    g_strdup(scaling->machine != NULL
                                 ? "Solid: modelled. Dashed: ideal."
                                 : "Solid: measured. Dashed: ideal. A hollow point shares cores."));
    g_ptr_array_extend_and_steal(notes, scaling_warnings(scaling));
    EACH_SERIES (series, scaling) {
        const struct label name =
            scaling->programs > 1 ? label_of("%c", series_letter(scaling, series)) : label_of("It");
        for (int i = 0; i < scaling->count; i++)
            if (series->rows[i].failed)
                g_ptr_array_add(notes, g_strdup_printf("%s failed with -n %d.", name.text,
                                                       series->rows[i].ranks));
    }
    return notes;
}

void write_scaling_svg(const struct scaling *scaling, FILE *out)
{
    g_autoptr(GPtrArray) notes = notes_of(scaling);
    const int top = FIRST_TITLE + (scaling->programs - 1) * LINE_HEIGHT + ABOVE_PLOT;
    const int notes_top = top + PLOT_HEIGHT + BELOW_PLOT;
    svg_begin(out, QUANTITIES * PANEL_WIDTH + LINE_HEIGHT,
              notes_top + (int)notes->len * LINE_HEIGHT, "sans-serif", WHITE);
    for (int i = 0; i < scaling->programs; i++) {
        g_autofree char *title = title_of(scaling, &scaling->series[i]);
        svg_text(out, (struct point){LINE_HEIGHT, FIRST_TITLE + i * LINE_HEIGHT}, "start",
                 scaling->programs > 1 ? colours[i] : BLACK, title);
    }
    for (int quantity = 0; quantity < QUANTITIES; quantity++)
        draw_panel(out, scaling, (enum quantity)quantity, top);
    for (guint i = 0; i < notes->len; i++)
        svg_text(out, (struct point){LINE_HEIGHT, notes_top + (int)i * LINE_HEIGHT}, "start", GREY,
                 notes->pdata[i]);
    svg_end(out);
}
