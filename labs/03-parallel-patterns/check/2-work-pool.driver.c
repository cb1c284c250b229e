#include "../lab.h"

#include <ranklab/stage.h>

#include "common.h"

void render_row(int row, int *pixels)
{
    RL_STEP();
    const int *view = rl_ints("view");
    for (int column = 0, width = rl_int("width"); column < width; column++)
        pixels[column] = escape_time(view, row, column);
}

int main(void)
{
    while (rl_next_case()) {
        const int width = rl_int("width");
        if (rl_ints("picture") != NULL)
            manage((int)rl_count("picture") / width, width, rl_ints("picture"));
        else
            work(width);
    }
    return 0;
}
