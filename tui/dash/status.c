/* The lines at the foot of the screen: the player, and how the run went. */
#include "dash/dash.h"
#include "diagnose/diagnose.h"
#include "text/units.h"

#include <math.h>

const struct key_hint player_keys[] = {
    {' ', "space", "play", "play or pause"},
    {'.', ", .", "step", "the previous or the next message"},
    {']', "[ ]", "seek", "back or on by a twentieth"},
    {'>', "< >", "speed", "slower or faster"},
    {END, "g G", NULL, "the start; the end, or back to live (also Home, End)"},
    {'c', "c", NULL, "the next case of a stage's check, then all together"},
    {0}};

static const struct key_hint last_keys[] = {{'?', "?", "help", ""}, {'q', "q", "quit", ""}, {0}};

enum {
    LAST_KEYS_WIDTH = 16,
    PLAYER_KEYS_WIDTH = 43,
    WIDTH_FOR_PLAYER_KEYS = 78,
    TIME_STEPS = 2000,
};

static struct label mode_label(const struct player *player)
{
    const double speed = player_speed(player);
    if (player->mode == FOLLOWING)
        return label_of(" ● live");
    const char *symbol = player->mode == PLAYING ? "▶" : "■";
    if (speed >= 1)
        return label_of(" %s %.0f×", symbol, speed);
    if (speed < 1.5e-6)
        return label_of(" %s 1/%.0fM×", symbol, 1e-6 / speed);
    return speed > 1.5e-3 ? label_of(" %s 1/%.0f×", symbol, 1 / speed)
                          : label_of(" %s 1/%.0fk×", symbol, 1e-3 / speed);
}

static void draw_player(struct dash *dash, struct canvas *canvas, struct rect line)
{
    const struct player *player = &dash->player;
    const struct rl_span focus = rl_replay_focus(dash->replay);
    if (line.width >= WIDTH_FOR_PLAYER_KEYS)
        draw_key_hints(canvas, cut_right(&line, PLAYER_KEYS_WIDTH), player_keys);
    put_field(canvas, &line, 10, player->mode == PAUSED ? INK_PLAIN : INK_GOOD,
              mode_label(player).text);
    const bool is_modelled = dash->replay->model->machine != NULL;
    const uint64_t step = MAX((focus.to - focus.from) / TIME_STEPS, is_modelled ? 1 : 1000);
    put_figure(canvas, &line, 11, INK_PLAIN, instant_label(player->time, step).text);
    dash->seek_bar = cut_left(&line, line.width - 1);
    struct rect bar = dash->seek_bar;
    fill(canvas, cut_left(&bar, (int)round(player_progress(player) * (bar.width - 1))), U'━',
         INK_COMPUTING);
    fill(canvas, cut_left(&bar, 1), U'●', INK_KEY);
    fill(canvas, bar, U'─', INK_FRAME);
}

enum {
    WIDE_ENOUGH_FOR_SWITCHES = 110
};

static void draw_subject(const rl_replay *replay, struct canvas *canvas, struct rect *line)
{
    g_autofree char *first = g_strndup(replay->command, strcspn(replay->command, " "));
    g_autofree char *program = g_path_get_basename(first);
    if (*replay->stage.id != '\0')
        print(canvas, line, INK_HEADING, "%s %s", replay->stage.id, replay->stage.title);
    else
        print(canvas, line, INK_HEADING, "%.24s", program);
    /* A stage's title and case leave little room, and its verdict matters more than its switches.
     */
    const int hosts = replay->model->ranks - replay->model->switches;
    if (*replay->stage.id != '\0' && canvas->whole.width < WIDE_ENOUGH_FOR_SWITCHES)
        print(canvas, line, INK_QUIET, ", %d rank%s", hosts, rl_plural((uint64_t)hosts));
    else
        print(canvas, line, INK_QUIET, ", %s", processes_label(replay->model).text);
    if (replay->model->machine != NULL)
        print(canvas, line, INK_CAUTION, ", modelled time on %.16s", replay->model->machine);
    if (replay->cases->len > 1 && replay->chosen_case != RL_ANY)
        print(canvas, line, INK_QUIET, ", case %d/%u", replay->chosen_case + 1, replay->cases->len);
    cut_left(line, 2);
}

static void draw_running(const rl_replay *replay, struct canvas *canvas, struct rect *line)
{
    struct rl_finding *stall = rl_stall(replay->model);
    put_text(canvas, line, stall != NULL ? INK_CAUTION : INK_PLAIN,
             stall != NULL ? "running, but every rank is waiting" : "running");
    g_clear_pointer(&stall, rl_finding_free);
}

static void tell_of_wildcards(const struct rl_model *model, struct canvas *canvas,
                              struct rect *line)
{
    const struct rl_record *first =
        &g_array_index(model->wildcards, struct rl_wildcard_record, 0).head;
    const struct rl_site *site =
        rl_own_frame(rl_model_site(model, (int)first->process, first->site));
    g_autofree char *file = g_path_get_basename(site->file);
    if (site->line > 0)
        print(canvas, line, INK_PLAIN, "; other senders: %s:%u", file, site->line);
    else
        print(canvas, line, INK_PLAIN, "; other senders: %s", site->name);
}

static void draw_outcome(const struct dash *dash, struct canvas *canvas, struct rect line)
{
    const rl_replay *replay = dash->replay;
    const GPtrArray *findings = dash->outcome.findings;
    const struct rl_finding *finding = outcome_error(&dash->outcome);
    if (finding == NULL && findings != NULL && findings->len > 0)
        finding = findings->pdata[0];
    if (finding != NULL) {
        print(canvas, &line, finding->severity == RL_ERROR ? INK_BAD : INK_CAUTION, "✗ %s",
              finding->kind);
        print(canvas, &line, INK_PLAIN, ": %s", finding->message);
    } else if (replay->ended) {
        put_text(canvas, &line, INK_GOOD, "✓ no findings");
        g_autoptr(GPtrArray) off = rl_checks_off(replay->model);
        if (off->len > 0 && *replay->stage.id == '\0')
            print(canvas, &line, INK_CAUTION, "; not checked: %s", (const char *)off->pdata[0]);
        if (replay->model->wildcards->len > 0 && *replay->stage.id == '\0')
            tell_of_wildcards(replay->model, canvas, &line);
    } else if (replay->growing) {
        draw_running(replay, canvas, &line);
    } else {
        put_text(canvas, &line, INK_CAUTION, "the trace is cut short");
    }
    const uint64_t lost = rl_model_dropped(replay->model) + replay->head->omitted;
    if (lost > 0)
        print(canvas, &line, INK_CAUTION, "; %s events not recorded",
              count_label((double)lost).text);
}

void draw_status(struct dash *dash, struct canvas *canvas, struct rect lines)
{
    struct rect line = cut_bottom(&lines, 1);
    if (lines.height > 0)
        draw_player(dash, canvas, lines);
    draw_key_hints(canvas, cut_right(&line, LAST_KEYS_WIDTH), last_keys);
    cut_left(&line, 1);
    if (dash->notice != NULL) {
        put_text(canvas, &line, INK_CAUTION, dash->notice);
    } else if (dash->replay != NULL) {
        if (dash->view->needs_no_run && !dash->replay->growing) {
            add_button(canvas, line, ENTER);
            put_text(canvas, &line, INK_KEY, "Enter");
            put_text(canvas, &line, INK_PLAIN, " replays ");
        }
        draw_subject(dash->replay, canvas, &line);
        draw_outcome(dash, canvas, line);
    }
}
