/* Parts that several views draw. */
#ifndef RL_DASH_WIDGETS_H
#define RL_DASH_WIDGETS_H

#include "dash/canvas.h"
#include "dash/input.h"

/* Blanks a rectangle and frames it. Returns the room inside. */
struct rect draw_box(struct canvas *canvas, struct rect rect, const char *title);

/* A line across, with a title in it. */
void draw_rule(struct canvas *canvas, struct rect line, const char *title);

/* A list of these ends with one that is all zeros. */
struct key_hint {
    int key; /* what a click on it does; may be NO_KEY */
    const char *keys;
    const char *name;
    const char *help;
};

/* As many whole ones as fit. */
void draw_key_hints(struct canvas *canvas, struct rect line, const struct key_hint hints[]);

/* "▇ computing", if all of it fits. */
void draw_legend(struct canvas *canvas, struct rect *line, enum ink ink, const char *symbol,
                 const char *meaning);

/* A block that is `share` of a cell high, and never nothing for more than nothing. */
gunichar block_of_height(double share);

/* One column for each value, as high as its share of `most`. */
void draw_graph(struct canvas *canvas, struct rect rect, const double values[], double most);

void draw_meter(struct canvas *canvas, struct rect line, double share, enum ink full,
                enum ink empty);

/* A heat map's cell. Without colour it is shaded. `text` is left out if it does not fit. */
void draw_heat(struct canvas *canvas, struct rect rect, int level, const char *text);

/* In the column of the frame beside `rect`, if not all rows are shown. */
void draw_scroll_bar(struct canvas *canvas, struct rect rect, int first, int total);

/* A line of a source file after its number, or else a note that it cannot be read. */
void draw_source(struct canvas *canvas, struct rect line, const char *file, int number);

/* For a view with nothing to show. `more` may be NULL. */
void draw_notice(struct canvas *canvas, struct rect rect, const char *text, const char *more);

/* How many rows a key moves by, or 0. */
int rows_moved_by(int key, int page);

#endif
