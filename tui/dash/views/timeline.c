/* A lane for each rank, with time running to the right. */
#include "dash/call.h"
#include "text/units.h"

#include "base/clock.h"

#define LIVE_WIDTH (10 * RL_SECOND)
#define NARROWEST RL_MICROSECOND
enum {
    COLUMNS_FOR_TICK = 13,
    PANS_IN_WIDTH = 5,
    CALL_ROWS = 8,
};

struct timeline {
    uint64_t start;
    uint64_t width; /* 0 while the window is fitted to the run */
    uint64_t seen_time;
    bool shows_call;
    int first_part;

    /* As last drawn. */
    struct rl_span window;
    struct rect lanes;
    struct grouping groups;
    int lane_height;
    rl_strip *strip;
    uint64_t strip_offset; /* how much of the file there was when it was made */
};

/* Nothing tells how long a modelled run will be, so its window grows with it. */
static uint64_t live_width(const rl_replay *replay)
{
    if (replay->model->machine == NULL)
        return LIVE_WIDTH;
    return (uint64_t)round_number((double)MAX(replay->duration + 1, NARROWEST));
}

/* The window keeps the player's time in sight when that moves, and is otherwise left alone. */
static struct rl_span choose_window(const struct dash *dash, struct timeline *timeline)
{
    const struct rl_span focus = rl_replay_focus(dash->replay);
    const uint64_t time = dash->player.time;
    const bool moved = time != timeline->seen_time;
    timeline->seen_time = time;
    if (timeline->width == 0 && !dash->replay->growing)
        return (struct rl_span){focus.from, MAX(focus.to, focus.from + NARROWEST)};
    const uint64_t width = timeline->width != 0 ? timeline->width : live_width(dash->replay);
    if (dash->player.mode == FOLLOWING)
        timeline->start = time - MIN(time, width - 1);
    else if (moved && (time < timeline->start || time >= timeline->start + width))
        timeline->start = time - MIN(time, width / 4);
    return (struct rl_span){timeline->start, timeline->start + width};
}

static const rl_strip *strip_for(const struct dash *dash, struct timeline *timeline,
                                 struct rl_span window)
{
    if (timeline->strip == NULL || timeline->strip->columns != timeline->lanes.width ||
        timeline->strip_offset != dash->replay->index.offset ||
        memcmp(&window, &timeline->window, sizeof window) != 0) {
        g_clear_pointer(&timeline->strip, rl_strip_free);
        timeline->strip = rl_replay_strip(dash->replay, window, timeline->lanes.width);
        timeline->strip_offset = dash->replay->index.offset;
        timeline->window = window;
    }
    return timeline->strip;
}

static void draw_axis(struct canvas *canvas, struct rect line, const rl_strip *strip)
{
    const uint64_t interval = (uint64_t)round_number((double)strip->step * COLUMNS_FOR_TICK);
    const uint64_t end = strip->start + strip->step * strip->columns;
    for (uint64_t time = (strip->start + interval - 1) / interval * interval; time < end;
         time += interval) {
        struct rect room = line;
        cut_left(&room, (int)((time - strip->start) / strip->step));
        const struct label label = label_of("┊%s", instant_label(time, interval).text);
        if (text_width(label.text) <= room.width)
            put_text(canvas, &room, INK_QUIET, label.text);
    }
}

/* In a cell that is part computing and part not, the block is as high as the computing. */
static struct cell look_of(const struct rl_cell *cell, bool shows_overlap)
{
    static const struct cell looks[] = {[RL_WAITING] = {U'░', 0, INK_WAITING},
                                        [RL_POLLING] = {U'▒', 0, INK_WAITING},
                                        [RL_UNRECORDED] = {'?', 0, INK_QUIET},
                                        [RL_ABSENT] = {' ', 0, INK_PLAIN}};
    const enum rl_activity activity = rl_cell_activity(cell);
    const double time = rl_cell_time(cell);
    const double share = time > 0 ? cell->spent[RL_COMPUTING] / time : 0;
    if (activity > RL_POLLING || (activity != RL_COMPUTING && share < 0.25))
        return looks[activity];
    if (shows_overlap && share + cell->in_flight / time > 1.5)
        return (struct cell){U'▚', 0, INK_TRANSFER};
    return (struct cell){block_of_height(share * 7 / 8), 0, INK_COMPUTING};
}

static struct label peer_label(const struct rl_cell *cell)
{
    if (rl_is_file_access(cell->kind))
        return label_of("%sfile", cell->kind == RL_OP_FILE_READ ? "←" : "→");
    return cell->peer >= 0 ? label_of("→%d", cell->peer) : label_of("→all");
}

static bool has_new_peer(const struct rl_cell cells[], int x)
{
    for (int before = x - 1; before >= 0 && cells[x].starts_transfer; before--)
        if (cells[before].starts_transfer)
            return strcmp(peer_label(&cells[before]).text, peer_label(&cells[x]).text) != 0;
    return cells[x].starts_transfer;
}

