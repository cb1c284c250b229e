/* What each rank is doing, at which line, and whom it is waiting for. */
#include "dash/call.h"
#include "dash/dash.h"
#include "text/units.h"

enum {
    FEWEST_DETAIL_ROWS = 3,
    MOST_DETAIL_ROWS = 9,
    TIME_WIDTH = 6,
    WIDTH_FOR_TIME = 90,
    WIDTH_FOR_METER = 112,
    METER_WIDTH = 10,
    STATE_WIDTH = 9,
};

struct ranks {
    bool lists_all; /* rather than putting ranks that do the same on one row */
    int first;
    struct rect table;
    int row_count;
    int row_of[RL_MAX_RANKS];
    int leaders[RL_MAX_RANKS]; /* the first rank of each row */
};

struct columns {
    int rank;
    int call;
    int place;
    bool has_time;
    const rl_strip *spent; /* one column; NULL if there is no room for meters */
};

static const struct rl_site *site_of(const struct scene *scene, int rank)
{
    const struct rl_lane *lane = &scene->moment->lanes[rank];
    const uint32_t latest = lane->call != 0 ? lane->call : lane->last_site;
    return rl_model_site(scene->dash->replay->model, rank, lane->exited ? 0 : latest);
}

static bool is_stuck(const struct scene *scene, int rank)
{
    return is_stuck_at(&scene->dash->outcome, scene->dash->replay, rank, scene->moment->time);
}

static bool is_in_cycle(const struct scene *scene, int rank)
{
    return scene->dash->outcome.in_cycle[rank] && is_stuck(scene, rank);
}

static const char *state_of(const struct scene *scene, int rank)
{
    if (is_in_cycle(scene, rank))
        return "DEADLOCK";
    return is_stuck(scene, rank) ? "stuck" : activity_name(&scene->moment->lanes[rank]);
}

static struct label time_in_state(const struct scene *scene, int rank)
{
    const uint64_t now = scene->moment->time;
    return time_label((double)(now - MIN(scene->moment->lanes[rank].changed, now)));
}

static bool do_the_same(const struct scene *scene, int a, int b)
{
    const struct rl_site *first = site_of(scene, a), *second = site_of(scene, b);
    return first->name == second->name && first->file == second->file &&
           first->line == second->line && strcmp(state_of(scene, a), state_of(scene, b)) == 0;
}

static void form_rows(const struct scene *scene, struct ranks *view, bool merges)
{
    view->row_count = 0;
    for (int rank = 0; rank < scene->dash->replay->model->ranks; rank++) {
        int row = merges ? 0 : view->row_count;
        while (row < view->row_count && !do_the_same(scene, view->leaders[row], rank))
            row++;
        if (row == view->row_count)
            view->leaders[view->row_count++] = rank;
        view->row_of[rank] = row;
    }
}

/* "ranks 0-3, 8". Free the result. */
static char *members_of(const struct scene *scene, const struct ranks *view, int row, int *count)
{
    struct rl_rank_set members = {0};
    *count = 0;
    for (int rank = 0; rank < scene->dash->replay->model->ranks; rank++) {
        if (view->row_of[rank] == row) {
            rl_rank_set_add(&members, rank);
            ++*count;
        }
    }
    return rl_name_ranks(&members);
}

static void draw_share(struct canvas *canvas, struct rect *line, const rl_strip *spent, int rank)
{
    const struct rl_cell cell = rl_strip_sum(spent, rank, 1, 0);
    const double known = rl_cell_time(&cell) - cell.spent[RL_UNRECORDED];
    const double share = known > 0 ? MIN(cell.spent[RL_COMPUTING] / known, 1) : 0;
    draw_meter(canvas, cut_left(line, METER_WIDTH), share, INK_COMPUTING, INK_FRAME);
    put_figure(canvas, line, 5, INK_PLAIN, known > 0 ? label_of("%.0f%%", 100 * share).text : "");
}

static void draw_remark(const struct scene *scene, struct rect line, int rank, int members)
{
    const struct rl_process *process = &scene->dash->replay->model->processes[rank];
    g_autofree char *awaited = describe_awaited(scene->dash->replay, scene->moment, rank);
    if (members > 1 && *awaited != '\0')
        print(scene->canvas, &line, INK_QUIET, "%d: ", rank);
    if (!scene->moment->lanes[rank].exited)
        put_text(scene->canvas, &line, is_in_cycle(scene, rank) ? INK_BAD : INK_PLAIN, awaited);
    else if (process->exit_signal != 0)
        put_text(scene->canvas, &line, INK_BAD, g_strsignal(process->exit_signal));
    else if (process->exit_code != 0)
        print(scene->canvas, &line, INK_BAD, "with status %d", process->exit_code);
}

