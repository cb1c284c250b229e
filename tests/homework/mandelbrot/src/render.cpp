#include "mandel.hpp"
#include <cstdio>

static int escape(double x0, double y0, int limit)
{
    double x = 0, y = 0;
    int i = 0;
    for (; i < limit && x * x + y * y < 4; i++) {
        double next = x * x - y * y + x0;
        y = 2 * x * y + y0;
        x = next;
    }
    return i;
}

std::vector<int> render_row(const View &view, int row)
{
    std::vector<int> line(view.width);
#pragma omp parallel for schedule(dynamic, 8) num_threads(2)
    for (int column = 0; column < view.width; column++)
        line[column] =
            escape(-2 + 4.0 * column / view.width, -2 + 4.0 * row / view.height, view.iterations);
    return line;
}

void write_image(const char *name, const View &view, const std::vector<int> &pixels)
{
    FILE *file = fopen(name, "w");
    fprintf(file, "P2\n%d %d\n%d\n", view.width, view.height, view.iterations);
    for (int pixel : pixels)
        fprintf(file, "%d\n", pixel);
    fclose(file);
}
