/* Sends each key and click to whoever it is for: the help, a view, the player or the dashboard. */
#include "dash/dash.h"

static int plain_key(int key)
{
    static const struct {
        int letter;
        enum key key;
    } aliases[] = {{'h', LEFT}, {'j', DOWN}, {'k', UP}, {'l', RIGHT}, {'\r', ENTER}, {'=', '+'}};
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (key == aliases[i].letter)
            return aliases[i].key;
    return key;
}

static void turn_view(struct dash *dash, int by)
{
    int number = dash->view->number;
    do
        number = (number + by + MAX_VIEWS - 1) % MAX_VIEWS + 1;
    while (view_numbered(number) == NULL);
    dash->view = view_numbered(number);
}

static bool offer(struct dash *dash, const struct view *view, struct input input)
{
    return view->press != NULL && (view->needs_no_run || dash->replay != NULL) &&
           view->press(dash, dash->states[view->number], input);
}

static void point(struct dash *dash, struct input input)
{
    const struct rect bar = dash->seek_bar;
    if (input.key == CLICK && contains(bar, input.at))
        player_seek(&dash->player, (double)(input.at.x - bar.x) / MAX(bar.width - 1, 1));
    for (int number = 1; number <= MAX_VIEWS; number++)
        if (contains(dash->panes[number], input.at))
            offer(dash, view_numbered(number), input);
}

static void press_global(struct dash *dash, int key)
{
    if (key == 'q')
        dash->quits = true;
    else if (key == '?')
        dash->shows_help = true;
    else if (key == TAB || key == BACK_TAB)
        turn_view(dash, key == TAB ? 1 : -1);
    else if (view_numbered(key - '0') != NULL)
        dash->view = view_numbered(key - '0');
    else if (dash->replay == NULL || dash->view->needs_no_run)
        return;
    else if (key == 'c')
        dash_next_case(dash);
    else
        player_press(&dash->player, key);
}

void dash_press(struct dash *dash, struct input input)
{
    if (input.key == NO_KEY || input.key == RESIZE)
        return;
    input.key = plain_key(input.key);
    g_clear_pointer(&dash->notice, g_free);
    if (dash->shows_help) {
        dash->shows_help = false;
        dash->quits = input.key == 'q';
    } else if (input.key == CLICK || input.key == WHEEL_UP || input.key == WHEEL_DOWN) {
        point(dash, input);
    } else if (!offer(dash, dash->view, input)) {
        press_global(dash, input.key);
    }
}

struct input through_buttons(const struct canvas *canvas, struct input input)
{
    RL_EACH (const struct button, button, canvas->buttons)
        if (input.key == CLICK && button->key != NO_KEY && contains(button->rect, input.at))
            return (struct input){.key = button->key};
    return input;
}
