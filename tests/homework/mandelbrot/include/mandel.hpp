#pragma once
#include <vector>

struct View {
    int width, height, iterations;
};

std::vector<int> render_row(const View &view, int row);
void write_image(const char *name, const View &view, const std::vector<int> &pixels);