enum labels {
    PEERS = 1 << 0,
    MARKS = 1 << 1,
};

/* Names the changes of peer, or the driver's steps, that have room for it before the next one. */
static void draw_labels(struct canvas *canvas, struct rect line, const struct rl_cell cells[],
                        unsigned labels)
{
    for (int x = line.width - 1, next = line.width; x >= 0; x--) {
        const struct rl_cell *cell = &cells[x];
        struct rect room = {line.x + x, line.y, next - x, 1};
        if (cell->mark != NULL && (labels & MARKS)) {
            print(canvas, &room, INK_PLAIN, "◆%s", room.width > 2 ? cell->mark : "");
            next = x;
        } else if ((labels & PEERS) && has_new_peer(cells, x)) {
            const struct label peer = peer_label(cell);
            put_text(canvas, &room, INK_TRANSFER,
                     text_width(peer.text) <= room.width ? peer.text : "");
            next = x;
        }
    }
}

static void draw_lane(struct canvas *canvas, struct rect lane, const rl_strip *strip,
                      struct grouping groups, int group)
{
    g_autofree struct rl_cell *cells = g_new0(struct rl_cell, lane.width);
    for (int x = 0; x < lane.width; x++) {
        cells[x] = rl_strip_sum(strip, group * groups.size, groups.size, x);
        const struct cell look = look_of(&cells[x], lane.height == 1);
        put_letter(canvas, (struct point){lane.x + x, lane.y}, look.letter, look.ink);
        if (lane.height > 1 && (cells[x].in_flight > 0 || cells[x].starts_transfer))
            put_letter(canvas, (struct point){lane.x + x, lane.y + 1},
                       cells[x].in_flight > rl_cell_time(&cells[x]) / 2 ? U'━' : U'╌',
                       INK_TRANSFER);
    }
    const unsigned peers = groups.size == 1 ? PEERS : 0;
    cut_top(&lane, 1);
    const struct rect second = cut_top(&lane, 1);
    if (second.height > 0)
        draw_labels(canvas, second, cells, lane.height > 0 ? peers : peers | MARKS);
    if (lane.height > 0)
        draw_labels(canvas, lane, cells, MARKS);
}

static void draw_playhead(struct canvas *canvas, const struct timeline *timeline, uint64_t time)
{
    const rl_strip *strip = timeline->strip;
    const struct rect lanes = timeline->lanes;
    if (time < strip->start || (time - strip->start) / strip->step >= (uint64_t)lanes.width)
        return;
    const int x = lanes.x + (int)((time - strip->start) / strip->step);
    fill(canvas, (struct rect){x, lanes.y, 1, timeline->groups.count * timeline->lane_height}, U'│',
         INK_HEADING);
}

static void draw_key(struct canvas *canvas, struct rect line, const struct timeline *timeline)
{
    put_right(canvas, &line, INK_QUIET,
              label_of(" %s/col", time_label((double)timeline->strip->step).text).text);
    draw_legend(canvas, &line, INK_COMPUTING, "▇", "computing");
    draw_legend(canvas, &line, INK_WAITING, "░", "waiting");
    draw_legend(canvas, &line, INK_WAITING, "▒", "polling");
    if (timeline->lane_height > 1)
        draw_legend(canvas, &line, INK_TRANSFER, "━", "in flight");
    else
        draw_legend(canvas, &line, INK_TRANSFER, "▚", "overlap");
    draw_legend(canvas, &line, INK_QUIET, "?", "unrecorded");
}

static void draw(const struct scene *scene, void *state, struct rect rect)
{
    struct timeline *timeline = state;
    struct canvas *canvas = scene->canvas;
    const struct dash *dash = scene->dash;
    if (timeline->shows_call && scene->has_keys)
        draw_call(scene, &timeline->first_part,
                  cut_bottom(&rect, MAX(MIN(CALL_ROWS, rect.height / 2), rect.height / 3)));
    const struct rect key = cut_bottom(&rect, 1);
    const struct grouping groups = timeline->groups =
        group_ranks(dash->replay->model->ranks, rect.height - 1);
    struct rect labels =
        cut_left(&rect, text_width(group_label(groups, groups.count - 1).text) + 2);
    const struct rect axis = cut_top(&rect, 1);
    cut_top(&labels, 1);
    timeline->lanes = rect;
    timeline->lane_height = CLAMP(rect.height / groups.count, 1, 3);
    const rl_strip *strip = strip_for(dash, timeline, choose_window(dash, timeline));
    draw_axis(canvas, axis, strip);
    for (int group = 0; group < groups.count; group++) {
        struct rect label = cut_top(&labels, timeline->lane_height);
        const bool selected = group == dash->rank / groups.size;
        put_right(canvas, &label, selected ? INK_KEY : INK_QUIET,
                  label_of("%s%s ", selected ? "▸" : "", group_label(groups, group).text).text);
        draw_lane(canvas, cut_top(&rect, timeline->lane_height), strip, groups, group);
    }
    if (player_progress(&dash->player) < 1 || timeline->width != 0)
        draw_playhead(canvas, timeline, scene->moment->time);
    draw_key(canvas, key, timeline);
}

