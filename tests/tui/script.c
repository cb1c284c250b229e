#include "script.h"

#include "base/clock.h"

static void redraw(screen *shown, int width, int height)
{
    canvas_reset(&shown->canvas, width, height);
    dash_draw(shown->dash, &shown->canvas);
}

screen *screen_of(const char *trace)
{
    screen *shown = g_new(screen, 1);
    *shown = (screen){.dash = dash_new(), .canvas.has_heat_colours = true, .clock = RL_SECOND};
    g_autoptr(GError) error = NULL;
    rl_replay *replay = open_trace(trace, &error);
    if (replay == NULL)
        g_error("%s", error->message);
    dash_show_run(shown->dash, replay);
    shown->dash->view = dash_telling_view(shown->dash);
    dash_tick(shown->dash, shown->clock);
    redraw(shown, 80, 24);
    return shown;
}

void screen_free(screen *shown)
{
    dash_free(shown->dash);
    canvas_clear(&shown->canvas);
    g_free(shown->text);
    g_free(shown);
}

static int key_named(const char *word)
{
    static const struct {
        const char *name;
        int key;
    } names[] = {{"Enter", ENTER},  {"Escape", ESCAPE},  {"Space", ' '},
                 {"Tab", TAB},      {"Up", UP},          {"Down", DOWN},
                 {"Left", LEFT},    {"Right", RIGHT},    {"PageDown", PAGE_DOWN},
                 {"click:", CLICK}, {"wheel:", WHEEL_UP}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_has_prefix(word, names[i].name))
            return names[i].key;
    if (strlen(word) != 1)
        g_error("no key is called %s", word);
    return *word;
}

static struct point numbers_of(const char *word)
{
    const char *colon = strchr(word + 1, ':'), *comma = strchr(word + 1, ',');
    return (struct point){colon != NULL ? (int)strtol(colon + 1, NULL, 10) : 0,
                          comma != NULL ? (int)strtol(comma + 1, NULL, 10) : 0};
}

static void obey(screen *shown, const char *word)
{
    const struct point numbers = numbers_of(word);
    struct point size = {shown->canvas.whole.width, shown->canvas.whole.height};
    if (g_str_has_prefix(word, "wait:"))
        dash_tick(shown->dash, shown->clock += numbers.x * RL_MILLISECOND);
    else if (g_str_has_prefix(word, "size:"))
        size = numbers;
    else
        dash_press(shown->dash,
                   through_buttons(&shown->canvas, (struct input){key_named(word), numbers}));
    redraw(shown, size.x, size.y);
}

const char *play(screen *shown, const char *script)
{
    g_auto(GStrv) words = g_strsplit(script, " ", -1);
    for (char **word = words; *word != NULL; word++)
        obey(shown, *word);
    g_free(shown->text);
    return shown->text = canvas_text(&shown->canvas, false);
}