/* It is the file's name that gives way, not the line's number. */
static void draw_place(struct canvas *canvas, struct rect *line, int width, enum ink ink,
                       const struct rl_site *site)
{
    const struct label place = place_label(site);
    struct rect field = cut_left(line, width);
    cut_left(line, 1);
    if (site->line != 0 && text_width(place.text) > width)
        put_right(canvas, &field, ink, label_of(":%u", site->line).text);
    put_text(canvas, &field, ink, place.text);
}

static void draw_row(const struct scene *scene, const struct ranks *view,
                     const struct columns *columns, int row, struct rect line)
{
    static const enum ink inks[] = {[RL_COMPUTING] = INK_COMPUTING,
                                    [RL_WAITING] = INK_WAITING,
                                    [RL_POLLING] = INK_WAITING,
                                    [RL_ABSENT] = INK_QUIET};
    struct canvas *canvas = scene->canvas;
    const int rank = view->leaders[row];
    const struct rl_lane *lane = &scene->moment->lanes[rank];
    const struct rl_site *site = site_of(scene, rank);
    const enum rl_activity activity = rl_lane_activity(lane);
    const bool is_past = activity == RL_COMPUTING && lane->mark == NULL;
    int members = 0;
    g_autofree char *all = members_of(scene, view, row, &members);
    const char *numbers = strchr(all, ' ') + 1;
    const struct label names =
        strlen(numbers) <= STATE_WIDTH ? label_of("%s", numbers) : label_of("%d ranks", members);
    const bool selected = row == view->row_of[scene->dash->rank];
    put_figure(canvas, &line, columns->rank, selected ? INK_KEY : INK_PLAIN,
               label_of("%s%s", selected ? "▸" : "", names.text).text);
    put_field(canvas, &line, STATE_WIDTH, is_stuck(scene, rank) ? INK_BAD : inks[activity],
              state_of(scene, rank));
    put_field(canvas, &line, columns->call, is_past ? INK_QUIET : INK_PLAIN, site->name);
    draw_place(canvas, &line, columns->place, is_past ? INK_QUIET : INK_PLAIN, site);
    if (columns->has_time)
        put_figure(canvas, &line, TIME_WIDTH, INK_PLAIN,
                   activity != RL_ABSENT ? time_in_state(scene, rank).text : "");
    if (columns->spent != NULL)
        draw_share(canvas, &line, columns->spent, rank);
    cut_left(&line, 1);
    draw_remark(scene, line, rank, members);
}

static void draw_heading(struct canvas *canvas, const struct columns *columns, struct rect line)
{
    put_figure(canvas, &line, columns->rank, INK_QUIET, "rank");
    put_field(canvas, &line, STATE_WIDTH, INK_QUIET, "state");
    put_field(canvas, &line, columns->call, INK_QUIET, "latest call");
    put_field(canvas, &line, columns->place, INK_QUIET, "line");
    if (columns->has_time)
        put_figure(canvas, &line, TIME_WIDTH, INK_QUIET, "time");
    if (columns->spent != NULL)
        put_field(canvas, &line, METER_WIDTH + 5, INK_QUIET, " computing");
    put_text(canvas, &line, INK_QUIET, " waiting for");
}

static void draw_cycle(const struct scene *scene, struct rect *room)
{
    const int ranks = scene->dash->replay->model->ranks;
    int first = 0;
    while (first < ranks && !is_in_cycle(scene, first))
        first++;
    if (first == ranks)
        return;
    g_autoptr(GString) cycle = g_string_new("");
    int rank = first;
    do
        g_string_append_printf(cycle, "%d → ", rank);
    while ((rank = scene->dash->outcome.waits_for[rank]) != first);
    struct rect line = cut_top(room, 1);
    put_text(scene->canvas, &line, INK_STUCK_NODE, " Deadlock ");
    print(scene->canvas, &line, INK_BAD, " %s%d", cycle->str, first);
}