/* The time at `pivot` stays where it is on the screen. */
static void zoom(const struct dash *dash, struct timeline *timeline, double factor, uint64_t pivot)
{
    const struct rl_span window = timeline->window;
    const double old = (double)(window.to - window.from);
    if (pivot < window.from || pivot >= window.to)
        pivot = window.from + (uint64_t)(old / 2);
    const double width =
        MAX(MIN(old * factor, MAX((double)dash->replay->duration, old)), NARROWEST);
    timeline->width = (uint64_t)width;
    timeline->start = pivot - MIN(pivot, (uint64_t)((double)(pivot - window.from) * width / old));
    if (factor > 1 && timeline->start + timeline->width > dash->replay->duration)
        timeline->start = dash->replay->duration - MIN(dash->replay->duration, timeline->width);
}

static void pan(struct dash *dash, struct timeline *timeline, enum rl_direction direction)
{
    const struct rl_span window = timeline->window;
    const uint64_t stride = (window.to - window.from) / PANS_IN_WIDTH;
    timeline->width = window.to - window.from;
    if (direction == RL_BACK)
        timeline->start = window.from - MIN(window.from, stride);
    else
        timeline->start =
            window.from + (window.from + stride < dash->replay->duration ? stride : 0);
    if (dash->player.mode == FOLLOWING)
        dash->player.mode = PAUSED;
}

static void point(struct dash *dash, struct timeline *timeline, struct input input)
{
    if (!contains(timeline->lanes, input.at))
        return;
    const uint64_t time = timeline->window.from +
                          timeline->strip->step * (input.at.x - timeline->lanes.x) +
                          timeline->strip->step / 2;
    const int group = (input.at.y - timeline->lanes.y) / timeline->lane_height;
    if (input.key != CLICK) {
        zoom(dash, timeline, input.key == WHEEL_UP ? 0.5 : 2, time);
        return;
    }
    player_pause_at(&dash->player, time);
    if (group < timeline->groups.count)
        dash->rank = group * timeline->groups.size;
}

static void step_call(struct dash *dash, struct timeline *timeline, enum rl_direction direction)
{
    uint64_t time = dash->player.time;
    if (rl_replay_find_call(dash->replay, dash->rank, &time, direction))
        player_pause_at(&dash->player, time);
    timeline->shows_call = true;
    timeline->first_part = 0;
}

static bool press(struct dash *dash, void *state, struct input input)
{
    struct timeline *timeline = state;
    const int key = input.key;
    if (timeline->strip == NULL)
        return false;
    if (key == CLICK || key == WHEEL_UP || key == WHEEL_DOWN)
        point(dash, timeline, input);
    else if (key == '+' || key == '-')
        zoom(dash, timeline, key == '+' ? 0.5 : 2, dash->player.time);
    else if (key == LEFT || key == RIGHT)
        pan(dash, timeline, key == LEFT ? RL_BACK : RL_FORWARD);
    else if (key == UP || key == DOWN)
        dash->rank = CLAMP(dash->rank + rows_moved_by(key, 1), 0, dash->replay->model->ranks - 1);
    else if (key == PAGE_UP || key == PAGE_DOWN)
        timeline->first_part += rows_moved_by(key, CALL_ROWS - 1);
    else if (key == 'n' || key == 'p')
        step_call(dash, timeline, key == 'n' ? RL_FORWARD : RL_BACK);
    else if (key == 'f')
        timeline->width = 0;
    else if (key == ENTER || key == ESCAPE)
        timeline->shows_call = key == ENTER && !timeline->shows_call;
    else
        return false;
    return true;
}

static void close_timeline(void *state)
{
    g_clear_pointer(&((struct timeline *)state)->strip, rl_strip_free);
}

static const struct key_hint keys[] = {
    {'+', "+ -", "zoom", "zoom in or out (also the wheel)"},
    {RIGHT, "← →", "pan", "earlier or later"},
    {'f', "f", "fit", "fit the run to the window"},
    {DOWN, "↑ ↓", "rank", "choose a rank; a click also chooses the time"},
    {ENTER, "Enter", "open call", "the rank's call and all beneath it (PgUp, PgDn)"},
    {'n', "p n", "call", "the rank's previous or next call"},
    {0}};

REGISTER_VIEW(.number = 3, .name = "Timeline", .below = "Ranks", .keys = keys,
              .state_size = sizeof(struct timeline), .draw = draw, .press = press,
              .close = close_timeline)
