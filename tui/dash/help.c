/* What `?` shows: the keys of the view, of the player, and of every screen. */
#include "dash/dash.h"

enum {
    HELP_WIDTH = 78,
    KEYS_WIDTH = 10
};

static const struct key_hint common_keys[] = {
    {NO_KEY, "1-9 Tab", NULL, "choose a view"},
    {NO_KEY, "h j k l", NULL, "the same as the arrows; clicks and the wheel work too"},
    {NO_KEY, "q", NULL, "quit, which ends a run that is still going"},
    {0}};

static int count_of(const struct key_hint hints[])
{
    int count = 0;
    while (hints[count].keys != NULL)
        count++;
    return count;
}

static void draw_group(struct canvas *canvas, struct rect *room, const char *title,
                       const struct key_hint hints[])
{
    struct rect line = cut_top(room, 1);
    put_text(canvas, &line, INK_HEADING, title);
    for (const struct key_hint *hint = hints; hint->keys != NULL; hint++) {
        line = cut_top(room, 1);
        cut_left(&line, 2);
        put_field(canvas, &line, KEYS_WIDTH, INK_KEY, hint->keys);
        put_text(canvas, &line, INK_PLAIN, hint->help);
    }
}

void draw_help(const struct dash *dash, struct canvas *canvas)
{
    const bool has_player = !dash->view->needs_no_run;
    const int rows = 1 + count_of(dash->view->keys) + 1 + count_of(common_keys) +
                     (has_player ? 1 + count_of(player_keys) : 0);
    struct rect room =
        draw_box(canvas, centred(canvas->whole, HELP_WIDTH, rows + 2), "Help: any key closes this");
    g_array_set_size(canvas->buttons, 0);
    draw_group(canvas, &room, dash->view->name, dash->view->keys);
    if (has_player)
        draw_group(canvas, &room, "Replay", player_keys);
    draw_group(canvas, &room, "Everywhere", common_keys);
}