static void draw_detail(const struct scene *scene, const struct ranks *view, struct rect room)
{
    struct canvas *canvas = scene->canvas;
    const int rank = scene->dash->rank;
    const struct rl_site *site = site_of(scene, rank);
    const struct rl_lane *lane = &scene->moment->lanes[rank];
    const struct label name = process_label(scene->dash->replay->model, rank);
    draw_rule(canvas, cut_top(&room, 1),
              rl_lane_activity(lane) == RL_ABSENT
                  ? name.text
                  : label_of("%s, %s for %s", name.text, activity_name(lane),
                             time_in_state(scene, rank).text)
                        .text);
    draw_source(canvas, cut_top(&room, 1), site->file, (int)site->line);
    int members;
    g_autofree char *names = members_of(scene, view, view->row_of[rank], &members);
    if (members > 1) {
        struct rect line = cut_top(&room, 1);
        print(canvas, &line, INK_QUIET, "The row is %s", names);
    }
    const GArray *pending = lane->pending;
    for (guint i = 0; i < pending->len && room.height > 0; i++) {
        const struct rl_op *op = &g_array_index(pending, struct rl_op, i);
        const struct rl_site *origin = rl_model_site(scene->dash->replay->model, rank, op->site);
        g_autofree char *text = describe_operation(op);
        struct rect line = cut_top(&room, 1);
        if (room.height == 0 && i + 1 < pending->len)
            put_right(canvas, &line, INK_QUIET,
                      label_of(" and %u more", pending->len - i - 1).text);
        print(canvas, &line, INK_TRANSFER, "open: ");
        print(canvas, &line, INK_PLAIN, "%s %s  ", rl_api_name(op->api), text);
        print(canvas, &line, INK_QUIET, "%s %s", origin->name, place_label(origin).text);
        put_other_end(scene, &line, op);
    }
}

static void draw(const struct scene *scene, void *state, struct rect rect)
{
    struct ranks *view = state;
    rl_replay *replay = scene->dash->replay;
    const int ranks = replay->model->ranks;
    draw_cycle(scene, &rect);
    const struct rect heading = cut_top(&rect, 1);
    const bool merges =
        ranks > rect.height - (scene->has_keys ? FEWEST_DETAIL_ROWS : 0) && !view->lists_all;
    form_rows(scene, view, merges);
    if (scene->has_keys)
        draw_detail(scene, view,
                    cut_bottom(&rect, CLAMP(rect.height - view->row_count - 1, FEWEST_DETAIL_ROWS,
                                            MOST_DETAIL_ROWS)));
    const struct rl_span so_far = {rl_replay_focus(replay).from, scene->moment->time};
    g_autoptr(rl_strip) spent =
        rect.width >= WIDTH_FOR_METER && !merges ? rl_replay_strip(replay, so_far, 1) : NULL;
    const struct columns columns = {merges ? STATE_WIDTH + 1 : 4, CLAMP(rect.width / 4, 12, 26),
                                    CLAMP(rect.width / 5, 10, 24),
                                    rect.width >= WIDTH_FOR_TIME && !merges, spent};
    draw_heading(scene->canvas, &columns, heading);
    view->table = rect;
    view->first =
        scroll_to_show(view->first, view->row_of[scene->dash->rank], rect.height, view->row_count);
    draw_scroll_bar(scene->canvas, rect, view->first, view->row_count);
    for (int row = view->first; row < view->row_count && rect.height > 0; row++)
        draw_row(scene, view, &columns, row, cut_top(&rect, 1));
}

static bool press(struct dash *dash, void *state, struct input input)
{
    struct ranks *view = state;
    int row = view->row_of[dash->rank] + rows_moved_by(input.key, view->table.height);
    if (input.key == CLICK && contains(view->table, input.at))
        row = view->first + input.at.y - view->table.y;
    else if (input.key == ENTER)
        view->lists_all = !view->lists_all;
    else if (rows_moved_by(input.key, 1) == 0)
        return false;
    if (input.key != ENTER && view->row_count > 0)
        dash->rank = view->leaders[CLAMP(row, 0, view->row_count - 1)];
    return true;
}

static const struct key_hint keys[] = {
    {DOWN, "↑ ↓", "rank", "choose a rank, to see its line and its open operations"},
    {ENTER, "Enter", "group/list", "when not all fit: group like ranks, or list them all"},
    {0}};

REGISTER_VIEW(.number = 5, .name = "Ranks", .below = "Timeline", .keys = keys,
              .state_size = sizeof(struct ranks), .draw = draw, .press = press)
