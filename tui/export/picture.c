/* The matrix above the timeline, on white, for a lab report. */
#include "export/export.h"

#include "export/svg.h"
#include "text/palette.h"
#include "text/tally.h"
#include "text/units.h"

/* In pixels. */
enum {
    WIDTH = 900,
    LEFT_EDGE = 70,
    PLOT_WIDTH = 800,
    MATRIX_TOP = 100,
    MATRIX_SIDE = 384,
    LARGEST_CELL = 64,
    LANES_HEIGHT = 512,
    TALLEST_LANE = 28,
    LABEL_HEIGHT = 14,
    KEY_SPACING = 130,
    MOST_GROUPS = 64,
};

#define BLACK 0x000000
#define GREY 0x555555
#define EMPTY 0xeeeeee

static const struct {
    const char *name;
    enum ink ink;
} activities[RL_ABSENT] = {[RL_COMPUTING] = {"computing", INK_COMPUTING},
                           [RL_WAITING] = {"waiting", INK_WAITING},
                           [RL_POLLING] = {"polling", INK_TRANSFER},
                           [RL_UNRECORDED] = {"unrecorded", INK_QUIET}};

static unsigned colour_of(enum ink ink)
{
    return rgb_of(palette[ink].rich.text);
}

static void write_key(FILE *out, struct point at, unsigned colour, const char *meaning)
{
    svg_box(out, (struct rect){at.x, at.y - 12, 14, 14}, colour);
    svg_text(out, (struct point){at.x + 20, at.y}, "start", GREY, meaning);
}

static void write_cell(FILE *out, struct rect rect, struct rl_amount amount, double most)
{
    const struct colours colours = palette[INK_HEAT + heat_level(amount.bytes, most)].rich;
    svg_box(out, rect, amount.count > 0 ? rgb_of(colours.ground) : EMPTY);
    if (amount.count > 0 && rect.width >= 45)
        svg_text(out, (struct point){rect.x + rect.width / 2, rect.y + rect.height / 2 + 4},
                 "middle", rgb_of(colours.text), bytes_label(amount.bytes).text);
}

static void write_matrix_key(FILE *out, struct point at, const struct tally *tally, double most)
{
    for (int level = HEAT_LEVELS - 1; level >= 0; level--)
        if (heat_limit(level, most) > heat_limit(level - 1, most))
            write_key(out, (struct point){at.x, at.y += 20},
                      rgb_of(palette[INK_HEAT + level].rich.ground),
                      label_of("up to %s", bytes_label(heat_limit(level, most)).text).text);
    svg_text(
        out, (struct point){at.x, at.y + 26}, "start", BLACK,
        label_of("%s in %.0f messages", bytes_label(tally->total.bytes).text, tally->total.count)
            .text);
}

static void write_matrix(FILE *out, const struct tally *tally, int side)
{
    const struct grouping groups = tally->groups;
    const int columns = groups.count + tally->has_collectives,
              stride = 2 * LABEL_HEIGHT / (side + 1) + 1;
    const double most = tally_most(tally, BYTES);
    svg_text(out, (struct point){LEFT_EDGE, MATRIX_TOP - 32}, "start", BLACK,
             "Bytes sent, from each row's rank to each column's");
    for (int x = 0; x < columns; x++) {
        const struct label name =
            x < groups.count ? label_of("%d", x * groups.size) : label_of("all");
        if (x % stride == 0 || x == groups.count)
            svg_text(out, (struct point){LEFT_EDGE + x * side + side / 2, MATRIX_TOP - 6}, "middle",
                     GREY, name.text);
        if (x % stride == 0 && x < groups.count)
            svg_text(out, (struct point){LEFT_EDGE - 8, MATRIX_TOP + x * side + side / 2 + 4},
                     "end", GREY, group_label(groups, x).text);
        for (int y = 0; y < groups.count; y++)
            write_cell(
                out, (struct rect){LEFT_EDGE + x * side, MATRIX_TOP + y * side, side - 1, side - 1},
                tally_at(tally, y, x), most);
    }
    write_matrix_key(out, (struct point){LEFT_EDGE + columns * side + 30, MATRIX_TOP - 6}, tally,
                     most);
}

