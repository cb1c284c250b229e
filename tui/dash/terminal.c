#include "dash/terminal.h"

#define NCURSES_WIDECHAR 1
#define NCURSES_NOMACROS 1
#include <curses.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>
#include <wchar.h>

/* From term.h, whose macros would take over words such as `lines` and `columns`. */
int setupterm(const char *name, int descriptor, int *problem);

enum {
    ESCAPE_MILLISECONDS = 25,
    RICH_COLOURS = 256, /* a terminal with more takes them as red, green and blue */
    CRASH_STACK_BYTES = 256 * 1024,
};

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGQUIT, SIGHUP};

static struct {
    FILE *keys;
    bool has_colour;
    bool is_unicode;
} terminal;

/* Standard input may be a file that is meant for rank 0. */
static FILE *open_keys(void)
{
    return isatty(STDIN_FILENO) ? fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), "r")
                                : fopen("/dev/tty", "re");
}

bool terminal_check(const char *instead, GError **error)
{
    if (!isatty(STDOUT_FILENO) || (terminal.keys == NULL && (terminal.keys = open_keys()) == NULL))
        return rl_fail(error, RL_EXIT_CANNOT_RUN,
                       "the dashboard needs a terminal (over ssh, use ssh -t). %s", instead);
    int problem;
    if (setupterm(NULL, STDOUT_FILENO, &problem) != OK || tigetstr("cup") == NULL)
        return rl_fail(error, RL_EXIT_CANNOT_RUN,
                       "the dashboard cannot draw on a terminal with TERM=%s; try TERM=xterm. %s",
                       g_getenv("TERM") != NULL ? g_getenv("TERM") : "", instead);
    return true;
}

static void restore_and_die(int number)
{
    endwin();
    raise(number); /* the handler is reset, so this takes the usual course */
}

static void handle_fatal_signals(void (*handler)(int))
{
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESETHAND | SA_ONSTACK};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, NULL);
}

static bool start_colours(void)
{
    const char *no_colour = g_getenv("NO_COLOR");
    if ((no_colour != NULL && *no_colour != '\0') || !has_colors() || start_color() != OK ||
        use_default_colors() != OK)
        return false;
    for (int ink = 0; ink < INKS; ink++) {
        const struct colours colours =
            COLORS == RICH_COLOURS ? palette[ink].rich : palette[ink].basic;
        init_pair((short)(ink + 1), colours.text, colours.ground);
    }
    return true;
}

bool terminal_open(GError **error)
{
    static char crash_stack[CRASH_STACK_BYTES];
    fflush(stdout);
    if (newterm(NULL, stdout, terminal.keys) == NULL)
        return rl_fail(error, RL_EXIT_CANNOT_RUN, "cannot set up the terminal");
    sigaltstack(&(stack_t){.ss_sp = crash_stack, .ss_size = sizeof crash_stack}, NULL);
    handle_fatal_signals(restore_and_die);
    terminal.has_colour = start_colours();
    terminal.is_unicode = g_get_charset(NULL);
    cbreak();
    noecho();
    curs_set(0);
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(ESCAPE_MILLISECONDS);
    mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    mouseinterval(0);
    return true;
}

void terminal_close(void)
{
    endwin();
    terminal_disown();
}

void terminal_disown(void)
{
    handle_fatal_signals(SIG_DFL);
    signal(SIGTSTP, SIG_DFL);
    signal(SIGWINCH, SIG_DFL);
}

bool terminal_lend(char **command)
{
    endwin();
    /* An editor sets the terminal as it likes, so a Ctrl-Z there must not have curses reset it. */
    struct sigaction suspend;
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &suspend);
    int status = 0;
    const bool ran =
        g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN, NULL,
                     NULL, NULL, NULL, &status, NULL);
    sigaction(SIGTSTP, &suspend, NULL);
    refresh();
    return ran && status == 0;
}

void terminal_prepare(struct canvas *canvas)
{
    canvas_reset(canvas, COLS, LINES);
    canvas->has_heat_colours = terminal.has_colour && COLORS == RICH_COLOURS;
}

static void show_cell(const struct cell *cell, int width, struct point point)
{
    static const attr_t attributes[] = {
        [NORMAL] = A_NORMAL, [BOLD] = A_BOLD, [INVERSE] = A_REVERSE};
    const struct ink_style *ink_style = &palette[cell->ink];
    /* A letter whose width the C library disputes would push the rest of its row out of line. */
    const bool is_shown =
        cell->letter < 0x80 || (terminal.is_unicode && wcwidth((wchar_t)cell->letter) == width);
    const wchar_t accent =
        terminal.is_unicode && wcwidth((wchar_t)cell->accent) == 0 ? (wchar_t)cell->accent : 0;
    const wchar_t text[] = {is_shown ? (wchar_t)cell->letter : ascii_for(cell->letter, cell->ink),
                            accent, 0};
    cchar_t styled;
    setcchar(&styled, text,
             attributes[terminal.has_colour ? ink_style->emphasis : ink_style->without_colour],
             (short)(terminal.has_colour ? cell->ink + 1 : 0), NULL);
    for (int i = 0; i < (is_shown ? 1 : width); i++)
        mvadd_wch(point.y, point.x + i, &styled);
}

void terminal_show(const struct canvas *canvas)
{
    erase();
    for (struct point point = {0, 0}; point.y < canvas->whole.height; point.y++) {
        for (point.x = 0; point.x < canvas->whole.width; point.x++) {
            const struct cell *cell = cell_at(canvas, point);
            const bool is_wide = point.x + 1 < canvas->whole.width && cell[1].letter == 0;
            if (cell->letter != 0 && (cell->letter != ' ' || cell->ink != INK_PLAIN))
                show_cell(cell, 1 + is_wide, point);
        }
    }
    refresh();
}

static struct input mouse_input(void)
{
    MEVENT event;
    if (getmouse(&event) != OK)
        return (struct input){.key = NO_KEY};
    enum key key = NO_KEY;
    if (event.bstate & BUTTON1_PRESSED)
        key = CLICK;
    else if (event.bstate & BUTTON4_PRESSED)
        key = WHEEL_UP;
    else if (event.bstate & BUTTON5_PRESSED)
        key = WHEEL_DOWN;
    return (struct input){key, {event.x, event.y}};
}

static struct input translate(int code)
{
    static const struct {
        int code;
        enum key key;
    } names[] = {{KEY_UP, UP},       {KEY_DOWN, DOWN},     {KEY_LEFT, LEFT},
                 {KEY_RIGHT, RIGHT}, {KEY_PPAGE, PAGE_UP}, {KEY_NPAGE, PAGE_DOWN},
                 {KEY_HOME, HOME},   {KEY_END, END},       {KEY_BTAB, BACK_TAB},
                 {KEY_ENTER, ENTER}, {KEY_RESIZE, RESIZE}, {KEY_BACKSPACE, ESCAPE}};
    if (code == KEY_MOUSE)
        return mouse_input();
    if (code == ('L' & 0x1f)) {
        clearok(curscr, true);
        return (struct input){.key = RESIZE};
    }
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (code == names[i].code)
            return (struct input){.key = names[i].key};
    return (struct input){.key = code > 0 && code < 0x80 ? code : NO_KEY};
}

bool terminal_read(int milliseconds, struct input *input)
{
    struct pollfd keys = {.fd = fileno(terminal.keys), .events = POLLIN};
    int code = getch();
    if (code == ERR && poll(&keys, 1, milliseconds) != 0)
        code = getch();
    *input = translate(code);
    return !(keys.revents & (POLLHUP | POLLERR | POLLNVAL));
}