/* Neighbouring columns that look the same make one rectangle. */
static void write_lane(FILE *out, struct rect lane, const rl_strip *strip, int first_rank,
                       int ranks)
{
    const int transfers = MAX(lane.height / 5, 1),
              body = lane.height - transfers - MAX(lane.height / 6, 1);
    enum rl_activity activity = RL_ABSENT;
    for (int x = 0, from = 0, flying_from = -1; x <= strip->columns; x++) {
        const struct rl_cell cell =
            x < strip->columns ? rl_strip_sum(strip, first_rank, ranks, x) : (struct rl_cell){0};
        const bool flies = cell.in_flight > 0 || cell.starts_transfer;
        if (rl_cell_activity(&cell) != activity) {
            if (activity != RL_ABSENT)
                svg_box(out, (struct rect){lane.x + from, lane.y, x - from, body},
                        colour_of(activities[activity].ink));
            activity = rl_cell_activity(&cell);
            from = x;
        }
        if (!flies && flying_from >= 0)
            svg_box(out,
                    (struct rect){lane.x + flying_from, lane.y + body, x - flying_from, transfers},
                    BLACK);
        if (!flies)
            flying_from = -1;
        else if (flying_from < 0)
            flying_from = x;
    }
}

static void write_axis(FILE *out, const rl_strip *strip, int y)
{
    const uint64_t interval = (uint64_t)round_number((double)strip->step * 100);
    for (uint64_t time = (strip->start + interval - 1) / interval * interval;
         time < strip->start + strip->step * strip->columns; time += interval) {
        const int x = LEFT_EDGE + (int)((time - strip->start) / strip->step);
        svg_box(out, (struct rect){x, y, 1, 5}, GREY);
        svg_text(out, (struct point){x, y + 18}, "middle", GREY,
                 instant_label(time, interval).text);
    }
}

static void write_timeline(FILE *out, rl_replay *replay, struct grouping groups, int top,
                           int height)
{
    g_autoptr(rl_strip) strip = rl_replay_strip(replay, rl_replay_focus(replay), PLOT_WIDTH);
    const int bottom = top + groups.count * height;
    const char *machine = replay->model->machine;
    g_autofree char *heading =
        g_strconcat("What each rank did, by ",
                    machine != NULL ? "modelled time on " : "time since the launch", machine, NULL);
    svg_text(out, (struct point){LEFT_EDGE, top - 12}, "start", BLACK, heading);
    for (int group = 0; group < groups.count; group++) {
        const struct rect lane = {LEFT_EDGE, top + group * height, PLOT_WIDTH, height};
        if (group % (LABEL_HEIGHT / (height + 1) + 1) == 0)
            svg_text(out, (struct point){LEFT_EDGE - 8, lane.y + height / 2 + 2}, "end", GREY,
                     group_label(groups, group).text);
        write_lane(out, lane, strip, group * groups.size, groups.size);
    }
    write_axis(out, strip, bottom);
    for (int activity = 0; activity < RL_ABSENT; activity++)
        write_key(out, (struct point){LEFT_EDGE + activity * KEY_SPACING, bottom + 46},
                  colour_of(activities[activity].ink), activities[activity].name);
    write_key(out, (struct point){LEFT_EDGE + RL_ABSENT * KEY_SPACING, bottom + 46}, BLACK,
              "transfer in flight");
}

static char *title_of(const rl_replay *replay)
{
    const struct label processes = processes_label(replay->model);
    if (*replay->stage.id == '\0' || replay->chosen_case == RL_ANY)
        return g_strdup_printf("%.90s (%s)",
                               *replay->stage.id != '\0' ? replay->stage.title : replay->command,
                               processes.text);
    return g_strdup_printf("Stage %s: %s, case %d of %u (%s)", replay->stage.id,
                           replay->stage.title, replay->chosen_case + 1, replay->cases->len,
                           processes.text);
}

void export_svg(rl_replay *replay, FILE *out)
{
    const struct grouping groups = group_ranks(replay->model->ranks, MOST_GROUPS);
    g_autofree struct tally *tally =
        tally_of(replay, rl_replay_outcome(replay), groups, (struct rl_filter){RL_ANY, RL_ANY});
    const int side = MIN(MATRIX_SIDE / groups.count, LARGEST_CELL),
              lane = MIN(LANES_HEIGHT / groups.count, TALLEST_LANE);
    const int timeline_top = MATRIX_TOP + MAX(side * groups.count, 2 * LARGEST_CELL) + 56;
    g_autofree char *title = title_of(replay);
    svg_begin(out, WIDTH, timeline_top + lane * groups.count + 66, "sans-serif", 0xffffff);
    fputs("<g font-size=\"17\">\n", out);
    svg_text(out, (struct point){LEFT_EDGE, 34}, "start", BLACK, title);
    fputs("</g>\n", out);
    write_matrix(out, tally, side);
    write_timeline(out, replay, groups, timeline_top, lane);
    svg_end(out);
}
